"""What a policy is given."""

import numpy as np

from .layout import Floats
from .scene import EYE_PIXELS, LIDAR_RANGE_M, LIDAR_RAYS


def encode_ranges(ranges_m: Floats) -> Floats:
    """The paper's code for a range: 1 at contact, falling to 0 at 8 m and beyond."""
    return 1 - np.minimum(np.maximum(ranges_m, 0), LIDAR_RANGE_M) / LIDAR_RANGE_M


class Observation:
    """One control step's senses for a batch of robots, filled in place.

    Attributes
    ----------
    eyes : uint8, (batch, 2, 128, 128)
        Left and right grey pictures. A failed eye is black.
    lidar : float32, (batch, 32)
        `encode_ranges` of rays from 135 degrees right to 135 degrees left.
    goal : float32, (batch, 2)
        Cosine and sine of the goal's bearing; left is positive.
    touch : float32, (batch, 2)
        1 where the left or the right side is in contact.
    """

    def __init__(self, batch: int) -> None:
        # Pictures are drawn a column at a time, so that is how they lie in memory.
        self.eye_columns = np.zeros((batch, 2, EYE_PIXELS, EYE_PIXELS), np.uint8)
        self.eyes = self.eye_columns.swapaxes(2, 3)
        self.lidar = np.zeros((batch, LIDAR_RAYS), np.float32)
        self.goal = np.zeros((batch, 2), np.float32)
        self.touch = np.zeros((batch, 2), np.float32)

    def __len__(self) -> int:
        return len(self.goal)
