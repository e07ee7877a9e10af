"""Load a language model's weights in the form that suits the hardware."""

import hashlib
import platform
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModelForCausalLM

from taxograft.folders import cache_folder
from taxograft.models.local import int8
from taxograft.models.pretrained import NO_KERNELS, has_fast_bfloat16, load_pretrained

_FORMAT = "int8-1"


def load_network(source: str, identity: str, device: str, *, quantize: bool) -> Any:
    halved = has_fast_bfloat16(device)
    dtype = torch.bfloat16 if halved else torch.float32 if device == "cpu" else torch.float16
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    quantize = quantize and device == "cpu" and (on_x86 or not halved)
    # In their stored type the weights are only mapped from the disk, and take no memory until they are read.
    network = load_pretrained(
        AutoModelForCausalLM.from_pretrained, source, dtype="auto" if quantize else dtype, **NO_KERNELS
    )
    if quantize:
        _quantize(network, identity, int8.Int8Linear if on_x86 else int8.WidenedLinear)
        for parameter in network.parameters():
            parameter.data = parameter.data.to(dtype) if parameter.is_floating_point() else parameter.data
    return network.to(device).eval()


def _quantize(network: Any, identity: str, layer: type[int8.Int8Linear | int8.WidenedLinear]) -> None:
    """A layer at a time. Each is kept in the user's cache, which the next start reads instead."""
    files = sorted(Path(network.name_or_path).glob("model*.safetensors"))
    digest = hashlib.sha256(f"{_FORMAT} {identity}".encode()).hexdigest()[:24]
    for name in [name for name, module in network.named_modules() if type(module) is nn.Linear]:
        linear = network.get_submodule(name)
        if linear.in_features % int8.BLOCK == 0:
            kept = f"{digest}-{name}.safetensors"
            tensors = _recalled(kept)
            if tensors is None:
                tensors = int8.rounded(_read_once(files, f"{name}.weight", linear.weight.detach()))
                _remember(kept, *tensors)
            network.set_submodule(name, layer(*tensors, linear.bias))


def _read_once(files: list[Path], name: str, mapped: Tensor) -> Tensor:
    """Through a mapping of its own, which gives its memory back. The network's would keep every page."""
    for file in files:
        with safe_open(file, "pt") as stored:
            # A loader may have renamed or reordered what it read.
            if name in stored.keys() and torch.equal((own := stored.get_tensor(name))[-1], mapped[-1]):  # noqa: SIM118
                return own if own.shape == mapped.shape else mapped
    return mapped


def _recalled(name: str) -> tuple[Tensor, Tensor] | None:
    with suppress(OSError, SafetensorError, KeyError):
        kept = load_file(cache_folder("weights") / name)
        if kept["checksum"] == _checksum(kept["integers"], kept["scales"]):
            return kept["integers"], kept["scales"]
    return None


def _remember(name: str, integers: Tensor, scales: Tensor) -> None:
    """A cache that is full or read-only is done without."""
    with suppress(OSError, SafetensorError):
        unfinished = cache_folder("weights") / f"{uuid4().hex}.part"
        try:
            save_file(
                {"integers": integers, "scales": scales, "checksum": _checksum(integers, scales)}, unfinished
            )
            unfinished.replace(unfinished.with_name(name))
        finally:
            unfinished.unlink(missing_ok=True)


def _checksum(integers: Tensor, scales: Tensor) -> Tensor:
    return integers.view(torch.int64).sum() + scales.view(torch.int32).sum()
