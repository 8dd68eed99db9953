"""Contrast planes: a picture as eight bits a pixel, at full size and at each half size below.

Bit ``k`` says that the smoothed centre is brighter than the ``k``-th point of its surround, so a
change of brightness or contrast leaves the planes as they are. All levels share one array of bytes,
with dark borders wide enough for a window to leave the picture.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from .compile import entry, inlined, inner
from .lanes import PIXELS, WINDOW, above, evens, less, load_pixels, mean, store

# (row, column). No two are opposite, as such a pair would say the same thing twice.
SURROUND = ((0, 3), (-2, 2), (-3, 0), (-2, -2), (1, -3), (3, -1), (3, 1), (1, 3))
RADIUS = 3
BORDER = WINDOW + 3  # Dark rows above and below each level.
_RING = 8  # Smoothed rows kept at a time: a power of two above 2 * RADIUS.

# The columns of a table of levels.
ORIGIN, PITCH, HEIGHT, WIDTH = range(4)


@lru_cache(maxsize=16)
def layout(height: int, width: int) -> tuple[np.ndarray, int]:
    """The table of levels, which halve while one window still fits, and their size in bytes."""
    levels: list[tuple[int, int, int, int]] = []
    size = 0
    while not levels or min(height, width) >= WINDOW:
        pitch = (width + 2 * PIXELS - 1) // PIXELS * PIXELS
        pitch += PIXELS * (pitch % 1024 == 0)  # Or a window's rows would crowd the same cache sets.
        levels.append((size + BORDER * pitch, pitch, height, width))
        size += (height + 2 * BORDER) * pitch
        height, width = height // 2, width // 2
    return np.array(levels), size


@inner
def _smooth_across(
    source: np.ndarray, start: int, width: int, line: np.ndarray, rows: np.ndarray, to: int
) -> None:
    """Weights 1, 2, 1 along one row."""
    for x in range(0, width, PIXELS):
        if start + x + PIXELS <= source.size:
            store(line, PIXELS + x, load_pixels(source, start + x))
        else:
            for pixel in range(x, width):
                line[PIXELS + pixel] = source[start + pixel]
    line[PIXELS - 1], line[PIXELS + width] = source[start], source[start + width - 1]
    for x in range(PIXELS, PIXELS + width, PIXELS):
        sides = mean(load_pixels(line, x - 1), load_pixels(line, x + 1))
        store(rows, to + x, mean(sides, load_pixels(line, x)))


@inner
def _level(
    source: np.ndarray,
    level: np.ndarray,
    threshold: int,
    scratch: np.ndarray,
    planes: np.ndarray,
    half: np.ndarray,
) -> None:
    """Write one level's planes and the picture at half size. Rows pass through small rings."""
    origin, pitch, height, width = level[ORIGIN], level[PITCH], level[HEIGHT], level[WIDTH]
    span = scratch.shape[1]
    across, smooth = 1, 5  # The first rows of the two rings. Row 0 is a copy of the source's.
    dark = load_pixels(scratch, 0) & 0
    for x in range(0, BORDER * pitch, PIXELS):
        store(planes, origin - BORDER * pitch + x, dark)
        store(planes, origin + height * pitch + x, dark)
    for row in range(height + 1 + RADIUS):
        if row < height:
            to = (across + (row & 3)) * span
            _smooth_across(source, row * width, width, scratch[0], scratch, to)
        y = row - 1
        if 0 <= y < height:
            upper = (across + (max(y - 1, 0) & 3)) * span
            middle = (across + (y & 3)) * span
            lower = (across + (min(y + 1, height - 1) & 3)) * span
            ring = smooth + y % _RING
            for x in range(PIXELS, PIXELS + width, PIXELS):
                sides = mean(load_pixels(scratch, upper + x), load_pixels(scratch, lower + x))
                store(scratch, ring * span + x, mean(sides, load_pixels(scratch, middle + x)))
            for x in range(RADIUS):
                scratch[ring, PIXELS - 1 - x] = scratch[ring, PIXELS]
                scratch[ring, PIXELS + width + x] = scratch[ring, PIXELS + width - 1]
        y = row - 1 - RADIUS
        if y < 0:
            continue
        centre = (smooth + y % _RING) * span + PIXELS
        for x in range(0, width, PIXELS):
            pixels = less(load_pixels(scratch, centre + x), threshold)
            bits = dark
            for bit in range(8):
                down, right = SURROUND[bit]
                ring = smooth + (min(max(y + down, 0), height - 1) & (_RING - 1))
                around = load_pixels(scratch, ring * span + PIXELS + x + right)
                bits = bits | (above(pixels, around) & (1 << bit))
            store(planes, origin + y * pitch + x, bits)
        store(planes, origin + y * pitch + width, dark)
        store(planes, origin + (y + 1) * pitch - PIXELS, dark)
        if y & 1:
            upper = (smooth + (y - 1) % _RING) * span + PIXELS
            for x in range(0, width // 2, PIXELS):
                first = _mean_of_four(scratch, upper + 2 * x, centre + 2 * x)
                second = _mean_of_four(scratch, upper + 2 * x + PIXELS, centre + 2 * x + PIXELS)
                store(half, y // 2 * (width // 2) + x, evens(first, second))


@inlined
def _mean_of_four(rows: np.ndarray, upper: int, lower: int) -> Any:
    left = mean(load_pixels(rows, upper), load_pixels(rows, lower))
    return mean(left, mean(load_pixels(rows, upper + 1), load_pixels(rows, lower + 1)))


@entry
def contrast_planes(
    picture: np.ndarray, levels: np.ndarray, threshold: int, planes: np.ndarray
) -> None:
    """Write every level of a flattened ``uint8`` picture, as `layout` places them.

    Contrast of ``threshold`` grey levels or less is ignored. Like noise, it halves at each level.
    """
    scratch = np.empty((5 + _RING, levels[0, PITCH] + 3 * PIXELS), np.uint8)
    half = np.empty(picture.size // 4 + PIXELS, np.uint8)
    _level(picture, levels[0], threshold, scratch, planes, half)
    for depth in range(1, len(levels)):
        # Halving in place is safe, since it writes well behind where it reads.
        _level(half, levels[depth], threshold >> depth, scratch, planes, half)
