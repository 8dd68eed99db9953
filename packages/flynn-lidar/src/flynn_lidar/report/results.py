"""A folder of saved runs."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from .._shared.errors import InputError
from .._shared.tables import read_csv, read_layout
from ..evaluation.table import FORMAT_VERSION, read_episodes, summarise
from ..training.trainer import curve_path
from .published import NAMES


@dataclass
class Run:
    """One policy's episodes and scores by condition, and what its experiment noted beside them."""

    name: str
    cells: dict[str, pd.DataFrame]
    notes: dict[str, Any]
    curve: list[dict[str, float | None]]
    scores: dict[str, dict[str, Any]] = field(init=False)

    def __post_init__(self) -> None:
        self.scores = {label: summarise(cell) for label, cell in self.cells.items()}

    @property
    def model(self) -> str | None:
        return self.notes.get("model", {}).get("name")

    @property
    def preset(self) -> str | None:
        return self.notes.get("model", {}).get("preset")


@dataclass
class Results:
    """``main`` has one run for each of the paper's models that is present, under one preset."""

    runs: dict[str, Run]
    main: dict[str, Run]
    latency_ms: dict[str, float | None]


def _read_run(path: Path) -> Run:
    name = path.name.removesuffix(".gz").removesuffix(".csv")
    table = read_episodes(path)
    if table["policy"].nunique() > 1 or table["world_version"].nunique() > 1:
        raise InputError(f"{path} mixes policies or versions of the world")
    notes_path, curve = path.with_name(f"{name}.json"), curve_path(path.with_name(f"{name}.csv"))
    notes = {}
    if notes_path.exists():
        try:
            notes = json.loads(notes_path.read_text("utf-8-sig"))
            matches = notes["format_version"] <= FORMAT_VERSION and set(table["policy"]) <= {
                notes["policy"]
            }
        except (ValueError, KeyError, TypeError):
            matches = False
        if not matches:
            raise InputError(
                f"{notes_path} does not describe {path.name}, or is from a newer version"
            )
    rows = read_csv(curve) if curve.exists() else []
    numbers = [{column: row.number(column) for column in row} for row in rows]
    return Run(name, dict(list(table.groupby("condition"))), notes, numbers)


def read_results(folder: Path) -> Results:
    """Every table of episodes in a folder. Other files are passed over."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    tables = sorted([*folder.glob("[!.]*.csv"), *folder.glob("[!.]*.csv.gz")])
    runs: dict[str, Run] = {}
    for path in tables:
        if {"policy", "outcome"} <= set(read_layout(path).columns):
            run = _read_run(path)
            if runs.setdefault(run.name, run) is not run:
                raise InputError(f"{folder} has two tables named {run.name}; keep one")
    if not any(run.cells for run in runs.values()):
        raise InputError(f"{folder} holds no episodes; `flynn-lidar evaluate --out` saves some")
    if (
        len(
            {
                v
                for run in runs.values()
                for cell in run.cells.values()
                for v in cell["world_version"]
            }
        )
        > 1
    ):
        raise InputError(f"{folder} mixes versions of the world, which cannot be compared")
    # The fullest runs win, then the lowest seeds.
    ranked = sorted(runs.values(), key=lambda run: (-len(run.cells), run.name))
    trained = [run for run in ranked if run.model in NAMES and run.cells]
    main = {}
    for model in NAMES:
        if found := [
            run for run in trained if (run.model, run.preset) == (model, trained[0].preset)
        ]:
            main[model] = found[0]
    timings = read_csv(folder / "latency.csv") if (folder / "latency.csv").exists() else []
    return Results(runs, main, {row["model"]: row.number("median_ms") for row in timings})
