"""A folder of saved runs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from .._shared.errors import InputError
from .._shared.tables import read_csv, read_layout
from ..evaluation.table import FORMAT_VERSION, read_episodes, summarise
from ..training.curve import read_curve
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
    """``compared`` has one run for each trained model that is present, all under one preset."""

    runs: dict[str, Run]
    compared: dict[str, Run]
    latency_ms: dict[str, float | None]

    @property
    def main(self) -> dict[str, Run]:
        """Those of the paper's five models, in its order."""
        return {model: self.compared[model] for model in NAMES if model in self.compared}


def _read_run(path: Path) -> Run:
    name = path.name.removesuffix(".gz").removesuffix(".csv")
    table = read_episodes(path)
    if table["policy"].nunique() > 1 or table["world_version"].nunique() > 1:
        raise InputError(f"{path} mixes policies or versions of the world")
    notes_path = path.with_name(f"{name}.json")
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
    curve = read_curve(path.with_name(f"{name}.safetensors"))
    return Run(name, dict(list(table.groupby("condition"))), notes, curve)


def _compared(runs: Iterable[Run], preset: str | None) -> dict[str, Run]:
    """Each model's fullest run, then the first by name, under this preset or the fullest one."""
    studies: dict[str | None, dict[str, Run]] = {}
    for run in sorted(runs, key=lambda run: (-len(run.cells), run.name)):
        if run.model and run.cells:
            studies.setdefault(run.preset, {}).setdefault(run.model, run)
    if preset is None:
        return max(studies.values(), key=_paper_cells, default={})
    if preset not in studies:
        raise InputError(f"no run of `experiment=model` here has the {preset} preset")
    return studies[preset]


def _paper_cells(study: dict[str, Run]) -> int:
    return sum(len(run.cells) for model, run in study.items() if model in NAMES)


def read_results(folder: Path, preset: str | None = None) -> Results:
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
    cells = [cell for run in runs.values() for cell in run.cells.values()]
    if len({cell["world_version"].iloc[0] for cell in cells}) > 1:
        raise InputError(f"{folder} mixes versions of the world, which cannot be compared")
    timings = read_csv(folder / "latency.csv") if (folder / "latency.csv").exists() else []
    latency_ms = {row["model"]: row.number("median_ms") for row in timings}
    return Results(runs, _compared(runs.values(), preset), latency_ms)
