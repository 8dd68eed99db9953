"""Writing videos."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .files import PathLike, atomic_path
from .frames import to_rgb

_H264 = ("libx264", {"crf": "20", "preset": "veryfast"})
_VP9 = ("libvpx-vp9", {"crf": "30", "b": "0", "deadline": "realtime", "cpu-used": "6"})
_CODECS = {".mp4": _H264, ".mov": _H264, ".mkv": _H264, ".webm": _VP9}
_TICK = Fraction(1, 90_000)


class VideoWriter:
    """Write frames inside a ``with`` block; the file appears only if the block succeeds.

    The suffix chooses the format: .mp4, .mov or .mkv (H.264), or .webm (VP9). An odd width or
    height gains a repeated column or row, since players need even sizes.
    """

    _stream: Any

    def __init__(self, path: PathLike, fps: float) -> None:
        if Path(path).suffix.lower() not in _CODECS:
            raise InputError(f"cannot write {path}: a video's name ends in {', '.join(_CODECS)}")
        if not 0 < fps < np.inf:
            raise InputError(f"fps must be a positive number, not {fps}")
        self._path, self._fps = path, fps
        self._count = 0
        self._pts = -1
        self._shape: tuple[int, ...] = ()

    def __enter__(self) -> Self:
        import av

        codec, options = _CODECS[Path(self._path).suffix.lower()]
        with ExitStack() as stack:
            scratch = stack.enter_context(atomic_path(self._path))
            self._container = stack.enter_context(av.open(f"file:{scratch}", "w"))
            rate = Fraction(self._fps).limit_denominator(1001)
            self._stream = self._container.add_stream(codec, rate, dict(options))
            self._stream.codec_context.time_base = _TICK
            self._stream.codec_context.colorspace = 6  # BT.601, which the conversion from RGB uses.
            stack.push(self._finish)
            self._stack = stack.pop_all()
        return self

    def write(self, picture: ArrayLike, time_s: float | None = None) -> None:
        """Add an RGB or grey picture, shown at ``time_s`` or else at the writer's rate."""
        import av

        rgb = to_rgb(picture)
        self._shape = self._shape or rgb.shape
        if rgb.shape != self._shape:
            raise InputError(f"frame {self._count} has shape {rgb.shape}, not {self._shape}")
        if rgb.shape[0] % 2 or rgb.shape[1] % 2:
            rgb = np.pad(rgb, ((0, rgb.shape[0] % 2), (0, rgb.shape[1] % 2), (0, 0)), "edge")
        if not self._count:
            encoder = self._stream.codec_context
            encoder.height, encoder.width = rgb.shape[:2]
        frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(rgb), "rgb24")
        shown_s = self._count / self._fps if time_s is None else time_s
        self._pts = max(round(shown_s / _TICK), self._pts + 1)
        frame.pts, frame.time_base = self._pts, _TICK
        self._container.mux(self._stream.encode(frame))
        self._count += 1

    def _finish(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            if not self._count:
                raise InputError(f"cannot write {self._path}: there are no frames")
            self._container.mux(self._stream.encode(None))

    def __exit__(self, *details: Any) -> None:
        self._stack.__exit__(*details)
