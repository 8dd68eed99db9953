"""A picture of an episode, with no OpenGL: the arena from above, and what the eyes see."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from .casting import LIDAR_ANGLES_RAD
from .episode import SUCCESS_DISTANCE_M, Episode
from .layout import GOAL_RADIUS_M, OBSTACLE_RADIUS_M, ROBOT_RADIUS_M, WALL_CENTRE_M
from .observation import Observation
from .scene import CONTROL_PERIOD_S, LIDAR_RANGE_M

_MAP_PX, _EYE_PX, _CAPTION_PX = 512, 256, 48
_OVERSAMPLE = 2  # Pillow does not smooth the edges of shapes.
_PAPER, _INK, _RAY, _PATH, _GOAL, _CONTACT = (
    "#f7f7f4",
    "#3d4451",
    "#f0c674",
    "#0072b2",
    "#009e73",
    "#d55e00",
)


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(14)


def _draw_map(
    episode: Episode, lidar: np.ndarray, path_m: Sequence[tuple[float, float]]
) -> Image.Image:
    size = _MAP_PX * _OVERSAMPLE
    image = Image.new("RGB", (size, size), _PAPER)
    pen, scale = ImageDraw.Draw(image), size / (2 * WALL_CENTRE_M)

    def at(x_m: float, y_m: float) -> tuple[float, float]:
        return size / 2 + x_m * scale, size / 2 - y_m * scale

    robot, layout = episode.robot, episode.layout
    here = at(robot.x_m, robot.y_m)

    def ray(bearing_rad: float, length_m: float, colour: str, width: int) -> None:
        angle = robot.yaw_rad + bearing_rad
        end = at(robot.x_m + length_m * np.cos(angle), robot.y_m + length_m * np.sin(angle))
        pen.line([here, end], colour, width)

    if episode.condition.lidar:
        for bearing_rad, code in zip(LIDAR_ANGLES_RAD, lidar, strict=True):
            ray(bearing_rad, (1 - code) * LIDAR_RANGE_M, _RAY, 2)
    pen.rectangle((0, 0, size - 1, size - 1), outline=_INK, width=5)
    for obstacle in layout.obstacles:
        pen.circle(at(*obstacle), OBSTACLE_RADIUS_M * scale, _INK)
    pen.circle(at(*layout.goal), SUCCESS_DISTANCE_M * scale, outline=_GOAL, width=3)
    pen.circle(at(*layout.goal), GOAL_RADIUS_M * scale, _GOAL)
    pen.line([*(at(*point) for point in path_m), here], _PATH, 5, "curve")
    pen.circle(at(*layout.start), 8, _PAPER, _PATH, 3)
    pen.circle(here, ROBOT_RADIUS_M * scale, _PATH if robot.contact_rad is None else _CONTACT)
    ray(0, ROBOT_RADIUS_M, "white", 4)
    return image.reduce(_OVERSAMPLE)


def draw_frame(
    episode: Episode,
    observation: Observation,
    path_m: Sequence[tuple[float, float]],
    caption: str = "",
) -> NDArray[np.uint8]:
    """An RGB frame, from the first row of ``observation`` and the path so far."""
    frame = Image.new("RGB", (_MAP_PX + _EYE_PX, _MAP_PX + _CAPTION_PX), "white")
    frame.paste(_draw_map(episode, observation.lidar[0], path_m))
    pen = ImageDraw.Draw(frame)
    working = episode.condition.working_eyes(episode.steps)
    for eye, name in enumerate(("left eye", "right eye")):
        picture = Image.fromarray(np.ascontiguousarray(observation.eyes[0, eye]))
        frame.paste(picture.resize((_EYE_PX,) * 2), (_MAP_PX, eye * _EYE_PX))
        label = name if working[eye] else f"{name}: off"
        place = _MAP_PX + 8, eye * _EYE_PX + 6
        pen.text(place, label, "white", _font(), stroke_width=2, stroke_fill="black")
    status = (
        f"seed {episode.seed}, {episode.condition.label}: {episode.outcome or 'driving'} at "
        f"{episode.steps * CONTROL_PERIOD_S:.1f} s, {episode.contact_events} contacts"
    )
    pen.text((8, _MAP_PX + 6), f"{status}\n{caption}", _INK, _font())
    return np.array(frame)
