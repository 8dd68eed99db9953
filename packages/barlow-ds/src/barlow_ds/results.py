"""What the detectors return.

Directions are degrees counter-clockwise from rightward, as seen on screen: up is 90.
"""

from dataclasses import asdict, dataclass
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .kernels.tally import ANGLE, CONFIDENCE, DIRECTION, SPEED

DIRECTIONS_DEG = (0, 45, 90, 135, 180, 225, 270, 315)
DIRECTION_NAMES = (
    "right",
    "upper right",
    "up",
    "upper left",
    "left",
    "lower left",
    "down",
    "lower right",
)


@dataclass(slots=True, eq=False)
class Motion:
    """The main motion from one frame to the next.

    Attributes
    ----------
    direction_deg
        The one of `DIRECTIONS_DEG` with the most votes, or None for no motion or a tie.
    angle_deg
        A finer direction, within 22.5 degrees of ``direction_deg``.
    speed_px
        How far the winning motion went. None under the paper's rule, which assumes one pixel.
    confidence
        From 0 (no direction) to 1 (one motion explains all that changed). It is not a probability.
    votes
        The units that fired for each of `DIRECTIONS_DEG`.
    """

    direction_deg: int | None
    angle_deg: float | None
    speed_px: float | None
    confidence: float
    votes: NDArray[np.int64]

    def __str__(self) -> str:
        if self.direction_deg is None:
            return "no direction"
        speed = "" if self.speed_px is None else f"speed {self.speed_px:.1f} px, "
        name = DIRECTION_NAMES[self.direction_deg // 45]
        return f"{name} ({self.direction_deg} deg), {speed}confidence {self.confidence:.2f}"

    def as_dict(self) -> dict[str, Any]:
        """The fields as plain Python values, ready for JSON."""
        return asdict(self) | {"votes": self.votes.tolist()}


@dataclass(eq=False)
class Motions:
    """The fields of `Motion` as arrays, ``(n,)`` and ``(n, 8)``, with NaN for None.

    ``motions[i]`` is one `Motion`.
    """

    direction_deg: NDArray[np.float64]
    angle_deg: NDArray[np.float64]
    speed_px: NDArray[np.float64]
    confidence: NDArray[np.float64]
    votes: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.votes)

    def __getitem__(self, index: int) -> Motion:
        fields = self.direction_deg, self.angle_deg, self.speed_px, self.confidence
        return _motion(*(float(field[index]) for field in fields), votes=self.votes[index])


def one_motion(votes: np.ndarray, answers: np.ndarray) -> Motion:
    """Wrap a kernel's output for a single pair."""
    return _motion(*answers.ravel().tolist(), votes=votes[0])


def many_motions(votes: np.ndarray, answers: np.ndarray) -> Motions:
    """Wrap a kernel's output."""
    return Motions(answers[DIRECTION], answers[ANGLE], answers[SPEED], answers[CONFIDENCE], votes)


def no_motion() -> Motion:
    return Motion(None, None, None, 0.0, np.zeros(8, np.int64))


def _motion(
    direction: float, angle: float, speed: float, confidence: float, *, votes: np.ndarray
) -> Motion:
    if isnan(direction):
        return Motion(None, None, None, 0.0, votes)
    return Motion(int(direction), angle, None if isnan(speed) else speed, confidence, votes)
