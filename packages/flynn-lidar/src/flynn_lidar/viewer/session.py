"""One visitor's simulation, and all that a visitor may do to it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._shared.errors import InputError
from ..evaluation.runner import Pilot
from ..evaluation.subjects import Subject
from ..world.episode import SUCCESS_DISTANCE_M, Episode, check_seed
from ..world.faults import VISION_STATES, Condition
from ..world.layout import (
    GOAL_RADIUS_M,
    OBSTACLE_LIMIT_M,
    OBSTACLE_RADIUS_M,
    OBSTACLES,
    ROBOT_RADIUS_M,
    Floats,
    Layout,
)
from ..world.scene import CONTROL_PERIOD_S
from . import frames
from .frames import SPEEDS, Data

_ROUND_STEPS = round(20 / CONTROL_PERIOD_S)
_REST_STEPS = round(1.5 / CONTROL_PERIOD_S)
# The wheels reach a little past the body.
_ROBOT_CLEARANCE_M = OBSTACLE_RADIUS_M + ROBOT_RADIUS_M + 0.05


class Lane:
    """One driver in its own copy of the arena. Senses and command belong to the present pose."""

    def __init__(self, pilot: Pilot, episode: Episode) -> None:
        self._pilot, self.episode = pilot, episode
        pilot.board(0, episode)
        self._command = pilot.commands({0: episode})[0]

    @property
    def parked(self) -> bool:
        return self.episode.outcome in ("success", "diverged")

    def advance(self) -> None:
        """Unlike a scored episode, a lane drives on after a stall or the time limit."""
        if not self.parked:
            self.episode.outcome = None
            self.episode.step(*self._command)
            self._command = self._pilot.commands({0: self.episode})[0]


class Session:
    """A driver and perhaps a rival, under the same faults on the same layout."""

    def __init__(
        self, subject: Subject, rivals: Sequence[Subject], seed: int, condition: Condition
    ) -> None:
        self.probe = frames.Probe(subject, 1)
        self.rivals = rivals
        self.condition = self._first_condition = condition
        self.paused = self.hidden = False
        self.touring = True
        self.speed: float = 1
        self._rival: int | None = None
        self._round = 0
        self._begin(seed)

    @property
    def running(self) -> bool:
        waiting = not self.touring and all(lane.parked for lane in self.lanes)
        return not (self.paused or self.hidden or waiting)

    @property
    def _episode(self) -> Episode:
        return self.lanes[0].episode

    def _begin(self, seed: int, layout: Layout | None = None) -> None:
        pilots: list[Pilot] = [self.probe]
        if self._rival is not None:
            pilots.append(self.rivals[self._rival].pilot(1))
        lanes = []
        for pilot in pilots:
            episode = Episode(seed, self.condition)
            if layout:
                episode.layout.obstacles[:], episode.layout.goal[:] = layout.obstacles, layout.goal
            lanes.append(Lane(pilot, episode))
        self.lanes = lanes
        self._round += 1
        self._rested_steps = 0

    def advance(self) -> None:
        """One control step. A tour moves to the next seed soon after the round is over."""
        for lane in self.lanes:
            lane.advance()
        over = all(lane.parked or lane.episode.steps >= _ROUND_STEPS for lane in self.lanes)
        self._rested_steps = self._rested_steps + 1 if over and self.touring else 0
        if self._rested_steps > _REST_STEPS:
            self.next_seed()

    def frame(self) -> Data:
        condition = self.condition
        switches = {
            **dict(zip(("left_eye", "right_eye"), self._eyes(), strict=True)),
            "lidar": condition.lidar,
            "flicker": condition.flicker_duty > 0,
            "blackout": condition.blackout_s is not None,
            "scanner": condition.scanner == "realistic",
            "paused": self.paused,
            "hidden": self.hidden,
            "touring": self.touring,
        }
        choices = {"textures": condition.textures, "rival": self._rival, "speed": self.speed}
        return {
            "round": self._round,
            "scene": frames.scene(self._episode),
            "poses": [frames.pose(lane.episode) for lane in self.lanes],
            "inside": self.probe.read(0, self._episode),
            "switches": switches,
            "choices": choices,
        }

    def step(self) -> None:
        self.paused = True
        self.advance()

    def restart(self) -> None:
        """Go back to the start, and leave what was dragged where it is."""
        self._begin(self._episode.seed, self._episode.layout)

    def next_seed(self) -> None:
        self._begin((self._episode.seed + 1) % 2**63)

    def set_seed(self, text: str) -> None:
        if not text.strip().isdecimal():
            raise InputError("a seed is a whole number, 0 or more")
        self._begin(check_seed(int(text)))

    def set_speed(self, value: float) -> None:
        if value not in SPEEDS:
            raise InputError(f"the speed must be one of {SPEEDS}")
        self.speed = value

    def set_rival(self, value: int | None) -> None:
        if value is not None and not 0 <= value < len(self.rivals):
            raise InputError("there is no such rival")
        self._rival = value
        self.restart()

    def set_textures(self, value: str) -> None:
        self._suffer(replace(self.condition, textures=value))

    def switch(self, name: str, on: bool) -> None:
        now, first = self.condition, self._first_condition
        left, right = self._eyes()
        match name:
            case "paused" | "hidden" | "touring":
                setattr(self, name, on)
            case "left_eye" | "right_eye":
                left, right = (on, right) if name == "left_eye" else (left, on)
                self._suffer(replace(now, vision=VISION_STATES[(not left) + 2 * (not right)]))
            case "lidar":
                self._suffer(replace(now, lidar=on))
            case "scanner":
                self._suffer(replace(now, scanner="realistic" if on else "ideal"))
            case "blackout":
                self._suffer(replace(now, blackout_s=first.blackout_s if on else None))
            case "flicker":
                # The default period of 4 s is most of a drive, so the switch would seem dead.
                given = first.flicker_duty, first.flicker_period_s
                duty, period_s = given if first.flicker_duty else (0.5, 1.0)
                self._suffer(replace(now, flicker_duty=duty * on, flicker_period_s=period_s))
            case _:
                raise InputError("there is no such switch")

    def move_goal(self, x_m: float, y_m: float) -> None:
        point = _inside(x_m, y_m)
        _check_room(point, self._episode.layout.obstacles, OBSTACLE_RADIUS_M + GOAL_RADIUS_M)
        for lane in self.lanes:
            episode = lane.episode
            episode.layout.goal[:] = point
            if episode.outcome == "success" and episode.goal_distance_m >= SUCCESS_DISTANCE_M:
                episode.outcome = None
        self._edited()

    def move_obstacle(self, index: int, x_m: float, y_m: float) -> None:
        if not 0 <= index < OBSTACLES:
            raise InputError("there is no such obstacle")
        point, layout = _inside(x_m, y_m), self._episode.layout
        robots = [(lane.episode.robot.x_m, lane.episode.robot.y_m) for lane in self.lanes]
        # The start stays clear for a restart.
        _check_room(point, np.array([*robots, layout.start]), _ROBOT_CLEARANCE_M)
        _check_room(point, layout.goal[None], OBSTACLE_RADIUS_M + GOAL_RADIUS_M)
        _check_room(point, np.delete(layout.obstacles, index, 0), 2 * OBSTACLE_RADIUS_M)
        for lane in self.lanes:
            lane.episode.layout.obstacles[index] = point
        self._edited()

    def _eyes(self) -> tuple[bool, bool]:
        return Condition(self.condition.vision).working_eyes(0)

    def _suffer(self, condition: Condition) -> None:
        self.condition = condition
        for lane in self.lanes:
            lane.episode.set_condition(condition)
        self.probe.look_again(0, self._episode)

    def _edited(self) -> None:
        self.touring = False  # The next seed would throw the visitor's arena away.
        self.probe.look_again(0, self._episode)


def _inside(x_m: float, y_m: float) -> Floats:
    if not (math.isfinite(x_m) and math.isfinite(y_m)):
        raise InputError("a place must be finite")
    return np.clip([float(x_m), float(y_m)], -OBSTACLE_LIMIT_M, OBSTACLE_LIMIT_M)


def _check_room(point: Floats, others: Floats, clearance_m: float) -> None:
    if np.linalg.norm(others - point, axis=1).min() < clearance_m:
        raise InputError("there is no room there")
