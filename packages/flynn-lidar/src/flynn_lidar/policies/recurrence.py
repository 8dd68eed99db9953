"""The leaky recurrence ``h += rate * (tanh(W h + bias + drive) - h)``, over whole sequences."""

from typing import Any

import torch
from torch import Tensor

from .engines import ENGINES, Gradients, Wiring


class Trajectory:
    """A batch's states, ``(neurons, batch)`` each, under fixed weights.

    It keeps the last ``window`` steps, which `outputs` can differentiate. Steps that were taken
    one by one, while driving, are not computed again for that. Gradients stop at the first state.
    """

    def __init__(
        self,
        wiring: Wiring,
        weights: Tensor,
        bias: Tensor,
        rate: Tensor,
        *,
        batch: int,
        window: int = 1,
        engine: str | None = None,
        previous: "Trajectory | None" = None,
    ) -> None:
        """Start from rest, or from the end of ``previous``, which is then used up."""
        self.values = weights, bias, rate
        engine = engine or ("fused" if weights.device.type == "cpu" else "sparse")
        self.engine = ENGINES[engine](wiring, weights, bias, rate)
        self.steps = 0
        shape = (wiring.neurons, batch)
        kept = previous.states if previous else []
        turn = previous.steps % len(kept) if previous else 0
        self.states: list[Tensor] = (kept[turn:] + kept[:turn])[: window + 1]
        while len(self.states) <= window:
            self.states.append(self.engine.allocate(shape, weights))
        self.scratch: list[Tensor] = previous.scratch if previous else []

    def state(self, step: int | None = None) -> Tensor:
        """The state after that many steps; by default the latest."""
        return self.states[(self.steps if step is None else step) % len(self.states)]

    def outputs(self, drives: Tensor, first_step: int = 0) -> Tensor:
        """The output neurons ``(steps, outputs, batch)`` under ``(steps, inputs, batch)``."""
        if not torch.is_grad_enabled():
            return self.run(drives.detach(), first_step)
        if first_step or max(len(drives), self.steps) >= len(self.states):
            raise ValueError("gradients need a sequence that starts and ends within the window")
        return _Unroll.apply(self, drives, *self.values)

    def run(self, drives: Tensor, first_step: int) -> Tensor:
        outputs = []
        with self.engine.stepping():
            for step, drive in enumerate(drives, first_step):
                if step == self.steps:
                    self.engine.advance(self.state(step), drive.contiguous(), self.state(step + 1))
                    self.steps += 1
                outputs.append(self.state(step + 1).index_select(0, self.engine.wiring.outputs))
            return torch.stack(outputs)


class _Unroll(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, trajectory: Trajectory, drives: Tensor, *values: Tensor) -> Tensor:
        ctx.trajectory = trajectory
        return trajectory.run(drives.detach(), 0)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        trajectory: Trajectory = ctx.trajectory
        engine, start = trajectory.engine, trajectory.state(0)
        wiring = engine.wiring
        if not trajectory.scratch:
            trajectory.scratch += [engine.allocate(start.shape, start) for _ in range(3)]
        d = Gradients(
            *(buffer.zero_() for buffer in trajectory.scratch),
            *(engine.allocate(value.shape, value) for value in trajectory.values),
        )
        back_weights = engine.weights.index_select(0, wiring.back_order)
        d_drives = []
        with engine.stepping():
            for step in reversed(range(len(d_outputs))):
                d.state.index_add_(0, wiring.outputs, d_outputs[step])
                engine.retreat(trajectory.state(step), trajectory.state(step + 1), back_weights, d)
                d_drives.append(d.current.index_select(0, wiring.inputs))
                d.current, d.later_current = d.later_current, d.current
            # The first state fed the first step's currents too; only the weights want that part.
            d_bias, d_rate = d.bias.clone(), d.rate.clone()
            engine.retreat(start, start, back_weights, d)
        d_weights = d.weights.index_select(0, wiring.forward_order)
        return None, torch.stack(d_drives[::-1]), d_weights, d_bias, d_rate
