"""Motion through a whole video."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ._shared.errors import InputError
from ._shared.frames import Frame, Frames, Source, open_frames
from .inputs import Preset
from .kernels.tally import answer_one
from .results import Motion, Motions, one_motion
from .stream import Detector

Watcher = Callable[[Frame, Motion, Detector], None]


@dataclass(eq=False)
class VideoMotion:
    """The motion into each frame of a video, and that of the video as a whole.

    Attributes
    ----------
    overall
        The direction with the most votes over all frames. Its angle, speed (pixels a frame) and
        confidence are means over the frames that agree; confidence falls with those that do not.
    frames
        One entry for each frame. The first has no direction.
    fps, fps_source
        The nominal rate, and whether it was ``"stated"``, from ``"timestamps"`` or ``"assumed"``.
    problem
        Where the video was cut or damaged, or None if it was read whole.
    """

    overall: Motion
    frames: Motions
    time_s: NDArray[np.float64]
    fps: float
    fps_source: str
    problem: str | None

    @property
    def complete(self) -> bool:
        return self.problem is None


def detect_video(
    video: Source,
    *,
    fps: float | None = None,
    preset: Preset = "default",
    white: float | None = None,
    max_frames: int | None = None,
) -> VideoMotion:
    """Run a `Detector` over a video file, a folder of numbered frames, a camera or an iterable.

    ``fps`` overrides a file's timestamps. ``max_frames`` stops early, which a camera needs.
    """
    with open_frames(video, fps, white=white) as frames:
        return follow(frames, preset, max_frames)


def follow(
    frames: Frames, preset: Preset, max_frames: int | None, watcher: Watcher | None = None
) -> VideoMotion:
    """As `detect_video` on open frames, showing each step to a ``watcher``."""
    if max_frames is not None and max_frames < 2:
        raise InputError(f"motion needs two frames at least, not {max_frames}")
    detector = Detector(preset=preset)
    numbers, votes = array("d"), array("q")
    for frame in islice(frames, max_frames):
        motion = detector.step(frame.grey)
        fields = motion.direction_deg, motion.angle_deg, motion.speed_px, motion.confidence
        numbers.extend(np.nan if field is None else field for field in (frame.time_s, *fields))
        votes.extend(motion.votes.tolist())
        if watcher:
            watcher(frame, motion, detector)
    if len(votes) < 16:
        raise InputError(frames.problem or "motion needs two frames at least, but there is one")
    time_s, direction, angle, speed, confidence = np.reshape(numbers, (-1, 5)).T
    each = Motions(direction, angle, speed, confidence, np.reshape(votes, (-1, 8)))
    return VideoMotion(_overall(each), each, time_s, frames.fps, frames.fps_source, frames.problem)


def _overall(each: Motions) -> Motion:
    votes = each.votes.sum(axis=0, keepdims=True)
    overall = one_motion(votes, answer_one(votes))
    agree = each.direction_deg == overall.direction_deg
    if overall.direction_deg is None or not agree.any():
        return replace(overall, confidence=0.0)
    turn_deg = (each.angle_deg[agree] - overall.direction_deg + 180) % 360 - 180
    speed_px = float(each.speed_px[agree].mean())
    return replace(
        overall,
        angle_deg=float(360 + overall.direction_deg + turn_deg.mean()) % 360,
        speed_px=None if np.isnan(speed_px) else speed_px,
        confidence=float(each.confidence[agree].sum() / np.isfinite(each.direction_deg).sum()),
    )
