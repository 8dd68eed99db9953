"""Running many episodes side by side, so that none can affect another."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

import numpy as np
import torch

from ..policies.base import Policy
from ..policies.teachers import TEACHERS, Teacher
from ..resources import one_thread
from ..world.episode import Episode
from ..world.observation import Observation

# Matrix products round differently at different sizes, and a robot amplifies the last bit. So the
# batch always has this width: a finished episode gives its place to the next.
BATCH = 32


class Pilot(Protocol):
    """Drives ``batch`` robots, one in each row."""

    batch: int

    def board(self, row: int, episode: Episode) -> None:
        """Start afresh in this row."""

    def commands(self, episodes: dict[int, Episode]) -> list[list[float]]:
        """A ``(v, theta)`` for every row. Only the rows of ``episodes`` are in use."""


class PolicyPilot:
    """A policy with its state. It is shown the senses and nothing else."""

    def __init__(self, policy: Policy, batch: int = BATCH) -> None:
        self.policy, self.batch = policy.eval(), batch
        self.observation = Observation(batch)
        with torch.no_grad():
            self.state = policy.initial_state(batch)
        self.features = torch.zeros(batch, policy.feature_count)

    def board(self, row: int, episode: Episode | None = None) -> None:
        self.policy.forget(self.state, row)

    def act(self) -> list[list[float]]:
        """Respond to `observation` as it stands."""
        # Dense sums depend on how threads share them. The recurrence does not, and keeps its own.
        with torch.no_grad(), one_thread():
            features, self.state = self.policy(
                self.policy.sense(self.observation)[None], self.state
            )
            self.features = features[0]
            return self.policy.command(self.features).tolist()

    def commands(self, episodes: dict[int, Episode]) -> list[list[float]]:
        for row, episode in episodes.items():
            episode.observe(self.observation, row, eyes=self.policy.uses_eyes)
        return self.act()

    def final_state(self, row: int, which: str) -> np.ndarray:
        """The ``descending`` neurons (what the readout sees), or the ``whole`` state."""
        whole = which == "whole"
        values = self.policy.whole_state(self.state, row) if whole else self.features[row]
        return values.cpu().numpy().copy()


class TeacherPilot:
    batch = 1

    def __init__(self, name: str) -> None:
        self._make = TEACHERS[name]

    def board(self, row: int, episode: Episode) -> None:
        self._teacher: Teacher = self._make(episode)

    def commands(self, episodes: dict[int, Episode]) -> list[list[float]]:
        return [list(self._teacher.command())]


def run_episodes(
    pilot: Pilot, episodes: Iterable[Episode], watch: Callable[[int, Episode], None] | None = None
) -> Iterator[tuple[int, Episode]]:
    """Yield each episode as it ends, with its row. ``watch`` sees each one before every step."""
    waiting = iter(episodes)
    running: dict[int, Episode] = {}
    while True:
        free = [row for row in range(pilot.batch) if row not in running]
        for row, episode in zip(free, waiting, strict=False):
            running[row] = episode
            pilot.board(row, episode)
        if not running:
            return
        commands = pilot.commands(running)
        for row, episode in list(running.items()):
            if watch:
                watch(row, episode)
            episode.step(*commands[row])
            if episode.outcome:
                yield row, running.pop(row)
