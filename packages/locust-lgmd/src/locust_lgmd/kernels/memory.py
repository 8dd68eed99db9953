"""What the expansion units remember, and what they conclude from it.

The tests are made on running means, not on single frames: noise then cancels, while the steady
signature of a road or a wall does not.
"""

import numpy as np

from . import Map, compiled, f32

MEANS = 5
"""The first five of `expansion.RESPONSES` have running means."""
HANDOVER_PER_GROWTH = 30.0


@compiled
def remember(means: Map, response: Map, output: Map, dt_s: float, tau_s: float) -> Map:
    """Move each unit's running means along with its drift, and blend in the new response."""
    sizes, _, rows, columns = response.shape
    result = np.empty_like(means)
    one, blocks = np.uint64(1), f32(0.5 * dt_s)
    right, bottom = f32(columns - 1.001), f32(rows - 1.001)
    fresh = f32(1 - np.exp(-dt_s / tau_s))
    for size in range(sizes):
        now, old, new = response[size], means[size], result[size]
        for r in range(np.uint64(rows)):
            for c in range(np.uint64(columns)):
                x = min(max(f32(c) - blocks * now[3, r, c], f32(0)), right)
                y = min(max(f32(r) - blocks * now[4, r, c], f32(0)), bottom)
                j, i = np.uint64(np.int32(x)), np.uint64(np.int32(y))
                across, down = x - f32(np.int32(x)), y - f32(np.int32(y))
                for k in range(MEANS):
                    a, b = old[k, i, j], old[k, i, j + one]
                    d, e = old[k, i + one, j], old[k, i + one, j + one]
                    upper, lower = a + across * (b - a), d + across * (e - d)
                    new[k, r, c] = upper + down * (lower - upper)
        if size:  # A growing thing outgrows its field, so the next size takes over its evidence.
            evidence, kept, smaller = now[0].ravel(), new[0].ravel(), output[size - 1].ravel()
            for n in range(kept.size):
                share = min(max(f32(HANDOVER_PER_GROWTH * dt_s) * evidence[n], f32(0)), f32(1))
                kept[n] += share * max(smaller[n] - kept[n], f32(0))
        kept, news = new.ravel(), now.ravel()
        for n in range(kept.size):
            mean = kept[n] + fresh * (news[n] - kept[n])
            kept[n] = mean if abs(mean) > f32(1e-9) else f32(0)  # Denormals are slow.
    return result


@compiled
def conclude(
    means: Map, response: Map, habit: Map, learn: float, strengths: tuple[float, float, float]
) -> Map:
    """Each unit's output: its evidence, less what is uneven or usual, if on a collision course.

    ``habit``, each place's long-run evidence, moves by the share ``learn`` in place.
    """
    sizes, _, rows, columns = response.shape
    evenness, habituation, aim = f32(strengths[0]), f32(strengths[1]), f32(strengths[2])
    output = np.empty_like(habit)
    side = np.empty(rows * columns, f32)
    for n in range(side.size):
        side[n] = 2 * (n % columns) + 1 - columns
    for size in range(sizes):
        now, mean = response[size].reshape(MEANS + 1, -1), means[size].reshape(MEANS, -1)
        usual, out = habit[size].ravel(), output[size].ravel()
        for n in range(out.size):
            usual[n] += f32(learn) * (max(now[0, n], f32(1e-9)) - usual[n])
            # Ground grows twice as fast in height as in width, and a side wall the other way round.
            uneven = max(f32(2) * mean[1, n], -mean[1, n])
            left = max(mean[0, n] - evenness * uneven - habituation * usual[n], f32(0))
            # Drift over rim speed is how far aside a thing will pass, here in its own radii.
            u, v = mean[3, n], mean[4, n]
            u *= f32(1.5) if u * side[n] > 0 else f32(1)  # Outward, as the roadside drifts.
            miss = aim * aim * (u * u + v * v) / (mean[2, n] ** 2 + f32(1e-6))
            out[n] = left / (f32(1) + min(miss * miss, f32(1e12)))
    return output
