"""Local motion, coarse to fine: each level sets how far the next one's delay lines reach.

A field is a ``float32`` array of `CHANNELS` grids, with one empty cell all around. Motion is in the
level's own pixels, and its weight is the curvature of the bowl that it lies at the bottom of.
"""

from typing import Any

import numpy as np

from .compile import inlined, inner
from .lanes import FLOATS, blend, load_floats, store
from .windows import (
    MISFIT_FLOOR,
    Level,
    bowl,
    corner,
    count,
    earlier,
    later,
    misfits,
    solve,
    tamed,
)

DOWN, RIGHT, YY, XX, XY, SHARPNESS, CONTRAST = range(7)
CHANNELS = 7

# How much of a parent's weight its children inherit: a share, a ceiling and a floor.
_INHERITED, _MOST_INHERITED, _LEAST_WEIGHT = 0.06, 0.45, 0.004
# A move must gain this many square roots of the misfit, which is how its noise grows.
_TO_SWITCH, _TO_DESCEND, _TO_JUMP = 0.6, 1.0, 3.0
_POOR_FIT = 0.55  # Misfit per lit bit, above which a cell searches widely. Chance is about 1.
_DESCENTS = 2

# Pooling: a neighbour's share, the most that all eight may weigh, and what discounts one that
# disagrees (by the cell's own bowl, and by plain distance).
_SHARE, _MOST_POOLED, _DISSENT, _DISTANCE = 0.5, 12.5, 0.5, 0.006


@inlined
def parents(cell: int, spacing: int, parent_spacing: int, cells: int) -> tuple[int, int]:
    """The nearest and second nearest of the level above's ``cells`` along one axis, from 1."""
    halves = (2 * cell + 1) * spacing // (2 * parent_spacing)
    nearest = min(halves >> 1, cells - 1)
    return nearest + 1, min(max(nearest + (1 if halves & 1 else -1), 0), cells - 1) + 1


@inner
def _search(
    level: Level, y: int, x: int, dy: int, dx: int, radius: int, stride: int, best: int
) -> tuple[int, int]:
    """The step around ``(dy, dx)`` that fits best, if it beats ``best``. Near ones win ties."""
    was = earlier(level, y, x)
    found = dy, dx
    for down in range(-radius, radius + 1, stride):
        for right in range(-radius, radius + 1, stride):
            misfit = count(was ^ later(level, y + dy + down, x + dx + right))
            misfit += abs(down) + abs(right)
            if misfit < best:
                best, found = misfit, (dy + down, dx + right)
    return found


