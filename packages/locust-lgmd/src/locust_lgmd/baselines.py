"""Earlier detectors, to compare with. Each is a preset: ``detect(video, preset=LGMD1())``.

They score 1 at their usual threshold. They are written for clarity, with library calls.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import ndimage, special

from . import retina
from ._shared.errors import InputError
from ._shared.frames import Frame
from .circuit import Response, grey_levels

Filter = Callable[[np.ndarray, np.ndarray], np.ndarray]
_correlate: Filter = partial(ndimage.correlate, mode="nearest")


def _kernel(centre: float, edge: float, corner: float) -> np.ndarray:
    return np.array([[corner, edge, corner], [edge, centre, edge], [corner, edge, corner]], "f4")


def _grouped(summed: np.ndarray, correlate: Filter) -> float:
    """The mean excitation left once isolated cells have been dropped."""
    around = correlate(summed, _kernel(1 / 9, 1 / 9, 1 / 9))
    grouped = summed * around / (0.01 + np.abs(around).max() / 4)
    return float(np.where(0.5 * grouped < 15, 0, grouped).mean())


class _Baseline:
    """Shrinks each frame, and hands it with the last one to `score`."""

    def __init__(self, shape: tuple[int, int] | None, sensitivity: float) -> None:
        self._shape, self._sensitivity = shape, sensitivity
        self._before: np.ndarray | None = None
        self._time_s = 0.0

    def update(self, frame: Frame) -> Response:
        cells = retina.square(frame.luma, *self._shape) if self._shape else frame.luma.astype("f4")
        before, self._before = self._before, grey_levels(cells, frame)
        dt_s, self._time_s = frame.time_s - self._time_s, frame.time_s
        score = 0.0 if before is None else self.score(before, self._before, dt_s)
        return Response(score, score >= 1 / self._sensitivity)

    def score(self, before: np.ndarray, after: np.ndarray, dt_s: float) -> float:
        raise NotImplementedError

    def layers(self) -> dict[str, np.ndarray]:
        return {} if self._before is None else {"retina": self._before}


@dataclass(frozen=True)
class LGMD1:
    """Yue and Rind (2006). ``shape=None`` keeps every pixel, as public programs do."""

    shape: tuple[int, int] | None = (100, 132)
    correlate: Filter = _correlate

    def build(self, sensitivity: float) -> "_LGMD1":
        return _LGMD1(self, sensitivity)


class _LGMD1(_Baseline):
    def __init__(self, settings: LGMD1, sensitivity: float) -> None:
        super().__init__(settings.shape, sensitivity)
        self._correlate = settings.correlate
        self._change: np.ndarray | None = None
        self._recent = deque([0.0] * 4, maxlen=4)
        self._potential = 0.5

    def score(self, before: np.ndarray, after: np.ndarray, dt_s: float) -> float:
        earlier = np.zeros_like(after) if self._change is None else self._change
        self._change = after - before
        inhibition = self._correlate(earlier, _kernel(0, 0.25, 0.125))
        excitation = _grouped(self._change - 0.3 * inhibition, self._correlate)
        self._potential = special.expit(excitation)
        self._recent.append(0.0 if np.abs(earlier).mean() > 10 / 0.98 else excitation)
        return min(self._recent) / math.log(0.86 / 0.14)  # Four spikes in a row, each at K >= 0.86.

    def layers(self) -> dict[str, np.ndarray]:
        return super().layers() | {"potential": np.array(self._potential)}


@dataclass(frozen=True)
class LGMD2:
    """Fu and others (2019), which prefers dark objects."""

    shape: tuple[int, int] = (100, 132)

    def build(self, sensitivity: float) -> "_LGMD2":
        return _LGMD2(self.shape, sensitivity)


class _LGMD2(_Baseline):
    # The alarm counts spikes, so it is run at every threshold; the score is the highest that fires.
    _THRESHOLDS = np.linspace(0.501, 1, 500)
    _CHANNELS = (
        (1, np.array([2, 0.5, 0.25]), np.array([0.015, 0.03, 0.045]), 1.0),
        (-1, np.array([1, 0.25, 0.125]), np.array([0.06, 0.12, 0.18]), 0.5),
    )  # Sign, inhibitory weights, their delays in seconds, and the least strength of inhibition.

    def __init__(self, shape: tuple[int, int], sensitivity: float) -> None:
        super().__init__(shape, sensitivity)
        self._levels = np.zeros((2, *shape), "f4")
        self._spikes = np.zeros_like(self._THRESHOLDS)
        self._overall, self._potential, self._adapted = 0.0, 0.5, 0.5

    def score(self, before: np.ndarray, after: np.ndarray, dt_s: float) -> float:
        change = after - before
        self._overall += dt_s / (dt_s + 0.09) * (np.abs(change).mean() - self._overall)
        summed = []
        for earlier, (sign, weights, delays_s, least) in zip(
            self._levels, self._CHANNELS, strict=True
        ):
            level, fresh = np.maximum(sign * change, 0) + 0.1 * earlier, dt_s / (dt_s + delays_s)
            inhibition = _correlate(level, _kernel(*weights * fresh))
            inhibition += _correlate(earlier, _kernel(*weights * (1 - fresh)))
            summed.append(np.maximum(level - max(least, self._overall / 8) * inhibition, 0))
            earlier[:] = level
        on, off = summed
        potential = special.expit(_grouped(on + off + on * off, _correlate))
        rise, self._potential = potential - self._potential, potential
        adapted = potential if rise > 0.003 else self._adapted + rise
        self._adapted = max(0.5, 0.8 / (0.8 + dt_s) * adapted)
        spikes = np.floor(np.exp(4 * (self._adapted - self._THRESHOLDS)))
        self._spikes = np.where(spikes > 0, self._spikes + spikes, 0)
        return float(self._THRESHOLDS[self._spikes >= 8].max(initial=0.5) - 0.5) / (0.78 - 0.5)


@dataclass(frozen=True)
class FlowExpansion:
    """OpenCV's DIS flow: the lesser of horizontal and vertical expansion a second, at its best."""

    shape: tuple[int, int] = (100, 100)
    window: int = 25
    tau_s: float = 0.25

    def build(self, sensitivity: float) -> "_FlowExpansion":
        return _FlowExpansion(self, sensitivity)


class _FlowExpansion(_Baseline):
    def __init__(self, settings: FlowExpansion, sensitivity: float) -> None:
        super().__init__(settings.shape, sensitivity)
        try:
            import cv2
        except ImportError:
            raise InputError("the flow baseline needs OpenCV: install locust-lgmd[flow]") from None
        self._settings = settings
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        self._rates = np.zeros((2, *settings.shape))

    def score(self, before: np.ndarray, after: np.ndarray, dt_s: float) -> float:
        first, second = (np.rint(cells).clip(0, 255).astype("u1") for cells in (before, after))
        flow = self._flow.calc(first, second, None)  # type: ignore[call-overload]
        slopes = np.gradient(flow[..., 0], axis=1), np.gradient(flow[..., 1], axis=0)
        rates = ndimage.uniform_filter(np.array(slopes), self._settings.window, axes=(1, 2)) / dt_s
        self._rates -= math.expm1(-dt_s / self._settings.tau_s) * (rates - self._rates)
        return max(float(self._rates.min(axis=0).max()), 0.0)
