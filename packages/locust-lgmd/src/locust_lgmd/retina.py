"""Sampling a frame: the paper's hexagonal lattice (equations 1 and 2), or a square grid."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import as_strided

from .kernels import Map
from .kernels.pooling import area_means, lattice_sums


def hexagonal(luma: np.ndarray, rows: int = 100, columns: int = 100) -> Map:
    """The mean of ``luma`` in each hexagon of a lattice stretched over the whole picture.

    Odd rows lie half a cell to the right. A picture with under two pixels to a cell is first
    enlarged by repeating pixels, so that no cell is empty.
    """
    for axis, cells in enumerate((rows, columns)):
        if luma.shape[axis] < 2 * cells:
            luma = luma.repeat(-(-2 * cells // luma.shape[axis]), axis)
    *layout, counts = _lattice(luma.shape, rows, columns)
    return lattice_sums(*_flat(luma), *layout) / counts


def square(luma: np.ndarray, rows: int, columns: int) -> Map:
    """The mean of ``luma`` in each cell of a square grid. Both counts are multiples of 4."""
    # A phone's turned frame is pooled as it lies in memory, and the small result is turned.
    if abs(luma.strides[0]) < abs(luma.strides[1]):
        return square(luma.T, columns, rows).T.copy()
    for axis in (0, 1):
        if luma.strides[axis] < 0:
            return np.flip(square(np.flip(luma, axis), rows, columns), axis).copy()
    return area_means(*_flat(luma), luma.shape[0], luma.shape[1], rows, columns)


def _flat(luma: np.ndarray) -> tuple[np.ndarray, int]:
    """A read-only flat view, and the distance between its rows."""
    height, width = luma.shape
    if not luma.flags.c_contiguous and luma.strides[1] == luma.itemsize and luma.strides[0] > 0:
        stride = luma.strides[0] // luma.itemsize
        length = (height - 1) * stride + width
        return as_strided(luma, (length,), (luma.itemsize,), writeable=False), stride
    flat = luma.ravel()
    flat.flags.writeable = False  # One compiled version then serves every source.
    return flat, width


@lru_cache(maxsize=8)
def _lattice(shape: tuple[int, int], rows: int, columns: int) -> tuple[np.ndarray, ...]:
    """Where the cells' borders fall among the pixels, as `lattice_sums` wants, and their sizes."""
    height, width = shape
    # In cells. The small terms send a pixel that lies on a border rightward, or downward.
    across = (np.arange(width) + 0.5 + 1e-9) * columns / width
    row = np.arange(rows + 1)[:, None]
    shifted = across - 0.5 * (row % 2)
    # A hexagon's tip stands two thirds of a row above its centre, and its shoulders one third.
    roofs = row + 0.5 - 2 / 3 + np.abs(shifted % 1 - 0.5) * 2 / 3
    tops = np.ceil(roofs * height / rows - 0.5 - 1e-7).astype(np.int32)
    tops[0], tops[-1] = 0, height
    lefts = np.array([np.searchsorted(line, np.arange(columns + 1)) for line in shifted[:-1]])
    lefts[:, 0] = 0
    spans = np.stack([tops.min(axis=1), tops.max(axis=1)], axis=1)
    sizes = np.diff(tops, axis=0)
    counts = [np.add.reduceat(size, left[:-1]) for size, left in zip(sizes, lefts, strict=True)]
    return tops, spans, lefts, np.array(counts, np.float32)
