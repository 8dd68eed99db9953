"""The plain data that the page draws, the same for the live view and for a replay."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from ..evaluation.runner import PolicyPilot
from ..evaluation.subjects import Subject
from ..policies.flynn import Flynn
from ..world import layout
from ..world.casting import LIDAR_ANGLES_RAD
from ..world.episode import MAX_STEPS, SUCCESS_DISTANCE_M, Episode
from ..world.scene import CONTROL_PERIOD_S, LIDAR_RANGE_M
from .brain import Brain, pack

Data = dict[str, Any]

SPEEDS = (0.25, 0.5, 1, 2)

_WORLD = {
    "wall_m": layout.WALL_M,
    "obstacle_radius_m": layout.OBSTACLE_RADIUS_M,
    "goal_radius_m": layout.GOAL_RADIUS_M,
    "robot_radius_m": layout.ROBOT_RADIUS_M,
    "success_distance_m": SUCCESS_DISTANCE_M,
    "lidar_angles_rad": LIDAR_ANGLES_RAD.round(4).tolist(),
    "lidar_range_m": LIDAR_RANGE_M,
    "step_s": CONTROL_PERIOD_S,
    "max_steps": MAX_STEPS,
}

# The arena is dim, and a projector would lose it. Black stays black.
_DISPLAY_GAMMA = 0.7
_BRIGHTER = np.round(255 * np.linspace(0, 1, 256) ** _DISPLAY_GAMMA).astype(np.uint8)


def _introduce(subject: Subject) -> Data:
    return {"name": subject.name, "description": subject.description}


def scene(episode: Episode) -> Data:
    return {
        "seed": str(episode.seed),  # JavaScript's numbers lose the digits of a large one.
        "obstacles": episode.layout.obstacles.round(3).tolist(),
        "goal": episode.layout.goal.round(3).tolist(),
        "start": episode.layout.start.round(3).tolist(),
    }


def pose(episode: Episode) -> Data:
    robot = episode.robot
    return {
        "x_m": round(robot.x_m, 3),
        "y_m": round(robot.y_m, 3),
        "yaw_rad": round(robot.yaw_rad, 4),
        "steps": episode.steps,
        "touching": robot.contact_rad is not None,
        "contacts": episode.contact_events,
        "outcome": episode.outcome,
    }


def _jpeg(eyes: np.ndarray) -> str:
    file = io.BytesIO()
    Image.fromarray(_BRIGHTER[np.hstack(list(eyes))]).save(file, "JPEG", quality=80)
    return base64.b64encode(file.getvalue()).decode()


class Probe:
    """A subject's pilot, with a view of what goes in and comes out.

    The senses are read from the buffer that the policy reads, so those that it lacks are absent.
    """

    def __init__(self, subject: Subject, batch: int) -> None:
        self._subject, self._pilot = subject, subject.pilot(batch)
        self.batch = self._pilot.batch
        self._brain = Brain(subject.policy) if isinstance(subject.policy, Flynn) else None
        self._commands: list[list[float]] = []

    def setup(self, rivals: Sequence[Subject]) -> Data:
        """What a page needs before its first frame."""
        return {
            "world": _WORLD,
            "speeds": SPEEDS,
            "driver": _introduce(self._subject),
            "anatomy": self._brain.anatomy if self._brain else None,
            "rivals": [_introduce(rival) for rival in rivals],
        }

    def board(self, row: int, episode: Episode) -> None:
        self._pilot.board(row, episode)

    def commands(self, episodes: dict[int, Episode]) -> list[list[float]]:
        self._commands = self._pilot.commands(episodes)
        return self._commands

    def look_again(self, row: int, episode: Episode) -> None:
        """Bring the senses up to date without stepping the policy."""
        if isinstance(pilot := self._pilot, PolicyPilot):
            episode.observe(pilot.observation, row, eyes=pilot.policy.uses_eyes)

    def read(self, row: int, episode: Episode) -> Data:
        data: Data = {"command": [round(value, 3) for value in self._commands[row]]}
        if not isinstance(pilot := self._pilot, PolicyPilot):
            return data
        policy, observation = pilot.policy, pilot.observation
        if policy.uses_lidar:
            data["lidar_works"] = episode.condition.lidar
            ranges_m = (1 - observation.lidar[row].astype(float)) * LIDAR_RANGE_M
            data["ranges_m"] = ranges_m.round(2).tolist()
        if policy.uses_eyes:
            data["eyes_work"] = episode.condition.working_eyes(episode.steps)
            data["picture"] = _jpeg(observation.eyes[row])
        if self._brain:
            data["retina"] = pack(policy.look(observation)[row] ** _DISPLAY_GAMMA)
            data |= self._brain.activity(pilot, row)
        return data
