"""The interface that every policy shares."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..world.observation import Observation
from ..world.scene import LIDAR_RAYS

# The sizes of the LiDAR, goal and touch parts that `Policy.sense` puts first.
BODY_SENSES = (LIDAR_RAYS, 2, 2)


def mlp(*sizes: int) -> nn.Sequential:
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


class Policy(nn.Module):
    """Senses to features by `forward`, which may remember; features to commands by `command`.

    A subclass sets ``feature_count`` and ``readout``, and writes `forward`. Its state is a tensor
    ``(batch, state_size)`` that starts at zero, unless it overrides the methods about state.
    """

    uses_eyes = False
    uses_lidar = True
    state_size = 0
    feature_count: int
    readout: nn.Module
    limits: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("limits", torch.tensor([3, math.pi]), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.limits.device

    def look(self, observation: Observation) -> np.ndarray:
        """What the policy keeps of the pictures, as ``(batch, n)``. Nothing here is learned."""
        return np.empty((len(observation), 0), np.float32)

    def sense(self, observation: Observation) -> Tensor:
        """One row per robot: LiDAR, goal, touch, then the result of `look`."""
        lidar = observation.lidar * self.uses_lidar
        parts = lidar, observation.goal, observation.touch, self.look(observation)
        return torch.from_numpy(np.concatenate(parts, axis=1)).to(self.device)

    def forward(self, senses: Tensor, state: Any) -> tuple[Tensor, Any]:
        """Features ``(steps, batch, feature_count)`` and the next state, from sequences."""
        raise NotImplementedError

    def command(self, features: Tensor) -> Tensor:
        """The throttle and the heading error in radians."""
        return self.limits * torch.tanh(self.readout(self.standardise(features)))

    def standardise(self, features: Tensor) -> Tensor:
        return features

    def track(self, features: Tensor, share: float) -> None:
        """Move what `standardise` uses towards these features' statistics, by a share."""

    def initial_state(self, batch: int) -> Any:
        return self.limits.new_zeros(batch, self.state_size)

    def forget(self, state: Any, row: int | slice) -> None:
        """Return one robot's state to the start, in place."""
        state[row] = 0

    def open_window(self, state: Any, steps: int) -> Any:
        """Cut ``state`` from its past, ready to learn from the next ``steps`` steps."""
        return state.detach().clone()

    def whole_state(self, state: Any, row: int) -> Tensor:
        return state[row]

    def calibrate(self, senses: Tensor) -> None:
        """Adjust starting values to a sample of sequences, before default training."""

    def learning_rates(self) -> dict[str, float]:
        """Factors on the recipe's learning rate, by the start of a parameter's name."""
        return {}
