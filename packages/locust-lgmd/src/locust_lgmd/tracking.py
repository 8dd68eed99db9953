"""Following the threat from frame to frame: its place, and when it will arrive."""

import math

import numpy as np

from .kernels import Map, contact

_FORGET_S = 0.1


class Track:
    """A running mean of measurements, in which clean and fast expansion counts most.

    It averages the moment of contact, which holds still, not the time left. So it keeps counting
    down when the thing overfills the picture and can no longer be measured.
    """

    def __init__(self) -> None:
        self._weight = self._time_s = 0.0
        self.estimate = np.zeros(4)
        """x, y and radius in detectors, and the moment of contact."""

    def __bool__(self) -> bool:
        return self._weight > 0

    def add(self, motion: Map, field: tuple[float, ...], unit: Map, since_s: float) -> None:
        """Measure what a ``unit`` has seen since ``since_s`` in its ``field`` (x, y, radius)."""
        evidence, _, _, u, v, growth = unit.tolist()
        x, y, radius = field
        x, y, radius, growth, explained = contact.measure(motion, x, y, 1.5 * radius, growth, u, v)
        if min(evidence, growth, explained) > 0:
            weight = (evidence * radius) ** 2 * explained**8
            self._weight *= math.exp(min(self._time_s - since_s, 0) / _FORGET_S)
            self._weight += weight
            self._time_s = since_s
            measured = (x, y, radius, since_s + 1 / growth)
            self.estimate += weight / max(self._weight, 1e-300) * (measured - self.estimate)
