"""Choosing the reader for a source, and the reader for sequences of pictures."""

import os
from collections.abc import Generator, Iterable, Iterator, Sized
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..files import TIFF_SUFFIXES, PathLike
from .images import numbered_images, open_image, upright_pixels
from .pixels import is_16_bit, to_grey, to_rgb
from .stream import Frame, Frames

Source = PathLike | int | Iterable[ArrayLike]
MIN_FPS, MAX_FPS = 0.001, 100_000


def open_frames(source: Source, fps: float | None = None, *, white: float | None = None) -> Frames:
    """Open a source of frames, to be read in constant memory.

    Parameters
    ----------
    source
        A local video file, a multi-page TIFF, a folder of numbered images, a camera (``0``,
        ``"camera:0"``, ``"/dev/video0"``; on Windows ``"camera:NAME"``), an array of shape
        ``(n, h, w)`` or ``(n, h, w, c)``, or an iterable of pictures. URLs are refused.
    fps
        The true frame rate. It overrides a video's timestamps.
    white
        For arrays and images, as in `to_grey`.
    """
    if fps is not None and not MIN_FPS <= fps <= MAX_FPS:
        raise InputError(f"fps must be between {MIN_FPS} and {MAX_FPS:,}, not {fps}")
    if isinstance(source, int | str | os.PathLike):
        return _open_named(source, fps, white)
    if isinstance(source, np.ndarray) and not _is_stack(source.shape):
        raise InputError(
            "a video must have shape (frames, height, width) or (frames, height, width, channels), "
            f"but {source.shape} is not a stack of pictures"
        )
    if not isinstance(source, Iterable):
        raise InputError(f"cannot read frames from a {type(source).__name__}")
    count = len(source) if isinstance(source, Sized) else None
    pictures = ((f"frame {index}", picture) for index, picture in enumerate(source))
    return _Pictures("the input", pictures, count, fps, white)


def _is_stack(shape: tuple[int, ...]) -> bool:
    one_colour_picture = len(shape) == 3 and shape[2] in (3, 4) and shape[1] > 4
    return len(shape) in (3, 4) and not one_colour_picture


def _open_named(source: PathLike | int, fps: float | None, white: float | None) -> Frames:
    name = f"camera:{source}" if isinstance(source, int) else os.fspath(source)
    if name and Path(name).is_dir():
        paths = numbered_images(Path(name))
        return _Pictures(name, _files(paths), len(paths), fps, white)
    if name.lower().endswith(TIFF_SUFFIXES):
        with open_image(name) as image:
            pages = getattr(image, "n_frames", 1)
        return _Pictures(name, _pages(name, pages), pages, fps, white)

    from .decode import Camera, VideoFile

    if name.startswith(("camera:", "/dev/video")):
        return Camera(name.removeprefix("camera:"), fps)
    return VideoFile(name, fps)


def _files(paths: list[Path]) -> Iterator[tuple[str, np.ndarray]]:
    for path in paths:
        with open_image(path) as image:
            pixels = upright_pixels(image)
        yield str(path), pixels


def _pages(path: str, count: int) -> Iterator[tuple[str, np.ndarray]]:
    with open_image(path) as image:
        for page in range(count):
            image.seek(page)
            yield f"{path}, page {page}", upright_pixels(image)


class _Pictures(Frames):
    """Evenly spaced pictures, each with a label for messages."""

    def __init__(
        self,
        name: str,
        pictures: Iterator[tuple[str, ArrayLike]],
        count: int | None,
        fps: float | None,
        white: float | None,
    ) -> None:
        self._set_rate(fps)
        self.count = count
        self._frames = self._read(name, pictures, white)

    def _read(
        self, name: str, pictures: Iterator[tuple[str, ArrayLike]], white: float | None
    ) -> Generator[Frame, None, None]:
        shape = None
        peak_of_16_bits = 0
        for index, (label, picture) in enumerate(pictures):
            try:
                grey = to_grey(picture, white=white)
            except InputError as error:
                raise InputError(f"{label}: {error}") from None
            shape = shape or grey.shape
            if grey.shape != shape:
                raise InputError(
                    f"{label} is {grey.shape[1]}x{grey.shape[0]}, "
                    f"but the frames before it are {shape[1]}x{shape[0]}"
                )
            if white is None and isinstance(picture, np.ndarray) and is_16_bit(picture):
                peak_of_16_bits = max(peak_of_16_bits, int(picture.max()))
            top = 255 if grey.dtype == np.uint8 else 1
            yield Frame(
                index, index / self.fps, grey, 0, top, partial(to_rgb, picture, white=white)
            )
        if shape is None:
            raise InputError(f"{name} holds no frames")
        # One dark frame proves nothing, but a whole dark clip is a camera with fewer bits.
        if 0 < peak_of_16_bits < 4096:
            raise InputError(
                f"{name} is 16-bit but never exceeds {peak_of_16_bits} of 65535, so its range is "
                "unknown; state the value of white, or scale the frames to 16 bits"
            )
