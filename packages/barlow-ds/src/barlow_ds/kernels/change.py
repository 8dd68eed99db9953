"""Keeping to what changed strongly, for a small mover among noise or still texture."""

import numpy as np

from .compile import entry, inlined
from .planes import ORIGIN, PITCH, RADIUS, WIDTH
from .windows import Planes

_MIN_PEAK, _PEAK_PER_MEDIAN = 14, 8  # Gaussian noise alone peaks at up to 8 times its median.
_SAMPLES = 1021


@inlined
def _difference(before: np.ndarray, after: np.ndarray, pixel: int) -> int:
    return abs(int(np.int16(before[pixel])) - int(np.int16(after[pixel])))


@entry
def measure(before: np.ndarray, after: np.ndarray) -> tuple[int, int]:
    """The median difference between two flat pictures, and the largest if noise cannot explain it.

    Otherwise the second number is zero.
    """
    stride = len(before) // _SAMPLES | 1
    counts = np.zeros(256, np.int64)
    for pixel in range(0, len(before), stride):
        counts[_difference(before, after, pixel)] += 1
    median, below = 0, counts[0]
    while 2 * below * stride < len(before):
        median += 1
        below += counts[median]
    peak = 0
    for pixel in range(len(before)):
        peak = max(peak, _difference(before, after, pixel))
    return median, peak if peak > _MIN_PEAK + _PEAK_PER_MEDIAN * median else 0


@entry
def keep_near(
    planes: Planes, levels: np.ndarray, before: np.ndarray, after: np.ndarray, change: int
) -> None:
    """Darken both frames' planes, on every level, except around differences above ``change``."""
    near, centre = 1, 2
    marks = np.zeros(len(planes[0]), np.uint8)
    for pixel in range(len(before)):
        if _difference(before, after, pixel) <= change:
            continue
        y, x = divmod(pixel, levels[0, WIDTH])
        for depth in range(len(levels)):
            pitch = levels[depth, PITCH]
            at = levels[depth, ORIGIN] + (y >> depth) * pitch + (x >> depth)
            if marks[at] & centre:
                break
            marks[at] |= centre
            for row in range(at - RADIUS * pitch, at + RADIUS * pitch + 1, pitch):
                for place in range(row - RADIUS, row + RADIUS + 1):
                    marks[place] |= near
    for frame in planes:
        for place in range(len(marks)):
            frame[place] *= marks[place] & near
