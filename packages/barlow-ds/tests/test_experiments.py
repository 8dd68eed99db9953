"""The paper's experiments, through Hydra as users run them."""

import csv

import numpy as np
import pytest

from barlow_ds._shared.stimuli.dots import moving_objects
from barlow_ds.experiments.table1 import operations


@pytest.fixture
def experiment(command, tmp_path):
    def run(name, *settings):
        overrides = [f"experiment.{setting}" for setting in settings]
        where = f"hydra.sweep.dir={tmp_path}"
        status, _, err = command("experiment", f"experiment={name}", *overrides, where, "-m")
        assert status == 0, err
        assert list(tmp_path.glob("0/*.png"))
        return list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))

    return run


def percent(rows, **wanted):
    (row,) = (r for r in rows if all(r[name] == str(value) for name, value in wanted.items()))
    assert float(row["low_percent"]) <= float(row["right_percent"]) <= float(row["high_percent"])
    return float(row["right_percent"])


def test_only_the_preferred_direction_fires(experiment):
    rows = experiment("one_dimension")
    assert [(row["motion"], row["spikes"]) for row in rows] == [("preferred", "8"), ("null", "0")]


def test_worked_example(experiment):
    fired = {row["neuron"]: row["fired_at"] for row in experiment("worked_example")}
    assert fired["lower left"] == "(3,2) (3,3) (4,3) (5,3)"
    assert (fired["down"], fired["right"]) == ("(3,3)", "")


def test_rasters(experiment):
    rows = experiment("rasters")
    assert len(rows) == 3
    assert all(row["found_deg"] == row["true_deg"] for row in rows)


def test_sizes_as_a_sweep(experiment):
    rows = experiment("sizes", "pairs=640", "seed=3,4")
    assert percent(rows, seed=4, rule="paper", pixels=1) == 100
    assert percent(rows, seed=3, rule="paper", pixels="all") < 100
    assert percent(rows, seed=3, rule="default", pixels="all") == 100


def test_coherence(experiment):
    rows = experiment("coherence", "percents=[0,30]", "pairs=200")
    assert 5 < percent(rows, rule="paper", coherence_percent=0) < 20
    assert percent(rows, rule="default", coherence_percent=0) < 2
    assert percent(rows, rule="paper", coherence_percent=30) > 98


def test_table_1(experiment):
    rows = experiment("table1", "pairs=1500", "levels=[0,300]")
    noisy = {"noise": "redrawn", "level_percent": 300}
    assert 70 < percent(rows, method="paper", **noisy) < 90
    assert percent(rows, method="default", **noisy) > 98
    assert rows[-1]["printed_percent"] == "70.125"
    assert (rows[-2]["pairs"], float(rows[-2]["p_adjusted"]) < 0.001) == ("450", True)


def test_photographs(experiment):
    rows = experiment("photographs", "names=[gravel,ihc]", "side_px=96", "distances_px=[8]")
    assert percent(rows, rule="default", shift_px=8) == 100
    assert percent(rows, rule="default", shift_px="unrelated") == 100
    assert percent(rows, rule="paper", shift_px="unrelated") < 50


def test_a_bad_setting_gets_one_line(command, tmp_path):
    status, _, err = command(
        "experiment", "experiment=table1", "experiment.cnn=[deep]", f"hydra.run.dir={tmp_path}"
    )
    assert (status, err.count("\n")) == (1, 1)


def test_the_cnn_learns_and_has_the_papers_shape():
    pytest.importorskip("torch")
    from barlow_ds import cnn

    before, after, true_deg, _ = moving_objects(1500, pixels=[24], side=32, seed=5)
    network = cnn.train(before[:1300], after[:1300], true_deg[:1300], samples=8000, seed=0)
    assert np.mean(cnn.predict(network, before[1300:], after[1300:]) == true_deg[1300:]) > 0.3
    first, second, dense = (p.numel() for p in network.parameters() if p.ndim > 1)
    assert (first, second, dense) == (16 * 2 * 9, 32 * 16 * 9, 8 * 8 * 32 * 8)
    assert operations("cnn_clean").macs == 32 * 32 * first + 16 * 16 * second + dense
