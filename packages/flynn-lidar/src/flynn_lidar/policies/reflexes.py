"""Controls with nothing to learn. They show what success costs with no eyes and no LiDAR."""

import torch
from torch import Tensor

from .base import BODY_SENSES, Policy

_REVERSE_STEPS, _TURN_STEPS = 25, 20


class GoalOnly(Policy):
    """Steers straight at the goal."""

    uses_lidar = False
    feature_count = 2

    def forward(self, senses: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        _, goal, _ = senses.split(list(BODY_SENSES), -1)
        bearing = torch.atan2(goal[..., 1], goal[..., 0])
        return torch.stack([torch.full_like(bearing, 0.7), bearing], -1), state

    def command(self, features: Tensor) -> Tensor:
        return features


class TouchReflex(GoalOnly):
    """Steers at the goal; after a bump it backs up, then turns away."""

    state_size = 2  # Steps of the reflex that remain, and its turn.

    def forward(self, senses: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        commands, _ = super().forward(senses, state)
        remaining, turn = state.unbind(1)
        for command, touch in zip(commands, senses[..., -2:], strict=True):
            bumped = touch.any(1) & (remaining == 0)
            remaining = torch.where(bumped, _REVERSE_STEPS + _TURN_STEPS, remaining)
            turn = torch.where(bumped, 1.5 - 3 * touch[:, 0], turn)
            active = remaining > 0
            command[active, 0], command[active, 1] = 0.3, turn[active]
            command[remaining > _TURN_STEPS] = command.new_tensor([-0.35, 0])
            remaining = (remaining - 1).clamp(min=0)
        return commands, torch.stack([remaining, turn], 1)
