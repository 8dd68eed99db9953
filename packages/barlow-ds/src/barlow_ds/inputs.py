"""Checking what users pass, and turning it into the bytes that the kernels read."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ._shared.errors import InputError
from ._shared.frames import to_grey
from ._shared.frames.pixels import check_size
from .kernels.depth import is_dim, stretch

Preset = Literal["default", "paper"]
PRESETS: tuple[Preset, ...] = get_args(Preset)

MAX_SIDE_PX = 32_768
MAX_PAIRS = 50_000_000


def check_preset(preset: str) -> None:
    if preset not in PRESETS:
        raise InputError(f"preset must be {' or '.join(map(repr, PRESETS))}, not {preset!r}")


def check_same_size(before: tuple[int, ...], after: tuple[int, ...]) -> None:
    if before != after:
        sizes = f"{before[1]}x{before[0]} before, {after[1]}x{after[0]} after"
        raise InputError(f"the frames differ in size: {sizes}")


def frame_bytes(frame: ArrayLike, white: float | None) -> np.ndarray:
    """One picture as a read-only ``(1, h, w)`` ``uint8`` stack, which may share its memory."""
    shape = np.shape(frame)
    if len(shape) > 1:
        _check_size(*shape[:2])
    return _bytes(_grey(frame, white)[None])


def check_stacks(before: ArrayLike, after: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Check the shapes of two stacks, without reading their pixels."""
    try:
        stacks = np.asarray(before), np.asarray(after)
    except ValueError:
        raise InputError("the frames of a stack must all have one size") from None
    for stack in stacks:
        if stack.ndim not in (3, 4):
            raise InputError(
                "a stack must have shape (pairs, height, width) or (pairs, height, width, "
                f"channels), not {stack.shape}"
            )
        if len(stack) > MAX_PAIRS:
            raise InputError(f"{len(stack):,} pairs are too many; the limit is {MAX_PAIRS:,}")
        _check_size(*stack.shape[1:3])
    if len(stacks[0]) != len(stacks[1]):
        raise InputError(f"there are {len(stacks[0])} frames before and {len(stacks[1])} after")
    check_same_size(stacks[0].shape[1:3], stacks[1].shape[1:3])
    return stacks


def stack_bytes(stack: np.ndarray, white: float | None) -> np.ndarray:
    """Part of a checked stack as `frame_bytes` would give its frames."""
    tall = _grey(stack.reshape(-1, *stack.shape[2:]), white)
    return _bytes(tall.reshape(stack.shape[:3]))


def spread(frame: np.ndarray) -> np.ndarray:
    """A frame from `frame_bytes`, flattened, and stretched if it is too dim to smooth in 8 bits."""
    pixels = frame.ravel()
    return read_only(stretch(pixels[None], 255.0)[0]) if is_dim(pixels) else pixels


def read_only(array: np.ndarray) -> np.ndarray:
    """Numba compiles anew for read-only arrays, so all frames are made so. Pass a view or copy."""
    array.flags.writeable = False
    return array


def _grey(picture: ArrayLike, white: float | None) -> np.ndarray:
    if isinstance(picture, np.ndarray) and picture.dtype == bool and picture.ndim == 2:
        return to_grey(picture.view(np.uint8))  # No copy: the kernels take any two tones.
    return to_grey(picture, white=white)


def _bytes(grey: np.ndarray) -> np.ndarray:
    if grey.dtype != np.uint8:
        grey = stretch(read_only(grey.reshape(len(grey), -1)), 1.0).reshape(grey.shape)
    return read_only(grey)


def _check_size(height: int, width: int) -> None:
    check_size(height, width)
    if max(height, width) > MAX_SIDE_PX:
        raise InputError(f"a frame is {width}x{height}; no side may exceed {MAX_SIDE_PX:,} pixels")
