"""What the arena's surfaces look like: the paper's checks, varied patterns, or photographs."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .layout import Floats

TEXTURE_SETS = ("train", "ood", "ood-dark-sky", "varied")
FLOOR, WALL, OBSTACLE, SKY = range(4)
TEXELS = 256
GREY_WEIGHTS = np.array([0.2989, 0.587, 0.114])

_CHECK_COLOUR = (1.0, 0.6, 0.55)
_WHITE = (1.0, 1.0, 1.0)

Texture = NDArray[np.uint8]


@dataclass(frozen=True)
class Look:
    """Per surface, a grey tile indexed ``[across, up]`` and how often it repeats in a metre.

    The sky's tile repeats per radian. ``obstacle_rgb`` colours the obstacles' tile.
    """

    tiles: Texture
    repeats_per_m: Floats
    obstacle_rgb: tuple[float, float, float] = _WHITE


def _look(tiles: list[Floats], sizes_m: list[float], rgb: tuple[float, float, float]) -> Look:
    levels = np.round(np.clip(tiles, 0, 1) * 255).astype(np.uint8)
    return Look(levels, 1 / np.array(sizes_m), rgb)


def _checks(dark: float, light: float, *, banded: bool = False) -> Floats:
    across, up = np.indices((TEXELS, TEXELS)) * 2 // TEXELS
    return np.where(across if banded else across ^ up, light, dark)


@cache
def _training_look() -> Look:
    tiles = [_checks(0.16, 0.18), _checks(0.27, 0.37, banded=True), _checks(0.6, 0.9)]
    return _look([*tiles, _checks(0, 0)], [1 / 3, 1.5, 2 / 3, 1], _CHECK_COLOUR)


@cache
def _photographic_look(*, dark_sky: bool) -> Look:
    """Photographs that scikit-image bundles. Only tests of a policy may use them."""
    from skimage import data

    photos = [data.grass(), data.brick(), data.gravel(), data.moon()]
    tiles = [photo.reshape(TEXELS, 2, TEXELS, 2).mean((1, 3))[::-1].T / 255 for photo in photos]
    tiles[SKY] = tiles[SKY] * (0 if dark_sky else 1.6)
    return _look(tiles, [2, 1.2, 1.25, np.pi / 2], _WHITE)


def _pattern(rng: np.random.Generator) -> Floats:
    """Random checks, bands or clouds, of random brightness and contrast."""
    if (kind := rng.integers(5)) < 2:
        shape = _checks(-1, 1, banded=kind == 1)
    else:
        cells = 2 ** rng.integers(2, 7)
        coarse = ndimage.gaussian_filter(rng.normal(size=(cells, cells)), 0.5, mode="wrap")
        shape = np.kron(coarse / coarse.std(), np.ones((TEXELS // cells,) * 2))
    return rng.uniform(0.05, 0.9) * (1 + rng.uniform(0, 0.45) * shape)


def look_for(textures: str, rng: np.random.Generator) -> Look:
    """One of `TEXTURE_SETS`. Only ``varied``, which is for training, draws from ``rng``."""
    if textures == "train":
        return _training_look()
    if textures == "varied":
        sizes_m = np.exp(rng.uniform(np.log(0.3), np.log(4), 4)).tolist()
        return _look([_pattern(rng) for _ in range(4)], sizes_m, _WHITE)
    return _photographic_look(dark_sky=textures == "ood-dark-sky")
