"""Expansion units: square fields of five sizes, centred on every 2x2 block of motion detectors.

Each unit fits drift plus growth to the motion in its field, by weighted least squares. The fit
needs only sums over the field, so all units together cost a few box filters. Lengths are in
detectors and times in seconds, so growth is one over the time to contact.
"""

import numpy as np

from . import Map, compiled, f32

REACHES = (1, 2, 3, 5, 8)
"""How many neighbouring blocks each size of field takes in, on every side."""
RESPONSES = ("evidence", "stretch", "rim_speed", "drift_x", "drift_y", "growth")
"""Evidence and stretch are scaled by the fit's trust. Rim speed is growth times radius."""
FASTEST_GROWTH = 3.5
"""Faster growth adds no rim speed, or the wake of a fast passer-by would excuse its drift."""
STILL = 2.0
"""Detectors slower than this, in detectors a second, lose their say."""
_GAP = REACHES[-1]
_SUMS = 16


@compiled
def weighted(motion: Map, dt_s: float) -> Map:
    """The maps of `motion.match`, with speeds in detectors a second and gradients as weights.

    Strong edges weigh little more than faint ones, and still ones nothing, as in an insect's eye.
    """
    result = motion.copy()
    u, v = result[0].ravel(), result[1].ravel()
    xx, xy, yy = result[2].ravel(), result[3].ravel(), result[4].ravel()
    for i in range(u.size):
        x, y, strength = f32(0.5 / dt_s) * u[i], f32(0.5 / dt_s) * v[i], xx[i] + yy[i]
        across = (xx[i] * x * x + f32(2) * xy[i] * x * y + yy[i] * y * y) / (strength + f32(1e-6))
        scale = across / (across + f32(STILL**2)) / (strength + f32(0.1))
        scale = scale if scale > f32(1e-6) else f32(0)  # Denormals are slow.
        u[i], v[i], xx[i], xy[i], yy[i] = x, y, scale * xx[i], scale * xy[i], scale * yy[i]
    return result


@compiled
def respond(motion: Map) -> Map:
    """Each unit's `RESPONSES` to `weighted` motion, shaped (size, response, row, column)."""
    rows, columns = motion.shape[1] // 2, motion.shape[2] // 2
    blocks = _block_sums(motion)
    line = _SUMS * (columns + _GAP)
    across = blocks[_GAP : _GAP + rows * line].copy()
    running = np.zeros((rows + 1) * line, f32)
    result = np.empty((len(REACHES), len(RESPONSES), rows, columns), f32)
    sums = np.empty((_SUMS, rows * columns), f32)
    reached = 0
    for size, reach in enumerate(REACHES):
        for step in range(reached + 1, reach + 1):
            left, right = blocks[_GAP - step :], blocks[_GAP + step :]
            for i in range(across.size):
                across[i] += left[i] + right[i]
        reached = reach
        for r in range(rows):
            above, here, below = running[r * line :], across[r * line :], running[(r + 1) * line :]
            for i in range(line):
                below[i] = above[i] + here[i]
        for r in range(rows):
            for k in range(_SUMS):
                top = running[max(r - reach, 0) * line + k * (columns + _GAP) :]
                bottom = running[min(r + reach + 1, rows) * line + k * (columns + _GAP) :]
                out = sums[k, r * columns :]
                for c in range(columns):
                    out[c] = bottom[c] - top[c]
        _fit(sums, f32(2 * reach + 1), result[size].reshape(len(RESPONSES), -1))
    return result


@compiled
def _block_sums(motion: Map) -> Map:
    """The fit's sums over each block, flat in the order (row, sum, column), with gaps of zeros."""
    rows, columns = motion.shape[1] // 2, motion.shape[2] // 2
    blocks = np.zeros(rows * _SUMS * (columns + _GAP) + 2 * _GAP, f32)
    terms = np.empty((2, _SUMS, 2 * columns), f32)
    for r in range(rows):
        for half in range(2):
            row, t = 2 * r + half, terms[half]
            y = f32(row - rows)
            for n in range(2 * columns):
                x = f32(n - columns)
                u, v = motion[0, row, n], motion[1, row, n]
                a, b, c = motion[2, row, n], motion[3, row, n], motion[4, row, n]
                p, q = a * u + b * v, b * u + c * v
                t[0, n], t[1, n], t[2, n] = a, b, c
                t[3, n], t[4, n], t[5, n], t[6, n] = a * x, b * x, b * y, c * y
                t[7, n], t[8, n], t[9, n] = a * x * x, b * x * y, c * y * y
                t[10, n], t[11, n], t[12, n], t[13, n] = p, q, p * x, q * y
                t[14, n], t[15, n] = p * u + q * v, (a + c) * motion[5, row, n]
        for k in range(_SUMS):
            upper, lower = terms[0, k], terms[1, k]
            out = blocks[_GAP + (r * _SUMS + k) * (columns + _GAP) :]
            for n in range(columns):
                out[n] = upper[2 * n] + upper[2 * n + 1] + lower[2 * n] + lower[2 * n + 1]
    return blocks


@compiled
def _fit(m: Map, radius: np.float32, out: Map) -> None:
    damping = f32(0.01 * 4 / 3) * radius**4  # As if a hundredth of the field held still.
    for i in range(m.shape[1]):
        a, b, c = m[0, i] + f32(1e-3), m[1, i], m[2, i] + f32(1e-3)
        det = a * c - b * b
        ia, ib, ic = c / det, -b / det, a / det
        # Take out the drift. What remains is a regression of motion on x and y.
        u, v = ia * m[10, i] + ib * m[11, i], ib * m[10, i] + ic * m[11, i]
        k1, k2 = ia * m[3, i] + ib * m[4, i], ib * m[3, i] + ic * m[4, i]
        l1, l2 = ia * m[5, i] + ib * m[6, i], ib * m[5, i] + ic * m[6, i]
        xx = m[7, i] - k1 * m[3, i] - k2 * m[4, i]
        xy = m[8, i] - k1 * m[5, i] - k2 * m[6, i]
        yy = m[9, i] - l1 * m[5, i] - l2 * m[6, i]
        px, py = m[12, i] - u * m[3, i] - v * m[4, i], m[13, i] - u * m[5, i] - v * m[6, i]
        variance = max(m[14, i] - u * m[10, i] - v * m[11, i], f32(0)) + f32(1)
        spread = max(xx + yy + f32(2) * xy, f32(0))
        growth = (px + py) / (spread + f32(2) * damping)
        # Stretch is growth in height less that in width. It is damped by itself, so that a flat
        # or half-seen shape does not pass for uneven growth.
        overlap = (yy - xx) / (spread + f32(1e-3))
        alone = max(xx + yy - f32(2) * xy - overlap * (yy - xx), f32(0))
        stretch = f32(2) * (py - px - overlap * (px + py)) / (alone + f32(2) * damping)

        per_weight = f32(1) / (a + c)
        explained = min(growth * (px + py) / variance, f32(1))
        crossed = min(f32(8) * det * per_weight**2, f32(1))  # 0 for stripes.
        trust = explained * explained * crossed * m[15, i] * per_weight
        out[0, i], out[1, i] = trust * growth, trust * stretch
        capped = min(max(growth, f32(-FASTEST_GROWTH)), f32(FASTEST_GROWTH))
        out[2, i] = capped * np.sqrt(f32(3) * spread * per_weight)
        out[3, i], out[4, i], out[5, i] = u, v, growth
