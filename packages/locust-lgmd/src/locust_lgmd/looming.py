"""The default circuit: contrast, motion detectors, expansion units and one giant neuron."""

import math
from dataclasses import astuple, dataclass

import numpy as np

from . import retina
from ._shared.errors import InputError
from ._shared.frames import Frame
from .circuit import Response, Threat, grey_levels
from .kernels import Map, expansion, memory, motion
from .tracking import Track

CELLS = 128 * 72
PASSES = (2, 2, 2, 3)
"""Matching passes at each scale, from the coarsest."""
SHORTEST_STEP_S = 0.024
"""Frames sooner than this are passed over, so fast video is seen at 21 to 42 frames a second."""
LONGEST_HOLD_S = 0.25
"""A repeated picture is passed over for at most this long; after that the scene is just still."""
_RADII = 2 * np.array(expansion.REACHES) + 1.0
_SIZE_GAINS = ((_RADII / 5) ** -0.15).astype("f4")[:, None, None]
_NOTICE, _LOSE = 0.4, 0.15  # Shares of the threshold at which a track starts and ends.


@dataclass(frozen=True)
class Looming:
    """The settings behind ``preset="default"``. They are for study; in use, set the sensitivity.

    Attributes
    ----------
    threshold
        The output, in growth a second, that scores 1.
    tau_s, habit_tau_s
        The time constants of a unit's running means and of its habit.
    evenness, habituation, aim
        The strengths of the three tests; 0 removes one. A thing that will pass ``1 / aim`` of its
        radii aside counts half.
    """

    threshold: float = 0.2
    tau_s: float = 0.25
    habit_tau_s: float = 4.0
    evenness: float = 1.0
    habituation: float = 1.2
    aim: float = 0.6

    def __post_init__(self) -> None:
        values = astuple(self)
        if not all(0 <= value < math.inf for value in values) or 0 in values[:3]:
            raise InputError(
                f"thresholds and times must be positive, and strengths 0 or more: {self}"
            )

    def build(self, sensitivity: float) -> "LoomingCircuit":
        return LoomingCircuit(self, sensitivity)


def grid_shape(height: int, width: int) -> tuple[int, int]:
    """About `CELLS` square cells over a frame. Frames beyond 9:1 get oblong ones."""
    aspect = min(max(width / height, 1 / 9), 9)
    return 8 * round(math.sqrt(CELLS / aspect) / 8), 8 * round(math.sqrt(CELLS * aspect) / 8)


class LoomingCircuit:
    """The score is the strongest unit's output, and every frame at or above threshold spikes."""

    def __init__(self, settings: Looming, sensitivity: float) -> None:
        self._settings, self._sensitivity = settings, sensitivity
        self._contrast: list[Map] = []
        self._changes: list[tuple[float, float]] = []
        self._score = self._start_s = self._time_s = 0.0
        self._track = Track()

    def update(self, frame: Frame) -> Response:
        if not self._contrast:
            self._start(frame)
        elif (dt_s := frame.time_s - self._time_s) >= SHORTEST_STEP_S:
            cells = grey_levels(retina.square(frame.luma, *self._cells.shape), frame)
            change = motion.mean_change(self._cells, cells)
            if change > self._repeat_limit(frame.time_s) or dt_s >= LONGEST_HOLD_S:
                self._changes.append((frame.time_s, change))
                self._step(cells, dt_s)
                self._time_s = frame.time_s
        return Response(self._score, self._score >= 1 / self._sensitivity, self._threat(frame))

    def _repeat_limit(self, time_s: float) -> float:
        """A codec leaves a repeated frame slightly changed, though far less than real ones are."""
        self._changes = [pair for pair in self._changes if pair[0] > time_s - 2 * LONGEST_HOLD_S]
        recent = sorted(change for _, change in self._changes)
        return 0.25 * recent[-2] if len(recent) > 1 else 0.0  # The largest may be a cut.

    def _start(self, frame: Frame) -> None:
        rows, columns = grid_shape(*frame.luma.shape)
        self._see(grey_levels(retina.square(frame.luma, rows, columns), frame))
        self._start_s = self._time_s = frame.time_s
        self._no_motion = np.zeros((2, rows // 32, columns // 32), "f4")
        self._motion = np.zeros((6, rows // 2, columns // 2), "f4")
        self._means = np.zeros((len(_RADII), memory.MEANS, rows // 4, columns // 4), "f4")
        self._habit, self._output = self._means[:, 0].copy(), self._means[:, 0].copy()

    def _see(self, cells: Map) -> None:
        self._cells, self._contrast = cells, []
        for _ in PASSES:
            plane, cells = motion.contrast(cells)
            self._contrast.insert(0, plane)

    def _step(self, cells: Map, dt_s: float) -> None:
        s, earlier, found = self._settings, self._contrast, self._no_motion
        self._see(cells)
        for before, after, passes in zip(earlier, self._contrast, PASSES, strict=True):
            found = motion.match(before, after, found, passes)
        self._motion = expansion.weighted(found, dt_s)
        response = expansion.respond(self._motion)
        self._means = memory.remember(self._means, response, self._output, dt_s, float(s.tau_s))
        # Early on, the habit is the mean of all that has been seen, after a quiet moment.
        age_s = self._time_s + dt_s - self._start_s + 0.2
        learn = math.expm1(-dt_s / s.habit_tau_s) / math.expm1(-age_s / s.habit_tau_s)
        strengths = (float(s.evenness), float(s.habituation), float(s.aim))
        self._output = memory.conclude(self._means, response, self._habit, learn, strengths)
        scores = self._output * _SIZE_GAINS
        self._score = float(scores.max()) / s.threshold
        if self._score * self._sensitivity >= (_LOSE if self._track else _NOTICE):
            size, row, column = np.unravel_index((scores * response[:, 0]).argmax(), scores.shape)
            field = (2 * column + 0.5, 2 * row + 0.5, _RADII[size])
            self._track.add(self._motion, field, response[size, :, row, column], self._time_s)
        elif self._track:
            self._track = Track()

    def _threat(self, frame: Frame) -> Threat | None:
        if not self._track:
            return None
        x, y, radius, contact_s = self._track.estimate.tolist()
        down, across = np.divide(frame.luma.shape, self._motion.shape[1:]).tolist()
        left_s = max(contact_s - frame.time_s, 0.0)
        return Threat((x + 0.5) * across, (y + 0.5) * down, radius * down, left_s)

    def layers(self) -> dict[str, np.ndarray]:
        if not self._contrast:
            return {}
        means = zip(expansion.RESPONSES, self._means.swapaxes(0, 1), strict=False)
        return {
            "retina": self._cells,
            "contrast": self._contrast[-1],
            "motion": self._motion[:2],
            "weight": self._motion[2] + self._motion[4],
            "match": self._motion[5],
            **dict(means),
            "habit": self._habit,
            "output": self._output * _SIZE_GAINS / self._settings.threshold,
        }
