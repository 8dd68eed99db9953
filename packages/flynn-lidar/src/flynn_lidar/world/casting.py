"""The LiDAR and the cameras, cast as level rays.

Everything in the arena but the goal stands upright, so one ray serves a whole column of pixels.
The sensors are taken to stay level when the chassis pitches.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .._shared.jit import kernel
from .layout import (
    GOAL_RADIUS_M,
    OBSTACLE_HEIGHT_M,
    OBSTACLE_RADIUS_M,
    WALL_HEIGHT_M,
    WALL_M,
    Floats,
)
from .scene import (
    AMBIENT_LIGHT,
    EYE_FIELD_RAD,
    EYE_FORWARD_M,
    EYE_HEIGHT_M,
    EYE_PIXELS,
    EYE_SIDEWAYS_M,
    EYE_YAW_RAD,
    HEADLIGHT,
    LIDAR_FIELD_RAD,
    LIDAR_RANGE_M,
    LIDAR_RAYS,
    SIDE_LIGHT,
    SIDE_LIGHT_DROP,
)
from .textures import FLOOR, OBSTACLE, SKY, TEXELS, WALL, Texture

LIDAR_ANGLES_RAD = np.linspace(-LIDAR_FIELD_RAD / 2, LIDAR_FIELD_RAD / 2, LIDAR_RAYS)

_HORIZON = EYE_PIXELS // 2
_PITCH = 2 * math.tan(EYE_FIELD_RAD / 2) / EYE_PIXELS
# Height (or distance to the left) of each pixel's centre on a picture plane 1 m away.
_SLOPES = (_HORIZON - 0.5 - np.arange(EYE_PIXELS)) * _PITCH
_FLOOR_DEPTHS_M = -EYE_HEIGHT_M / _SLOPES
_SIDE_LIGHT = SIDE_LIGHT / math.hypot(1, SIDE_LIGHT_DROP)
_NO_OBSTACLE = -1
_FAR_TEXELS = 1024.0 * TEXELS  # Added before truncating, so that negatives round down too.


@kernel()
def cast(
    x: float, y: float, dx: float, dy: float, obstacles: Floats, margin_m: float
) -> tuple[float, int]:
    """How many ``(dx, dy)`` a ray goes, and which obstacle stops it (-1 for a wall).

    Surfaces are grown by ``margin_m``.
    """
    wall_m = WALL_M - margin_m
    reach = min((wall_m - x * np.copysign(1, dx)) / abs(dx), 1e9)
    reach = max(min((wall_m - y * np.copysign(1, dy)) / abs(dy), reach), 0.0)
    hit = _NO_OBSTACLE
    length2 = dx * dx + dy * dy
    radius2 = (OBSTACLE_RADIUS_M + margin_m) ** 2 * length2
    for index in range(len(obstacles)):
        ox, oy = obstacles[index, 0] - x, obstacles[index, 1] - y
        inside = radius2 - (ox * dy - oy * dx) ** 2
        along = ox * dx + oy * dy
        if inside > 0 and along > 0:
            entry = max(along - math.sqrt(inside), 0.0) / length2
            if entry < reach:
                reach, hit = entry, index
    return reach, hit


@kernel()
def scan(x: float, y: float, yaw: float, obstacles: Floats) -> Floats:
    """Ranges in metres from the robot's centre, from its right round to its left."""
    ranges = np.empty(LIDAR_RAYS)
    for ray in range(LIDAR_RAYS):
        angle = yaw + LIDAR_ANGLES_RAD[ray]
        reach, _ = cast(x, y, math.cos(angle), math.sin(angle), obstacles, 0.0)
        ranges[ray] = min(reach, LIDAR_RANGE_M)
    return ranges


@kernel(inline="always")
def _texel(place: float) -> np.uint32:
    return np.uint32(np.int32(place + _FAR_TEXELS) & (TEXELS - 1))


@kernel(inline="always")
def _row_below(height_m: float, depth_m: float) -> np.uint32:
    """The first pixel row that looks below a point."""
    row = _HORIZON - 0.5 - (height_m - EYE_HEIGHT_M) / (depth_m * _PITCH)
    return np.uint32(math.ceil(min(max(row, 0.0), EYE_PIXELS)))


