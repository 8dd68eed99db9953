"""The default recipe: DAgger with no replay, learning from each window as soon as it is driven."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from ..policies.base import Policy
from ..policies.teachers import SmoothTeacher
from ..world.episode import Episode
from ..world.observation import Observation
from ..world.scene import LIDAR_RAYS
from .curriculum import draw_episode
from .method import imitation_loss, parameter_groups
from .muon import Muon
from .recipes import DefaultRecipe

_CALIBRATION_STEPS = 200
_WARM_UP_UPDATES = 20
# Shares of the whole run.
_TEACHER_FADE = 0.15
_DOUBLE_TIME = 0.6
# The senses take a few steps to reach the readout, so the first labels cannot be met.
_SETTLING_STEPS = 4
_GIVE_UP_CONTACT_STEPS = 30
_SWERVE_RAD = 0.25
_NEARNESS_M = 1.5
_MUON_FACTOR = 8
_MIN_MUON_SIZE = 32


class Fleet:
    """Robots in training episodes, and what the teacher would do in each."""

    def __init__(self, policy: Policy, batch: int, rng: np.random.Generator) -> None:
        self._policy, self._rng = policy, rng
        self.episodes: list[Episode] = [draw_episode(rng, policy) for _ in range(batch)]
        self._observation = Observation(batch)

    def renew(self) -> list[int]:
        """Replace the episodes that are over or stuck, and return their rows."""
        rows = [
            row
            for row, episode in enumerate(self.episodes)
            if episode.outcome or episode.contact_steps > _GIVE_UP_CONTACT_STEPS
        ]
        for row in rows:
            self.episodes[row] = draw_episode(self._rng, self._policy)
        return rows

    def look(self) -> tuple[Tensor, np.ndarray]:
        """The senses, and the teacher's commands."""
        for row, episode in enumerate(self.episodes):
            episode.observe(self._observation, row, eyes=self._policy.uses_eyes)
        labels = [SmoothTeacher(episode).command() for episode in self.episodes]
        return self._policy.sense(self._observation), np.array(labels)

    def nearness(self) -> np.ndarray:
        """How near things really are along each ray, whichever senses work."""
        return np.exp(-np.array([e.true_ranges_m() for e in self.episodes]) / _NEARNESS_M)

    def drive(self, commands: np.ndarray, periods: int) -> None:
        for episode, command in zip(self.episodes, commands.tolist(), strict=True):
            for _ in range(periods):
                if not episode.outcome:
                    episode.step(*command)


def calibrate(policy: Policy, fleet: Fleet) -> None:
    """Let the policy adjust its starting values to what it senses while the teacher drives."""
    sample = []
    for _ in range(_CALIBRATION_STEPS):
        senses, labels = fleet.look()
        sample.append(senses)
        fleet.drive(labels, 2)
        fleet.renew()
    policy.calibrate(torch.stack(sample))


class OnlineMethod:
    """Beside the commands, a throwaway linear probe must read nearness off the same features.

    That gives vision 32 targets a step in place of two, and one code that it shares with LiDAR.
    """

    def __init__(self, policy: Policy, recipe: DefaultRecipe) -> None:
        self._policy, self._recipe = policy, recipe
        self.samples_per_update = recipe.batch * recipe.window
        updates = math.ceil(recipe.samples / self.samples_per_update)
        self.rounds = min(recipe.rounds, updates)
        self.updates_per_round = math.ceil(updates / self.rounds)
        self._probe = nn.Linear(policy.feature_count, LIDAR_RAYS, device=policy.device)
        nn.init.zeros_(self._probe.weight)
        nn.init.zeros_(self._probe.bias)
        self.extras: dict[str, Tensor] = dict(self._probe.named_parameters())

        # Neighbouring neurons say much the same, and Muon copes with that far better than Adam.
        named = dict(policy.named_parameters())
        dense = {n: p for n, p in named.items() if p.ndim == 2 and min(p.shape) >= _MIN_MUON_SIZE}
        rest = [(name, p) for name, p in named.items() if name not in dense]
        rate = recipe.learning_rate
        groups = parameter_groups(policy, rest, rate)
        groups += parameter_groups(policy, self.extras.items(), rate / 3)
        # Edges deep in the optic lobe have tiny gradients, which the usual epsilon would mute.
        adam = torch.optim.Adam(groups, betas=(0.9, 0.99), eps=1e-12, fused=True)
        self.optimisers: list[torch.optim.Optimizer] = [adam]
        if groups := parameter_groups(policy, dense.items(), rate * _MUON_FACTOR):
            self.optimisers.append(Muon(groups))

    def run_round(self, index: int, rng: np.random.Generator) -> Iterator[float]:
        policy, batch, window = self._policy, self._recipe.batch, self._recipe.window
        fleet = Fleet(policy, batch, rng)
        if index == 0:
            calibrate(policy, fleet)
        state = policy.initial_state(batch)
        swerve_rad, age = np.zeros(batch), np.zeros(batch, int)
        for update in range(index * self.updates_per_round, (index + 1) * self.updates_per_round):
            progress = update / (self.rounds * self.updates_per_round)
            teacher_share = max(1 - progress / _TEACHER_FADE, 0)
            for row in fleet.renew():
                policy.forget(state, row)
                age[row] = 0
            # Held swerves put the robot where it must recover.
            swerve_rad = np.where(
                rng.random(batch) < 0.3, rng.normal(0, _SWERVE_RAD, batch), swerve_rad
            )
            start = state = policy.open_window(state, window)
            steps = []
            policy.eval()
            for _ in range(window):
                senses, labels = fleet.look()
                live = np.array([not episode.outcome for episode in fleet.episodes])
                steps.append((senses, labels, fleet.nearness(), live & (age >= _SETTLING_STEPS)))
                with torch.no_grad():
                    features, state = policy(senses[None], state)
                    commands = policy.command(features[0]).cpu().numpy()
                commands = teacher_share * labels + (1 - teacher_share) * commands
                commands[:, 1] += swerve_rad
                # Steps 20 ms apart are nearly the same, so most of the run takes every other one.
                fleet.drive(commands, 2 if progress < _DOUBLE_TIME else 1)
                age += 1
            sensed, *targets = zip(*steps, strict=True)
            tensors = (
                torch.tensor(np.array(t), dtype=torch.float32).to(policy.device) for t in targets
            )
            policy.train()
            features, _ = policy(torch.stack(sensed), start)
            pace = min((update + 1) / _WARM_UP_UPDATES, 1, (1 - progress) * 1.5)
            yield self._learn(features, *tensors, pace=pace)

    def _learn(
        self, features: Tensor, labels: Tensor, nearness: Tensor, scored: Tensor, *, pace: float
    ) -> float:
        policy = self._policy
        commands = policy.command(features)
        # Where the teacher could pass on either side, a median picks one; a mean hits the obstacle.
        loss = nn.functional.smooth_l1_loss(commands, labels, reduction="none", beta=0.1).sum(-1)
        read = self._probe(policy.standardise(features))
        loss = loss + (read - 4 * nearness).square().mean(-1)
        for optimiser in self.optimisers:
            optimiser.zero_grad()
        (loss * scored).mean().backward()
        nn.utils.clip_grad_norm_(policy.parameters(), 1.0)
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak_lr"] * pace
            optimiser.step()
        policy.track(features.detach(), 0.02 * pace)
        imitation = imitation_loss(commands.detach(), labels)
        return float((imitation * scored).sum() / scored.sum().clamp(min=1))
