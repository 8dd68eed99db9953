"""The paper's replay buffers: sequences sorted into five kinds of behaviour."""

from collections import deque
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

SHARES = {"straight": 0.2, "turn": 0.25, "collision": 0.2, "pre-collision": 0.2, "start": 0.15}
_CAPACITY = 10_000
_STRIDE = 50
_TURN_STEPS = 5
_TURN_RAD_PER_STEP = np.radians(1)
_SITE_SPACING_M = 1.0


@dataclass(frozen=True)
class Recording:
    """One episode, a row for each step. The labels are the teacher's, whoever drove."""

    senses: Tensor
    labels: Tensor
    positions_m: np.ndarray
    touching: np.ndarray


def categorise(recording: Recording, length: int, burn_in: int) -> list[tuple[str, int]]:
    """The category and first step of each sequence that an episode offers."""
    last = len(recording.labels) - length
    if last < 0:
        return []
    found = [("start", 0)]
    sites: list[np.ndarray] = []
    touched = np.flatnonzero(recording.touching)
    for step in touched.tolist():
        place = recording.positions_m[step]
        if all(np.linalg.norm(place - site) > _SITE_SPACING_M for site in sites):
            sites.append(place)
            # The contact falls among the scored steps of each collision sequence.
            for first in range(step - length + length // 4, step - burn_in + 1, _STRIDE):
                found.append(("collision", min(max(first, 0), last)))
            if step >= length:
                found.append(("pre-collision", step - length))
    moves = np.diff(recording.positions_m, axis=0)
    travel_rad = np.unwrap(np.arctan2(moves[:, 1], moves[:, 0]))
    turning = abs(travel_rad[_TURN_STEPS:] - travel_rad[:-_TURN_STEPS])
    turning = turning >= _TURN_STEPS * _TURN_RAD_PER_STEP
    for first in range(length - burn_in, last + 1, _STRIDE):
        if not recording.touching[first : first + length].any():
            turns = turning[first + burn_in : first + length].any()
            found.append(("turn" if turns else "straight", first))
    return found


class Replay:
    """Keeps the newest sequences of each category, and samples them in fixed shares."""

    def __init__(self, length: int, burn_in: int) -> None:
        self.length, self.burn_in = length, burn_in
        self.buffers: dict[str, deque[tuple[Recording, int]]] = {
            category: deque(maxlen=_CAPACITY) for category in SHARES
        }

    def add(self, recording: Recording) -> None:
        for category, first in categorise(recording, self.length, self.burn_in):
            self.buffers[category].append((recording, first))

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Senses and labels, ``(length, count, ...)``. Empty categories give up their share."""
        shares = np.array([share * bool(self.buffers[name]) for name, share in SHARES.items()])
        senses, labels = [], []
        for category in rng.choice(list(SHARES), count, p=shares / shares.sum()):
            buffer = self.buffers[category]
            recording, first = buffer[rng.integers(len(buffer))]
            senses.append(recording.senses[first : first + self.length])
            labels.append(recording.labels[first : first + self.length])
        return torch.stack(senses, 1).float(), torch.stack(labels, 1)
