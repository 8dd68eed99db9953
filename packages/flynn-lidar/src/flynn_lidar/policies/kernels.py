"""The recurrence's step and its adjoint on the CPU, each one pass over the edges.

States are ``(neurons, batch)``. Each call handles the neurons ``first`` to ``last`` and writes only
their rows, so threads can share a step without changing its result.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._shared.jit import kernel
from .lanes import clip, load, multiply_add, prefetch, store, total

Array = NDArray[Any]

# How many edges ahead to prefetch. Index arrays are padded by this much.
LOOKAHEAD = np.uint32(32)


@kernel(inline="always")
def _tanh(x: Any) -> Any:
    # The [7/6] Pade approximant at x/2, then the double-angle formula: within 3e-8 everywhere.
    half = clip(x * 0.5, -4.9, 4.9)
    square = half * half
    top = half * (((square + 378.0) * square + 17325.0) * square + 135135.0)
    bottom = ((square * 28.0 + 3150.0) * square + 62370.0) * square + 135135.0
    return top * bottom * 2.0 / (top * top + bottom * bottom)


@kernel()
def advance(
    first: int,
    last: int,
    lanes: tuple[int, ...],
    offsets: Array,
    sources: Array,
    weights: Array,
    bias: Array,
    rate: Array,
    input_row: Array,
    drive: Array,
    before: Array,
    after: Array,
) -> None:
    """``after = before + rate * (tanh(W @ before + bias + drive) - before)``."""
    batch = np.intp(before.shape[1])
    for neuron in range(first, last):
        for lane in range(0, batch, len(lanes)):
            old = load(before, neuron * batch + lane, lanes)
            current = old * 0.0 + bias[neuron]
            if input_row[neuron] >= 0:
                current = current + load(drive, input_row[neuron] * batch + lane, lanes)
            for edge in range(offsets[neuron], offsets[neuron + 1]):
                prefetch(before, sources[edge + LOOKAHEAD] * batch + lane, lanes)
                source = load(before, sources[edge] * batch + lane, lanes)
                current = multiply_add(weights[edge], source, current)
            store(after, neuron * batch + lane, (_tanh(current) - old) * rate[neuron] + old)


@kernel()
def retreat(
    first: int,
    last: int,
    lanes: tuple[int, ...],
    offsets: Array,
    targets: Array,
    weights: Array,
    rate: Array,
    before: Array,
    after: Array,
    later_d_current: Array,
    d_current: Array,
    d_state: Array,
    d_weights: Array,
    d_bias: Array,
    d_rate: Array,
) -> None:
    """Carry gradients back through the step from ``before`` to ``after``.

    Edges are listed by source. ``later_d_current`` is the gradient of the next step's input
    currents, which ``after`` fed; ``d_state`` holds the rest of ``after``'s gradient on entry, and
    the leak's share of ``before``'s on return.
    """
    batch = np.intp(before.shape[1])
    for neuron in range(first, last):
        for lane in range(0, batch, len(lanes)):
            here = neuron * batch + lane
            new = load(after, here, lanes)
            d_new = load(d_state, here, lanes)
            for edge in range(offsets[neuron], offsets[neuron + 1]):
                prefetch(later_d_current, targets[edge + LOOKAHEAD] * batch + lane, lanes)
                d_target = load(later_d_current, targets[edge] * batch + lane, lanes)
                d_new = multiply_add(weights[edge], d_target, d_new)
                d_weights[edge] += total(d_target * new)
            # The activation follows from the two states, which halves what must be kept.
            old = load(before, here, lanes)
            pull = (new - old) * (1.0 / rate[neuron])
            activation = old + pull
            d_input = d_new * rate[neuron] * (1.0 - activation * activation)
            store(d_current, here, d_input)
            store(d_state, here, d_new * (1.0 - rate[neuron]))
            d_bias[neuron] += total(d_input)
            d_rate[neuron] += total(d_new * pull)
