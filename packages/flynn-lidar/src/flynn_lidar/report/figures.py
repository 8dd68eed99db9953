"""The report's figures. Each function returns None if the results lack what it needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .._shared.plots import COLOURS, new_figure, plain
from ..evaluation.protocol import BLACKOUT_ONSETS_S, BLACKOUTS, FLICKERS, MATRIX, matrix_row
from ..evaluation.table import WITHOUT
from ..world.faults import Condition
from . import published, tables
from .results import Results, Run

_MEASURES = (
    ("success", "success_interval", "success (%)"),
    ("clean_success_blocked", "clean_success_interval", "clean success (%)"),
)
_PALETTE = [*COLOURS, "#999933", "#882255", "#44AA99", "#BBBBBB", "#332288", "#663300"]
_MODEL_COLOURS = dict(zip(published.NAMES, COLOURS, strict=False))


def _series(run: Run, conditions: Sequence[Condition], key: str, interval: str) -> tuple[Any, Any]:
    cells = [run.scores.get(condition.label, {}) for condition in conditions]
    values = 100 * np.array([cell.get(key) for cell in cells], float)
    ends = 100 * np.array([cell.get(interval, (np.nan, np.nan)) for cell in cells])
    return values, abs(ends.T - values)


def _legend(figure: Figure, ax: Any) -> Figure:
    handles, labels = ax.get_legend_handles_labels()
    entries = dict(zip(labels, handles, strict=True))
    columns = 3 if max(map(len, entries)) < 30 else 2
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False
    )
    return figure


def _bars(runs: dict[str, Run], conditions: Sequence[Condition], title: str) -> Figure | None:
    """Bars with Wilson intervals; for the paper's models, a dash marks its figure."""
    runs = {
        name: run for name, run in runs.items() if any(c.label in run.cells for c in conditions)
    }
    if not runs:
        return None
    figure, axes = new_figure(2, 1, size_in=(max(8.5, 1.2 * len(conditions)), 6.2), sharex=True)
    width = 0.84 / len(runs)
    for index, (name, run) in enumerate(runs.items()):
        x = np.arange(len(conditions)) + (index + 0.5) * width - 0.42
        colour = _MODEL_COLOURS.get(name, _PALETTE[index % len(_PALETTE)])
        for ax, (key, interval, label) in zip(axes, _MEASURES, strict=True):
            values, errors = _series(run, conditions, key, interval)
            ax.bar(
                x,
                values,
                width,
                yerr=errors,
                color=colour,
                error_kw={"lw": 0.8},
                label=plain(published.NAMES.get(name, name)),
            )
            ax.set(ylabel=label, ylim=(0, 103))
        theirs = np.array(
            [published.SUCCESS_PERCENT.get((name, c.label)) for c in conditions], float
        )
        if np.isfinite(theirs).any():
            axes[0].scatter(
                x,
                theirs,
                s=22,
                c="white",
                marker="D",
                edgecolors="black",
                zorder=3,
                label="the paper's",
            )
    axes[1].set_xticks(range(len(conditions)), [c.label.replace("+", "\n") for c in conditions])
    axes[0].set_title(title)
    return _legend(figure, axes[0])


def matrix(results: Results) -> Figure | None:
    return _bars(results.main, MATRIX, "Robustness matrix")


def new_textures(results: Results) -> Figure | None:
    return _bars(results.main, [c for c in MATRIX if c.textures == "ood"], "New textures")


def flicker(results: Results) -> Figure | None:
    return _bars(results.main, FLICKERS, "Both eyes flicker")


def controls(results: Results) -> Figure | None:
    row = matrix_row(lidar=True)
    runs = {
        name: run
        for name, run in results.runs.items()
        if run.model not in ("flynn", "efficientnet", "mobilenet")
        and all(c.label in run.cells for c in row)
    }
    return _bars(runs, row, "Controls")


def silencing(results: Results) -> Figure | None:
    """Each silenced run, after the run of the same policy intact."""
    runs: dict[str, Run] = {}
    for name, run in results.runs.items():
        if run.notes.get("silenced"):
            intact = name.partition(WITHOUT)[0]
            runs |= {n: results.runs[n] for n in (intact, name) if n in results.runs}
    conditions = [Condition(), Condition("blind"), Condition(lidar=False)]
    return _bars(runs, conditions, "Cells held at rest")


