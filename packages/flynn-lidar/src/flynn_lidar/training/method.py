"""What the trainer asks of a recipe, and the parts that both recipes use."""

from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from ..policies.base import Policy


class Method(Protocol):
    """A recipe at work on one policy. A round depends only on its number and on `extras`."""

    rounds: int
    updates_per_round: int
    samples_per_update: int
    optimisers: list[torch.optim.Optimizer]
    extras: dict[str, Tensor]
    """What must survive a restart, beside the policy and the optimisers."""

    def run_round(self, index: int, rng: np.random.Generator) -> Iterator[float]:
        """Yield the imitation loss of each update."""


def imitation_loss(commands: Tensor, labels: Tensor) -> Tensor:
    """The paper's loss for each sample: squared throttle error, plus 2 (1 - cos heading error)."""
    v_error, theta_error = (commands - labels).unbind(-1)
    return v_error**2 + 2 * (1 - theta_error.cos())


def parameter_groups(
    policy: Policy, named: Iterable[tuple[str, Tensor]], learning_rate: float
) -> list[dict[str, object]]:
    """Optimiser groups at the rates that the policy asks for."""
    factors = policy.learning_rates()
    groups: dict[float, list[Tensor]] = {}
    for name, parameter in named:
        factor = next((f for start, f in factors.items() if name.startswith(start)), 1.0)
        groups.setdefault(learning_rate * factor, []).append(parameter)
    return [{"params": group, "lr": rate, "peak_lr": rate} for rate, group in groups.items()]
