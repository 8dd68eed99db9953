"""Scoring a detector on labelled clips."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from ._shared.errors import InputError
from ._shared.files import PathLike
from ._shared.frames import Frames, open_frames
from .circuit import Preset
from .clips import scan
from .detector import Detector
from .manifest import Clip, read_manifest
from .scoring import Scores, accuracy_at, best_threshold, cross_validate, summarise


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found.

    Attributes
    ----------
    summary
        The confusion table and measures at ``sensitivity``, with 95% intervals.
    suggested_sensitivity
        The one with the fewest errors on these clips. None unless both labels occur.
    suggested_accuracy
        Its accuracy on these same clips, which flatters it.
    cross_validated
        What to expect of that suggestion: the summary when each group is judged at the sensitivity
        best for the other groups. None if there are too few groups.
    clips
        One row for each clip, at ``sensitivity``.
    """

    sensitivity: float
    summary: dict[str, Any]
    suggested_sensitivity: float | None
    suggested_accuracy: float | None
    cross_validated: dict[str, Any] | None
    clips: list[dict[str, Any]]


def evaluate(
    manifest: PathLike,
    *,
    preset: str | Preset = "default",
    sensitivity: float = 1.0,
    progress: bool = False,
) -> Evaluation:
    """Score the clips of a CSV manifest, and suggest a sensitivity.

    A hit is a spike in the 2 s up to contact, with none more than 4 s before it. Any spike in a
    safe clip is a false alarm. Frames after contact are not read.
    """
    detector = Detector(preset=preset, sensitivity=sensitivity)
    clips, verdicts = [], []
    for clip in tqdm(read_manifest(manifest), unit="clip", disable=None if progress else True):
        try:
            scores, spikes = _run(clip, detector)
        except InputError as error:
            raise InputError(f"{clip.where}: {error}") from None
        clips.append(scores)
        verdicts.append(scores.judge(spikes))
    threshold, held_out = best_threshold(clips), cross_validate(clips)
    rows = [
        {
            "file": clip.name,
            "label": "collision" if clip.collision else "safe",
            "outcome": verdict.outcome,
            "peak_score": clip.peak,
            "alarms": verdict.alarms,
            "warning_s": None if math.isnan(verdict.warning_s) else verdict.warning_s,
        }
        for clip, verdict in zip(clips, verdicts, strict=True)
    ]
    return Evaluation(
        sensitivity,
        summarise(clips, verdicts),
        None if threshold is None else 1 / threshold,
        None if threshold is None else accuracy_at(threshold, clips),
        None if held_out is None else summarise(clips, held_out),
        rows,
    )


def _run(clip: Clip, detector: Detector) -> tuple[Scores, np.ndarray]:
    detector.reset()
    last = math.inf if clip.contact_frame is None else clip.contact_frame
    with _open(clip) as frames:
        result = scan(frames, detector, trace=True, until=lambda frame: frame.index > last)
    if result.problem:
        raise InputError(result.problem)
    if result.frames <= last < math.inf:
        raise InputError(f"contact_frame is {last}, but the last frame is {result.frames - 1}")
    assert result.trace is not None
    scores = Scores(clip.name, clip.group, last < math.inf, *result.trace[:2])
    return scores, result.trace.spike


def _open(clip: Clip) -> Frames:
    """A rate that only repeats the file's own leaves its timestamps in force."""
    frames = open_frames(clip.path)
    if clip.fps is None or math.isclose(clip.fps, frames.fps, rel_tol=0.02):
        return frames
    frames.close()
    return open_frames(clip.path, clip.fps)
