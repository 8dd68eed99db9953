"""From eight counts of votes to one answer."""

import numpy as np

from .compile import entry, inlined

# (row, column) of one step towards 0, 45, ... 315 degrees. Rows count downward.
STEPS = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))

# The rows of an ``answers`` array, which has a column for each pair.
DIRECTION, ANGLE, SPEED, CONFIDENCE = range(4)
OPEN = -1.0  # As a confidence: this kernel cannot answer for the pair.


@inlined
def winner(votes: np.ndarray, pair: int) -> int:
    """The direction, from 0 to 7, with more votes than every other, or -1."""
    best, most, second = 0, 0, 0
    for direction in range(8):
        count = votes[pair, direction]
        second = max(second, min(most, count))
        best = direction if count > most else best
        most = max(most, count)
    return best if most > second else -1


@inlined
def answer(votes: np.ndarray, answers: np.ndarray, pair: int, speed_px: float) -> None:
    """Write a pair's answer. Confidence starts as the length of the votes' mean unit vector."""
    best = winner(votes, pair)
    rising, falling = votes[pair, 1] - votes[pair, 5], votes[pair, 7] - votes[pair, 3]
    right = votes[pair, 0] - votes[pair, 4] + (rising + falling) * 0.5**0.5
    up = votes[pair, 2] - votes[pair, 6] + (rising - falling) * 0.5**0.5
    count = 0
    for direction in range(8):
        count += votes[pair, direction]
    answers[DIRECTION, pair] = answers[ANGLE, pair] = 45.0 * best if best >= 0 else np.nan
    answers[SPEED, pair] = speed_px if best >= 0 else np.nan
    answers[CONFIDENCE, pair] = min(np.sqrt(right**2 + up**2) / count, 1.0) if best >= 0 else 0.0


@entry
def answer_one(votes: np.ndarray) -> np.ndarray:
    """The ``answers`` for one pair's votes, without a speed."""
    answers = np.zeros((4, 1))
    answer(votes, answers, 0, np.nan)
    return answers


@inlined
def heading(down: float, right: float) -> int:
    """The nearest of the eight directions, from 0 to 7."""
    if abs(down) < 0.41421356 * abs(right):  # tan(22.5 degrees)
        return 0 if right > 0 else 4
    if abs(right) < 0.41421356 * abs(down):
        return 2 if down < 0 else 6
    return (1 if right > 0 else 3) if down < 0 else (7 if right > 0 else 5)
