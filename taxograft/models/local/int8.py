"""Eight-bit linear layers for a CPU.

A few input channels are far larger than the rest, and would use up the whole range. Rotating inputs and
weights alike spreads them out and leaves the product as it was.
"""

import math
from functools import cache

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

BLOCK = 64
_ROWS_AT_ONCE = 256
_LARGEST = 127


def rounded(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The rotated weights in eight bits, and each row's scale. They are the same for every processor."""
    integers, scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight))
    # In slices that stay in the processor's cache.
    for start in range(0, len(weight), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        rows, row_scales = _scaled(_rotated(weight[part].float()), _LARGEST)
        integers[part], scales[part] = rows.round_(), row_scales.flatten()
    return integers, scales


class Int8Linear(nn.Module):
    """For x86: rounds each token on its own, and multiplies integers."""

    def __init__(self, integers: Tensor, scales: Tensor, bias: nn.Parameter | None = None) -> None:
        super().__init__()
        self._weight, self._scales = torch.ops.onednn.qlinear_prepack(integers, None), scales.clone()
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        self.bias = bias

    def forward(self, inputs: Tensor) -> Tensor:
        largest = _largest_input()
        rows, scales = _scaled(_rotated(inputs).float(), largest)
        product = self.product(rows.add_(largest + 1.5).to(torch.uint8), largest + 1, inputs.dtype)
        outputs = product.mul_(scales.to(inputs.dtype)).view(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs.add_(self.bias)

    def product(self, rows: Tensor, zero: int, dtype: torch.dtype) -> Tensor:
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(rows, 1.0, zero, self._weight, self._scales, self._zeros, None),
            *(1.0, 0, dtype, "none", [], ""),
        )
        return product


class WidenedLinear(nn.Module):
    """For other processors: saves the memory, and multiplies floats."""

    def __init__(self, integers: Tensor, scales: Tensor, bias: nn.Parameter | None = None) -> None:
        super().__init__()
        self._parts, self._scales, self.bias = integers.split(_ROWS_AT_ONCE), scales, bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows = _rotated(inputs)
        product = torch.cat([rows @ part.to(rows.dtype).T for part in self._parts], dim=1)
        outputs = product.mul_(self._scales).view(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs.add_(self.bias)


@cache
def _largest_input() -> int:
    """Without VNNI, pairs of products are added in 16 bits. Inputs of seven bits cannot overflow those."""
    layer = Int8Linear(torch.full((BLOCK, BLOCK), _LARGEST, dtype=torch.int8), torch.ones(BLOCK))
    product = layer.product(torch.full((BLOCK, BLOCK), 255, dtype=torch.uint8), 0, torch.float32)
    return _LARGEST if bool((product == BLOCK * _LARGEST * 255).all()) else _LARGEST // 2


def _rotated(values: Tensor) -> Tensor:
    return (values.reshape(-1, BLOCK) @ _rotation(values.dtype)).view(-1, values.shape[-1])


def _scaled(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    peaks = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = peaks.clamp_(min=1e-8).div_(largest)
    return rows.div_(scales), scales


@cache
def _rotation(dtype: torch.dtype) -> Tensor:
    return torch.tensor(hadamard(BLOCK) / math.sqrt(BLOCK), dtype=dtype)
