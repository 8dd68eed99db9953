"""The published recipe: four DAgger iterations against VFH*, with balanced replay."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from .._shared.errors import InputError
from ..evaluation.runner import BATCH, PolicyPilot, run_episodes
from ..policies.base import BODY_SENSES, Policy
from ..policies.dense import Cnn
from ..policies.teachers import VfhTeacher
from ..world.episode import MAX_STEPS, Episode, training_seed
from ..world.observation import Observation
from ..world.scene import LIDAR_RAYS
from .method import imitation_loss, parameter_groups
from .recipes import PaperRecipe
from .replay import Recording, Replay

TEACHER_SHARES = (1.0, 0.5, 0.0, 0.0)
NOISE_RAD = (0.5, 0.3, 0.1, 0.0)
_BURST_STEPS, _BURST_PERIOD = 50, 60
_DROPOUT = 0.2


@dataclass
class _Lesson:
    teacher: VfhTeacher
    bursts_rad: np.ndarray
    rows: list[tuple[Tensor, tuple[float, float], tuple[float, float], bool]] = field(
        default_factory=list
    )
    driven: list[list[float]] = field(default_factory=list)


class Collector:
    """A pilot that records the teacher's labels while a mix of teacher and student drives.

    With ``scripts``, it repeats the commands of earlier episodes, which rebuilds their recordings.
    """

    batch = BATCH

    def __init__(
        self,
        policy: Policy,
        teacher_share: float,
        noise_rad: float,
        scripts: dict[int, list[list[float]]] | None = None,
    ) -> None:
        self._policy, self._teacher_share, self._noise_rad = policy, teacher_share, noise_rad
        self._scripts = scripts
        consulted = teacher_share < 1 and scripts is None
        self._student = PolicyPilot(policy) if consulted else None
        self._observation = self._student.observation if self._student else Observation(BATCH)
        self.lessons: dict[int, _Lesson] = {}

    def board(self, row: int, episode: Episode) -> None:
        bursts = np.random.default_rng([episode.seed, 1]).uniform(-1, 1, MAX_STEPS)
        self.lessons[row] = _Lesson(VfhTeacher(episode), self._noise_rad * bursts)
        if self._student:
            self._student.board(row)

    def commands(self, episodes: dict[int, Episode]) -> list[list[float]]:
        for row, episode in episodes.items():
            episode.observe(self._observation, row, eyes=self._policy.uses_eyes)
        senses = self._policy.sense(self._observation).half().cpu()
        commands = self._student.act() if self._student else [[0.0, 0.0] for _ in range(BATCH)]
        for row, episode in episodes.items():
            lesson, robot = self.lessons[row], episode.robot
            label = lesson.teacher.command()
            place, touching = (robot.x_m, robot.y_m), robot.contact_rad is not None
            lesson.rows.append((senses[row].clone(), label, place, touching))
            if self._scripts is not None:
                commands[row] = self._scripts[episode.seed][episode.steps]
            elif lesson.teacher.recovering:
                commands[row] = list(label)
            else:
                share = self._teacher_share
                mixed = share * np.array(label) + (1 - share) * np.array(commands[row])
                burst, phase = divmod(episode.steps, _BURST_PERIOD)
                mixed[1] += lesson.bursts_rad[burst] * (phase < _BURST_STEPS)
                commands[row] = mixed.tolist()
            lesson.driven.append(commands[row])
        return commands

    def recording(self, row: int) -> Recording:
        senses, labels, places, touching = zip(*self.lessons[row].rows, strict=True)
        return Recording(
            torch.stack(senses), torch.tensor(labels), np.array(places), np.array(touching)
        )


def drop_sensors(senses: Tensor, rng: np.random.Generator) -> None:
    """For each sequence, blacken the left, right or both eyes, and lose the LiDAR, at 0.2 each."""
    pictures = senses[..., sum(BODY_SENSES) :].unflatten(-1, (30, 2, 30))
    for sequence in range(senses.shape[1]):
        fault = int(rng.random() / _DROPOUT)
        if fault < 3:
            pictures[:, sequence, :, ([0], [1], [0, 1])[fault]] = 0
        if rng.random() < _DROPOUT:
            senses[:, sequence, :LIDAR_RAYS] = 0


class PaperMethod:
    rounds = len(TEACHER_SHARES)

    def __init__(self, policy: Policy, recipe: PaperRecipe) -> None:
        self._policy, self._recipe = policy, recipe
        self._is_cnn = isinstance(policy, Cnn)
        burn_in, scored = (32, 40) if self._is_cnn else (50, 80)
        self._replay = Replay(burn_in + scored, burn_in)
        self._rounds_in_replay = 0
        self.updates_per_round = recipe.updates
        self.samples_per_update = recipe.batch * scored
        groups = parameter_groups(policy, policy.named_parameters(), recipe.learning_rate)
        self.optimisers: list[torch.optim.Optimizer] = [torch.optim.Adam(groups, fused=True)]
        # The commands that were driven stand in for gigabytes of recordings.
        self.extras: dict[str, Tensor] = {}

    def _collect(self, index: int, rng: np.random.Generator) -> None:
        scripts = None
        if f"seeds{index}" in self.extras:
            seeds = self.extras[f"seeds{index}"].tolist()
            scripts = dict(zip(seeds, self.extras[f"commands{index}"].tolist(), strict=True))
        else:
            count = self._recipe.later_episodes if index else self._recipe.first_episodes
            seeds = list(dict.fromkeys(training_seed(rng) for _ in range(count)))
        collector = Collector(self._policy, TEACHER_SHARES[index], NOISE_RAD[index], scripts)
        driven = torch.zeros(len(seeds), MAX_STEPS, 2, dtype=torch.float64)
        for row, episode in run_episodes(collector, map(Episode, seeds)):
            commands = torch.tensor(collector.lessons[row].driven, dtype=torch.float64)
            driven[seeds.index(episode.seed), : len(commands)] = commands
            if episode.outcome != "diverged":
                self._replay.add(collector.recording(row))
        self.extras |= {f"seeds{index}": torch.tensor(seeds), f"commands{index}": driven}

    def run_round(self, index: int, rng: np.random.Generator) -> Iterator[float]:
        policy, recipe, replay = self._policy, self._recipe, self._replay
        while self._rounds_in_replay <= index:
            self._collect(self._rounds_in_replay, rng)
            self._rounds_in_replay += 1
        if not any(replay.buffers.values()):
            raise InputError("no episode was long enough to learn from; collect more episodes")
        policy.train()
        state = policy.initial_state(min(recipe.batch, BATCH))
        for _ in range(recipe.updates):
            policy.zero_grad()
            mean_loss = 0.0
            for done in range(0, recipe.batch, BATCH):
                width, count = min(recipe.batch, BATCH), min(recipe.batch - done, BATCH)
                senses, labels = (part.to(policy.device) for part in replay.sample(width, rng))
                if self._is_cnn:
                    drop_sensors(senses, rng)
                state = policy.open_window(state, replay.length)
                policy.forget(state, slice(None))
                features, state = policy(senses, state)
                losses = imitation_loss(policy.command(features), labels)[replay.burn_in :, :count]
                loss = losses.sum() / self.samples_per_update
                loss.backward()
                mean_loss += loss.item()
            torch.nn.utils.clip_grad_norm_(policy.parameters(), 1.0 if self._is_cnn else 2.0)
            self.optimisers[0].step()
            yield mean_loss
