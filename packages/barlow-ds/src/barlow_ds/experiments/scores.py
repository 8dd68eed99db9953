"""Scoring directions. No direction, as after a tie, counts as wrong."""

from typing import Any

import numpy as np

from .._shared.stats import wilson

Row = dict[str, Any]


def accuracy(found_deg: np.ndarray, true_deg: np.ndarray) -> Row:
    """The percentage right with its 95% interval, and the percentage given no direction."""
    right, pairs = int((found_deg == true_deg).sum()), len(found_deg)
    low, high = wilson(right, pairs)
    return {
        "pairs": pairs,
        "right_percent": 100 * right / pairs,
        "low_percent": 100 * low,
        "high_percent": 100 * high,
        "undecided_percent": 100 * float(np.isnan(found_deg).mean()),
    }


def draw_accuracy(axes: Any, rows: list[Row], x: str, by: str) -> None:
    """One curve with its interval for each value of the column ``by``."""
    for name in dict.fromkeys(row[by] for row in rows):
        series = sorted((row for row in rows if row[by] == name), key=lambda row: row[x])
        at, right, low, high = (
            [row[column] for row in series]
            for column in (x, "right_percent", "low_percent", "high_percent")
        )
        (line,) = axes.plot(at, right, ".-", label=name)
        axes.fill_between(at, low, high, color=line.get_color(), alpha=0.2, lw=0)
    axes.set_ylabel("right (%)")
