"""Binary frame pairs in which something moves by one pixel: small objects and random dots."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError

# (row, column) of one step towards 0, 45, ... 315 degrees. Rows count downward.
STEPS = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)])


class DotPairs(NamedTuple):
    """Boolean ``(n, side, side)`` stacks, with each pair's direction and count of moving pixels."""

    before: NDArray[np.bool_]
    after: NDArray[np.bool_]
    direction_deg: NDArray[np.int64]
    pixels: NDArray[np.int64]


def moving_objects(
    count: int,
    *,
    pixels: ArrayLike = range(1, 33),
    background: int = 0,
    noise: float = 0.0,
    redrawn: bool = False,
    side: int = 32,
    seed: int = 0,
) -> DotPairs:
    """Random 8-connected objects, each moving one pixel and staying inside the frame.

    Parameters
    ----------
    pixels
        Object sizes. The pairs go through them in turn.
    background
        Number of dots that stand still.
    noise
        Further dots, as a multiple of the object's size (3.0 is 300%), rounded half up.
    redrawn
        Place the noise anew in the second frame, instead of leaving it still.
    seed
        One seed gives the same objects and background at every noise setting.

    No dot shares a pixel with another of its frame, or with the object in either frame.
    """
    sizes = np.resize(np.asarray(pixels, dtype=np.int64), count)
    if count < 1 or sizes.min() < 1 or min(background, noise) < 0:
        raise InputError("count and pixels must be positive, background and noise not negative")
    if sizes.max() * (2 + noise) + background > (side - 2) ** 2 / 2:
        raise InputError(f"that many dots do not fit in a frame of {side}x{side} pixels")
    rng = np.random.default_rng(seed)
    heading = rng.integers(8, size=count)
    before = _grow(rng, sizes, side)
    after = _step(before, heading)
    still = _scatter(rng, np.full(count, background), before | after)
    taken = before | after | still
    extra = np.floor(sizes * noise + 0.5).astype(np.int64)
    first = _scatter(rng, extra, taken)
    second = _scatter(rng, extra, taken) if redrawn else first
    return DotPairs(before | still | first, after | still | second, 45 * heading, sizes)


def random_dots(
    count: int, *, coherence: float = 0.3, dots: int = 200, side: int = 32, seed: int = 0
) -> DotPairs:
    """Fields of dots of which the share ``coherence`` moves one pixel; the rest are redrawn.

    A dot that leaves the frame comes back on the other side.
    """
    if count < 1 or not 0 <= coherence <= 1 or not 0 <= dots <= side * side / 2:
        raise InputError("coherence must lie in 0 to 1, and dots may fill half the frame at most")
    rng = np.random.default_rng(seed)
    heading = rng.integers(8, size=count)
    moving = np.full(count, round(coherence * dots))
    start = _scatter(rng, moving, np.zeros((count, side, side), dtype=bool))
    end = _step(start, heading)
    before, after = (frame | _scatter(rng, dots - moving, frame) for frame in (start, end))
    return DotPairs(before, after, 45 * heading, moving)


def _step(frames: NDArray[np.bool_], heading: NDArray[np.int64]) -> NDArray[np.bool_]:
    moved = np.empty_like(frames)
    for index, step in enumerate(STEPS):
        moved[heading == index] = np.roll(frames[heading == index], step, axis=(1, 2))
    return moved


def _grow(rng: np.random.Generator, sizes: NDArray[np.int64], side: int) -> NDArray[np.bool_]:
    """Add random neighbours to a random first pixel, keeping off the outermost pixels."""
    frames = np.zeros((len(sizes), side, side), dtype=bool)
    members = np.zeros((len(sizes), sizes.max(), 2), dtype=np.int64)
    members[:, 0] = rng.integers(1, side - 1, size=(len(sizes), 2))
    frames[np.arange(len(sizes)), *members[:, 0].T] = True
    grown = np.ones_like(sizes)
    while (pair := np.flatnonzero(grown < sizes)).size:
        spot = members[pair, rng.integers(grown[pair])] + rng.choice(STEPS, size=len(pair))
        free = ((spot > 0) & (spot < side - 1)).all(axis=1) & ~frames[pair, *spot.T]
        pair, spot = pair[free], spot[free]
        frames[pair, *spot.T] = True
        members[pair, grown[pair]] = spot
        grown[pair] += 1
    return frames


def _scatter(
    rng: np.random.Generator, counts: NDArray[np.int64], taken: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Light ``counts`` distinct pixels of each frame, outside ``taken``."""
    frames = np.zeros_like(taken)
    missing = counts.copy()
    while (pair := np.flatnonzero(missing)).size:
        spot = rng.integers(taken.shape[1], size=(2, len(pair)))
        free = ~(taken[pair, *spot] | frames[pair, *spot])
        frames[pair[free], *spot[:, free]] = True
        missing[pair[free]] -= 1
    return frames
