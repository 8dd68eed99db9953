"""The table of episodes: its format, and the scores that come from it."""

import zlib
from pathlib import Path
from typing import Any

import pandas as pd

from .._shared.errors import InputError
from .._shared.files import PathLike, atomic_path
from .._shared.stats import wilson
from .._shared.tables import read_layout

FORMAT_VERSION = 1
WITHOUT = "-without-"  # In a table's name, between the intact run's and the silenced cells.
COLUMNS = {
    "format_version": "int64",
    "world_version": "int64",
    "model": "str",
    "policy": "str",
    "seed": "int64",
    "condition": "str",
    "outcome": "str",
    "success": "bool",
    "blocked": "bool",
    "contact_events": "int64",
    "contact_steps": "int64",
    "steps": "int64",
    "duration_s": "float64",
}


def as_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Rows in an order that does not depend on when their episodes ended."""
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
    return table.sort_values(["condition", "seed"], ignore_index=True)


def check_table_path(path: Path) -> None:
    if not path.name.endswith((".csv", ".csv.gz")):
        raise InputError(f"a table's name ends in .csv or .csv.gz, unlike {path}")


def write_episodes(path: Path, table: pd.DataFrame) -> None:
    # With no name or time in the gzip header, equal results give equal files.
    text = table.to_csv(index=False, lineterminator="\n").encode()
    with atomic_path(path) as scratch:
        scratch.write_bytes(zlib.compress(text, 9, 31) if path.suffix == ".gz" else text)


def read_episodes(path: PathLike) -> pd.DataFrame:
    """Open a table of episodes, also after a spreadsheet has saved it."""
    layout = read_layout(path, ["format_version"])
    try:
        table = pd.read_csv(
            path,
            sep=layout.delimiter,
            encoding=layout.encoding,
            skiprows=layout.skip_lines,
            names=[name or f"unnamed{n}" for n, name in enumerate(layout.columns)],
            dtype=str,
            skipinitialspace=True,
        ).dropna(how="all")
        if (pd.to_numeric(table["format_version"]) > FORMAT_VERSION).any():
            raise InputError("a newer flynn-lidar wrote it")
        table = table[list(COLUMNS)].apply(lambda column: column.str.strip())
        for name in ("success", "blocked"):
            table[name] = table[name].str.lower().map({"true": True, "false": False})
        table["duration_s"] = table["duration_s"].str.replace(",", ".")
        if len(gaps := table.columns[table.isna().any()]):
            raise InputError(f"column {gaps[0]} has a blank or a wrong value")
        table = table.astype(COLUMNS)
    except (KeyError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a usable table of episodes: {error}") from error
    if table.duplicated(["policy", "condition", "seed"]).any():
        raise InputError(f"{path} lists an episode twice")
    return table


def scored(table: pd.DataFrame) -> pd.DataFrame:
    """The episodes that count, with a ``clean`` column. Diverged physics is not the policy's."""
    table = table[table["outcome"] != "diverged"]
    return table.assign(clean=table["success"] & (table["contact_steps"] == 0))


def summarise(table: pd.DataFrame) -> dict[str, Any]:
    """One cell's scores. Shares are fractions, and None where there is nothing to count."""
    kept = scored(table)
    blocked, clear = kept[kept["blocked"]], kept[~kept["blocked"]]

    def mean(column: pd.Series) -> float | None:
        return float(column.mean()) if len(column) else None

    return {
        "scored": len(kept),
        "diverged": len(table) - len(kept),
        "blocked": len(blocked),
        "success": mean(kept["success"]),
        "success_interval": wilson(kept["success"].sum(), len(kept)),
        "clean_success_blocked": mean(blocked["clean"]),
        "clean_success_interval": wilson(blocked["clean"].sum(), len(blocked)),
        "success_blocked": mean(blocked["success"]),
        "success_clear": mean(clear["success"]),
        "mean_contact_events": mean(kept["contact_events"]),
        "mean_contact_steps": mean(kept["contact_steps"]),
        "mean_steps": mean(kept["steps"]),
    }