@kernel(inline="always")
def _paint_upright(
    line: Texture,
    first: np.uint32,
    last: np.uint32,
    texels: Texture,
    eye: float,
    scale: float,
    shade: int,
) -> None:
    place = np.int64((eye + scale * (_HORIZON - 0.5 - first) * _PITCH + _FAR_TEXELS) * 65536)
    step = np.int64(scale * _PITCH * 65536)
    for row in range(first, last):
        line[row] = (texels[np.uint64(place >> 16 & (TEXELS - 1))] * shade) >> 8
        place -= step


@kernel()
def render_eye(
    columns: NDArray[np.uint8],
    side: int,
    x: float,
    y: float,
    yaw: float,
    obstacles: Floats,
    goal: Floats,
    tints: Floats,
    grey_weights: Floats,
    tiles: Texture,
    repeats_per_m: Floats,
) -> None:
    """Draw the left (``side`` 1) or right (-1) eye's picture, indexed ``[column, row]``."""
    x += EYE_FORWARD_M * math.cos(yaw) - side * EYE_SIDEWAYS_M * math.sin(yaw)
    y += EYE_FORWARD_M * math.sin(yaw) + side * EYE_SIDEWAYS_M * math.cos(yaw)
    ax, ay = math.cos(yaw + side * EYE_YAW_RAD), math.sin(yaw + side * EYE_YAW_RAD)
    density = repeats_per_m * TEXELS
    floor, gx, gy = tiles[FLOOR], goal[0] - x, goal[1] - y
    for column in range(EYE_PIXELS):
        line = columns[column]
        dx, dy = ax - _SLOPES[column] * ay, ay + _SLOPES[column] * ax
        depth, hit = cast(x, y, dx, dy, obstacles, 0.0)
        depth = max(depth, 1e-3)
        px, py = x + depth * dx, y + depth * dy
        if hit == _NO_OBSTACLE:
            surface, height_m, shade = WALL, WALL_HEIGHT_M, 1.0
            across_m = py if abs(px) > abs(py) else px
        else:
            surface, height_m, shade = OBSTACLE, OBSTACLE_HEIGHT_M, 0.0
            nx = (px - obstacles[hit, 0]) / OBSTACLE_RADIUS_M
            ny = (py - obstacles[hit, 1]) / OBSTACLE_RADIUS_M
            across_m = math.atan2(ny, nx) * OBSTACLE_RADIUS_M
            # As in OpenGL, light saturates per channel before the texture dims it. The ambient
            # light alone saturates the untinted floor and walls.
            light = AMBIENT_LIGHT + _SIDE_LIGHT * abs(nx) + HEADLIGHT * max(-nx * ax - ny * ay, 0)
            for channel in range(3):
                shade += grey_weights[channel] * min(tints[hit, channel] * light, 1.0)
        top, foot = _row_below(height_m, depth), _row_below(0.0, depth)

        length2 = dx * dx + dy * dy
        sky = tiles[SKY, _texel(math.atan2(dy, dx) * density[SKY])]
        _paint_upright(line, np.uint32(0), top, sky, 0.0, density[SKY] / math.sqrt(length2), 256)
        texels, scale = tiles[surface, _texel(across_m * density[surface])], density[surface]
        _paint_upright(
            line, top, foot, texels, EYE_HEIGHT_M * scale, depth * scale, int(shade * 256 + 0.5)
        )
        scale = density[FLOOR]
        for row in range(foot, np.uint32(EYE_PIXELS)):
            far = _FLOOR_DEPTHS_M[row] * scale
            line[row] = floor[_texel(x * scale + far * dx), _texel(y * scale + far * dy)]

        along = gx * dx + gy * dy
        crosses_goal = (gx * dy - gy * dx) ** 2 < GOAL_RADIUS_M**2 * length2
        if crosses_goal and 0 < along < depth * length2:
            gz = GOAL_RADIUS_M - EYE_HEIGHT_M
            outside = gx * gx + gy * gy + gz * gz - GOAL_RADIUS_M**2
            for row in range(EYE_PIXELS):
                dz = _SLOPES[row]
                if (along + gz * dz) ** 2 > outside * (length2 + dz * dz):
                    line[row] = 255
