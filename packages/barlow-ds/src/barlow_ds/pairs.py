"""Motion between two frames, one pair at a time or in stacks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .blocks import block_motion, degrees
from .circuit import SCANS, Pair, Retina
from .inputs import Preset, check_preset, check_stacks, frame_bytes, stack_bytes
from .kernels.tally import CONFIDENCE, OPEN
from .results import Motion, Motions, many_motions, one_motion

_CHUNK_PIXELS = 1 << 21  # A stack is converted this much at a time.


def detect(
    before: ArrayLike, after: ArrayLike, *, preset: Preset = "default", white: float | None = None
) -> Motion:
    """Find the main direction of motion from one frame to the next.

    Parameters
    ----------
    before, after
        Pictures of one size: ``(h, w)``, or ``(h, w, c)`` for grey and alpha, RGB or RGBA.
        ``bool``, ``uint8`` and ``uint16`` span their type's range, and floats 0 to 1.
    preset
        ``"paper"`` is the one-pixel veto scan of "Mechanism of Motion Direction Detection Based on
        Barlow's Retina Inhibitory Scheme in Direction-Selective Ganglion Cells". The default also
        withstands noise, measures speed, and gives no direction without evidence.
    white
        The value that stands for white, where the type does not say (``int64`` holding 0-255).

    Examples
    --------
    >>> before = np.zeros((8, 8), bool)
    >>> before[3:5, 3:5] = True
    >>> detect(before, np.roll(before, -1, axis=0)).direction_deg
    90
    """
    check_preset(preset)
    return one_motion(*_pair(before, after, white).vote(preset))


def detect_batch(
    before: ArrayLike, after: ArrayLike, *, preset: Preset = "default", white: float | None = None
) -> Motions:
    """Run `detect` on each pair of two ``(n, h, w)`` or ``(n, h, w, c)`` stacks."""
    check_preset(preset)
    before, after = check_stacks(before, after)
    count, height, width = before.shape[:3]
    votes, answers = np.empty((count, 8), np.int64), np.empty((4, count))
    step = max(_CHUNK_PIXELS // (height * width), 1)
    for start in range(0, count, step):
        part = slice(start, start + step)
        first, second = stack_bytes(before[part], white), stack_bytes(after[part], white)
        found = np.empty((4, len(first)))
        if SCANS[preset].scan(first, second, votes[part], found):
            for index in np.flatnonzero(found[CONFIDENCE] == OPEN):
                pair = Pair(Retina(first[index : index + 1]), Retina(second[index : index + 1]))
                votes[start + index], found[:, index : index + 1] = pair.vote_by_contrast(preset)
        answers[:, part] = found
    return many_motions(votes, answers)


def direction_map(
    before: ArrayLike, after: ArrayLike, *, block: int = 16, white: float | None = None
) -> NDArray[np.float32]:
    """Find the direction in which each square block of ``before`` moves.

    Returns
    -------
    ``(h // block, w // block)`` degrees counter-clockwise from rightward, from 0 up to 360, with
    NaN where nothing is seen to move. Detail is no finer than 8 pixels, whatever the block.
    """
    return degrees(motion_map(before, after, block=block, white=white))


def motion_map(
    before: ArrayLike, after: ArrayLike, *, block: int = 16, white: float | None = None
) -> NDArray[np.float32]:
    """As `direction_map`, but ``(h // block, w // block, 2)`` pixels rightward and downward."""
    return block_motion(_pair(before, after, white), block)


def local_responses(
    before: ArrayLike, after: ArrayLike, *, preset: Preset = "default", white: float | None = None
) -> NDArray[np.uint8]:
    """Count the votes cast at each pixel: ``(8, h, w)``, in the order of ``votes``.

    The counts add up to `detect`'s ``votes``, except in pictures of over a million pixels, of which
    the default polls only a part.
    """
    check_preset(preset)
    return _pair(before, after, white).fired(preset)


def _pair(before: ArrayLike, after: ArrayLike, white: float | None) -> Pair:
    return Pair(Retina(frame_bytes(before, white)), Retina(frame_bytes(after, white)))
