import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from flynn_lidar import (
    PAPER_SEEDS,
    Condition,
    Episode,
    InputError,
    evaluate,
    load_subject,
    read_episodes,
    summarise,
)
from flynn_lidar.evaluation.evaluate import parse_seeds, state_path
from flynn_lidar.evaluation.geometry import fisher_score, superposition_cosine
from flynn_lidar.evaluation.runner import run_episodes
from flynn_lidar.resources import exclusive

RESULTS = Path(__file__).parents[3] / "benchmarks/results/flynn"
NOISY = Condition("left-off", scanner="realistic", flicker_duty=0.5)


def test_seeds():
    assert list(parse_seeds("3:6")) == [3, 4, 5] and list(parse_seeds("7")) == [7]
    assert parse_seeds("paper") == PAPER_SEEDS and (len(PAPER_SEEDS), PAPER_SEEDS[-1]) == (
        500,
        1498,
    )
    for wrong in ("5:5", "-1:3", "a:b", "1:", "0:9999999999999"):
        with pytest.raises(InputError):
            parse_seeds(wrong)


def test_the_bundled_policy_drives_cleanly_on_either_sense(bundled):
    for condition in (Condition("blind"), Condition(lidar=False)):
        assert summarise(evaluate(bundled, range(32), condition))["clean_success_blocked"] >= 0.9


def test_an_episode_is_the_same_to_the_bit_in_any_company(bundled):
    def ends(seeds):
        episodes = (Episode(seed, NOISY if seed < 3 else Condition()) for seed in seeds)
        return {
            e.seed: e.robot.data.qpos.tobytes() for _, e in run_episodes(bundled.pilot(), episodes)
        }

    # In the crowd, they start late, in rows that other episodes have used.
    alone, crowded = ends([0, 1, 2]), ends([*range(10, 42), 2, 0, 1])
    assert alone == {seed: crowded[seed] for seed in alone}


def test_a_killed_evaluation_resumes_in_another_process(bundled, tmp_path, monkeypatch):
    out = tmp_path / "episodes.csv"
    faults = ["--vision", "left-off", "--scanner", "realistic", "--flicker", "0.5"]
    command = [sys.executable, "-m", "flynn_lidar", "evaluate", "bundled", "--seeds", "0:24"]
    with subprocess.Popen([*command, *faults, "--out", out, "--states", "whole"]) as process:
        while not list(tmp_path.glob("*.states/[!.]*")) and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    saved = read_episodes(out)["seed"].tolist()
    assert 0 < len(saved) < 24
    theirs = np.load(state_path(out, "whole", NOISY, saved[0]))

    started = []
    monkeypatch.setattr(
        sys.modules[evaluate.__module__], "Episode", lambda s, c: started.append(s) or Episode(s, c)
    )
    resumed = evaluate(bundled, range(24), NOISY, out=out, states="whole")
    assert sorted(started + saved) == list(range(24))
    fresh = tmp_path / "fresh.csv.gz"
    pd.testing.assert_frame_equal(
        resumed, evaluate(bundled, range(24), NOISY, out=fresh, states="whole")
    )
    pd.testing.assert_frame_equal(read_episodes(out), read_episodes(fresh))
    assert (np.load(state_path(fresh, "whole", NOISY, saved[0])) == theirs).all()
    assert len(pd.read_csv(fresh)) == 24


def test_results_are_never_mixed_or_overwritten(bundled, tmp_path):
    out, notes = tmp_path / "episodes.csv", tmp_path / "notes.csv"
    evaluate(bundled, [0], out=out)
    notes.write_text("my,own\n1,2\n")
    before = out.read_bytes()
    for other in (load_subject("reflex"), load_subject(silence=["BM_Vib"])):
        with pytest.raises(InputError, match="never mixed"):
            evaluate(other, [1], out=out)
    with pytest.raises(InputError, match=r"notes\.csv"):
        evaluate(bundled, [0], out=notes)
    with exclusive(out), pytest.raises(InputError, match="another process"):
        evaluate(bundled, [1], out=out)
    assert out.read_bytes() == before and notes.read_text() == "my,own\n1,2\n"
    assert evaluate(bundled, [0], Condition("blind"), out=out)["condition"].tolist() == ["blind"]
    assert len(read_episodes(out)) == 2


def test_a_table_survives_a_spreadsheet(tmp_path):
    out = tmp_path / "episodes.csv"
    table = evaluate(load_subject("teacher"), [0, 1], out=out)
    text = out.read_text().replace(",", ";").replace(".", ",").replace("True", "TRUE")
    out.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    pd.testing.assert_frame_equal(read_episodes(out), table)


def test_diverged_episodes_are_counted_and_not_scored():
    table = pd.DataFrame(
        {
            "outcome": ["success", "success", "success", "stall", "diverged"],
            "success": [True, True, True, False, False],
            "blocked": [True, True, False, True, True],
            "contact_steps": [0, 3, 0, 0, 900],
            "contact_events": [0, 1, 0, 0, 9],
            "steps": 100,
        }
    )
    scores = summarise(table)
    assert (scores["success"], scores["clean_success_blocked"]) == (3 / 4, 1 / 3)
    assert (scores["scored"], scores["diverged"], scores["mean_contact_events"]) == (4, 1, 1 / 4)


def test_silencing_the_whiskers_takes_away_the_lidar_alone():
    subject = load_subject(silence=["BM_Vib"])
    sighted, blind = (
        summarise(evaluate(subject, range(16), Condition(v))) for v in ("full", "blind")
    )
    assert sighted["clean_success_blocked"] > 0.8 and blind["clean_success_blocked"] < 0.3


def test_geometry():
    blind, left, right = np.zeros((1, 3)) + 5, np.array([[6.0, 5, 5]]), np.array([[5.0, 6, 5]])
    assert superposition_cosine(left + right - blind, right, left, blind) == pytest.approx(1)
    assert superposition_cosine(left, right, left, blind) == pytest.approx(0.5**0.5)
    assert fisher_score(np.array([[-1.0], [1]]), np.array([[2.0], [4]])) == 9 / 2


def test_the_reference_policy_still_drives_as_its_saved_episodes_say(flywire):
    subject = load_subject(RESULTS / "flynn-lidar.safetensors", flywire)
    now = evaluate(subject, range(16), [Condition("blind"), Condition(lidar=False)])
    both = now.merge(read_episodes(RESULTS / "reference.csv.gz"), on=["condition", "seed"])
    # Another CPU rounds differently, which may tip a close choice between two sides.
    assert len(both) == 32 and (abs(both["steps_x"] - both["steps_y"]) <= 5).mean() > 0.8
    assert summarise(now)["clean_success_blocked"] >= 0.9
