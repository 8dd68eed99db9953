"""``FlynnLidar-v0``: the world as a Gymnasium environment."""

import math
from dataclasses import fields, replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ._shared.errors import InputError
from .policies.teachers import TEACHERS
from .world.episode import Episode, training_seed
from .world.faults import Condition
from .world.observation import Observation
from .world.picture import draw_frame
from .world.scene import CONTROL_PERIOD_S, EYE_PIXELS, LIDAR_RAYS

CONTACT_PENALTY = 0.1
SUCCESS_REWARD = 10.0

Senses = dict[str, np.ndarray]


def _with_faults(condition: Condition, faults: dict[str, Any]) -> Condition:
    known = [field.name for field in fields(Condition)]
    if unknown := faults.keys() - known:
        raise InputError(f"there is no option {min(unknown)!r}; there are {', '.join(known)}")
    return replace(condition, **faults)


class FlynnLidarEnv(gymnasium.Env[Senses, np.ndarray]):
    """Reach the goal. Observations are those of `Observation`; an action is ``(v, theta)``.

    The fields of `Condition` are options, here or for one episode in ``reset(options=...)``.
    ``reset(seed=s)`` gives the episode that evaluation calls seed ``s``; a reset with no seed
    never gives one of the paper's. The reward is metres gained on the goal, less 0.1 for a step in
    contact, plus 10 on arrival. ``info["teacher"]`` is the teacher's action for the observation.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / CONTROL_PERIOD_S)}  # noqa: RUF012

    def __init__(
        self, render_mode: str | None = None, teacher: str = "smooth", **faults: Any
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"the only render mode is rgb_array, not {render_mode!r}")
        if teacher not in TEACHERS:
            raise InputError(f"the teacher is {' or '.join(TEACHERS)}, not {teacher!r}")
        self.render_mode = render_mode
        self._make_teacher = TEACHERS[teacher]
        self._condition = _with_faults(Condition(), faults)
        self._observation = Observation(1)
        self.episode: Episode | None = None
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            eyes=spaces.Box(0, 255, (2, EYE_PIXELS, EYE_PIXELS), np.uint8),
            lidar=spaces.Box(0, 1, (LIDAR_RAYS,)),
            goal=spaces.Box(-1, 1, (2,)),
            touch=spaces.Box(0, 1, (2,)),
        )
        limits = np.array([1, math.pi], np.float32)
        self.action_space = spaces.Box(-limits, limits)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Senses, dict[str, Any]]:
        condition = _with_faults(self._condition, options or {})
        super().reset(seed=seed)
        self.episode = Episode(training_seed(self.np_random) if seed is None else seed, condition)
        self._teacher = self._make_teacher(self.episode)
        self._path: list[tuple[float, float]] = []
        return self._observe(self.episode)

    def step(self, action: np.ndarray) -> tuple[Senses, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if episode is None or episode.ended:
            raise gymnasium.error.ResetNeeded("call reset() first: no episode is running")
        if np.shape(action) != (2,):
            raise InputError(f"an action is (v, theta), not an array of shape {np.shape(action)}")
        before_m = episode.goal_distance_m
        episode.step(float(action[0]), float(action[1]))
        reward = before_m - episode.goal_distance_m
        reward += SUCCESS_REWARD * (episode.outcome == "success")
        reward -= CONTACT_PENALTY * (episode.robot.contact_rad is not None)
        senses, info = self._observe(episode)
        terminated = episode.outcome in ("success", "stall")
        return senses, reward, terminated, episode.outcome in ("timeout", "diverged"), info

    def _observe(self, episode: Episode) -> tuple[Senses, dict[str, Any]]:
        episode.observe(self._observation)
        self._path.append((episode.robot.x_m, episode.robot.y_m))
        names = "eyes", "goal", "lidar", "touch"
        senses = {name: getattr(self._observation, name)[0].copy() for name in names}
        return senses, episode.summary() | {
            "teacher": np.array(self._teacher.command(), np.float32)
        }

    def render(self) -> Any:
        if self.render_mode is None or self.episode is None:
            return None
        return draw_frame(self.episode, self._observation, self._path)