@inner
def match(
    level: Level,
    spacing: int,
    above: np.ndarray,
    above_spacing: int,
    radius: int,
    is_top: bool,
    field: np.ndarray,
) -> None:
    """Measure each cell's motion, starting from the field of the level ``above``.

    The top level tries every step within ``radius``; the others search only where the fit is poor.
    """
    for row in range(1, field.shape[1] - 1):
        y = corner(row - 1, spacing, level.height)
        near_row, far_row = parents(row - 1, spacing, above_spacing, above.shape[1] - 2)
        for column in range(1, field.shape[2] - 1):
            x = corner(column - 1, spacing, level.width)
            near, far = parents(column - 1, spacing, above_spacing, above.shape[2] - 2)
            down, right = 2 * above[DOWN, near_row, near], 2 * above[RIGHT, near_row, near]
            weight = (above[YY, near_row, near] + above[XX, near_row, near]) * _INHERITED / 2
            weight = min(weight, _MOST_INHERITED) + _LEAST_WEIGHT
            dy, dx = int(np.rint(down)), int(np.rint(right))
            was = earlier(level, y, x)
            lit = count(was)
            gy = gx = yy = xx = xy = 0.0

            # What has mostly left the picture cannot be measured, and keeps its parent's motion.
            seen_y = -10 < y + dy < max(level.height - 6, 1)
            if seen_y and -10 < x + dx < max(level.width - 6, 1):
                best = count(was ^ later(level, y + dy, x + dx))
                best -= int(_TO_SWITCH * np.sqrt(best))
                for rival in range(6):  # No motion, three more parents, two finished neighbours.
                    if rival == 0:
                        v = u = 0.0
                    elif rival < 4:
                        i, j = far_row if rival & 1 else near_row, far if rival & 2 else near
                        v, u = 2 * above[DOWN, i, j], 2 * above[RIGHT, i, j]
                    else:
                        i, j = (row, column - 1) if rival == 4 else (row - 1, column)
                        v, u = field[DOWN, i, j], field[RIGHT, i, j]
                    if max(abs(v - down), abs(u - right)) > 1:
                        step = int(np.rint(v)), int(np.rint(u))
                        misfit = count(was ^ later(level, y + step[0], x + step[1]))
                        if misfit < best:
                            best, down, right, (dy, dx) = misfit, v, u, step

                if is_top or (radius and best > _POOR_FIT * (lit + 30)):
                    if not is_top:
                        best -= int(_TO_JUMP * np.sqrt(best))
                    step = _search(level, y, x, dy, dx, radius, 1 if is_top else 2, best)
                    if step != (dy, dx):
                        down, right = dy, dx = step

                for descents_left in range(_DESCENTS, -1, -1):
                    nine = misfits(level, y, x, dy, dx)
                    least = min(nine)
                    if not descents_left or (nine[4] - least) ** 2 <= _TO_DESCEND**2 * nine[4]:
                        break
                    place = nine.index(least)
                    dy, dx = dy + place // 3 - 1, dx + place % 3 - 1
                gy, gx, yy, xx, xy = bowl(nine, 1 / (least + MISFIT_FLOOR) ** 2)
                yy, xx, xy = tamed(gy, gx, yy, xx, xy)

            field[SHARPNESS, row, column] = np.sqrt(yy * xx - xy * xy) + (yy + xx) / 16
            field[CONTRAST, row, column] = lit
            gy, gx = gy + weight * (down - dy), gx + weight * (right - dx)
            v, u = solve(gy, gx, yy + weight, xx + weight, xy)
            field[DOWN, row, column], field[RIGHT, row, column] = dy + v, dx + u
            field[YY, row, column], field[XX, row, column] = yy + weight, xx + weight
            field[XY, row, column] = xy


@inlined
def _cells(field: np.ndarray, at: int) -> tuple[Any, Any, Any, Any, Any]:
    """The motion and weight of a run of cells."""
    grid = field.shape[1] * field.shape[2]
    down, right = load_floats(field, at + DOWN * grid), load_floats(field, at + RIGHT * grid)
    yy, xx = load_floats(field, at + YY * grid), load_floats(field, at + XX * grid)
    return down, right, yy, xx, load_floats(field, at + XY * grid)


@inner
def pool(field: np.ndarray, pooled: np.ndarray) -> None:
    """Let each cell's eight neighbours settle what its own window leaves open."""
    rows, pitch = field.shape[1:]
    for row in range(1, rows - 1):
        for column in range(1, pitch - 1, FLOATS):
            at = row * pitch + column
            down, right, yy, xx, xy = _cells(field, at)
            gy = gx = syy = sxx = sxy = yy * 0.0
            for offset in (-pitch - 1, -pitch, 1 - pitch, -1, 1, pitch - 1, pitch, pitch + 1):
                v, u, nyy, nxx, nxy = _cells(field, at + offset)
                v, u = v - down, u - right
                dissent = (yy * v * v + xy * v * u * 2.0 + xx * u * u) * _DISSENT
                share = (yy * 0.0 + _SHARE) / (dissent + (v * v + u * u) * _DISTANCE + 1.0)
                nyy, nxx, nxy = nyy * share, nxx * share, nxy * share
                gy, gx = gy + nyy * v + nxy * u, gx + nxy * v + nxx * u
                syy, sxx, sxy = syy + nyy, sxx + nxx, sxy + nxy
            excess = (syy + sxx) / _MOST_POOLED + 1.0
            yy, xx, xy = yy + syy / excess, xx + sxx / excess, xy + sxy / excess
            v, u = solve(gy / excess, gx / excess, yy, xx, xy)
            for channel, value in enumerate((down + v, right + u, yy, xx, xy)):
                to = at + channel * rows * pitch
                store(pooled, to, blend(value, load_floats(pooled, to), pitch - 1 - column))
