"""Two-tone frames as streams of bits, 64 pixels to a word.

A frame is packed row after row without gaps, so the input from a neighbour is the same stream read
at another bit offset. Zeros before and after it are the dark rows outside the frame, and a mask
darkens what would wrap from one row into the next. Streams are the rows of one ``uint64`` array,
whose first rows are the masks.
"""

from typing import Any

import numpy as np

from .compile import entry, inlined, inner
from .lanes import (
    PIXELS,
    WORDS,
    above,
    count_lanes,
    load_pixels,
    load_words,
    lowest,
    ones,
    pack,
    smaller,
    total,
)

REACH = 2  # The longest step at which a stream can be read.
INSIDE = REACH  # The mask of the whole frame; the one ``c`` rows on is for a step of c columns.
MASKS = 2 * REACH + 1
_MAX_STRAYS = 12


@entry
def margin(width: int) -> int:
    """The number of zero words at each end of a stream."""
    return REACH * (width + 1) // PIXELS + 2


@entry
def new_streams(height: int, width: int, count: int) -> np.ndarray:
    """The masks for frames of this size, followed by ``count`` dark streams."""
    run = WORDS * PIXELS
    words = 2 * margin(width) + (height * width + run - 1) // run * WORDS
    streams = np.zeros((MASKS + count, words), np.uint64)
    for mask in range(MASKS):
        for row in range(height):
            origin = margin(width) * PIXELS + row * width
            bit, stop = origin + max(mask - REACH, 0), origin + width + min(mask - REACH, 0)
            while bit < stop:
                length = min(stop - bit, PIXELS - bit % PIXELS)
                span = ~np.uint64(0) >> np.uint64(PIXELS - length)
                streams[mask, bit // PIXELS] |= span << np.uint64(bit % PIXELS)
                bit += length
    return streams


@inlined
def here(streams: np.ndarray, stream: int, word: int) -> Any:
    """A run of a stream's bits."""
    return load_words(streams, stream * streams.shape[1] + word)


@inlined
def behind(streams: np.ndarray, stream: int, word: int, down: int, right: int, width: int) -> Any:
    """For each pixel of a run, the bit that a step of ``(down, right)`` would bring there."""
    offset = -(down * width + right)
    first, bits = word + (offset >> 6), offset & 63
    low, high = here(streams, stream, first), here(streams, stream, first + 1)
    return ((low >> bits) | (high << 1 << (63 - bits))) & here(streams, INSIDE + right, word)


@inner
def _pack_frame(
    frames: np.ndarray, index: int, streams: np.ndarray, stream: int, tail: np.ndarray
) -> bool:
    """Pack a frame's brighter tone, and say whether it has just two.

    It has if the middle quarter of its range holds a few strays at most, which allows for noise.
    ``tail`` is scratch space of `PIXELS` bytes.
    """
    width = frames.shape[2]
    size = frames.shape[1] * width
    start, whole, rest = index * size, size // PIXELS, size % PIXELS
    if rest:
        for pixel in range(PIXELS):
            at = whole * PIXELS + pixel if pixel < rest else 0
            tail[pixel] = frames[index, at // width, at % width]
    last = load_pixels(tail, 0) if rest else load_pixels(frames, start)
    least, most = last, ~last
    for word in range(whole):
        pixels = load_pixels(frames, start + word * PIXELS)
        least, most = smaller(least, pixels), smaller(most, ~pixels)
    low, high = lowest(least), 255 - lowest(most)
    gap = (high - low) * 3 // 8
    dark, bright = (low + gap, high - gap - 1) if high > low else (0, 0)

    strays = 0
    for word in range((whole + (rest > 0)) * (dark < bright)):
        pixels = load_pixels(frames, start + word * PIXELS) if word < whole else last
        strays += count_lanes(above(pixels, dark) ^ above(pixels, bright))
        if strays > _MAX_STRAYS:
            return False

    first, middle = margin(width), (dark + bright) // 2
    for word in range(whole):
        streams[stream, first + word] = pack(
            above(load_pixels(frames, start + word * PIXELS), middle)
        )
    streams[stream, first + whole] = pack(above(last, middle)) & streams[INSIDE, first + whole]
    if not strays:
        return True
    lit = 0
    for word in range(first, streams.shape[1] - first, WORDS):
        lit += total(ones(here(streams, stream, word)))
    return strays <= min(lit, size - lit)


@inlined
def pack_pair(
    before: np.ndarray,
    after: np.ndarray,
    pair: int,
    streams: np.ndarray,
    first: int,
    second: int,
    tail: np.ndarray,
) -> bool:
    """Pack a pair into the streams ``first`` and ``second``, and say whether both are two-tone."""
    return _pack_frame(after, pair, streams, second, tail) and _pack_frame(
        before, pair, streams, first, tail
    )


def count_by_pixel(units: np.ndarray, height: int, width: int) -> np.ndarray:
    """Turn ``(8, voters, words)`` streams into ``(8, height, width)`` counts."""
    counts = np.zeros((8, height * width), np.uint8)
    for voter in range(units.shape[1]):
        packed = units[:, voter, margin(width) :].view(np.uint8)
        counts += np.unpackbits(packed, axis=1, count=height * width, bitorder="little")
    return counts.reshape(8, height, width)
