"""What every source of frames looks like to its reader."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from .pixels import stretch


@dataclass
class Frame:
    """One upright picture.

    Attributes
    ----------
    index
        Its place among the frames read, from 0.
    time_s
        Seconds since the first frame; it always increases.
    luma, black, white
        Brightness as stored, and the values that stand for black and white (16 and 235 in most
        video). ``luma`` may be a strided view of the decoder's buffer, so never write to it. Code
        that pools pixels can read it and rescale the result, and so skip the pass behind `grey`.
    rgb
        Call it for a new ``(h, w, 3)`` ``uint8`` array.
    """

    index: int
    time_s: float
    luma: np.ndarray
    black: int
    white: int
    rgb: Callable[[], np.ndarray]

    @cached_property
    def grey(self) -> np.ndarray:
        """Its own C-contiguous ``(h, w)`` array: ``uint8`` in 0-255, or ``float32`` in 0-1."""
        return stretch(self.luma, self.black, self.white)


class Frames:
    """Frames of one size, read once and one at a time. Use it in a ``with`` block.

    Attributes
    ----------
    fps
        The nominal rate. Where the rate varies, only `Frame.time_s` is exact.
    fps_source
        ``"stated"`` by the caller, measured from ``"timestamps"``, or ``"assumed"`` to be 30.
    count
        How many frames the source claims to hold, if it says; good for a progress bar.
    problem
        After reading: one line on where the source was cut or damaged, or None.
    """

    fps: float
    fps_source: Literal["stated", "timestamps", "assumed"]
    count: int | None = None
    problem: str | None = None
    _frames: Generator[Frame, None, None]

    def _set_rate(self, stated: float | None, measured: float | None = None) -> None:
        self.fps = float(stated or measured or 30)
        self.fps_source = "stated" if stated else "timestamps" if measured else "assumed"

    @property
    def complete(self) -> bool:
        """False once reading has met a cut or damage."""
        return self.problem is None

    def __iter__(self) -> Iterator[Frame]:
        return self._frames

    def close(self) -> None:
        self._frames.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
