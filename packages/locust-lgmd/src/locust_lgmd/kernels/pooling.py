"""From pixels to cells, reading each pixel about once.

``pixels`` is a flat view of a picture whose rows start ``stride`` apart, so a decoder's padded
buffer needs no copy. Both kernels first add whole rows, which vectorises, and only then cross them.
"""

import numpy as np
from numpy.typing import NDArray

from . import Map, compiled, f32


@compiled
def lattice_sums(
    pixels: np.ndarray, stride: int, tops: NDArray[np.int32], spans: np.ndarray, lefts: np.ndarray
) -> Map:
    """Equation 1's sums.

    Lattice row ``r`` owns pixel ``(y, x)`` where ``tops[r, x] <= y < tops[r + 1, x]``, and its cell
    ``c`` owns the columns from ``lefts[r, c]``. ``spans[r]`` is the range of ``tops[r]``.
    """
    rows, columns, width = lefts.shape[0], lefts.shape[1] - 1, tops.shape[1]
    sums = np.empty((rows, columns), f32)
    total, below = np.zeros(width, f32), np.zeros(width, f32)
    for r in range(rows):
        floor = tops[r + 1]
        for y in range(spans[r, 1], spans[r + 1, 0]):
            line = pixels[y * stride : y * stride + width]
            for x in range(width):
                total[x] += f32(line[x])
        for y in range(spans[r + 1, 0], spans[r + 1, 1]):  # The zigzag shared with the next row.
            line = pixels[y * stride : y * stride + width]
            for x in range(width):
                value = f32(line[x])
                mine = value if np.int32(y) < floor[x] else f32(0)
                total[x] += mine
                below[x] += value - mine
        at = np.uint64(0)
        for c in range(columns):
            end, running = np.uint64(lefts[r, c + 1]), f32(0)
            while at < end:
                running += total[at]
                at += np.uint64(1)
            sums[r, c] = running
        for x in range(width):
            total[x], below[x] = below[x], f32(0)
    return sums


@compiled
def area_means(
    pixels: np.ndarray, stride: int, height: int, width: int, rows: int, columns: int
) -> Map:
    """The mean under each cell of a square grid. A pixel on a boundary is shared by area."""
    bands = _mix_rows(pixels, stride, height, width, rows)
    return _mix_rows(bands.ravel(), rows, width, rows, columns)


@compiled
def _mix_rows(pixels: np.ndarray, stride: int, height: int, width: int, rows: int) -> Map:
    """Shrink or stretch a picture to ``rows`` rows, and transpose it."""
    mixed = np.zeros((rows, width), f32)
    step = height / rows
    for r in range(rows):
        top, bottom, total = r * step, (r + 1) * step, mixed[r]
        for y in range(int(top), min(int(np.ceil(bottom)), height)):
            share = f32((min(y + 1, bottom) - max(y, top)) / step)
            line = pixels[y * stride : y * stride + width]
            for x in range(width):
                total[x] += share * f32(line[x])
    turned = np.empty((width, rows), f32)
    for x in range(width):
        for r in range(0, rows, 4):
            for k in range(4):
                turned[x, r + k] = mixed[r + k, x]
    return turned
