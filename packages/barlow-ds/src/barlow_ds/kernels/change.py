"""Keeping to what changed strongly, for a small mover among noise or still texture."""

import numpy as np

from .compile import entry
from .planes import ORIGIN, PITCH, RADIUS
from .windows import Planes

_MIN_PEAK, _PEAK_PER_MEDIAN = 14, 8  # Gaussian noise alone peaks at up to 8 times its median.
_SAMPLES = 1021


def strong_change(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, int] | None:
    """Where two flat pictures differ by more than noise could, and a contrast threshold to suit."""
    difference = np.maximum(before, after) - np.minimum(before, after)
    sample = np.sort(difference[:: difference.size // _SAMPLES | 1])
    peak, median = int(difference.max()), int(sample[sample.size // 2])
    if peak <= _MIN_PEAK + _PEAK_PER_MEDIAN * median:
        return None
    return np.flatnonzero(difference > max(peak // 4, 6 * median)), peak // 8


@entry
def keep_near(planes: Planes, levels: np.ndarray, pixels: np.ndarray, width: int) -> None:
    """Darken both frames' planes, on every level, except around these flat indices."""
    near, centre = 1, 2
    marks = np.zeros(len(planes[0]), np.uint8)
    for pixel in pixels:
        y, x = divmod(pixel, width)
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
