"""Streaming detection, one frame at a time."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ._shared.errors import InputError
from ._shared.frames import Frame, to_grey, to_rgb
from ._shared.frames.sources import MAX_FPS, MIN_FPS
from .circuit import Preset, Threat
from .looming import Looming
from .paper import Paper

PRESETS: dict[str, Preset] = {"default": Looming(), "paper": Paper()}


@dataclass(frozen=True, slots=True)
class Reading:
    """What the detector made of one frame. It is true when the frame spiked.

    Attributes
    ----------
    frame, time_s
        The frame's number from 0, and its time.
    score
        The evidence of approach. The neuron spikes when it reaches ``1 / sensitivity``.
    threat
        Default preset: the approaching thing, once the score is half-way to a spike.
    membrane_mv
        Paper preset: the output neuron's potential.
    """

    frame: int
    time_s: float
    score: float
    spike: bool
    threat: Threat | None
    membrane_mv: float | None

    def __bool__(self) -> bool:
        return self.spike


class Detector:
    """A looming detector for one stream of frames, in constant memory.

    Parameters
    ----------
    fps
        The frame rate, used wherever `step` is given no time.
    preset
        ``"default"``, ``"paper"``, or settings such as ``Paper(theta=0.5)``.
    sensitivity
        Above 1 it warns earlier and more often; below 1, later and less.
    """

    def __init__(
        self, fps: float = 30.0, preset: str | Preset = "default", *, sensitivity: float = 1.0
    ) -> None:
        if not MIN_FPS <= fps <= MAX_FPS:
            raise InputError(f"fps must be between {MIN_FPS} and {MAX_FPS:,}, not {fps}")
        if not 0 < sensitivity < math.inf:
            raise InputError(f"sensitivity must be a positive number, not {sensitivity}")
        if not hasattr(preset, "build") and preset not in PRESETS:
            raise InputError(f"there is no preset {preset!r}; choose from {', '.join(PRESETS)}")
        self.fps, self.sensitivity = float(fps), float(sensitivity)
        self.preset = PRESETS[preset] if isinstance(preset, str) else preset
        self.reset()

    def reset(self) -> None:
        """Forget every frame, ready for another stream."""
        self._circuit = self.preset.build(self.sensitivity)
        self._count = 0
        self._shape: tuple[int, ...] = ()
        self._time_s = -math.inf
        self._timed = (0, 0.0)  # The last frame that came with a time, and that time.

    def step(self, frame: ArrayLike | Frame, time_s: float | None = None) -> Reading:
        """Take the next frame, which is not kept or changed.

        Parameters
        ----------
        frame
            ``(h, w)`` grey or ``(h, w, 3 or 4)`` RGB(A): ``uint8``, ``uint16``, or floats from 0
            to 1. Every frame has the size of the first.
        time_s
            When it was taken, on any clock that increases. Give it where frames come unevenly.
        """
        if not isinstance(frame, Frame):
            grey = to_grey(frame)
            white = 255 if grey.dtype == np.uint8 else 1
            due_s = self._timed[1] + (self._count - self._timed[0]) / self.fps
            shown_s = due_s if time_s is None else float(time_s)
            frame = Frame(self._count, shown_s, grey, 0, white, partial(to_rgb, frame))
        self._check(frame)
        if time_s is not None:
            self._timed = (self._count, frame.time_s)
        self._shape, self._time_s = frame.luma.shape, frame.time_s
        self._count += 1
        return Reading(self._count - 1, frame.time_s, *self._circuit.update(frame))

    def _check(self, frame: Frame) -> None:
        if not self._time_s < frame.time_s < math.inf:
            raise InputError(
                f"frame {self._count} has time {frame.time_s}; times must be finite and increase"
            )
        if self._shape and frame.luma.shape != self._shape:
            raise InputError(
                f"frame {self._count} has shape {frame.luma.shape}, not {self._shape}; "
                "call reset() before another stream"
            )

    @property
    def layers(self) -> dict[str, np.ndarray]:
        """A copy of each layer's latest activity, by name. Empty before the first frame."""
        return {name: values.copy() for name, values in self._circuit.layers().items()}
