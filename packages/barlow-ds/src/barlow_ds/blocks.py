"""From the circuit's cells to the blocks that a user asks for."""

import numpy as np
from numpy.typing import NDArray

from ._shared.errors import InputError
from .circuit import Pair
from .kernels.lanes import WINDOW


def block_motion(pair: Pair, block: int) -> NDArray[np.float32]:
    """``(h // block, w // block, 2)`` pixels rightward and downward, NaN where nothing moves."""
    if isinstance(block, bool) or not isinstance(block, int | np.integer) or block < 1:
        raise InputError(f"block must be a whole number of pixels, 1 or more, not {block!r}")
    rows, columns = (side // int(block) for side in pair.shape)
    if not rows or not columns:
        return np.empty((rows, columns, 2), np.float32)
    spacing = WINDOW if block >= WINDOW else WINDOW // 2
    flow = pair.sight(spacing).flow[::-1]
    if block != spacing:
        moves = ~np.isnan(flow[:1])
        sums = np.concatenate([np.nan_to_num(flow), moves], dtype=np.float64)
        sums = _regrid(_regrid(sums, 1, rows, block / spacing), 2, columns, block / spacing)
        flow = (sums[:2] / np.where(sums[2] > 1e-6, sums[2], np.nan)).astype(np.float32)
    return flow[:, :rows, :columns].transpose(1, 2, 0).copy()


def degrees(motion: np.ndarray) -> NDArray[np.float32]:
    """The directions of `block_motion`, from 0 up to but not including 360."""
    angle = np.degrees(np.arctan2(motion[..., 1], -motion[..., 0])) + np.float32(180)
    angle[angle >= 360] = 0
    return angle


def _regrid(cells: np.ndarray, axis: int, blocks: int, cells_per_block: float) -> np.ndarray:
    """Sum cells into blocks along an axis, sharing out a cell that lies across a border."""
    edges = np.arange(blocks + 1) * cells_per_block
    cell = np.minimum(edges.astype(int), cells.shape[axis] - 1)
    beyond = np.expand_dims(cell + 1 - edges, [other for other in range(3) if other != axis])
    running = cells.cumsum(axis).take(cell, axis) - beyond * cells.take(cell, axis)
    return np.diff(running, axis=axis)
