"""flynn-lidar's saved episodes still open, and its claims page says what they hold."""

from collections import Counter
from pathlib import Path

import pytest

from flynn_lidar.report import comparisons, tables
from flynn_lidar.report.results import read_results

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks/results/flynn"


@pytest.mark.parametrize(("preset", "models"), [("default", 5), ("paper", 1)])
def test_the_page_has_the_saved_matrix(preset, models):
    rows = tables.matrix(read_results(RESULTS, preset))
    assert [row["episodes"] for row in rows] == [500] * 10 * models
    cells = [f"{r['success']:g}, **{r['clean']:g}** ({r['paper_success']:g})" for r in rows]
    page = (ROOT / "docs/flynn-lidar/claims.md").read_text("utf-8")
    for first in range(0, len(cells), 5):
        assert " | ".join(cells[first : first + 5]) in page


def test_no_family_of_tests_lacks_a_model():
    tests = comparisons.paired_tests(read_results(RESULTS))
    made = Counter(test["family"] for test in tests if test["outcome"] == "success")
    assert made == {test["family"]: test["family_size"] for test in tests}
    assert (made["matrix"], made["blackout"], made["flicker"]) == (24, 12, 6)
