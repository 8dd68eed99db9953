"""VFH*: an A* search over the openings of polar obstacle histograms."""

import heapq
import math
from typing import Any

import numpy as np

from .._shared.jit import kernel
from ..world.casting import cast
from ..world.layout import Floats

_SECTORS = 180
_SECTOR_RAD = math.tau / _SECTORS
_WINDOW_M = 3.0
_SAFE_RADIUS_M = 0.7
_WALL_MARGIN_M = 0.05
_STEP_M = 0.6
_WIDE_SECTORS = 5
_EDGE_SECTORS = 2
_CANDIDATES = 5
_MAX_EXPANSIONS = 300


@kernel()
def wrap(angle_rad: Any) -> Any:
    return (angle_rad + math.pi) % math.tau - math.pi


@kernel()
def _blocked_sectors(x: float, y: float, reach_m: float, obstacles: Floats) -> Any:
    blocked = np.zeros(_SECTORS, np.bool_)
    for ox, oy in obstacles:
        distance = math.hypot(ox - x, oy - y)
        if distance <= _WINDOW_M:
            centre = math.atan2(oy - y, ox - x) / _SECTOR_RAD
            spread = math.asin(min(_SAFE_RADIUS_M / distance, 1.0)) / _SECTOR_RAD
            for sector in range(math.floor(centre - spread), math.floor(centre + spread) + 1):
                blocked[sector % _SECTORS] = True
    no_obstacles = obstacles[:0]
    for sector in range(_SECTORS):
        if not blocked[sector]:
            angle = (sector + 0.5) * _SECTOR_RAD
            wall_m, _ = cast(x, y, math.cos(angle), math.sin(angle), no_obstacles, _WALL_MARGIN_M)
            blocked[sector] = wall_m < reach_m
    return blocked


@kernel()
def _candidates(blocked: Any, goal_rad: float, heading_rad: float) -> Floats:
    found = [goal_rad]
    if blocked[math.floor(goal_rad / _SECTOR_RAD) % _SECTORS]:
        found.clear()
    for first in range(_SECTORS):
        if blocked[first] or not blocked[first - 1]:
            continue
        width = 1
        while not blocked[(first + width) % _SECTORS]:
            width += 1
        if width > _WIDE_SECTORS:
            found.append((first + _EDGE_SECTORS + 0.5) * _SECTOR_RAD)
            found.append((first + width - _EDGE_SECTORS - 0.5) * _SECTOR_RAD)
        else:
            found.append((first + width / 2) * _SECTOR_RAD)
    angles = np.array(found)
    rank = 10 * np.abs(wrap(angles - goal_rad)) + 4 * np.abs(wrap(angles - heading_rad))
    return angles[np.argsort(rank)[:_CANDIDATES]]


@kernel()
def plan_direction(
    x: float, y: float, heading_rad: float, last_plan_rad: float, goal: Floats, obstacles: Floats
) -> float:
    """The world angle of the best path's first step."""
    horizon = max(int(min(_WINDOW_M, math.hypot(goal[0] - x, goal[1] - y)) / _STEP_M + 1e-9), 1)
    # Estimate, cost so far, depth, position, heading, the heading before it, first direction.
    queue = [(0.0, 0.0, 0, x, y, heading_rad, heading_rad, last_plan_rad)]
    first = last_plan_rad
    for _ in range(_MAX_EXPANSIONS):
        if not queue:
            break
        _, cost, depth, x, y, heading, earlier, first = heapq.heappop(queue)
        if depth == horizon:
            break
        goal_rad = math.atan2(goal[1] - y, goal[0] - x)
        # A wall behind the goal must not hide it.
        reach_m = min(_WINDOW_M, math.hypot(goal[0] - x, goal[1] - y))
        for angle in _candidates(_blocked_sectors(x, y, reach_m, obstacles), goal_rad, heading):
            total = cost + _STEP_M + abs(wrap(angle - goal_rad)) + abs(wrap(angle - earlier))
            total += 0.4 * abs(wrap(angle - heading))
            if depth == 0:
                total += 1.5 * abs(wrap(angle - last_plan_rad))
            nx, ny = x + _STEP_M * math.cos(angle), y + _STEP_M * math.sin(angle)
            estimate = total + math.hypot(goal[0] - nx, goal[1] - ny)
            origin = first if depth else angle
            heapq.heappush(queue, (estimate, total, depth + 1, nx, ny, angle, heading, origin))
    return first
