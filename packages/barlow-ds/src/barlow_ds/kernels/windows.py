"""What the units of one 16x16 window of contrast planes report.

A window stays put in the first frame, and a step says where it is looked for in the second.
"""

from typing import Any, NamedTuple

import numpy as np

from .compile import inlined
from .lanes import WINDOW, load_window, ones, total
from .planes import HEIGHT, ORIGIN, PITCH, WIDTH

# Even a perfect match is trusted only as if this many of a window's 2,048 bits differed.
MISFIT_FLOOR = 100
_MAX_SKEW = 0.8  # Keeps the fitted bowl from becoming a trough with its lowest point far away.

Planes = tuple[np.ndarray, np.ndarray]  # Of the first frame and of the second.


class Level(NamedTuple):
    """One level of both frames' planes."""

    before: np.ndarray
    after: np.ndarray
    origin: int
    pitch: int
    height: int
    width: int


@inlined
def place_of(levels: np.ndarray, depth: int) -> tuple[int, int, int, int]:
    """The last four fields of a `Level`."""
    return levels[depth, ORIGIN], levels[depth, PITCH], levels[depth, HEIGHT], levels[depth, WIDTH]


@inlined
def corner(cell: int, spacing: int, length: int) -> int:
    """Where the window centred on a cell starts along one axis, kept inside the picture."""
    return max(min(cell * spacing + (spacing - WINDOW) // 2, length - WINDOW), 0)


@inlined
def _index(level: Level, y: int, x: int) -> int:
    y, x = min(max(y, -WINDOW - 1), level.height + 1), min(max(x, -WINDOW - 1), level.width + 1)
    return level.origin + y * level.pitch + x


@inlined
def earlier(level: Level, y: int, x: int) -> Any:
    return load_window(level.before, level.origin + y * level.pitch + x, level.pitch, 0)


@inlined
def later(level: Level, y: int, x: int) -> Any:
    """The second frame's window at any place; outside the picture it is dark."""
    return load_window(level.after, _index(level, y, x), level.pitch, 0)


@inlined
def count(bits: Any) -> int:
    return total(ones(bits))


@inlined
def units(level: Level, y: int, x: int, down: int, right: int) -> Any:
    """``before(x) and after(x + d) and not after(x)``, on each plane and on its complement."""
    was = earlier(level, y, x)
    return (was ^ later(level, y, x)) & ~(was ^ later(level, y + down, x + right))


@inlined
def whole_step(down: float, right: float) -> tuple[int, int]:
    """The nearest step in whole pixels, or the nearest of the eight if that would be no step."""
    longer = max(abs(down), abs(right), 1e-9)
    stretch = 1.207 / longer if longer < 1 else 1.0  # 0.5 / tan(22.5 degrees)
    return int(np.rint(down * stretch)), int(np.rint(right * stretch))


@inlined
def responses(level: Level, y: int, x: int, down: float, right: float) -> tuple[int, int, int]:
    """How many bits changed, and how many units fire for a motion and for its reverse."""
    dy, dx = whole_step(down, right)
    changed = ones(earlier(level, y, x) ^ later(level, y, x))
    preferred, null = ones(units(level, y, x, dy, dx)), ones(units(level, y, x, -dy, -dx))
    counts = total(changed + (preferred << 16) + (null << 32))
    return counts & 0xFFFF, counts >> 16 & 0xFFFF, counts >> 32


@inlined
def _three_across(level: Level, start: int, end: int, down: int) -> tuple[int, int, int]:
    # Raising the first frame's window, not lowering the second's, saves half the loads.
    was = load_window(level.before, start, level.pitch, -down)
    left = ones(was ^ load_window(level.after, end - 1, level.pitch, 0))
    middle = ones(was ^ load_window(level.after, end, level.pitch, 0))
    right = ones(was ^ load_window(level.after, end + 1, level.pitch, 0))
    counts = total(left + (middle << 16) + (right << 32))
    return counts & 0xFFFF, counts >> 16 & 0xFFFF, counts >> 32


@inlined
def misfits(level: Level, y: int, x: int, down: int, right: int) -> tuple[int, ...]:
    """The bits that differ after a step, and after the eight steps around it, by rows.

    A step's misfit less that of its reverse is the null units' count less the preferred ones', so
    nine counts hold all that the eight types of vetoed unit say about the remaining motion.
    """
    start, end = level.origin + y * level.pitch + x, _index(level, y + down, x + right)
    upper, middle = _three_across(level, start, end, -1), _three_across(level, start, end, 0)
    return upper + middle + _three_across(level, start, end, 1)


@inlined
def bowl(nine: tuple[float, ...], scale: float) -> tuple[float, float, float, float, float]:
    """Downhill slopes (y, x) and curvatures (yy, xx, xy) of the squared `misfits`, times ``scale``.

    Misfit grows in proportion to the distance from the true motion, so its square is a bowl.
    """
    a, b, c, d, e, f, g, h, i = nine
    yy, xx = b * b + h * h - 2 * e * e, d * d + f * f - 2 * e * e
    xy = (a * a + i * i - c * c - g * g) / 4
    gy, gx = (b * b - h * h) / 2, (d * d - f * f) / 2
    return gy * scale, gx * scale, yy * scale, xx * scale, xy * scale


@inlined
def tamed(gy: float, gx: float, yy: float, xx: float, xy: float) -> tuple[float, float, float]:
    """Curvatures that put a `bowl`'s lowest point within about a pixel."""
    yy, xx = max(yy, abs(gy)), max(xx, abs(gx))
    limit = _MAX_SKEW * np.sqrt(yy * xx)
    return yy, xx, min(max(xy, -limit), limit)


@inlined
def solve(gy: Any, gx: Any, yy: Any, xx: Any, xy: Any) -> tuple[Any, Any]:
    """The lowest point of a bowl, or of a run of them."""
    determinant = yy * xx - xy * xy
    return (xx * gy - xy * gx) / determinant, (yy * gx - xy * gy) / determinant
