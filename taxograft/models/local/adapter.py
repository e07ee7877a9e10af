"""Low-rank additions to a model's layers, which count only while they are switched on."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from torch import Tensor, nn


@contextmanager
def adapted(network: Any, tensors: Mapping[str, Tensor]) -> Iterator[None]:
    """`tensors` has LAYER.down and LAYER.up for some layers. Hooks work on our eight-bit layers too."""
    with ExitStack() as hooks:
        for layer in (name.removesuffix(".down") for name in tensors if name.endswith(".down")):
            down, up = (
                tensors[f"{layer}.{part}"].to(network.device, network.dtype) for part in ("down", "up")
            )
            hooks.enter_context(network.get_submodule(layer).register_forward_hook(partial(_add, down, up)))
        yield


def _add(down: Tensor, up: Tensor, _: nn.Module, inputs: tuple[Tensor], outputs: Tensor) -> Tensor:
    return outputs + inputs[0] @ down @ up
