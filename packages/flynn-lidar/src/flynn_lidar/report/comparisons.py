"""The paper's paired tests, in its families, on success and on clean success."""

from collections.abc import Iterator
from typing import Any

from .._shared.stats import bonferroni, mcnemar
from ..evaluation.protocol import BLACKOUTS, FLICKERS, GEOMETRY, matrix_row
from ..evaluation.table import scored
from ..world.faults import Condition
from .published import LIDAR_BASELINES, NAMES
from .results import Results

WIRING_CONTROLS = ("shuffled", "small-world", "gru")
_ALPHA = 0.05

Cell = tuple[str, Condition]


def _families() -> Iterator[tuple[str, list[tuple[Cell, Cell]]]]:
    def against(models: tuple[str, ...], conditions: list[Condition]) -> list[tuple[Cell, Cell]]:
        return [(("flynn-lidar", c), (model, c)) for c in conditions for model in models]

    on, off = matrix_row(lidar=True), matrix_row(lidar=False)
    yield "matrix", against(LIDAR_BASELINES, GEOMETRY)
    yield "blackout", against(LIDAR_BASELINES, BLACKOUTS)
    yield "flicker", against(LIDAR_BASELINES, FLICKERS)
    for model in ("flynn-lidar", "flynn"):
        yield (
            f"LiDAR gain of {model}",
            [((model, a), (model, b)) for a, b in zip(on, off, strict=True)],
        )
    yield "new textures", against(("flynn", *LIDAR_BASELINES), [on[-1], off[-1]])
    yield "asymmetry", [((model, row[1]), (model, row[2])) for row in (on, off) for model in NAMES]
    yield "wiring", against(WIRING_CONTROLS, on)


def paired_tests(results: Results) -> list[dict[str, Any]]:
    """A row for each test whose two cells exist. A family keeps its full size all the same."""
    rows = []
    for family, pairs in _families():
        for pair in pairs:
            runs = [(results.compared.get(model), condition.label) for model, condition in pair]
            cells = [scored(run.cells[label]) for run, label in runs if run and label in run.cells]
            if len(cells) < 2:
                continue
            paired = cells[0].merge(cells[1], on=["seed", "blocked"])
            for outcome, kept in (("success", paired), ("clean", paired[paired["blocked"]])):
                if kept.empty:
                    continue
                first, second = kept[f"{outcome}_x"], kept[f"{outcome}_y"]
                test = mcnemar(first, second)
                adjusted = float(bonferroni([test.p_value], len(pairs))[0])
                winner = "first" if test.only_first > test.only_second else "second"
                rows.append(
                    {
                        "family": family,
                        "family_size": len(pairs),
                        "outcome": outcome,
                        "first": f"{pair[0][0]}, {pair[0][1].label}",
                        "second": f"{pair[1][0]}, {pair[1][1].label}",
                        "pairs": len(kept),
                        "difference_points": round(100 * float(first.mean() - second.mean()), 1),
                        "p": float(f"{test.p_value:.3g}"),
                        "p_adjusted": float(f"{adjusted:.3g}"),
                        "better": winner if adjusted < _ALPHA else "neither",
                    }
                )
    return rows
