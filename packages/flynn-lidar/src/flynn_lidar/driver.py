"""Running a policy outside the simulator."""

import logging
import math
from collections.abc import Sequence
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ._shared.errors import InputError
from ._shared.files import PathLike
from ._shared.frames import to_grey
from .connectome.generated import GENERATED_NAME
from .connectome.graph import Connectome
from .evaluation.runner import PolicyPilot
from .laserscan import resample
from .policies.base import Policy
from .policies.checkpoint import load_policy
from .world.observation import encode_ranges
from .world.robot import SPEED_M_PER_S, TURN_RAD_PER_S, wheel_throttles
from .world.scene import EYE_PIXELS

log = logging.getLogger(__name__)


def _eye(picture: ArrayLike | None) -> np.ndarray:
    if picture is None:
        return np.zeros((EYE_PIXELS, EYE_PIXELS), np.uint8)
    grey = to_grey(picture)
    if grey.dtype != np.uint8:
        grey = np.rint(grey * 255).astype(np.uint8)
    return np.asarray(Image.fromarray(grey).resize((EYE_PIXELS,) * 2, Image.Resampling.BOX))


class Driver:
    """A policy for a real robot, or another simulator. Call `act` every 20 ms.

    Angles are radians from straight ahead, positive to the left, as in ROS.
    """

    def __init__(self, policy: Policy, description: str = "") -> None:
        self.description = description
        self._pilot = PolicyPilot(policy, batch=1)
        self._pilot.act()  # Compiles the kernels now, and not in the first control period.
        self.reset()

    @classmethod
    def load(
        cls, checkpoint: PathLike | None = None, connectome: PathLike | Connectome | None = None
    ) -> Self:
        """Open a checkpoint with the folder of its graph; by default, the bundled policy."""
        loaded = load_policy(checkpoint, connectome)
        if GENERATED_NAME in loaded.description:
            log.warning("Driving with %s", loaded.description)
        return cls(loaded.policy, loaded.description)

    def __repr__(self) -> str:
        return f"<Driver: {self.description}>"

    def reset(self) -> None:
        """Forget the past, as at the start of an episode."""
        self._pilot.board(0)

    def act(
        self,
        *,
        ranges: ArrayLike | None,
        angles: ArrayLike | None,
        goal_bearing: float,
        eyes: Sequence[ArrayLike | None] | np.ndarray | None = None,
        touch: Sequence[bool] | np.ndarray | None = None,
        range_min: float = 0.0,
        range_max: float = math.inf,
    ) -> tuple[float, float]:
        """Return a throttle and a heading error, which `twist` turns into speeds.

        Parameters
        ----------
        ranges, angles, range_min, range_max
            A scan in metres from the robot's centre, of any resolution, that covers the front 270
            degrees. +inf is a miss and -inf is too close; NaN and values outside the valid range
            are no return. ``ranges=None`` means that the scanner has failed.
        goal_bearing
            Where the goal lies. The policy is not told how far, so stopping there is up to you.
        eyes
            The left and the right picture, grey or RGB, of any size; None for a failed camera.
            Each should span 120 degrees both ways, and look 55 degrees outward.
        touch
            Whether the left and the right side touch something.

        Refused input leaves the policy's state as it was.
        """
        observation = self._pilot.observation
        if not isinstance(goal_bearing, Real) or not math.isfinite(goal_bearing):
            raise InputError(f"goal_bearing must be a finite number, not {goal_bearing!r}")
        eyes = (None, None) if eyes is None else eyes
        touch = (False, False) if touch is None else touch
        if len(eyes) != 2:
            raise InputError("eyes must be a pair of pictures: left, then right")
        if np.shape(touch) != (2,) or not np.isin(touch, (0, 1)).all():
            raise InputError("touch must be a pair of booleans: left, then right")
        if ranges is None and all(eye is None for eye in eyes):
            raise InputError("with no scan and no camera, the policy cannot see obstacles")
        if ranges is None:
            observation.lidar[0] = 0
        else:
            beams_rad = () if angles is None else angles
            observation.lidar[0] = encode_ranges(resample(ranges, beams_rad, range_min, range_max))
        observation.eyes[0] = [_eye(picture) for picture in eyes]
        observation.goal[0] = math.cos(goal_bearing), math.sin(goal_bearing)
        observation.touch[0] = touch
        v, theta = self._pilot.act()[0]
        return v, theta

    @staticmethod
    def twist(v: float, theta: float) -> tuple[float, float]:
        """The forward speed (m/s) and leftward turn (rad/s) that the simulated robot reaches."""
        left, right = wheel_throttles(v, theta)
        return SPEED_M_PER_S * (left + right) / 2, TURN_RAD_PER_S * (right - left) / 2
