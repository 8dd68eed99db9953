"""Arrows drawn over a picture, coloured by direction."""

from colorsys import hsv_to_rgb

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .kernels.tally import STEPS
from .stream import Detector

_ARROWS_ACROSS = 40
_SMALLEST_SIDE_PX = 256  # A smaller picture is enlarged, so that arrows have room.


def colour(angle_deg: float) -> tuple[float, float, float]:
    """A direction's colour as RGB in 0-1: red for right, through green to cyan for left."""
    return hsv_to_rgb(angle_deg / 360 % 1, 0.85, 1.0)


def arrow_block(height: int, width: int) -> int:
    """A block size that gives a readable number of arrows."""
    if min(height, width) < 64:
        return max(min(height, width) // 8, 1)
    return 16 * max(round(max(height, width) / _ARROWS_ACROSS / 16), 1)


def annotate(rgb: np.ndarray, detector: Detector, block: int, caption: str = "") -> np.ndarray:
    """Draw an arrow on each block that moved between the detector's last two frames."""
    zoom = min(-(-_SMALLEST_SIDE_PX // min(rgb.shape[:2])), max(2048 // max(rgb.shape[:2]), 1))
    size = rgb.shape[1] * zoom, rgb.shape[0] * zoom
    image = Image.fromarray(rgb).resize(size, Image.Resampling.NEAREST)
    draw, side = ImageDraw.Draw(image), block * zoom

    motion = _block_arrows(detector, block)
    rows, columns = np.nonzero(np.isfinite(motion))
    moves = motion[rows, columns]
    # Lengths run from a third of a block to nearly a whole one, the fastest tenth all the longest.
    fast = np.percentile(np.abs(moves), 90) if len(moves) else 1
    shafts = np.exp(1j * np.angle(moves)) * side * (0.35 + 0.55 * np.minimum(abs(moves) / fast, 1))
    tips = (columns + 0.5 + (rows + 0.5) * 1j) * side + shafts / 2
    # Tail, tip, one barb, tip, the other barb.
    outlines = tips[:, None] - shafts[:, None] * [1, 0, 0.35 + 0.2j, 0, 0.35 - 0.2j]
    for outline, shaft in zip(outlines.view(float).tolist(), shafts, strict=True):
        fill = tuple(round(255 * part) for part in colour(-np.angle(shaft, deg=True)))
        draw.line(outline, fill, max(round(side / 12), 1))
    if caption:
        font = ImageFont.load_default(max(size[0] // 45, 12))
        draw.text((8, 6), caption, "white", font, stroke_width=2, stroke_fill="black")
    return np.asarray(image)


def _block_arrows(detector: Detector, block: int) -> np.ndarray:
    """Each block's motion as right + i * down. Under the paper's rule, its winning direction."""
    if detector.preset == "default":
        return detector.motion_map(block=block) @ np.array([1, 1j])
    units = detector.local_responses()
    rows, columns = units.shape[1] // block, units.shape[2] // block
    blocks = units[:, : rows * block, : columns * block].reshape(8, rows, block, columns, block)
    votes = blocks.sum(axis=(2, 4))
    is_won = (votes == votes.max(axis=0)).sum(axis=0) == 1
    return np.where(is_won, (STEPS @ np.array([1j, 1]))[votes.argmax(axis=0)], np.nan)
