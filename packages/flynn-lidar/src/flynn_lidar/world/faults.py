"""Sensor faults. Any of them can be combined."""

import math
from dataclasses import dataclass

import numpy as np

from .._shared.errors import InputError
from .layout import Floats
from .scene import CONTROL_PERIOD_S, LIDAR_FIELD_RAD, LIDAR_RANGE_M, LIDAR_RAYS
from .textures import TEXTURE_SETS

VISION_STATES = ("full", "left-off", "right-off", "blind")
SCANNERS = ("ideal", "realistic")


@dataclass(frozen=True)
class Condition:
    """What the robot's senses suffer in an episode.

    Attributes
    ----------
    vision
        One of ``full``, ``left-off``, ``right-off`` and ``blind``. A failed eye sees black.
    lidar
        False makes every ray report free space.
    textures
        ``train``; ``ood`` (photographs); ``ood-dark-sky`` (the same under the training sky); or
        ``varied`` (random patterns, for training).
    scanner
        ``ideal``, or ``realistic`` (see `SpinningScanner`).
    blackout_s
        Both eyes fail from this time on.
    flicker_duty, flicker_period_s
        Both eyes fail for this last share of every period.
    """

    vision: str = "full"
    lidar: bool = True
    textures: str = "train"
    scanner: str = "ideal"
    blackout_s: float | None = None
    flicker_duty: float = 0.0
    flicker_period_s: float = 4.0

    def __post_init__(self) -> None:
        choices = {"vision": VISION_STATES, "textures": TEXTURE_SETS, "scanner": SCANNERS}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
        if not isinstance(self.lidar, bool):
            raise InputError(f"lidar must be True or False, not {self.lidar!r}")
        if self.blackout_s is not None and not 0 <= self.blackout_s < math.inf:
            raise InputError("the blackout must start at 0 s or later")
        if not 0 <= self.flicker_duty <= 1:
            raise InputError("the flicker's duty must be a fraction from 0 to 1")
        if not 2 * CONTROL_PERIOD_S <= self.flicker_period_s < math.inf:
            raise InputError(f"the flicker's period must be {2 * CONTROL_PERIOD_S} s or more")

    @property
    def label(self) -> str:
        """A name such as ``blind+no-lidar``. Conditions that differ in effect differ in name."""
        parts = [self.vision]
        if not self.lidar:
            parts.append("no-lidar")
        if self.textures != "train":
            parts.append(self.textures)
        if self.scanner != "ideal":
            parts.append(self.scanner)
        if self.blackout_s is not None:
            parts.append(f"blackout-{self.blackout_s:.12g}s")
        if self.flicker_duty:
            parts.append(f"flicker-{self.flicker_duty:.12g}-of-{self.flicker_period_s:.12g}s")
        return "+".join(parts)

    def working_eyes(self, step: int) -> tuple[bool, bool]:
        """Whether the left and the right eye work at a control step."""
        # Half a step keeps onsets that fall on a step clear of rounding.
        time_s = (step + 0.5) * CONTROL_PERIOD_S
        blacked_out = self.blackout_s is not None and time_s >= self.blackout_s
        if blacked_out or time_s / self.flicker_period_s % 1 >= 1 - self.flicker_duty:
            return False, False
        return self.vision in ("full", "right-off"), self.vision in ("full", "left-off")


class SpinningScanner:
    """A cheap scanner that turns at 10 Hz, so a ray is up to 100 ms old.

    Range noise has a deviation of 1 cm plus 1% of the range, and 5% of returns are lost, which
    reads as free space until the next turn.
    """

    STEPS_PER_TURN = 5
    NOISE_M = 0.01
    NOISE_SHARE = 0.01
    DROP_SHARE = 0.05

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        turn = np.linspace(0, LIDAR_FIELD_RAD / math.tau, LIDAR_RAYS) + rng.random()
        self._due = (turn * self.STEPS_PER_TURN).astype(int) % self.STEPS_PER_TURN
        self._held: Floats | None = None

    def read(self, ranges_m: Floats, step: int) -> Floats:
        noise_m = self._rng.normal(size=LIDAR_RAYS) * (self.NOISE_M + self.NOISE_SHARE * ranges_m)
        lost = (self._rng.random(LIDAR_RAYS) < self.DROP_SHARE) | (ranges_m >= LIDAR_RANGE_M)
        fresh = np.where(lost, LIDAR_RANGE_M, ranges_m + noise_m)
        if self._held is not None:
            fresh = np.where(self._due == step % self.STEPS_PER_TURN, fresh, self._held)
        self._held = fresh
        return fresh
