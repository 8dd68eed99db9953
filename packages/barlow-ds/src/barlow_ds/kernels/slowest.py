"""Stripes and grids fit many motions equally well. Like an eye, choose the slowest."""

import numpy as np

from .compile import inlined, inner
from .field import CONTRAST, DOWN, RIGHT, SHARPNESS
from .lanes import WINDOW
from .planes import RADIUS
from .windows import Level, bowl, corner, misfits

_SAMPLES = 97  # A prime, so that the sample does not fall into step with the rows of cells.
_STRIPED = 0.02  # Curvature along the stripes means nothing below this share of that across.
_MAX_STEPS = 12
# The slow motion's misfit per lit bit may be a multiple of the field's plus a bit, up to a limit.
_SLACK, _ALLOWANCE, _WORST_FIT = 1.15, 0.02, 0.5
_FAR_PX = 2


@inlined
def _inward(cell: int, spacing: int, length: int, step: int) -> int:
    """A cell's `corner`, moved so that the picture's edge does not pass for part of a pattern."""
    last = length - WINDOW - RADIUS - max(step, 0)
    return max(min(max(corner(cell, spacing, length), RADIUS - min(step, 0)), last), 0)


@inner
def _sample(
    level: Level, spacing: int, field: np.ndarray, own: bool, dy: int, dx: int
) -> tuple[float, float, float, float, float, float]:
    """The misfit per lit bit and the `bowl` of some cells, each at its ``own`` step or at one."""
    columns = field.shape[2] - 2
    cells = (field.shape[1] - 2) * columns
    samples = min(cells, _SAMPLES)
    a = b = c = d = e = f = g = h = i = lit = 1e-9
    for sample in range(samples):
        row, column = divmod(sample * cells // samples, columns)
        if own:
            dy = int(np.rint(field[DOWN, row + 1, column + 1]))
            dx = int(np.rint(field[RIGHT, row + 1, column + 1]))
        y, x = _inward(row, spacing, level.height, dy), _inward(column, spacing, level.width, dx)
        nine, weight = misfits(level, y, x, dy, dx), field[SHARPNESS, row + 1, column + 1]
        a, b, c = a + weight * nine[0], b + weight * nine[1], c + weight * nine[2]
        d, e, f = d + weight * nine[3], e + weight * nine[4], f + weight * nine[5]
        g, h, i = g + weight * nine[6], h + weight * nine[7], i + weight * nine[8]
        lit += weight * field[CONTRAST, row + 1, column + 1]
    gy, gx, yy, xx, xy = bowl((a, b, c, d, e, f, g, h, i), 1 / lit**2)
    return e / lit, gy, gx, yy, xx, xy


@inner
def _nearest_fit(level: Level, spacing: int, field: np.ndarray) -> tuple[float, float, float]:
    """Go down the steepest slope from standstill; return the motion reached and its misfit."""
    down = right = 0.0
    dy = dx = _MAX_STEPS + 1
    centre = slope_y = slope_x = yy = xx = xy = squared = 0.0
    for _ in range(_MAX_STEPS):
        if (dy, dx) != (int(np.rint(down)), int(np.rint(right))):
            dy, dx = int(np.rint(down)), int(np.rint(right))
            centre, slope_y, slope_x, yy, xx, xy = _sample(level, spacing, field, False, dy, dx)
        v, u = down - dy, right - dx
        gy, gx = slope_y - yy * v - xy * u, slope_x - xy * v - xx * u
        squared = centre**2 - ((slope_y + gy) * v + (slope_x + gx) * u) / 2
        slope = np.sqrt(gy * gy + gx * gx) + 1e-12
        gy, gx = gy / slope, gx / slope
        length = slope / max(yy * gy * gy + 2 * xy * gy * gx + xx * gx * gx, slope)  # 1 at most.
        down, right = down + length * gy, right + length * gx
        if length < 0.01:
            break
    return down, right, np.sqrt(max(squared, 0.0))


@inner
def prefer_slow(level: Level, spacing: int, field: np.ndarray) -> None:
    """Drop whole periods of a pattern, and motion along stripes, if the whole picture has them."""
    misfit, _, _, yy, xx, xy = _sample(level, spacing, field, True, 0, 0)
    slow_down, slow_right, slow_misfit = _nearest_fit(level, spacing, field)
    excess = 0.0  # Positive if most of the field lies far from an equally good, slower motion.
    if slow_misfit < min(_SLACK * misfit + _ALLOWANCE, _WORST_FIT):
        for row in range(1, field.shape[1] - 1):
            for column in range(1, field.shape[2] - 1):
                v, u = field[DOWN, row, column] - slow_down, field[RIGHT, row, column] - slow_right
                excess += field[SHARPNESS, row, column] * (1 if v * v + u * u > _FAR_PX**2 else -1)
    is_striped = yy + xx > 0 and yy * xx - xy * xy < _STRIPED * (yy + xx) ** 2
    if excess <= 0 and not is_striped:
        return

    angle = np.arctan2(2 * xy, xx - yy) / 2
    normal_y, normal_x = np.sin(angle), np.cos(angle)
    for row in range(1, field.shape[1] - 1):
        for column in range(1, field.shape[2] - 1):
            down = slow_down if excess > 0 else field[DOWN, row, column]
            right = slow_right if excess > 0 else field[RIGHT, row, column]
            if is_striped:
                across = down * normal_y + right * normal_x
                down, right = across * normal_y, across * normal_x
            field[DOWN, row, column], field[RIGHT, row, column] = down, right
