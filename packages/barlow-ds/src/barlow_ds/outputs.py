"""The files that the ``detect`` command writes as it goes."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from ._shared.files import atomic_path
from ._shared.frames import Frame
from ._shared.tables import csv_writer
from ._shared.video import VideoWriter
from .overlay import annotate, arrow_block
from .results import DIRECTIONS_DEG, Motion
from .stream import Detector

FORMAT_VERSION = 1
_VOTES = [f"votes_{degrees}" for degrees in DIRECTIONS_DEG]
CSV_COLUMNS = [
    *("frame", "time_s", "direction_deg", "angle_deg", "speed_px", "speed_px_per_s", "confidence"),
    *_VOTES,
    "version",
]


class Recorder:
    """Watches a video go by, writing its table and overlay and keeping a picture for the plot.

    The files appear when ``stack`` closes without an error.
    """

    def __init__(
        self,
        stack: ExitStack,
        fps: float,
        *,
        block: int | None,
        csv: Path | None,
        overlay: Path | None,
        keep_picture: bool,
    ) -> None:
        self._block, self._keep_picture = block, keep_picture
        self._write_row = csv and stack.enter_context(csv_writer(csv, CSV_COLUMNS))
        self._video = overlay and stack.enter_context(VideoWriter(overlay, fps))
        self._previous: Frame | None = None
        self._clearest = -1.0
        self.picture: tuple[int, np.ndarray] | None = None  # The frame with the clearest motion.

    def __call__(self, frame: Frame, motion: Motion, detector: Detector) -> None:
        previous, self._previous = self._previous, frame
        if self._write_row:
            self._write_row(_row(frame, previous, motion))
        block = self._block or arrow_block(*frame.grey.shape)
        if self._video:
            caption = f"{frame.time_s:.2f} s   {motion}"
            self._video.write(annotate(frame.rgb(), detector, block, caption), frame.time_s)
        clarity = motion.confidence * motion.votes.max()
        if self._keep_picture and previous and clarity > self._clearest:
            self._clearest = clarity
            self.picture = previous.index, annotate(previous.rgb(), detector, block)


def _row(frame: Frame, previous: Frame | None, motion: Motion) -> dict[str, Any]:
    row = motion.as_dict() | {"frame": frame.index, "time_s": frame.time_s}
    if previous and motion.speed_px is not None:
        row["speed_px_per_s"] = motion.speed_px / (frame.time_s - previous.time_s)
    row = {name: round(v, 6) if isinstance(v, float) else v for name, v in row.items()}
    return row | dict(zip(_VOTES, motion.votes, strict=True)) | {"version": FORMAT_VERSION}


def save_arrays(path: Path, detector: Detector, block: int) -> None:
    """Write the local results for the detector's last two frames as a NumPy archive."""
    arrays: dict[str, Any] = {"version": FORMAT_VERSION, "responses": detector.local_responses()}
    if detector.preset == "default":
        arrays["block"] = block
        arrays["motion_px"] = detector.motion_map(block=block)
        arrays["direction_deg"] = detector.direction_map(block=block)
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)
