"""Files written as a clip is read: per-frame values, and the video with the threat marked."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ._shared.files import PathLike
from ._shared.frames import Frame
from ._shared.tables import csv_writer
from ._shared.video import VideoWriter
from .circuit import Threat
from .clips import Observer
from .detector import Reading

FORMAT_VERSION = 1
"""Of the JSON reports and the CSV files. Later versions may add fields, but change none."""
_COLUMNS = ("frame", "time_s", "score", "spike", *Threat._fields, "membrane_mv", "format_version")
_RED = (230, 40, 30)


@contextmanager
def frame_table(path: PathLike) -> Iterator[Observer]:
    """Yield an observer that writes one CSV row a frame."""
    with csv_writer(path, _COLUMNS) as write:

        def observe(frame: Frame, reading: Reading) -> None:
            threat = reading.threat or (None,) * len(Threat._fields)
            cells = (reading.frame, reading.time_s, reading.score, int(reading.spike), *threat)
            cells += (reading.membrane_mv, FORMAT_VERSION)
            rounded = (round(cell, 6) if isinstance(cell, float) else cell for cell in cells)
            write(dict(zip(_COLUMNS, rounded, strict=True)))

        yield observe


@contextmanager
def overlay(path: PathLike, fps: float) -> Iterator[Observer]:
    """Yield an observer that writes each frame, marked, at its own time."""
    with VideoWriter(path, fps) as writer:
        yield lambda frame, reading: writer.write(marked(frame.rgb(), reading), frame.time_s)


def marked(rgb: np.ndarray, reading: Reading) -> np.ndarray:
    """On a spike, draw a red border, and ring the threat with its time to contact."""
    if not reading.spike:
        return rgb
    image = Image.fromarray(rgb)
    pen, line = ImageDraw.Draw(image), max(2, min(image.size) // 100)
    pen.rectangle((0, 0, image.width - 1, image.height - 1), outline=_RED, width=2 * line)
    if reading.threat:
        x, y, radius, left_s = reading.threat
        pen.circle((x, y), radius, outline=_RED, width=line)
        label, font = f" contact in {left_s:.2f} s ", ImageFont.load_default(10 * line)
        pen.rectangle((0, 0, pen.textlength(label, font) + 4 * line, 15 * line), _RED)
        pen.text((2 * line, line), label, "white", font)
    return np.asarray(image)
