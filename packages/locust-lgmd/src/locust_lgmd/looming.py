"""The default circuit: contrast, motion detectors, expansion units and one giant neuron."""

import math
from dataclasses import dataclass

import numpy as np

from . import retina
from ._shared.frames import Frame
from .circuit import Response, Threat, grey_levels
from .kernels import Map, contact, expansion, motion

CELLS = 128 * 72
PASSES = (2, 2, 2, 3)
"""Matching passes at each scale, from the coarsest."""
SHORTEST_STEP_S = 0.024
LONGEST_HOLD_S = 0.25
_RADII = 2 * np.array(expansion.REACHES) + 1.0


@dataclass(frozen=True)
class Looming:
    """The settings behind ``preset="default"``. Change `sensitivity` rather than these."""

    threshold: float = 0.25
    tau_s: float = 0.25
    habit_tau_s: float = 1.5
    habituation: float = 0.8
    ridge: float = 0.01
    unequal: float = 0.5
    ground: float = 0.5
    outward: float = 1.1
    inward: float = 3.0
    vertical: float = 1.6
    handover: float = 30.0
    size_power: float = -0.15
    cut: float = 0.3
    widen: float = 1.5
    forget: float = 0.2
    power: float = 4

    def build(self, sensitivity: float) -> "LoomingCircuit":
        return LoomingCircuit(self, sensitivity)


def grid_shape(height: int, width: int) -> tuple[int, int]:
    """About `CELLS` square cells over a frame. Frames beyond 9:1 get oblong ones."""
    aspect = min(max(width / height, 1 / 9), 9)
    return 8 * round(math.sqrt(CELLS / aspect) / 8), 8 * round(math.sqrt(CELLS * aspect) / 8)


class LoomingCircuit:
    def __init__(self, settings: Looming, sensitivity: float) -> None:
        self._settings, self._sensitivity = settings, sensitivity
        self._gain = ((_RADII / 5) ** settings.size_power / settings.threshold).astype("f4")[
            :, None, None
        ]
        self._contrast: list[Map] = []
        self._response = Response(0.0, False)

    def update(self, frame: Frame) -> Response:
        if not self._contrast:
            self._start(frame)
            return self._response
        dt_s = frame.time_s - self._time_s
        if dt_s >= SHORTEST_STEP_S:
            cells = self._pool(frame)
            change = motion.mean_change(self._cells, cells)
            if change > 0.25 * min(self._changes) or dt_s >= LONGEST_HOLD_S:
                self._changes = (self._changes[1], change)
                self._time_s = frame.time_s
                self._step(cells, dt_s)
        score = self._score
        return Response(score, score * self._sensitivity >= 1, self._threat(frame))

    def _pool(self, frame: Frame) -> Map:
        return grey_levels(retina.square(frame.luma, *self._shape), frame)

    def _start(self, frame: Frame) -> None:
        self._shape = rows, columns = grid_shape(*frame.luma.shape)
        self._see(self._pool(frame))
        self._start_s = self._time_s = frame.time_s
        self._changes = (0.0, 0.0)
        self._score = 0.0
        self._still = np.zeros((2, rows // 32, columns // 32), "f4")
        self._motion = np.zeros((6, rows // 2, columns // 2), "f4")
        self._seen = np.zeros((len(_RADII), 5, rows // 4, columns // 4), "f4")
        self._state = self._seen[:, :4].copy()
        self._habit, self._output = self._seen[:, 0].copy(), self._seen[:, 0].copy()
        self._weight = self._contact_s = 0.0
        self._place = (0.0, 0.0, 0.0)

    def _see(self, cells: Map) -> None:
        self._cells, self._contrast = cells, []
        for _ in PASSES:
            plane, cells = motion.contrast(cells)
            self._contrast.insert(0, plane)

    def _step(self, cells: Map, dt_s: float) -> None:
        s, earlier = self._settings, self._contrast
        self._see(cells)
        found = self._still
        for before, after, passes in zip(earlier, self._contrast, PASSES, strict=True):
            found = motion.match(before, after, found, passes)
        self._motion = expansion.weighted(found)
        self._seen = expansion.respond(self._motion, s.ridge, s.unequal, s.ground)
        age_s = self._time_s - self._start_s + 0.2
        learn = math.expm1(-dt_s / s.habit_tau_s) / math.expm1(-age_s / s.habit_tau_s)
        gates = (s.outward, s.inward, s.vertical, s.habituation, s.handover)
        self._state, self._output = expansion.integrate(
            self._seen,
            self._state,
            self._habit,
            self._output,
            dt_s,
            math.exp(-dt_s / s.tau_s),
            learn,
            gates,
        )
        scores = self._output * self._gain
        self._score = float(scores.max())
        self._weight *= math.exp(-dt_s / s.forget)
        if self._score * self._sensitivity > 0.2:
            self._measure(scores, dt_s)

    def _measure(self, scores: Map, dt_s: float) -> None:
        s = self._settings
        size, row, column = np.unravel_index((scores * self._seen[:, 0]).argmax(), scores.shape)
        evidence, growth, u, v, _ = self._seen[size, :, row, column].tolist()
        x, y, radius, growth, explained = contact.measure(
            self._motion,
            2 * column + 0.5,
            2 * row + 0.5,
            s.widen * _RADII[size],
            growth,
            u,
            v,
            s.cut,
        )
        if growth > 0 and evidence > 0:
            weight = (evidence * radius) ** 2 * explained**s.power
            self._weight += weight
            share = weight / self._weight
            self._contact_s += share * (self._time_s - dt_s + dt_s / growth - self._contact_s)
            self._place = tuple(a + share * (b - a) for a, b in zip(self._place, (x, y, radius)))

    def _threat(self, frame: Frame) -> Threat | None:
        if self._score * self._sensitivity < 0.5 or not self._weight:
            return None
        (x, y, radius), (height, width) = self._place, frame.luma.shape
        across, down = 2 * width / self._shape[1], 2 * height / self._shape[0]
        left_s = max(self._contact_s - frame.time_s, 0.0)
        return Threat((x + 0.5) * across, (y + 0.5) * down, radius * down, left_s)

    def layers(self) -> dict[str, np.ndarray]:
        return {}
