"""Writing results without damaging anything."""

import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

PathLike = str | os.PathLike[str]
TIFF_SUFFIXES = (".tif", ".tiff")
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".pbm", ".pgm", ".ppm", ".webp"}
_IMAGE_SUFFIXES.update(TIFF_SUFFIXES)


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces ``path`` if the block succeeds."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex[:12]}.part{target.suffix}")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike]) -> None:
    """Refuse outputs that would replace an input or each other. ``None`` entries are ignored.

    An input that is a folder stands for the numbered pictures in it.
    """
    taken = {_identity(path): "an input" for path in inputs}
    folders = set(taken)
    for output in outputs:
        if output is None:
            continue
        target = _identity(output)
        if target in taken:
            raise InputError(f"{output} is also {taken[target]}; choose another name")
        if _identity(Path(output).parent) in folders and is_numbered_image(Path(output)):
            raise InputError(f"{output} would be one of an input's frames; choose another name")
        taken[target] = "another output"


def _identity(path: PathLike) -> object:
    """The same for all names of one file, such as those that differ in case on macOS."""
    file = Path(path).resolve()
    return (file.stat().st_dev, file.stat().st_ino) if file.exists() else file


def is_numbered_image(path: Path) -> bool:
    """Whether a folder of frames would count this file among them."""
    numbered = re.search("[0-9]", path.stem) and not path.name.startswith(".")
    return bool(numbered) and path.suffix.lower() in _IMAGE_SUFFIXES


def local_file(path: PathLike) -> Path:
    """Return the absolute path of an ordinary file. URLs, pipes and devices are refused."""
    file = Path(path)
    if file.is_file():
        return file.absolute()
    if "://" in os.fspath(path):
        raise InputError(f"{path} is a URL; only local files are read, so download it first")
    raise InputError(f"{path} is not a file" if file.exists() else f"{path} does not exist")
