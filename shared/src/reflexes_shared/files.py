"""Writing results without damaging anything."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

PathLike = str | os.PathLike[str]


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
    """Refuse outputs that would replace an input or each other. ``None`` entries are ignored."""
    taken = {Path(path).resolve(): "an input" for path in inputs}
    for output in outputs:
        if output is None:
            continue
        target = Path(output).resolve()
        if target in taken:
            raise InputError(f"{output} is also {taken[target]}; choose another name")
        taken[target] = "another output"


def local_file(path: PathLike) -> Path:
    """Return the absolute path of an ordinary file. URLs, pipes and devices are refused."""
    file = Path(path)
    if file.is_file():
        return file.absolute()
    if "://" in os.fspath(path):
        raise InputError(f"{path} is a URL; only local files are read, so download it first")
    raise InputError(f"{path} is not a file" if file.exists() else f"{path} does not exist")
