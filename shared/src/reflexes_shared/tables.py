"""CSV files: read as spreadsheets save them, and written so that text stays text."""

import codecs
import csv
import gzip
import io
import math
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from pathlib import PurePath
from typing import Any

from .errors import InputError
from .files import PathLike, atomic_path, local_file

MAX_TABLE_BYTES = 256 << 20
_HEAD_BYTES = 1 << 16
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Layout:
    """How a table was saved: what pandas or Arrow needs to read a large one."""

    encoding: str
    delimiter: str
    skip_lines: int  # Lines before the first row of data, the header included.
    columns: list[str]  # In lower case, with "_" for spaces and hyphens.


class Record(dict[str, str]):
    """One row's cells by column, stripped. ``where`` gives its file and line, for messages."""

    where: str

    def number(self, column: str) -> float | None:
        """The cell as a finite number, with a decimal point or comma; None if blank or absent."""
        text = self.get(column, "")
        if not text:
            return None
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise InputError(f"{self.where}: the comma in {column} {text} could mean two things")
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"{self.where}: {column} must be a number, not {text!r}")
        return value


def read_layout(path: PathLike, required: Iterable[str] = ()) -> Layout:
    """Find the layout of a CSV file, gzipped or not, from its start."""
    head = _read_bytes(path, _HEAD_BYTES)
    encoding = _encoding(path, head)
    return _layout(path, head.decode(encoding, "replace"), encoding, required)


def read_csv(path: PathLike, required: Iterable[str] = ()) -> list[Record]:
    """Read a small table whole.

    It may be UTF-8, UTF-16 or Windows-1252, split by commas, semicolons or tabs, with any line
    ends. Column names are as in `Layout`. Blank rows are dropped and short ones padded.
    """
    data = _read_bytes(path, MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TABLE_BYTES >> 20} MB for a table")
    encoding = _encoding(path, data)
    text = data.decode(encoding, "replace")
    layout = _layout(path, text, encoding, required)
    lines = islice(io.StringIO(text, newline=None), layout.skip_lines, None)
    reader = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    width = len(layout.columns)
    records = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[width:]):
                raise csv.Error(f"it has {len(cells)} cells, but the header has {width}")
            if any(cells):
                named = zip(layout.columns, cells + [""] * width, strict=False)
                records.append(Record((name, cell) for name, cell in named if name))
                records[-1].where = f"{path}, line {reader.line_num + layout.skip_lines}"
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num + layout.skip_lines}: {error}") from None
    return records


def _read_bytes(path: PathLike, limit: int) -> bytes:
    with local_file(path).open("rb") as file:
        if file.peek(2)[:2] != b"\x1f\x8b":
            return file.read(limit)
        try:
            return gzip.GzipFile(fileobj=file).read(limit)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path} is cut short or damaged ({error})") from None


def _encoding(path: PathLike, data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data:
        raise InputError(f"{path} is not a text table; save it as CSV UTF-8")
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)  # The data may end mid-character.
    except UnicodeDecodeError:
        return "cp1252"  # What Excel calls plain "CSV".
    return "utf-8-sig"


def _layout(path: PathLike, text: str, encoding: str, required: Iterable[str]) -> Layout:
    lines = enumerate(io.StringIO(text[:_HEAD_BYTES], newline=None), 1)
    # Excel may put blank rows or a "sep=;" hint above the header.
    filled = (item for item in lines if item[1].strip(' ,;\t\n"') not in ("", "sep="))
    skip_lines, header = next(filled, (0, ""))
    if not header:
        raise InputError(f"{path} is empty")
    delimiter = max(",;\t", key=header.count)
    names = next(csv.reader([header], delimiter=delimiter, skipinitialspace=True))
    columns = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in names]
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise InputError(f"{path} has more than one column named {repeated[0]}")
    if missing := [name for name in required if name not in columns]:
        raise InputError(
            f"{path} has no column {', '.join(missing)}; its header is {header.strip()[:200]!r}"
        )
    return Layout(encoding, delimiter, skip_lines, columns)


@contextmanager
def csv_writer(path: PathLike, columns: Sequence[str]) -> Iterator[Callable[[Row], None]]:
    """Yield a function that appends one row. The file appears only if the block succeeds."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_cell, columns))
        yield lambda row: writer.writerow([_cell(row.get(column)) for column in columns])


def write_csv(path: PathLike, rows: Iterable[Row]) -> None:
    """Write rows atomically, with columns in order of appearance. None and NaN are blank."""
    table = list(rows)
    with csv_writer(path, columns_of(table)) as write:
        for row in table:
            write(row)


def columns_of(rows: Iterable[Row]) -> list[str]:
    """Every key of the rows, in order of appearance."""
    return list(dict.fromkeys(column for row in rows for column in row))


def _cell(value: Any) -> Any:
    if isinstance(value, PurePath):
        value = str(value)
    if isinstance(value, str):
        formula = value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if formula and not re.fullmatch(r"[+-][\d.]*", value) else value
    return "" if isinstance(value, Real) and math.isnan(value) else value


def format_table(rows: Sequence[Row]) -> str:
    """Lay rows out in aligned columns for a terminal."""
    columns = columns_of(rows)
    lines = [columns, *([_shown(row.get(column)) for column in columns] for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
    return "" if value is None else str(value)
