"""The wide-field cell: summing all units before comparing any finds motion that noise hides."""

import numpy as np

from .compile import inlined, inner
from .lanes import WINDOW
from .motion import WITNESS_LEVELS
from .windows import (
    MISFIT_FLOOR,
    Level,
    Planes,
    bowl,
    count,
    earlier,
    later,
    misfits,
    place_of,
    responses,
    solve,
    tamed,
    whole_step,
)

_WINDOWS = 24  # Along each side, at most.
_LONG_STEP_PX = 2
_PER_LEVEL = 0.4  # The weight of a level, against that of the next finer one.


@inlined
def _corners(length: int) -> range:
    return range(0, max(length - WINDOW, 0) + 1, max(WINDOW, length // _WINDOWS))


@inner
def _refine(planes: Planes, levels: np.ndarray, down: float, right: float) -> tuple[float, float]:
    """Improve one motion for the whole picture, from coarse to fine."""
    syy, sxx, sxy = 1e-9, 1e-9, 0.0
    for depth in range(min(len(levels) - 1, WITNESS_LEVELS), -1, -1):
        level, scale = Level(*planes, *place_of(levels, depth)), 1 << depth
        dy, dx = int(np.rint(down / scale)), int(np.rint(right / scale))
        gy = gx = yy = xx = xy = 0.0
        for y in _corners(level.height):
            for x in _corners(level.width):
                nine = misfits(level, y, x, dy, dx)
                # The fourth power lets windows with contrast outweigh those with noise alone.
                part = bowl(nine, _PER_LEVEL**depth * 1e6 / (sum(nine) / 9 + MISFIT_FLOOR) ** 4)
                gy, gx = gy + part[0], gx + part[1]
                yy, xx, xy = yy + part[2], xx + part[3], xy + part[4]
        yy, xx, xy = tamed(gy, gx, yy, xx, xy)
        v, u = dy * scale - down, dx * scale - right
        syy, sxx, sxy = syy + yy, sxx + xx, sxy + xy
        v, u = solve(gy * scale + yy * v + xy * u, gx * scale + xy * v + xx * u, syy, sxx, sxy)
        down, right = down + v, right + u
    return down, right


@inner
def _deviations(planes: Planes, levels: np.ndarray, down: float, right: float) -> float:
    """How far the preferred units of one motion lead the null ones, on one level or on all."""
    most = together = 0.0
    for depth in range(min(len(levels), WITNESS_LEVELS)):
        level, scale = Level(*planes, *place_of(levels, depth)), 1 << depth
        lead, variance = 0.0, 0.0
        for y in _corners(level.height):
            for x in _corners(level.width):
                changed, preferred, null = responses(level, y, x, down / scale, right / scale)
                weight = 1 / (changed + 200)  # Noise alone changes about 900 bits.
                lead += weight * (preferred - null)
                variance += weight**2 * (changed + 20)
        most = max(most, lead / np.sqrt(variance))
        together += lead / np.sqrt(variance)
    return max(most, together / np.sqrt(WITNESS_LEVELS))


@inner
def _beats_standstill(planes: Planes, levels: np.ndarray, down: float, right: float) -> bool:
    """Whether a long step suits the windows better than none, and not just one object's.

    A short step cannot be judged so, as it is rounded too coarsely.
    """
    if down * down + right * right < _LONG_STEP_PX**2:
        return True
    level = Level(*planes, *place_of(levels, 0))
    dy, dx = whole_step(down, right)
    better = worse = 0
    for y in _corners(level.height):
        for x in _corners(level.width):
            if 0 <= y + dy <= level.height - WINDOW and 0 <= x + dx <= level.width - WINDOW:
                was = earlier(level, y, x)
                gain = count(was ^ later(level, y, x)) - count(was ^ later(level, y + dy, x + dx))
                better, worse = better + (gain > 0), worse + (gain < 0)
    return worse - better <= 3 * np.sqrt(worse + better)  # A sign test.


@inner
def wide_field(
    planes: Planes, levels: np.ndarray, down: float, right: float
) -> tuple[float, float, float]:
    """The whole picture's motion, given a first guess, and its lead in deviations."""
    v, u = _refine(planes, levels, down, right)
    lead = _deviations(planes, levels, v, u)
    if (v - down) ** 2 + (u - right) ** 2 > 1:
        # Coarse levels can slide along an edge, farther than the finest can come back.
        first_lead = _deviations(planes, levels, down, right)
        if first_lead > lead:
            v, u, lead = down, right, first_lead
    if not _beats_standstill(planes, levels, v, u):
        lead = 0.0
    # Rounded as a flow stores it, so that the units can be counted again with the same steps.
    return float(np.float32(v)), float(np.float32(u)), lead
