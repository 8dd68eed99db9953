"""Faster convolutions for the CNN baselines.

A 30x60 picture soon shrinks to maps smaller than the filter. torch has no fast path for those, and
would spend half of training on them.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .._shared.jit import kernel

# Pictures are (batch, rows, columns, channels), and filters (rows, columns, channels).
Array = NDArray[np.float32]


@kernel(inline="always")
def _inside(place: int, stride: int, side: int, size: int) -> tuple[int, range]:
    """Where an output's filter starts in the input, and its taps that fall inside it."""
    start = place * stride - side // 2
    return start, range(max(0, -start), min(side, size - start))


@kernel(fastmath={"contract"})
def _filter(maps: Array, taps: Array, stride: int, out: Array) -> None:
    for n, y, x in np.ndindex(out.shape[:3]):
        top, rows = _inside(y, stride, len(taps), maps.shape[1])
        left, columns = _inside(x, stride, len(taps), maps.shape[2])
        for i in rows:
            for j in columns:
                for c in range(maps.shape[3]):
                    out[n, y, x, c] += maps[n, top + i, left + j, c] * taps[i, j, c]


@kernel(fastmath={"contract"})
def _unfilter(
    maps: Array, taps: Array, stride: int, d_out: Array, d_maps: Array, d_taps: Array
) -> None:
    for n, y, x in np.ndindex(d_out.shape[:3]):
        top, rows = _inside(y, stride, len(taps), maps.shape[1])
        left, columns = _inside(x, stride, len(taps), maps.shape[2])
        for i in rows:
            for j in columns:
                for c in range(maps.shape[3]):
                    d_maps[n, top + i, left + j, c] += d_out[n, y, x, c] * taps[i, j, c]
                    d_taps[i, j, c] += d_out[n, y, x, c] * maps[n, top + i, left + j, c]


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, maps: Tensor, taps: Tensor, stride: int) -> Tensor:
        ctx.save_for_backward(maps, taps)
        ctx.stride = stride
        batch, rows, columns, channels = maps.shape
        out = maps.new_zeros(batch, -(-rows // stride), -(-columns // stride), channels)
        _filter(maps.detach().numpy(), taps.detach().numpy(), stride, out.numpy())
        return out

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor, Tensor, None]:
        maps, taps = (tensor.detach() for tensor in ctx.saved_tensors)
        d_maps, d_taps = torch.zeros_like(maps), torch.zeros_like(taps)
        gradients = (tensor.numpy() for tensor in (d_out.contiguous(), d_maps, d_taps))
        _unfilter(maps.numpy(), taps.numpy(), ctx.stride, *gradients)
        return d_maps, d_taps, None


class Depthwise(nn.Conv2d):
    """One odd, square filter a channel, with half its side as padding and no bias."""

    def forward(self, input: Tensor) -> Tensor:
        if input.device.type != "cpu":
            return super().forward(input)
        maps, taps = input.permute(0, 2, 3, 1), self.weight[:, 0].permute(1, 2, 0)
        out = _Convolve.apply(maps.contiguous(), taps.contiguous(), self.stride[0])
        return out.permute(0, 3, 1, 2)


class Pointwise(nn.Conv2d):
    """A 1x1 convolution, as the matrix product that it is."""

    def forward(self, input: Tensor) -> Tensor:
        maps = input.permute(0, 2, 3, 1)
        return nn.functional.linear(maps, self.weight.flatten(1), self.bias).permute(0, 3, 1, 2)


def speed_up(backbone: nn.Module) -> None:
    """Give a backbone these layers. Its values and their names stay."""
    for layer in backbone.modules():
        if type(layer) is nn.Conv2d and layer.groups > 1:
            layer.__class__ = Depthwise
        elif type(layer) is nn.Conv2d and layer.kernel_size == layer.stride == (1, 1):
            layer.__class__ = Pointwise
