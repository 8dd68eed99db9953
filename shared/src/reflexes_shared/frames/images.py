"""Image files, read with Pillow."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..files import PathLike, is_numbered_image, local_file
from .pixels import MAX_PIXELS, check_size, to_grey, to_rgb

if TYPE_CHECKING:
    from PIL.Image import Image

# Named, since Pillow would otherwise hand a PostScript file to Ghostscript.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP")


def read_image(path: PathLike, *, white: float | None = None) -> np.ndarray:
    """Read an image file, turned as its EXIF tag asks, on the scale of `to_grey`."""
    with open_image(path) as image:
        return to_grey(upright_pixels(image), white=white)


def read_rgb(path: PathLike, *, white: float | None = None) -> np.ndarray:
    """Read the same picture as `read_image`, as ``(h, w, 3)`` ``uint8``."""
    with open_image(path) as image:
        return to_rgb(upright_pixels(image), white=white)


@contextmanager
def open_image(path: PathLike) -> Iterator["Image"]:
    """Open an image without decoding it. What goes wrong in the block names the file."""
    from PIL import Image

    file = local_file(path)
    try:
        # Given a name instead, Pillow maps the file into memory and scrambles a turned TIFF.
        with file.open("rb") as stream:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # Ours is stricter.
                image = Image.open(stream, formats=_FORMATS)
            yield image
    except Image.DecompressionBombError:
        raise InputError(f"{path} has over {MAX_PIXELS:,} pixels") from None
    except Image.UnidentifiedImageError:
        raise InputError(f"{path} is not a readable image ({', '.join(_FORMATS)})") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise InputError(f"cannot read {path}: {error}") from None


def upright_pixels(image: "Image") -> np.ndarray:
    """Decode the current page as it is displayed, keeping the depth of grey images."""
    from PIL import ImageOps

    check_size(image.height, image.width, "it")
    upright = ImageOps.exif_transpose(image)
    if image.mode == "I" and image.format == "PPM":  # Pillow has scaled it to 16 bits.
        return np.array(upright, np.uint16)
    if image.mode.startswith(("I", "F", "L", "1", "RGB")) and image.mode != "LAB":
        return np.array(upright)
    return np.array(upright.convert("RGBA"))


def numbered_images(folder: Path) -> list[Path]:
    """List a folder's one series of numbered images, with 2 before 10."""
    series: dict[str, list[tuple[list[int], Path]]] = {}
    for path in sorted(filter(is_numbered_image, folder.iterdir())):
        numbers = [int(digits) for digits in re.findall("[0-9]+", path.stem)]
        series.setdefault(re.sub("[0-9]+", "#", path.stem.lower()), []).append((numbers, path))
    if not series:
        raise InputError(f"{folder} holds no numbered images, such as frame_001.png")
    if len(series) > 1:
        examples = " and ".join(files[0][1].name for files in list(series.values())[:2])
        raise InputError(f"{folder} holds several series of images ({examples}); keep one")
    files = sorted(*series.values())
    for (number, first), (following, second) in pairwise(files):
        if number == following:
            raise InputError(f"{first} and {second.name} have the same frame number")
    return [path for _, path in files]
