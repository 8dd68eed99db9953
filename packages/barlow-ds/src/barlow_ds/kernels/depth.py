"""Bringing frames of any depth onto the eight bits that the other kernels read."""

import numpy as np

from .compile import entry

_DIM = 63.5  # A frame that spans fewer of the 255 grey levels is stretched.
_FLAT = 0.003  # Less than one step of a 16-bit picture.


@entry
def is_dim(pixels: np.ndarray) -> bool:
    """Whether `stretch` would change this flat ``uint8`` picture. Most are cleared at a glance."""
    low = high = pixels[0]
    for stride in (len(pixels) // 256 | 1, 1):
        for index in range(0, len(pixels), stride):
            low, high = min(low, pixels[index]), max(high, pixels[index])
            if high - low >= _DIM:
                return False
    return high > low


@entry
def stretch(frames: np.ndarray, white: float) -> np.ndarray:
    """Turn flat frames into ``uint8``, spreading dim ones (0 and 1, or 12 bits of 16) out.

    The gain is a whole number, so that a picture gives the same bytes as floats and as ``uint8``.
    """
    result = np.zeros(frames.shape, np.uint8)
    for index in range(len(frames)):
        frame, out = frames[index], result[index]
        low = high = frame[0]
        for pixel in range(len(frame)):
            low, high = min(low, frame[pixel]), max(high, frame[pixel])
        gain, black = 255 / white, 0.0
        if _FLAT < (high - low) * gain < _DIM:
            gain, black = gain * np.floor(255.01 / ((high - low) * gain)), low
        for pixel in range(len(frame)):
            out[pixel] = np.int32((frame[pixel] - black) * gain + 0.5)
    return result
