"""The arena's dimensions, and where things stand in one episode."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

WALL_CENTRE_M = 7.0
WALL_THICKNESS_M = 0.1
WALL_M = WALL_CENTRE_M - WALL_THICKNESS_M / 2
WALL_HEIGHT_M = 0.6
OBSTACLES = 20
OBSTACLE_RADIUS_M = 0.4
OBSTACLE_HEIGHT_M = 1.6
OBSTACLE_LIMIT_M = 6.4
GOAL_RADIUS_M = 0.25
ROBOT_RADIUS_M = 0.2

_OBSTACLE_SPACING_M = 1.5
_START_LIMIT_M = 5.5
_START_CLEARANCE_M = 1.2
_MIN_GOAL_DISTANCE_M = 14 / 3

Floats = NDArray[np.float64]


@dataclass
class Layout:
    """Positions in metres from the arena's centre. ``tints`` is an RGB factor per obstacle."""

    obstacles: Floats
    start: Floats
    yaw_rad: float
    goal: Floats
    tints: Floats

    @classmethod
    def from_seed(cls, seed: int) -> Self:
        """Draw in FLYNN's published order, so that a seed means the layout it means there."""
        rng = np.random.default_rng(seed)
        obstacles: list[Floats] = []

        def draw(limit_m: float, clearance_m: float) -> Floats:
            while True:
                point = rng.uniform(-limit_m, limit_m, 2)
                if all(math.dist(point, other) >= clearance_m for other in obstacles):
                    return point

        while len(obstacles) < OBSTACLES:
            obstacles.append(draw(OBSTACLE_LIMIT_M, _OBSTACLE_SPACING_M))
        goal = start = draw(_START_LIMIT_M, _START_CLEARANCE_M)
        yaw_rad = rng.uniform(-math.pi, math.pi)
        tints = rng.uniform(0.2, 1.0, (OBSTACLES, 3))
        while math.dist(goal, start) <= _MIN_GOAL_DISTANCE_M:
            goal = draw(_START_LIMIT_M, _START_CLEARANCE_M)
        return cls(np.array(obstacles), start, yaw_rad, goal, tints)

    def obstacles_in_the_way(self) -> int:
        """How many obstacles a robot driving straight to the goal would touch."""
        line = self.goal - self.start
        offsets = self.obstacles - self.start
        along = np.clip(offsets @ line / (line @ line), 0, 1)
        gaps_m = np.linalg.norm(offsets - along[:, None] * line, axis=1)
        return int((gaps_m < OBSTACLE_RADIUS_M + ROBOT_RADIUS_M).sum())
