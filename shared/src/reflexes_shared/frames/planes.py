"""From PyAV's decoded frames to upright arrays."""

from functools import partial
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from .pixels import check_size, to_grey
from .stream import Frame

_SQUARE_ENOUGH = 0.05  # Pixels this near to square skew a direction by under 1.5 degrees.


class Converter:
    """Gives every frame of a stream the size and orientation at which the first is displayed."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: float, name: str) -> None:
        square = abs(pixel_aspect - 1) < _SQUARE_ENOUGH
        self._width = first.width if square else round(first.width * pixel_aspect)
        self._height = first.height
        check_size(self._height, self._width, name)
        # The display matrix sends (x, y) to (a x + c y, b x + d y): turns and mirrors alike.
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5] if matrix else (1, 0, 0, 0, 1)
        self._swap = abs(b) > abs(a)
        across, down = (c, b) if self._swap else (a, d)
        self._flips = np.s_[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
        self._for_luma, self._for_rgb = VideoReformatter(), VideoReformatter()
        self._bits: dict[str, int | None] = {}

    def frame(self, decoded: av.VideoFrame, index: int, time_s: float) -> Frame:
        rgb = partial(self._rgb, decoded)
        if decoded.format.name in ("yuyv422", "uyvy422"):  # Webcams interleave luma and colour.
            decoded = self._for_luma.reformat(decoded, format="yuv422p")
        layout = decoded.format
        if layout.name not in self._bits:
            self._bits[layout.name] = _luma_plane_bits(layout)
        bits = self._bits[layout.name]
        if bits is None and layout.components[0].bits <= 8:
            return Frame(index, time_s, to_grey(rgb()), 0, 255, rgb)
        if bits is None:
            deep = self._for_luma.reformat(decoded, self._width, self._height, "rgb48le")
            return Frame(index, time_s, to_grey(self._upright(deep.to_ndarray())), 0, 1, rgb)

        # Untagged YUV is limited range, and untagged grey is full range.
        limited = decoded.color_range == ColorRange.MPEG or (
            decoded.color_range != ColorRange.JPEG and not layout.name.startswith(("yuvj", "gray"))
        )
        black, white = (16 << bits - 8, 235 << bits - 8) if limited else (0, (1 << bits) - 1)
        if (decoded.width, decoded.height) != (self._width, self._height):
            decoded = self._for_luma.reformat(decoded, self._width, self._height)
        plane: Any = decoded.planes[0]
        rows = np.frombuffer(plane, np.uint8 if bits == 8 else "<u2").reshape(self._height, -1)
        return Frame(index, time_s, self._upright(rows[:, : self._width]), black, white, rgb)

    def _rgb(self, decoded: av.VideoFrame) -> np.ndarray:
        colour = self._for_rgb.reformat(decoded, self._width, self._height, "rgb24")
        return np.array(self._upright(colour.to_ndarray()), order="C")

    def _upright(self, array: np.ndarray) -> np.ndarray:
        return (array.swapaxes(0, 1) if self._swap else array)[self._flips]


def _luma_plane_bits(layout: av.VideoFormat) -> int | None:
    """The depth of the first plane, if it holds plain luma and nothing else."""
    bits = layout.components[0].bits
    planar = layout.is_planar and layout.name.startswith(("yuv", "nv"))
    plain = (planar or layout.name.startswith("gray")) and not layout.is_big_endian
    return bits if plain and 8 <= bits <= 16 and "f16" not in layout.name else None
