"""Reading a table of labelled clips."""

from dataclasses import dataclass
from pathlib import Path

from ._shared.errors import InputError
from ._shared.files import PathLike
from ._shared.tables import Record, read_csv

_LABELS = {"collision": True, "safe": False}
_FLAGS = {"": False, "false": False, "no": False, "0": False, "true": True, "yes": True, "1": True}


@dataclass(frozen=True)
class Clip:
    """One row. ``contact_frame`` is None for a safe clip, and ``where`` names the line."""

    name: str
    path: Path
    contact_frame: int | None
    group: str
    fps: float | None
    where: str


def read_manifest(path: PathLike) -> list[Clip]:
    """The clips to score: every row but the ambiguous. Paths are relative to the manifest."""
    clips: dict[Path, Clip] = {}
    for row in read_csv(path, required=("file", "label")):
        if _choice(row, "ambiguous", _FLAGS):
            continue
        clip = _clip(row, Path(path).parent)
        if (first := clips.setdefault(clip.path.resolve(), clip)) is not clip:
            raise InputError(f"{row.where}: {clip.name} is already listed at {first.where}")
    if not clips:
        raise InputError(f"{path} lists no clips to score")
    return list(clips.values())


def listed_paths(path: PathLike) -> list[Path]:
    """Every file that a manifest names, scored or not."""
    return [_path(row, Path(path).parent) for row in read_csv(path, required=("file",))]


def _path(row: Record, folder: Path) -> Path:
    return folder / row["file"].replace("\\", "/")


def _clip(row: Record, folder: Path) -> Clip:
    name, file = row["file"], _path(row, folder)
    if not name or not file.exists():
        raise InputError(f"{row.where}: there is no file or folder {name!r} in {folder}")
    contact, fps = row.number("contact_frame"), row.number("fps")
    if not _choice(row, "label", _LABELS):
        contact = None
    elif contact is None or contact < 0 or not contact.is_integer():
        raise InputError(f"{row.where}: a collision needs a contact_frame, a whole number from 0")
    if file.is_dir() and fps is None:
        raise InputError(f"{row.where}: a folder of frames needs its rate in the column fps")
    group = row.get("group", "").casefold() or name
    return Clip(name, file, None if contact is None else int(contact), group, fps, row.where)


def _choice(row: Record, column: str, meanings: dict[str, bool]) -> bool:
    text = row.get(column, "")
    if text.lower() not in meanings:
        allowed = ", ".join(filter(None, meanings))
        raise InputError(f"{row.where}: {column} must be one of {allowed}, not {text!r}")
    return meanings[text.lower()]
