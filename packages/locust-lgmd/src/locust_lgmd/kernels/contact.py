"""Measuring one expanding thing closely, for its place and its time to contact."""

import numpy as np

from . import Map, compiled


@compiled
def measure(
    motion: Map, x: float, y: float, radius: float, growth: float, u: float, v: float
) -> tuple[float, float, float, float, float]:
    """Refit a unit's drift and growth, dropping what moves otherwise, such as the background.

    ``motion`` is as from `expansion.weighted`. Returns the centre (x, y) and radius of the
    detectors that agree, their growth, and the share of their motion that it explains.
    """
    rows = range(max(int(y - radius + 0.5), 0), min(int(y + radius + 1.5), motion.shape[1]))
    columns = range(max(int(x - radius + 0.5), 0), min(int(x + radius + 1.5), motion.shape[2]))
    mean_x = mean_y = explained = 0.0
    spread = radius
    for _ in range(5):
        tolerance = (0.3 * growth * spread) ** 2 + 1e-9
        a = b = c = wx = wy = wr = p = q = pr = ff = sum_x = sum_y = sum_r = 0.0
        for row in rows:
            for column in columns:
                dx, dy = column - x, row - y
                fu, fv = motion[0, row, column], motion[1, row, column]
                xx, xy, yy = motion[2, row, column], motion[3, row, column], motion[4, row, column]
                eu, ev = fu - u - growth * dx, fv - v - growth * dy
                wrong = (xx * eu * eu + 2 * xy * eu * ev + yy * ev * ev) / (xx + yy + 1e-6)
                trust = 1 / (1 + wrong / tolerance) ** 2
                xx, xy, yy = trust * xx, trust * xy, trust * yy
                gx, gy = xx * dx + xy * dy, xy * dx + yy * dy
                a, b, c = a + xx, b + xy, c + yy
                wx, wy, wr = wx + gx, wy + gy, wr + gx * dx + gy * dy
                p, q, pr = p + xx * fu + xy * fv, q + xy * fu + yy * fv, pr + gx * fu + gy * fv
                ff += xx * fu * fu + 2 * xy * fu * fv + yy * fv * fv
                sum_x, sum_y = sum_x + (xx + yy) * dx, sum_y + (xx + yy) * dy
                sum_r += (xx + yy) * (dx * dx + dy * dy)
        a, c = a + 1e-3, c + 1e-3
        det = a * c - b * b
        u, v = (c * p - b * q) / det, (a * q - b * p) / det
        kx, ky = (c * wx - b * wy) / det, (a * wy - b * wx) / det
        pull = pr - u * wx - v * wy
        growth = pull / (wr - kx * wx - ky * wy + 1e-3)
        explained = growth * pull / (ff - u * p - v * q + 1e-6)
        u, v = u - growth * kx, v - growth * ky
        mean_x, mean_y = sum_x / (a + c), sum_y / (a + c)
        spread = np.sqrt(max(sum_r / (a + c) - mean_x**2 - mean_y**2, 1.0))
    return x + mean_x, y + mean_y, spread, growth, explained
