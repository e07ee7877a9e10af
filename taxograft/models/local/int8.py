"""Eight-bit linear layers for x86 processors with VNNI."""

import math

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

_BLOCK = 64
_ROWS_AT_ONCE = 256
_ZERO = 128


class Int8Linear(nn.Module):
    """Scales each weight row and each token on its own.

    A few input channels are far larger than the rest, and would use up the whole range. Rotating
    inputs and weights alike spreads them out and leaves the product as it was.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._rotation = torch.tensor(hadamard(_BLOCK) / math.sqrt(_BLOCK), dtype=linear.weight.dtype)
        weight = torch.empty(linear.weight.shape, dtype=torch.int8)
        self._scales = torch.empty(linear.out_features)
        # In slices that stay in the processor's cache.
        for start in range(0, linear.out_features, _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            rows, scales = self._rotated_and_scaled(linear.weight.detach()[part])
            weight[part], self._scales[part] = rows.round_(), scales.flatten()
        self._weight = torch.ops.onednn.qlinear_prepack(weight, None)
        self._zeros = torch.zeros(linear.out_features, dtype=torch.long)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scales = self._rotated_and_scaled(inputs)
        product = torch.ops.onednn.qlinear_pointwise(
            rows.add_(_ZERO + 0.5).to(torch.uint8),
            *(1.0, _ZERO, self._weight, self._scales, self._zeros, None),
            *(1.0, 0, inputs.dtype, "none", [], ""),
        )
        outputs = product.mul_(scales.to(inputs.dtype)).view(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs.add_(self.bias)

    def _rotated_and_scaled(self, values: Tensor) -> tuple[Tensor, Tensor]:
        rows = (values.reshape(-1, _BLOCK) @ self._rotation).view(-1, values.shape[-1]).float()
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = largest.clamp_(min=1e-8) / 127
        return rows.div_(scales), scales


def quantize(module: nn.Module) -> None:
    """Replace the linear layers one at a time, so that memory peaks no higher than at loading."""
    for name in [name for name, _ in module.named_children()]:
        child = getattr(module, name)
        if type(child) is nn.Linear and child.in_features % _BLOCK == 0:
            setattr(module, name, Int8Linear(child))
        else:
            quantize(child)