def blackout(results: Results) -> Figure | None:
    runs = {model: run for model, run in results.main.items() if BLACKOUTS[0].label in run.cells}
    if not runs:
        return None
    figure, axes = new_figure(1, 2, size_in=(9, 4.2))
    for index, (model, run) in enumerate(runs.items()):
        colour = _MODEL_COLOURS[model]
        # Side by side, as equal scores would hide each other.
        onsets_s = np.add(BLACKOUT_ONSETS_S, 0.13 * (index - (len(runs) - 1) / 2))
        for ax, (key, interval, label) in zip(axes, _MEASURES, strict=True):
            values, errors = _series(run, BLACKOUTS, key, interval)
            ax.errorbar(
                onsets_s, values, errors, fmt="o-", color=colour, label=published.NAMES[model]
            )
            ax.set(
                xlabel="both eyes fail from (s)",
                ylabel=label,
                ylim=(0, 103),
                xticks=BLACKOUT_ONSETS_S,
            )
        theirs = np.array(
            [published.SUCCESS_PERCENT.get((model, c.label)) for c in BLACKOUTS], float
        )
        if np.isfinite(theirs).any():
            axes[0].plot(
                BLACKOUT_ONSETS_S,
                theirs,
                "D:",
                color=colour,
                mfc="white",
                label=f"{published.NAMES[model]} in the paper",
            )
    return _legend(figure, axes[0])


def energy(results: Results) -> Figure | None:
    if not (rows := tables.cost(results)):
        return None
    panels = {
        "macs_m": "MACs a step (millions)",
        "mj_full": "mJ an episode, full vision",
        "mj_blind": "mJ an episode, blind",
    }
    figure, axes = new_figure(1, 3, size_in=(10, 3.4), sharey=True)
    y = np.arange(len(rows))
    for ax, (key, label) in zip(axes, panels.items(), strict=True):
        for shift, prefix, who in ((-0.2, "", "ours"), (0.2, "paper_", "the paper's")):
            ax.barh(y + shift, np.array([row[prefix + key] for row in rows], float), 0.4, label=who)
        ax.set(xlabel=label, yticks=y, yticklabels=[row["model"] for row in rows])
    axes[0].invert_yaxis()
    return _legend(figure, axes[0])


def geometry(results: Results) -> Figure | None:
    runs = [run for run in results.runs.values() if "geometry" in run.notes]
    if not runs:
        return None
    figure, axes = new_figure(2, len(runs), size_in=(1.5 + 2.9 * len(runs), 6), squeeze=False)
    for column, run in zip(axes.T, runs, strict=True):
        for ax, plane in zip(column, ("eyes_plane", "lidar_plane"), strict=True):
            for label, points in run.notes["geometry"][plane].items():
                ax.scatter(*np.transpose(points), s=9, alpha=0.7, label=label)
            ax.set(xticks=[], yticks=[], xlabel="PC 1", ylabel="PC 2")
        column[0].set_title(plain(run.name))
    for ax in axes[:, -1]:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def learning(results: Results) -> Figure | None:
    runs = [run for run in results.runs.values() if run.curve and "full_clean" in run.curve[0]]
    if not runs:
        return None
    figure, axes = new_figure(1, 3, size_in=(10, 4.4), sharey=True)
    seen = [row["samples"] or 1 for run in runs for row in run.curve]
    # Whole powers of ten, or the labels between them would collide.
    limits = 10 ** np.floor(np.log10(min(seen))), 10 ** np.ceil(np.log10(max(seen) + 1))
    for ax, label in zip(axes, ("full", "blind", "full+no-lidar"), strict=True):
        column = f"{label}_clean".replace("-", "_")  # As `read_csv` spells it.
        for index, run in enumerate(runs):
            samples, clean = np.array([(row["samples"], row[column]) for row in run.curve], float).T
            style = "o-" if index < len(COLOURS) else "s--"
            ax.plot(samples, 100 * clean, style, ms=3, label=plain(run.name))
        ax.set(title=label, xlabel="samples", xscale="log", xlim=limits, ylim=(-3, 103))
        ax.tick_params(which="minor", labelbottom=False)
    axes[0].set_ylabel("held-out clean success (%)")
    return _legend(figure, axes[0])
