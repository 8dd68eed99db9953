"""The photographs that come inside scikit-image's wheel, so none is downloaded."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..frames import read_rgb, to_grey

_FILES = (
    "astronaut.png",
    "brick.png",
    "camera.png",
    "chelsea.png",
    "coffee.png",
    "coins.png",
    "grass.png",
    "gravel.png",
    "ihc.png",
    "moon.png",
    "motorcycle_left.png",
    "rocket.jpg",
)
NAMES = tuple(Path(file).stem for file in _FILES)


@cache
def photo(name: str, *, colour: bool = False) -> np.ndarray:
    """One of `NAMES`, at least 300 pixels a side: read-only ``uint8``, grey or RGB."""
    if name not in NAMES:
        raise InputError(f"there is no photograph {name!r}; choose from {', '.join(NAMES)}")
    package = find_spec("skimage")
    if package is None or package.origin is None:
        raise InputError("the photographs come with scikit-image: pip install scikit-image")
    rgb = read_rgb(Path(package.origin).parent / "data" / _FILES[NAMES.index(name)])
    picture = rgb if colour else to_grey(rgb)
    picture.flags.writeable = False
    return picture
