"""Pairs of grey pictures with known motion: whole-picture shifts and scenes of moving layers.

Angles are degrees counter-clockwise from rightward, as seen on screen.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ..errors import InputError


class Scene(NamedTuple):
    """Two frames, and where each pixel of the first went: ``(h, w, 2)``, right and down."""

    before: NDArray[np.uint8]
    after: NDArray[np.uint8]
    flow_px: NDArray[np.float32]


def pebbles(rng: np.random.Generator, side: int, radius_px: float = 12) -> NDArray[np.uint8]:
    """A square grey picture of overlapping discs of many sizes, with a little grain."""
    picture = np.full((side, side), 128, np.float32)
    for _ in range(int(2 * side**2 / radius_px**2 / np.pi)):
        radius = int(radius_px * min(rng.pareto(2.5) + 0.4, 4)) + 1
        (y, x), grey = rng.integers(side, size=2), rng.uniform(30, 225)
        top, left = max(y - radius, 0), max(x - radius, 0)
        patch = picture[top : y + radius, left : x + radius]
        rows, columns = np.ogrid[: patch.shape[0], : patch.shape[1]]
        patch[np.hypot(rows + top - y, columns + left - x) < radius] = grey
    return _bytes(ndimage.gaussian_filter(picture + rng.normal(0, 12, picture.shape), 0.8))


def shifted(
    picture: np.ndarray,
    rng: np.random.Generator,
    *,
    shape: tuple[int, int],
    distance_px: float,
    angle_deg: float,
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Cut two views from a random place in a grey picture; its content moves as stated."""
    margin = int(distance_px) + 4
    padded = np.add(shape, 2 * margin)
    if (padded > picture.shape).any():
        raise InputError(f"a picture of {picture.shape} has no room for a moving view of {shape}")
    top, left = rng.integers(picture.shape - padded + 1)
    piece = picture[top : top + padded[0], left : left + padded[1]].astype(np.float32)
    angle = np.radians(angle_deg)
    moved = ndimage.shift(piece, (-distance_px * np.sin(angle), distance_px * np.cos(angle)))
    view = np.s_[margin:-margin, margin:-margin]
    return _bytes(piece[view]), _bytes(moved[view])


def layered(
    pictures: Sequence[np.ndarray],
    rng: np.random.Generator,
    *,
    shape: tuple[int, int],
    speed_px: float,
    objects: int = 4,
    still_background: bool = False,
) -> Scene:
    """A background and elliptical cut-outs of grey pictures, which slide, turn and grow.

    Each layer slides by up to ``speed_px`` in a direction of its own, and hides those behind it.
    """
    rows, columns = np.indices(shape, dtype=np.float32)
    place = columns + 1j * rows  # As complex numbers, turning and growing are one product.
    frames = np.zeros((2, *shape), np.float32)
    flow = np.zeros(shape, np.complex64)
    for layer in range(objects + 1):
        picture = pictures[int(rng.integers(len(pictures)))]
        centre = complex(rng.uniform(0, shape[1]), rng.uniform(0, shape[0]))
        radii = rng.uniform(0.08, 0.3, 2) * min(shape)
        tilt, heading = np.exp(2j * np.pi * rng.random(2)).tolist()
        slide = speed_px * rng.uniform(0.2, 1) * heading
        warp = 1 + complex(*rng.normal(0, 0.4 * speed_px / max(shape), 2))
        if still_background and not layer:
            slide, warp = 0, 1
        zoom = min(1, min(picture.shape) / min(shape))
        anchor = complex(*(rng.uniform(0.3, 0.7, 2) * picture.shape[::-1]))
        first = place - centre
        for frame, source in zip(frames, (first, (first - slide) / warp), strict=True):
            axes = source * tilt
            inside = (np.hypot(axes.real / radii[0], axes.imag / radii[1]) < 1) | (layer == 0)
            spot = source[inside] * zoom + anchor
            frame[inside] = ndimage.map_coordinates(
                picture, (spot.imag, spot.real), np.float32, mode="mirror"
            )
            if source is first:
                flow[inside] = slide + (warp - 1) * first[inside]
    return Scene(_bytes(frames[0]), _bytes(frames[1]), np.stack([flow.real, flow.imag], axis=-1))


def degraded(
    frame: np.ndarray,
    rng: np.random.Generator,
    *,
    noise: float = 0.0,
    gain: float = 1.0,
    offset: float = 0.0,
) -> NDArray[np.uint8]:
    """``gain * frame + offset``, plus Gaussian noise with a deviation of ``noise`` grey levels."""
    return _bytes(float(gain) * frame + offset + noise * rng.standard_normal(frame.shape))


def _bytes(frame: np.ndarray) -> NDArray[np.uint8]:
    return np.rint(frame).clip(0, 255).astype(np.uint8)
