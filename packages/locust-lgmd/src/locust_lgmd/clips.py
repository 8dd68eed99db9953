"""Running a detector over a whole clip."""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ._shared.frames import Frame, Frames, Source, open_frames
from .circuit import Preset, Threat
from .detector import Detector, Reading

ALARM_GAP_S = 1.0
"""A spike starts a new alarm when more than this has passed since the last one."""

Observer = Callable[[Frame, Reading], object]


@dataclass
class Alarm:
    """A run of spikes. ``threat`` is as seen at its start, and None for the paper preset."""

    frame: int
    time_s: float
    end_frame: int
    end_time_s: float
    peak_score: float
    threat: Threat | None


class Trace(NamedTuple):
    """One value a frame, NaN where a `Reading` has None."""

    time_s: np.ndarray
    score: np.ndarray
    spike: np.ndarray
    time_to_contact_s: np.ndarray
    membrane_mv: np.ndarray


@dataclass
class Result:
    """What `detect` found.

    Attributes
    ----------
    frames
        How many were read.
    fps, fps_source
        The nominal rate: ``"stated"``, measured from ``"timestamps"``, or ``"assumed"``.
    problem
        Where a damaged or cut video stopped, or None.
    trace
        Each frame's values, if they were asked for.
    """

    fps: float
    fps_source: str
    frames: int = 0
    spike_frames: list[int] = field(default_factory=list)
    alarms: list[Alarm] = field(default_factory=list)
    peak_score: float = 0.0
    problem: str | None = None
    trace: Trace | None = field(default=None, repr=False)

    @property
    def complete(self) -> bool:
        """Whether the whole source was read, undamaged."""
        return self.problem is None

    def _add(self, reading: Reading) -> Alarm | None:
        """Count a frame, and return the alarm that it starts, if any."""
        self.frames += 1
        self.peak_score = max(self.peak_score, reading.score)
        if not reading.spike:
            return None
        self.spike_frames.append(reading.frame)
        now = reading.frame, reading.time_s
        if not self.alarms or reading.time_s - self.alarms[-1].end_time_s > ALARM_GAP_S:
            self.alarms.append(Alarm(*now, *now, reading.score, reading.threat))
            return self.alarms[-1]
        alarm = self.alarms[-1]
        alarm.end_frame, alarm.end_time_s = now
        alarm.peak_score = max(alarm.peak_score, reading.score)
        return None


def detect(
    video: Source,
    *,
    fps: float | None = None,
    preset: str | Preset = "default",
    sensitivity: float = 1.0,
    trace: bool = False,
    white: float | None = None,
    on_alarm: Callable[[Alarm], object] | None = None,
) -> Result:
    """Find the moments at which something is about to hit the camera.

    Parameters
    ----------
    video
        A video file, a folder of numbered images, a camera (``"camera:0"``), an array of shape
        ``(n, h, w)`` or ``(n, h, w, c)``, or an iterable of frames.
    fps
        The true frame rate. It overrides a video's timestamps. Other sources are taken to be 30.
    preset, sensitivity
        As for `Detector`.
    trace
        Keep each frame's values in ``result.trace``, at 40 bytes a frame.
    white
        The value of white in arrays and images that do not span their type: 4095 for 12 bits.
    on_alarm
        Called as each alarm starts.
    """
    detector = Detector(preset=preset, sensitivity=sensitivity)
    with open_frames(video, fps, white=white) as frames:
        return scan(frames, detector, trace=trace, on_alarm=on_alarm)


def scan(
    frames: Frames,
    detector: Detector,
    *,
    trace: bool = False,
    on_alarm: Callable[[Alarm], object] | None = None,
    observers: Iterable[Observer] = (),
    until: Callable[[Frame], bool] = lambda frame: False,
) -> Result:
    """Feed open frames to a detector, stopping before the first for which ``until`` holds."""
    result, values = Result(frames.fps, frames.fps_source), array("d")
    for frame in frames:
        if until(frame):
            break
        reading = detector.step(frame)
        if (alarm := result._add(reading)) and on_alarm:
            on_alarm(alarm)
        for observer in observers:
            observer(frame, reading)
        if trace:
            left_s = reading.threat.time_to_contact_s if reading.threat else np.nan
            membrane_mv = np.nan if reading.membrane_mv is None else reading.membrane_mv
            values.extend((reading.time_s, reading.score, reading.spike, left_s, membrane_mv))
    result.problem = frames.problem
    if trace:
        time_s, score, spike, *others = np.reshape(values, (-1, len(Trace._fields))).T
        result.trace = Trace(time_s, score, spike > 0, *others)
    return result
