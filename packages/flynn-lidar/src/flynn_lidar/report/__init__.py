"""From saved episodes to the paper's tables and figures, ours beside its own."""

import re
from pathlib import Path
from typing import Any

from .._shared.errors import InputError
from .._shared.files import atomic_path
from .._shared.plots import save_figure
from .._shared.tables import columns_of, write_csv
from . import comparisons, figures, tables
from .results import read_results

_TABLES = {
    "compared": ("The run that stands for each model", tables.compared),
    "matrix": ("Robustness matrix (the paper's Table I)", tables.matrix),
    "blackout": ("Blackout", tables.blackout),
    "flicker": ("Flicker", tables.flicker),
    "cost": ("Operations and energy (Table II)", tables.cost),
    "budgets": ("Training budgets (Table III)", tables.budgets),
    "geometry": ("State geometry", tables.geometry),
    "seed-spread": ("Spread over training seeds", tables.seed_spread),
    "tests": ("Paired McNemar tests, with Bonferroni's correction", comparisons.paired_tests),
    "cells": ("Every run and condition", tables.all_cells),
}
_FIGURES = {
    "matrix": ("Robustness matrix (the paper's Figure 2)", figures.matrix),
    "new-textures": ("New textures (Figure 3)", figures.new_textures),
    "blackout": ("Blackout onset (Figure 4)", figures.blackout),
    "flicker": ("Flicker (Figure 5)", figures.flicker),
    "energy": ("Energy (Figure 6)", figures.energy),
    "geometry": ("Final states on two principal components (Figures 7 and 8)", figures.geometry),
    "controls": ("Controls", figures.controls),
    "silencing": ("Silencing", figures.silencing),
    "learning": ("Learning curves", figures.learning),
}
_PREFACE = """# flynn-lidar report

Shares are in percent, with Wilson 95% intervals. Clean success is the share of blocked layouts
reached with no contact. Columns that start with `paper_` are the paper's own figures.
"""


def _markdown(rows: list[dict[str, Any]]) -> str:
    def text(value: Any) -> str:
        # Run names are file names, and must stay text.
        return (
            ""
            if value is None
            else re.sub(r"([\\`*\[\]<>|&])", r"\\\1", " ".join(str(value).split()))
        )

    columns = columns_of(rows)
    lines = [
        columns,
        ["---"] * len(columns),
        *([text(row.get(c)) for c in columns] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def report(folder: Path, out: Path, preset: str | None = None) -> dict[str, list[dict[str, Any]]]:
    """Write ``report.md``, a CSV file for each table and the figures; return the tables.

    Models are compared under one ``preset``: by default, the one with most of the paper's cells.
    """
    results = read_results(folder, preset)
    if out.resolve() == folder.resolve():
        raise InputError("write the report to another folder than the results")
    made, page = {}, [_PREFACE]
    for name, (title, draw) in _FIGURES.items():
        if figure := draw(results):
            save_figure(figure, out / f"{name}.png", dpi=100)
            page.append(f"## {title}\n\n![{title}]({name}.png)\n")
    for name, (title, build) in _TABLES.items():
        if rows := build(results):
            made[name] = rows
            write_csv(out / f"{name}.csv", rows)
            page.append(f"## {title}\n\n{_markdown(rows)}\n")
    with atomic_path(out / "report.md") as scratch:
        scratch.write_text("\n".join(page), "utf-8")
    return made
