"""The robot's physics and its sense of touch."""

import math
from functools import cache

import mujoco
import numpy as np

from .layout import Floats, Layout
from .scene import SUBSTEPS, scene_xml

# Steady speeds in MuJoCo per unit of `wheel_throttles`; the tests hold them to it.
SPEED_M_PER_S = 1.79
TURN_RAD_PER_S = 9.6

# Physics holds only the nearest obstacles, since it pays for each body at every substep.
_NEAR_OBSTACLES = 3
_BOTH_SIDES_RAD = math.radians(10)
_MAX_TILT_RAD = math.radians(80)
_MAX_JOINT_SPEED = 1e4


def wheel_throttles(v: float, theta: float) -> tuple[float, float]:
    """The left and right wheels' throttle, each within -1 to 1, for a command."""
    left, right = v - theta / 2, v + theta / 2
    scale = max(1.0, abs(left), abs(right))
    return left / scale, right / scale


@cache
def _model() -> mujoco.MjModel:
    return mujoco.MjModel.from_xml_string(scene_xml(_NEAR_OBSTACLES))


class Robot:
    """One robot in one layout. ``contact_rad`` is the bearing of what it touches, if anything."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._model = _model()
        self.data = mujoco.MjData(self._model)
        self.x_m, self.y_m = layout.start.tolist()
        self.yaw_rad = layout.yaw_rad
        self.contact_rad: float | None = None
        self.diverged = False
        self.toppled = False
        half_yaw = self.yaw_rad / 2
        self.data.qpos[:2] = layout.start
        self.data.qpos[3:7] = math.cos(half_yaw), 0, 0, math.sin(half_yaw)

    def bearing_rad(self, point: Floats) -> float:
        """Where a point lies from the robot's heading; left is positive."""
        angle = math.atan2(point[1] - self.y_m, point[0] - self.x_m)
        return math.remainder(angle - self.yaw_rad, math.tau)

    def touch(self) -> tuple[bool, bool]:
        """Whether the left and the right bristles are pressed."""
        if self.contact_rad is None:
            return False, False
        return self.contact_rad > -_BOTH_SIDES_RAD, self.contact_rad < _BOTH_SIDES_RAD

    def drive(self, left: float, right: float) -> None:
        """Hold these throttles for one control period."""
        data, obstacles = self.data, self._layout.obstacles
        distance_m = np.hypot(obstacles[:, 0] - self.x_m, obstacles[:, 1] - self.y_m)
        data.mocap_pos[:_NEAR_OBSTACLES, :2] = obstacles[distance_m.argsort()[:_NEAR_OBSTACLES]]
        data.ctrl[:] = 2 * left, 2 * right
        mujoco.mj_step(self._model, data, SUBSTEPS)
        # Written so that NaN counts too. MuJoCo's own silent reset is switched off in the scene.
        if not abs(data.qvel).max() < _MAX_JOINT_SPEED:
            self.diverged = True
            return
        self.x_m, self.y_m, _, w, i, j, k = data.qpos[:7].tolist()
        self.yaw_rad = math.atan2(2 * (w * k + i * j), 1 - 2 * (j * j + k * k))
        self.toppled = 1 - 2 * (i * i + j * j) < math.cos(_MAX_TILT_RAD)
        contact = data.contact
        # A plane is always a contact's first geom, and the floor is geom 0.
        (off_floor,) = contact.geom1.nonzero()
        self.contact_rad = self.bearing_rad(contact.pos[off_floor[0]]) if len(off_floor) else None
