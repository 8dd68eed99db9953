"""The report's tables of scores and costs."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._shared.ops import energy_mj
from ..evaluation.protocol import BLACKOUTS, FLICKERS, MATRIX, matrix_row
from ..evaluation.table import summarise
from ..world.faults import Condition
from . import published
from .results import Results, Run

Rows = list[dict[str, Any]]


def percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 1)


def _rounded(value: float | None, digits: int = 2) -> float | None:
    return None if value is None else round(value, digits)


def _cell(run: Run, label: str) -> dict[str, Any]:
    scores = run.scores[label]
    low, high = map(percent, scores["success_interval"])
    clean_low, clean_high = map(percent, scores["clean_success_interval"])
    return {
        "condition": label,
        "episodes": scores["scored"],
        "diverged": scores["diverged"],
        "success": percent(scores["success"]),
        "success_low": low,
        "success_high": high,
        "clean": percent(scores["clean_success_blocked"]),
        "clean_low": clean_low,
        "clean_high": clean_high,
        "success_blocked": percent(scores["success_blocked"]),
        "success_clear": percent(scores["success_clear"]),
        "contact_events": _rounded(scores["mean_contact_events"]),
        "contact_steps": _rounded(scores["mean_contact_steps"], 1),
    }


def compared(results: Results) -> Rows:
    return [
        {
            "model": model,
            "preset": run.preset,
            "run": run.name,
            "description": run.notes.get("description"),
        }
        for model, run in sorted(results.compared.items())
    ]


def all_cells(results: Results) -> Rows:
    return [
        {
            "run": run.name,
            **_cell(run, label),
            "paper_success": published.SUCCESS_PERCENT.get((cell["model"].iloc[0], label)),
        }
        for run in results.runs.values()
        for label, cell in run.cells.items()
    ]


def _beside_paper(results: Results, conditions: Iterable[Condition]) -> Rows:
    return [
        {
            "model": published.NAMES[model],
            **_cell(run, condition.label),
            "paper_success": published.SUCCESS_PERCENT.get((model, condition.label)),
            "paper_collisions": published.COLLISIONS.get((model, condition.label)),
        }
        for condition in conditions
        for model, run in results.main.items()
        if condition.label in run.cells
    ]


def matrix(results: Results) -> Rows:
    return _beside_paper(results, MATRIX)


def blackout(results: Results) -> Rows:
    return _beside_paper(results, BLACKOUTS)


def flicker(results: Results) -> Rows:
    return _beside_paper(results, FLICKERS)


def cost(results: Results) -> Rows:
    rows = []
    for model, run in results.main.items():
        macs = sum(run.notes["macs"].values())
        steps = [run.scores.get(label, {}).get("mean_steps") for label in ("full", "blind")]
        full_mj, blind_mj = (count and round(energy_mj(macs * count), 2) for count in steps)
        ours = round(run.notes["parameters"] / 1e6, 2), round(macs / 1e6, 2), full_mj, blind_mj
        row: dict[str, Any] = {"model": published.NAMES[model]}
        names = "parameters_m", "macs_m", "mj_full", "mj_blind"
        for name, value, theirs in zip(names, ours, published.COST[model], strict=True):
            row |= {name: value, f"paper_{name}": theirs}
        rows.append(row | {"latency_ms": results.latency_ms.get(model)})
    return rows


def budgets(results: Results) -> Rows:
    return [
        {
            "run": run.name,
            "samples": int(run.curve[-1]["samples"] or 0),
            "learning_rate": run.notes.get("recipe", {}).get("learning_rate"),
            "final_loss": run.curve[-1]["loss"],
            "cpu_minutes": round(sum(row["cpu_seconds"] or 0 for row in run.curve) / 60, 1),
        }
        for run in results.runs.values()
        if run.curve
    ]


def geometry(results: Results) -> Rows:
    rows = []
    for run in results.runs.values():
        if found := run.notes.get("geometry"):
            row = {"run": run.name, "seeds": found["seeds"]}
            theirs = published.GEOMETRY.get(run.model or "", (None,) * 3)
            names = "cosine_lidar_on", "cosine_lidar_off", "fisher_blind"
            for name, value in zip(names, theirs, strict=True):
                row |= {name: round(found[name], 4), f"paper_{name}": value}
            rows.append(row)
    return rows


def seed_spread(results: Results) -> Rows:
    """Across runs that differ in their training seed alone, on the layouts that all drove."""
    groups: dict[tuple[Any, ...], dict[int, Run]] = {}
    for run in results.runs.values():
        if run.model:
            settings = json.dumps([run.notes.get(k) for k in ("recipe", "graph")], sort_keys=True)
            by_seed = groups.setdefault((run.model, run.preset, settings), {})
            by_seed.setdefault(run.notes.get("seed", 0), run)
    rows = []
    for (model, preset, _), by_seed in groups.items():
        runs = by_seed.values()
        for label in (condition.label for condition in matrix_row(lidar=True)):
            cells = [run.cells[label] for run in runs if label in run.cells]
            if len(cells) < 2:
                continue
            common = set.intersection(*(set(cell["seed"]) for cell in cells))
            scores = [summarise(cell[cell["seed"].isin(common)]) for cell in cells]
            row = {"model": model, "preset": preset, "condition": label, "runs": len(cells)}
            for name, key in (("success", "success"), ("clean", "clean_success_blocked")):
                shares = np.array([score[key] for score in scores], float)
                row |= {
                    f"{name}_{f.__name__}": percent(float(f(shares)))
                    for f in (np.mean, np.min, np.max)
                }
            rows.append(row)
    return rows
