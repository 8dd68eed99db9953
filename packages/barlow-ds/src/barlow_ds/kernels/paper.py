"""The paper's eight-direction veto scan."""

from typing import Any

import numpy as np

from .bits import MASKS, behind, here, margin, new_streams, pack_pair
from .compile import entry, inlined
from .lanes import PIXELS, WORDS, ones, store, total
from .tally import CONFIDENCE, OPEN, STEPS, answer

BEFORE, AFTER = MASKS, MASKS + 1


def on_and_off(picture: np.ndarray) -> np.ndarray:
    """A grey picture as two two-tone frames: brighter than the eight neighbours, and darker.

    The planes must be this fine. On smooth ones a diagonal step, being longer, fires more units
    than the true one.
    """
    padded = np.pad(picture, 1, "edge").astype(np.uint16)
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    centre, patch = 9 * padded[1:-1, 1:-1], rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
    return np.stack([centre > patch, centre < patch]).view(np.uint8)


@inlined
def _units(streams: np.ndarray, word: int, direction: int, width: int) -> tuple[Any, Any]:
    """``after(x) and before(x - d) and not before(x + d)``, for a direction and its opposite."""
    down, right = STEPS[direction]
    lit = here(streams, AFTER, word)
    rear = behind(streams, BEFORE, word, down, right, width)
    front = behind(streams, BEFORE, word, -down, -right, width)
    return lit & rear & ~front, lit & front & ~rear


@entry
def scan(before: np.ndarray, after: np.ndarray, votes: np.ndarray, answers: np.ndarray) -> int:
    """Answer for the two-tone pairs of two stacks, and return how many others are left `OPEN`."""
    height, width = before.shape[1:]
    streams, tail = new_streams(height, width, 2), np.zeros(PIXELS, np.uint8)
    left = 0
    for pair in range(len(before)):
        if not pack_pair(before, after, pair, streams, BEFORE, AFTER, tail):
            answers[CONFIDENCE, pair] = OPEN
            left += 1
            continue
        for direction in range(4):
            both = 0  # Two counts share a word, to halve the sums across lanes.
            for word in range(margin(width), streams.shape[1] - margin(width), WORDS):
                forward, backward = _units(streams, word, direction, width)
                both += total(ones(forward) + (ones(backward) << 32))
            votes[pair, direction], votes[pair, direction + 4] = both & 0xFFFFFFFF, both >> 32
        answer(votes, answers, pair, np.nan)
    return left


@entry
def fired(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The units that fire in two-tone stacks: a stream for each direction and pair."""
    count, height, width = before.shape
    streams, tail = new_streams(height, width, 2), np.zeros(PIXELS, np.uint8)
    words = streams.shape[1]
    units = np.zeros((8, count, words), np.uint64)
    for pair in range(count):
        pack_pair(before, after, pair, streams, BEFORE, AFTER, tail)
        for direction in range(4):
            for word in range(margin(width), words - margin(width), WORDS):
                forward, backward = _units(streams, word, direction, width)
                store(units, (direction * count + pair) * words + word, forward)
                store(units, ((direction + 4) * count + pair) * words + word, backward)
    return units
