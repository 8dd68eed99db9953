"""Expansion units: square fields of five sizes, centred on every 2x2 block of motion detectors.

Each unit fits drift plus growth to the motion in its field, by weighted least squares. The fit
needs only sums over the field, so all units together cost a few box filters. Lengths are in
detectors, and times in frames unless a name says otherwise.
"""

import numpy as np

from . import Map, compiled, f32

REACHES = (1, 2, 3, 5, 8)
"""How many neighbouring blocks each size of field takes in, on every side."""
_GAP = REACHES[-1]
_SUMS = 16


@compiled
def weighted(motion: Map) -> Map:
    """The maps of `motion.match`, with cells turned to detectors and strong edges levelled."""
    result = motion.copy()
    u, v, xx, xy, yy = (
        result[0].ravel(),
        result[1].ravel(),
        result[2].ravel(),
        result[3].ravel(),
        result[4].ravel(),
    )
    for i in range(u.size):
        scale = f32(1) / (xx[i] + yy[i] + f32(0.1))
        u[i], v[i] = f32(0.5) * u[i], f32(0.5) * v[i]
        xx[i], xy[i], yy[i] = scale * xx[i], scale * xy[i], scale * yy[i]
    return result


@compiled
def respond(motion: Map, ridge: float, unequal: float, ground: float) -> Map:
    """For each size and place: evidence of growth, plain growth, drift (u, v) and spread."""
    rows, columns = motion.shape[1] // 2, motion.shape[2] // 2
    blocks = _block_sums(motion)
    line = _SUMS * (columns + _GAP)
    across = blocks[_GAP : _GAP + rows * line].copy()
    running = np.zeros((rows + 1) * line, f32)
    result = np.empty((len(REACHES), 5, rows, columns), f32)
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
        _fit(sums, f32(2 * reach + 1), result[size].reshape(5, -1), ridge, unequal, ground)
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
def _fit(m: Map, radius: np.float32, out: Map, ridge: float, unequal: float, ground: float) -> None:
    damping = f32(ridge * 4 / 3) * radius**4
    for i in range(m.shape[1]):
        a, b, c = m[0, i] + f32(0.01), m[1, i], m[2, i] + f32(0.01)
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
        variance = max(m[14, i] - u * m[10, i] - v * m[11, i], f32(0)) + f32(1e-3)
        spread = max(xx + yy + f32(2) * xy, f32(0))
        growth = (px + py) / (spread + f32(2) * damping)
        xx, yy = xx + damping, yy + damping
        scale = f32(1) / (xx * yy - xy * xy)
        wider, taller = (yy * px - xy * py) * scale, (xx * py - xy * px) * scale
        even = (
            f32(0.5) * (wider + taller)
            - f32(unequal) * abs(wider - taller)
            - f32(ground) * max(taller - wider, f32(0))
        )
        explained = min(growth * (px + py) / variance, f32(1))
        per_weight = f32(1) / (a + c)
        crossed = f32(4) * det * per_weight * per_weight  # 0 for stripes, which hide their motion.
        out[0, i] = even * explained * explained * crossed * m[15, i] * per_weight
        out[1, i], out[2, i], out[3, i] = growth, u, v
        out[4, i] = f32(3) * spread * per_weight


@compiled
def integrate(
    response: Map,
    state: Map,
    habit: Map,
    output: Map,
    dt_s: float,
    keep: float,
    learn: float,
    gates: tuple[float, float, float, float, float],
) -> tuple[Map, Map]:
    """Carry each unit's running means along with its drift, and give its new state and output.

    ``state`` holds the first four responses a second, and ``habit`` is updated in place.
    """
    sizes, _, rows, columns = response.shape
    outward, inward, vertical, habituation, handover = gates
    new_state, new_output = np.empty_like(state), np.empty_like(output)
    one, fresh = np.uint64(1), f32((1 - keep) / dt_s)
    right, bottom = f32(columns - 1.001), f32(rows - 1.001)
    side = np.empty((rows, columns), f32)
    for r in range(rows):
        for c in range(columns):
            side[r, c] = 2 * c + 1 - columns
    for size in range(sizes):
        now, old, new = response[size], state[size], new_state[size]
        smaller = output[max(size - 1, 0)]
        for r in range(np.uint64(rows)):
            for c in range(np.uint64(columns)):
                x = min(max(f32(c) - f32(0.5) * now[2, r, c], f32(0)), right)
                y = min(max(f32(r) - f32(0.5) * now[3, r, c], f32(0)), bottom)
                j, i = np.uint64(np.int32(x)), np.uint64(np.int32(y))
                across, down = x - f32(np.int32(x)), y - f32(np.int32(y))
                for k in range(4):
                    upper = old[k, i, j] + across * (old[k, i, j + one] - old[k, i, j])
                    lower = old[k, i + one, j] + across * (
                        old[k, i + one, j + one] - old[k, i + one, j]
                    )
                    new[k, r, c] = upper + down * (lower - upper)
        seen, means, lesser = now.reshape(5, -1), new.reshape(4, -1), smaller.ravel()
        usual, out, sides = habit[size].ravel(), new_output[size].ravel(), side.ravel()
        for n in range(out.size):
            # A growing thing outgrows its field, so the next size takes over its evidence.
            share = min(max(f32(handover) * seen[0, n], f32(0)), f32(1)) if size else f32(0)
            means[0, n] += share * max(lesser[n] - means[0, n], f32(0))
        for k in range(4):
            for n in range(out.size):
                mean = f32(keep) * means[k, n] + fresh * seen[k, n]
                means[k, n] = mean if abs(mean) > f32(1e-9) else f32(0)  # Denormals are slow.
        for n in range(out.size):
            usual[n] += f32(learn) * (max(seen[0, n] / f32(dt_s), f32(1e-9)) - usual[n])
            growth, u, v = means[1, n], means[2, n], means[3, n] / f32(vertical)
            u /= f32(inward) if u * sides[n] < 0 else f32(outward)
            # Drift over growth is how far aside it will pass, here in its own radii, squared.
            miss = (u * u + v * v) / (growth * growth * seen[4, n] + f32(1e-6))
            out[n] = max(means[0, n] - f32(habituation) * usual[n], f32(0)) / (f32(1) + miss * miss)
    return new_state, new_output
