import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from flynn_lidar import InputError, experiments
from flynn_lidar.evaluation.protocol import jobs_for
from flynn_lidar.evaluation.table import as_table, write_episodes
from flynn_lidar.report import figures, report, tables
from flynn_lidar.report.comparisons import paired_tests
from flynn_lidar.report.published import NAMES
from flynn_lidar.report.results import read_results


def invent(folder, run, model, failures, preset="default", cells="paper", **notes):
    stamp = {"format_version": 1, "world_version": 1, "model": model, "policy": "p"}
    fixed = {"blocked": True, "contact_events": 0, "contact_steps": 0, "steps": 250}
    rows = [
        stamp
        | fixed
        | {"seed": seed, "condition": condition.label, "success": seed not in failures}
        | {"outcome": "timeout" if seed in failures else "success", "duration_s": 5}
        for condition, seed in jobs_for(cells, 40)
    ]
    write_episodes(folder / f"{run}.csv.gz", as_table(rows))
    about = {"model": {"name": model, "preset": preset}, "parameters": 1, "macs": {"all": 4e6}}
    (folder / f"{run}.json").write_text(json.dumps(stamp | about | notes))


@pytest.fixture
def invented(tmp_path):
    """Five models on 40 seeds. FLYNN-LiDAR fails seeds 0 and 1; the others fail 1 to 20."""
    for model in NAMES:
        invent(tmp_path, model, model, range(2) if model == "flynn-lidar" else range(1, 21))
    return tmp_path


def test_the_papers_families_and_their_arithmetic(invented):
    tests = [test for test in paired_tests(read_results(invented)) if test["outcome"] == "success"]
    sizes = Counter(test["family"] for test in tests)
    families = "matrix", "blackout", "flicker", "LiDAR gain of flynn-lidar", "new textures"
    assert [sizes[family] for family in families] == [24, 12, 6, 5, 8]
    p = stats.chi2.sf((19 - 1 - 1) ** 2 / 20, 1)
    assert tests[0]["p_adjusted"] == pytest.approx(24 * p, rel=0.01)
    assert (tests[0]["difference_points"], tests[0]["better"]) == (45, "first")
    assert {test["better"] for test in tests if test["family"] == "asymmetry"} == {"neither"}


def test_the_report_sets_ours_beside_the_papers(invented):
    made = report(invented, invented / "report")
    first = made["matrix"][0]
    assert (first["model"], first["success"], first["paper_success"]) == ("FLYNN-LiDAR", 95, 96.6)
    wilson = stats.binomtest(38, 40).proportion_ci(method="wilson")
    np.testing.assert_allclose(
        [first["success_low"], first["success_high"]], np.multiply(wilson, 100), atol=0.05
    )
    assert made["cost"][0]["mj_full"] == 4.6  # 4e6 MACs for 250 steps, at 4.6 pJ.
    page = (invented / "report/report.md").read_text()
    assert all(f"({path.name})" in page for path in (invented / "report").glob("*.png"))
    assert (invented / "report/blackout.png").exists()


def test_the_report_does_not_wait_for_torch():
    code = "import sys, flynn_lidar.report; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_models_are_compared_under_one_preset(invented):
    with pytest.raises(InputError, match="paper preset"):
        read_results(invented, "paper")
    invent(invented, "a-paper", "flynn-lidar", range(10), preset="paper")
    invent(invented, "a-gru", "gru", [], preset="paper", cells="lidar-on")
    assert [run.name for run in read_results(invented).main.values()] == list(NAMES)
    results = read_results(invented, "paper")
    assert [row["run"] for row in tables.compared(results)] == ["a-paper", "a-gru"]
    assert {row["success"] for row in tables.matrix(results)} == {75}
    rivals = {t["second"].split(",")[0] for t in paired_tests(results) if t["family"] == "wiring"}
    assert rivals == {"gru"}


def test_the_spread_takes_runs_that_differ_in_their_seed_alone(tmp_path):
    def add(run, failures, seed, samples=100, graph="a"):
        notes = {"seed": seed, "recipe": {"samples": samples}, "graph": {"fingerprint": graph}}
        invent(tmp_path, run, "flynn-lidar", range(failures), cells="full", **notes)

    add("first", 0, seed=0)
    add("first-copy", 0, seed=0)
    add("second", 4, seed=1)
    add("shorter", 20, seed=2, samples=10)
    add("elsewhere", 20, seed=3, graph="b")
    [row] = tables.seed_spread(read_results(tmp_path))
    assert [row[key] for key in ("runs", "success_min", "success_mean")] == [2, 90, 95]


def test_silenced_cells_are_shown_beside_their_own_policy(invented):
    names = ["mine", "mine-without-left", "other-without-left"]
    for name in names:
        silenced = "left" if "without" in name else None
        invent(invented, name, "flynn-lidar", [], cells="silencing", silenced=silenced)
    [legend] = figures.silencing(read_results(invented)).legends
    assert [text.get_text() for text in legend.get_texts()] == names


def test_an_experiment_resumes_and_refuses_other_settings(tmp_path):
    def run(samples, name=None):
        recipe = {"samples": samples, "batch": 1}
        return experiments.model(
            tmp_path, "gru", "default", 0, None, recipe, "full", 1, 1, "cpu", None, name
        )

    rows = run(10)
    saved = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.safetensors")}
    assert run(10) == rows and all(path.stat().st_mtime_ns == at for path, at in saved.items())
    assert list(read_results(tmp_path).runs) == ["gru-default-0"] and len(saved) == 1
    assert report(tmp_path, tmp_path / "report")["budgets"][0]["samples"] == 10
    assert (tmp_path / "report/learning.png").exists()
    with pytest.raises(InputError, match="other settings"):
        run(20)
    run(20, "longer")
    assert list(read_results(tmp_path).runs) == ["gru-default-0", "longer"]
