"""The paper's layers, from equation 3 to equation 26. Beyond the lattice everything is zero."""

import numpy as np

from . import Map, compiled, f32

Weights = tuple[tuple[np.float32, ...], ...]
MARGIN = 5
"""Every map has this many rows and columns of zeros around it: half the widest kernel."""


def _weights(*rows: tuple[float, ...]) -> Weights:
    # As tuples, a kernel's size is part of its type, and so its loops unroll.
    return tuple(tuple(map(f32, row)) for row in rows)


BLUR = _weights((0.06, 0.12, 0.06), (0.12, 0.28, 0.12), (0.06, 0.12, 0.06))
EXCITATION = _weights((0.075, 0.124, 0.075), (0.124, 0.204, 0.124), (0.075, 0.124, 0.075))
LATERAL = _weights(
    (0.01, 0.02, 0.03, 0.02, 0.01),
    (0.02, 0.06, 0.10, 0.06, 0.02),
    (0.03, 0.10, 0.16, 0.10, 0.03),
    (0.02, 0.06, 0.10, 0.06, 0.02),
    (0.01, 0.02, 0.03, 0.02, 0.01),
)
_ACROSS = _weights((1 / 11,) * 11)
_DOWN = _weights(*[(1 / 11,)] * 11)


@compiled
def photoreceptors(now: Map, before: Map, inside: Map) -> tuple[Map, float]:
    """Equations 3 and 4, and equation 6's total. ``inside`` is 1 on the lattice, 0 around it."""
    change = np.zeros(inside.shape, f32)
    for r in range(now.shape[0]):
        line = change[r + MARGIN, MARGIN:]
        for c in range(now.shape[1]):
            line[c] = now[r, c] - before[r, c]
    blurred = _convolve(change, BLUR, inside)
    total = f32(0)
    for value in blurred.ravel():
        total += abs(value)
    return blurred, float(total)


@compiled
def rectify(blurred: Map, channel: Map, sign: float, clip: float, decay: float) -> float:
    """Equation 8 (``sign`` 1) or 9 (``sign`` -1) in place, and the total in equation 10 or 11."""
    change, level, total = blurred.ravel(), channel.ravel(), f32(0)
    for i in range(level.size):
        fresh = f32(sign) * change[i]
        kept = f32(decay) * level[i] if level[i] > f32(1e-20) else f32(0)  # Denormals are slow.
        level[i] = kept + (fresh if fresh > f32(clip) else f32(0))
        total += level[i]
    return float(total)


@compiled
def inhibit(
    channel: Map, before: Map, inside: Map, theta: float, omega: float, gamma: float, beta: float
) -> tuple[Map, Map, Map, Map]:
    """Equations 12 to 20: E, LI, SI and S, given the last frame's E."""
    excitation = _convolve(channel, EXCITATION, inside)
    lateral = _convolve(before, LATERAL, inside)
    own = np.zeros(inside.shape, f32)
    # The fields are centred on every third cell, from cell 0. W_s = 2 W_l saves a convolution.
    for y in range(np.uint64(MARGIN - 1), np.uint64(len(inside) - MARGIN), np.uint64(3)):
        for x in range(np.uint64(MARGIN - 1), np.uint64(inside.shape[1] - MARGIN), np.uint64(3)):
            field = f32(0)
            for i in range(np.uint64(3)):
                for j in range(np.uint64(3)):
                    field += before[y + i, x + j]
            gain = f32(2) if field <= f32(9 * gamma) else f32(2 * beta)
            for i in range(np.uint64(3)):
                for j in range(np.uint64(3)):
                    own[y + i, x + j] = gain * lateral[y + i, x + j]
    summed = np.empty(inside.shape, f32)
    e, li, si, s = excitation.ravel(), lateral.ravel(), own.ravel(), summed.ravel()
    for i in range(s.size):
        s[i] = max(f32(0), e[i] - f32(theta) * si[i] - f32(omega) * li[i])
    return excitation, lateral, own, summed


@compiled
def population(summed: Map, inside: Map) -> Map:
    """Equation 21 or 22."""
    return _convolve(_convolve(summed, _ACROSS, inside), _DOWN, inside)


@compiled
def _convolve(source: Map, weights: Weights, inside: Map) -> Map:
    width, tall, wide = source.shape[1], len(weights), len(weights[0])
    result = np.zeros(source.shape, f32)
    first = MARGIN * width + MARGIN
    out, mask = result.ravel()[first:-first], inside.ravel()[first:-first]
    for i in range(tall):
        taps, line = weights[i], source.ravel()[first + (i - tall // 2) * width - wide // 2 :]
        for n in range(out.size):
            total = f32(0)
            for j in range(wide):
                total += taps[j] * line[n + j]
            out[n] += mask[n] * total
    return result
