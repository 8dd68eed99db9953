"""Teachers: drivers that know where every obstacle is. Each serves one episode."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from .._shared.jit import kernel
from ..world.casting import cast
from ..world.episode import Episode
from ..world.layout import OBSTACLE_RADIUS_M, ROBOT_RADIUS_M, WALL_M, Floats
from .vfh import plan_direction, wrap


class Teacher(Protocol):
    recovering: bool

    def command(self) -> tuple[float, float]:
        """What to do now. Call it once per step, whoever drives."""


class VfhTeacher:
    """The paper's: VFH* at a steady throttle, backing off for 45 steps after a contact."""

    def __init__(self, episode: Episode) -> None:
        self._episode = episode
        self._heading_rad = self._plan_rad = episode.robot.yaw_rad
        self._recovery_steps = 0
        self._recovery_theta = 0.0
        self.recovering = False

    def command(self) -> tuple[float, float]:
        robot, layout = self._episode.robot, self._episode.layout
        if robot.contact_rad is not None and not self._recovery_steps:
            self._recovery_steps = 45
            self._recovery_theta = -math.copysign(0.1, robot.contact_rad)
        self.recovering = self._recovery_steps > 0
        if self.recovering:
            self._recovery_steps -= 1
            return -0.35, self._recovery_theta
        self._plan_rad = plan_direction(
            robot.x_m, robot.y_m, self._heading_rad, self._plan_rad, layout.goal, layout.obstacles
        )
        turn_rad, most_rad = 0.3 * wrap(self._plan_rad - self._heading_rad), math.radians(5)
        self._heading_rad += min(max(turn_rad, -most_rad), most_rad)
        return 0.7, wrap(self._plan_rad - robot.yaw_rad)


_DIRECTIONS_RAD = np.linspace(-math.pi, math.pi, 121)
_COSINES, _SINES = np.cos(_DIRECTIONS_RAD), np.sin(_DIRECTIONS_RAD)
_LOOK_AHEAD_M = 2.2
_BERTH_M = 0.42
_DANGER_COST = 5.0
_TURN_COST = 0.35


@kernel()
def _danger(along_m: float, gap_m: float) -> float:
    """The cost of passing a surface ``along_m`` ahead with ``gap_m`` to spare."""
    return max(1 - along_m / _LOOK_AHEAD_M, 0.0) * max(1 - gap_m / _BERTH_M, 0.0) ** 2


@kernel()
def _steer(x: float, y: float, yaw: float, goal_rad: float, obstacles: Floats) -> float:
    """The bearing that best trades the goal, little turning and a wide berth."""
    cost = wrap(_DIRECTIONS_RAD - goal_rad) ** 2 / 2 + _TURN_COST * _DIRECTIONS_RAD**2 / 2
    cos, sin = math.cos(yaw), math.sin(yaw)
    for ox, oy in obstacles:
        ahead, left = (ox - x) * cos + (oy - y) * sin, (oy - y) * cos - (ox - x) * sin
        distance = math.hypot(ahead, left)
        if distance > _LOOK_AHEAD_M + 1:
            continue
        contact_m = OBSTACLE_RADIUS_M + ROBOT_RADIUS_M
        for k in range(len(cost)):
            along = ahead * _COSINES[k] + left * _SINES[k]
            miss = abs(left * _COSINES[k] - ahead * _SINES[k]) if along > 0 else distance
            cost[k] += _DANGER_COST * _danger(max(distance - contact_m, 0), miss - contact_m)
    if max(abs(x), abs(y)) > WALL_M - 1.5:
        for k in range(len(cost)):
            angle = yaw + _DIRECTIONS_RAD[k]
            reach = max(abs(x + 0.6 * math.cos(angle)), abs(y + 0.6 * math.sin(angle)))
            cost[k] += _DANGER_COST * _danger(0.0, WALL_M - ROBOT_RADIUS_M - reach)
    best = min(max(cost.argmin(), 1), len(cost) - 2)
    before, here, after = cost[best - 1], cost[best], cost[best + 1]
    # A parabola through three samples removes the grid's steps from the labels.
    shift = min(max((before - after) / max(2 * (before + after - 2 * here), 1e-9), -1.0), 1.0)
    return _DIRECTIONS_RAD[best] + shift * (_DIRECTIONS_RAD[1] - _DIRECTIONS_RAD[0])


class SmoothTeacher:
    """The default: a wide berth, fast in the open and slow near things.

    Its command follows from what is near the robot now, and changes smoothly with it, so a student
    can read it off its own senses. VFH* also depends on its past plans and on hidden obstacles.
    """

    recovering = False

    def __init__(self, episode: Episode) -> None:
        self._episode = episode

    def command(self) -> tuple[float, float]:
        robot, layout = self._episode.robot, self._episode.layout
        x, y, yaw = robot.x_m, robot.y_m, robot.yaw_rad
        bearing = _steer(x, y, yaw, robot.bearing_rad(layout.goal), layout.obstacles)
        room_m, _ = cast(x, y, math.cos(yaw), math.sin(yaw), layout.obstacles, ROBOT_RADIUS_M)
        v = min(0.9 * math.exp(-(bearing**2) / 0.9), 0.8 * (room_m - 0.25))
        return v, 1.2 * math.tanh(bearing / 1.2)


TEACHERS: dict[str, Callable[[Episode], Teacher]] = {"smooth": SmoothTeacher, "vfh": VfhTeacher}
