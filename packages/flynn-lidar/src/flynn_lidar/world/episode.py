"""One run from start to goal: its senses, its clock and its score."""

import math
from typing import Any

import numpy as np

from .._shared.errors import InputError
from .casting import render_eye, scan
from .faults import Condition, SpinningScanner
from .layout import Floats, Layout
from .observation import Observation, encode_ranges
from .robot import Robot, wheel_throttles
from .scene import CONTROL_PERIOD_S
from .textures import GREY_WEIGHTS, look_for

# Raise this when a change to the world would change an episode, so that results never mix.
WORLD_VERSION = 1

MAX_STEPS = 600
SUCCESS_DISTANCE_M = 0.8
GOAL_NOISE_RAD = 0.03
THROTTLE_NOISE = 0.02

# Training, choosing and testing never share a layout. The paper's test seeds are below 1,500.
VALIDATION_SEED = 500_000_000
_TRAINING_SEEDS = 1_000_000_000, 2_000_000_000

_STALL_STEPS = 50
_STALL_DISTANCE_M = 0.002
_STALL_THROTTLE = 0.05
_EVENT_GAP_STEPS = 10


def training_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(*_TRAINING_SEEDS))


def check_seed(seed: int) -> int:
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
        raise InputError(f"a seed is a whole number from 0 to 2**63 - 1, not {seed!r}")
    return int(seed)


class Episode:
    """A seed's layout under a condition. Nothing else but the commands affects what happens.

    ``outcome`` is None while it runs, then ``success``, ``timeout``, ``stall`` or ``diverged``.
    """

    def __init__(self, seed: int, condition: Condition | None = None) -> None:
        self.seed = check_seed(seed)
        self.layout = Layout.from_seed(seed)
        self.blocked = self.layout.obstacles_in_the_way() > 0
        self.robot = Robot(self.layout)
        self.steps = self.contact_steps = self.contact_events = 0
        self.outcome: str | None = None
        self._still_steps = 0
        self._last_contact_step = -_EVENT_GAP_STEPS
        # Each use has its own stream, so every condition of a seed meets the same noise.
        self._noise = self._stream(1).normal(size=(MAX_STEPS + 1, 3))
        self._scanner = SpinningScanner(self._stream(2))
        self.set_condition(condition or Condition())

    def _stream(self, use: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(use,)))

    def set_condition(self, condition: Condition) -> None:
        self.condition = condition
        self.look = look_for(condition.textures, self._stream(3))
        self._grey_weights = GREY_WEIGHTS * self.look.obstacle_rgb

    @property
    def ended(self) -> bool:
        return self.outcome is not None

    @property
    def goal_distance_m(self) -> float:
        return math.dist(self.layout.goal, (self.robot.x_m, self.robot.y_m))

    def true_ranges_m(self) -> Floats:
        return scan(self.robot.x_m, self.robot.y_m, self.robot.yaw_rad, self.layout.obstacles)

    def see(self, into: Observation, row: int = 0) -> None:
        """Draw the two pictures into a row of a batch."""
        robot, layout = self.robot, self.layout
        for eye, works in enumerate(self.condition.working_eyes(self.steps)):
            if not works:
                into.eye_columns[row, eye] = 0
                continue
            render_eye(
                into.eye_columns[row, eye],
                1 - 2 * eye,
                robot.x_m,
                robot.y_m,
                robot.yaw_rad,
                layout.obstacles,
                layout.goal,
                layout.tints,
                self._grey_weights,
                self.look.tiles,
                self.look.repeats_per_m,
            )

    def observe(self, into: Observation, row: int = 0, *, eyes: bool = True) -> None:
        """Write the senses into a row of a batch, once a step. ``eyes=False`` skips `see`."""
        robot, layout, condition = self.robot, self.layout, self.condition
        if eyes:
            self.see(into, row)
        if condition.lidar:
            ranges_m = self.true_ranges_m()
            if condition.scanner == "realistic":
                ranges_m = self._scanner.read(ranges_m, self.steps)
            into.lidar[row] = encode_ranges(ranges_m)
        else:
            into.lidar[row] = 0
        noise = self._noise[self.steps % len(self._noise)]
        bearing_rad = robot.bearing_rad(layout.goal) + GOAL_NOISE_RAD * noise[0]
        into.goal[row] = math.cos(bearing_rad), math.sin(bearing_rad)
        into.touch[row] = robot.touch()

    def step(self, v: float, theta: float) -> None:
        """Hold a throttle ``v`` and a heading error ``theta`` (radians, left) for 20 ms."""
        if not (math.isfinite(v) and math.isfinite(theta)):
            raise InputError(f"a command must be finite, not ({v}, {theta})")
        robot = self.robot
        before = robot.x_m, robot.y_m
        _, left_noise, right_noise = self._noise[self.steps % len(self._noise)].tolist()
        self.steps += 1
        left, right = wheel_throttles(v, theta)
        robot.drive(left + THROTTLE_NOISE * left_noise, right + THROTTLE_NOISE * right_noise)
        if robot.diverged:
            self.outcome = "diverged"
            return
        if robot.contact_rad is not None:
            self.contact_steps += 1
            self.contact_events += self.steps - self._last_contact_step >= _EVENT_GAP_STEPS
            self._last_contact_step = self.steps
        still = math.dist(before, (robot.x_m, robot.y_m)) < _STALL_DISTANCE_M
        self._still_steps = self._still_steps + 1 if still and abs(v) > _STALL_THROTTLE else 0
        if self.goal_distance_m < SUCCESS_DISTANCE_M:
            self.outcome = "success"
        elif self._still_steps >= _STALL_STEPS or robot.toppled:
            self.outcome = "stall"
        elif self.steps >= MAX_STEPS:
            self.outcome = "timeout"

    def summary(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "condition": self.condition.label,
            "outcome": self.outcome,
            "success": self.outcome == "success",
            "blocked": self.blocked,
            "contact_events": self.contact_events,
            "contact_steps": self.contact_steps,
            "steps": self.steps,
            "duration_s": round(self.steps * CONTROL_PERIOD_S, 2),
        }
