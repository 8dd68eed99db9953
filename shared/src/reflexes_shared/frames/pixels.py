"""One brightness scale for every kind of array."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError

MAX_PIXELS = 8192 * 8192
_BT601 = np.array([0.299, 0.587, 0.114], np.float32)
_ROUNDING = 1e-3  # Resampled floats overshoot their range a little.


def check_size(height: int, width: int, name: object = "a frame") -> None:
    """Refuse an empty picture, or one over `MAX_PIXELS`."""
    if not 0 < height * width <= MAX_PIXELS:
        raise InputError(f"{name} is {width}x{height}; it must have 1 to {MAX_PIXELS:,} pixels")


def to_grey(picture: ArrayLike, *, white: float | None = None) -> np.ndarray:
    """Return a picture's brightness as a C-contiguous ``(h, w)`` array, copied only if need be.

    Parameters
    ----------
    picture
        ``(h, w)``, or ``(h, w, c)`` holding grey, grey and alpha, RGB or RGBA. Alpha is ignored.
        ``bool``, ``uint8`` and ``uint16`` span their type's range, and floats 0 to 1. Other
        integers need ``white``, unless they hold only 0 and 1.
    white
        The value that stands for white, such as 4095 for a 12-bit camera.

    Returns
    -------
    ``uint8`` in 0-255 for 8-bit and binary pictures, otherwise ``float32`` in 0-1.
    """
    array = _scaled(picture, white)
    if array.ndim == 2:
        return np.ascontiguousarray(array)
    if array.dtype != np.uint8:
        return np.minimum(array @ _BT601, 1)
    from PIL import Image

    return np.array(Image.fromarray(array).convert("L"))


def to_rgb(picture: ArrayLike, *, white: float | None = None) -> np.ndarray:
    """Return anything that `to_grey` accepts as a new ``(h, w, 3)`` ``uint8`` array."""
    array = _scaled(picture, white)
    if array.dtype != np.uint8:
        array = np.rint(array * 255).astype(np.uint8)
    return np.stack([array] * 3, axis=-1) if array.ndim == 2 else array.copy()


def _scaled(picture: ArrayLike, white: float | None) -> np.ndarray:
    """Validate, drop alpha and scale, giving ``(h, w)`` or ``(h, w, 3)``."""
    if getattr(picture, "mode", None) in ("P", "PA", "CMYK", "YCbCr", "HSV"):
        picture = picture.convert("RGB")  # type: ignore[union-attr]  # A Pillow image.
    array = np.asarray(picture)
    if array.dtype.kind not in "buif":
        raise InputError(f"a frame must be an array of numbers, not of {array.dtype}")
    if array.ndim == 3 and 1 <= array.shape[2] <= 4:
        array = array[..., 0] if array.shape[2] < 3 else array[..., :3]
    elif array.ndim != 2:
        raise InputError(
            f"a frame must have shape (height, width) or (height, width, 1 to 4), not {array.shape}"
        )
    check_size(array.shape[0], array.shape[1])

    if white is None:
        if array.dtype == np.uint8:
            return array
        if is_16_bit(array):
            return np.divide(array, 65535, dtype=np.float32)
        if array.dtype.kind != "f":
            if array.min() < 0 or array.max() > 1:
                raise InputError(
                    f"the brightness range of {array.dtype} is unknown; "
                    "pass uint8 in 0-255, uint16 in 0-65535 or floats in 0-1"
                )
            return array.astype(np.uint8) * np.uint8(255)
        white = 1
    elif not 0 < white < np.inf:
        raise InputError(f"white must be a positive number, not {white}")

    low, high = float(array.min()), float(array.max())
    if not -_ROUNDING <= low / white <= high / white <= 1 + _ROUNDING:
        raise InputError(
            f"brightness must lie between 0 and {white:g}, but runs from {low:g} to {high:g}"
        )
    array = np.asarray(array if white == 1 else array / white, np.float32)
    return array.clip(0, 1) if low < 0 or high > white else array


def is_16_bit(array: np.ndarray) -> bool:
    """Whether the array is ``uint16``, in either byte order."""
    return array.dtype.kind == "u" and array.dtype.itemsize == 2


def stretch(luma: np.ndarray, black: int, white: int) -> np.ndarray:
    """Copy a video's luma onto the common scale."""
    if luma.dtype != np.uint8:
        scaled = np.subtract(luma, black, dtype=np.float32, order="C")
        scaled /= white - black
        return scaled.clip(0, 1, out=scaled)
    grey = np.array(luma, order="C")
    if (black, white) != (0, 255):
        # Fixed point, in pieces that stay in cache: over twice as fast as swscale or a table.
        gain = round(255 * 256 / (white - black))
        flat = grey.reshape(-1)
        for start in range(0, flat.size, 1 << 17):
            piece = flat[start : start + (1 << 17)]
            wide = piece.clip(np.uint8(black), np.uint8(white), out=piece).astype(np.uint16)
            wide *= gain  # Wraps past 65535, and the subtraction wraps back.
            wide -= black * gain - 128
            wide >>= 8
            piece[:] = wide
    return grey
