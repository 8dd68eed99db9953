import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from footage import approach, write_video
from omegaconf import OmegaConf

import locust_lgmd
from locust_lgmd import Detector, InputError, detect
from locust_lgmd._shared.stimuli.looming import looming_square
from locust_lgmd.baselines import LGMD1, LGMD2, FlowExpansion
from locust_lgmd.experiments.detectors import named
from locust_lgmd.experiments.real_clips import plot_real_clips

CONF = Path(locust_lgmd.__file__).parent / "conf/experiment"


def run(name, out, **changes):
    from hydra.utils import instantiate

    return instantiate(OmegaConf.load(CONF / f"{name}.yaml"), out=out, _convert_="all", **changes)


def test_selectivity_and_noise(tmp_path):
    options = {"detector": "default", "l_over_v_s": [0.1], "bar_speeds": [1]}
    assert [row["spikes"] > 0 for row in run("selectivity", tmp_path, **options)] == [True, False]
    rows = run("noise", tmp_path, sigmas=[0, 50])
    assert [row["spikes"] > 0 for row in rows if row["stimulus"] == "square"] == [True, False]
    assert {path.name for path in tmp_path.iterdir()} == {"selectivity.png", "noise.png"}


def test_inhibition_takes_more_from_the_bar(tmp_path):
    square, bar = (row["summation"] / row["excitation"] for row in run("bubbles", tmp_path))
    assert 0 < bar < square < 1


def test_the_fit_recovers_the_locusts_constants(tmp_path):
    row = run("dynamics", tmp_path, l_over_v_s=[0.02, 0.06, 0.12])[-1]
    assert (row["model"], row["slope"]) == ("eta", pytest.approx(4.7, abs=0.2))
    assert row["intercept_s"] == pytest.approx(-0.027, abs=0.02)


def test_smoothing_lowers_the_gradient(tmp_path):
    rows = {row["method"]: row for row in run("sampling", tmp_path, photos=["coins"])}
    assert rows["gaussian"]["mean_gradient"] < rows["bilinear"]["mean_gradient"]
    assert all(0.5 < row["hog_similarity"] < 1 < row["entropy_bits"] < 8 for row in rows.values())


def test_scenes_and_cameras(tmp_path):
    options = {"kinds": ["dark", "pan"], "count": 1}
    total = run("scenes", tmp_path, detectors=["default"], **options)[-1]
    assert (total["kind"], total["right"], total["auc"]) == ("all", 2, 1)
    rows = run("cameras", tmp_path, heights=[120], rates=[15], **options)
    assert [(row["same"], row["right"]) for row in rows] == [(2, 2)] * 4


@pytest.mark.parametrize("alike", [None, 15])
def test_real_clips(tmp_path, alike):
    lines = ["file,label,contact_frame"]
    for index, label in enumerate(["collision", "safe"] * 2):
        write_video(tmp_path / f"{index}.mp4", approach()[:: -1 if label == "safe" else 1])
        lines.append(f"{index}.mp4,{label},44")
    (tmp_path / "clips.txt").write_text("\n".join(lines))
    rows = run("real_clips", tmp_path, manifest=str(tmp_path / "clips.txt"), alike_fps=alike)
    assert [row["accuracy"] for row in rows] == [1, 1]
    plot_real_clips(rows, tmp_path / "all")
    assert (tmp_path / "all/real_clips.png").exists()


def test_real_clips_asks_for_a_manifest(tmp_path):
    with pytest.raises(Exception, match=r"experiment\.manifest=PATH"):
        run("real_clips", tmp_path)


def test_a_sweep_gathers_one_table(tmp_path):
    words = ["experiment", "experiment=operations", "experiment.height=100,200", "-m", "--json"]
    out = subprocess.check_output([sys.executable, "-m", "locust_lgmd", *words], cwd=tmp_path)
    rows = [
        row
        for row in json.loads(out)["rows"]
        if (row["detector"], row["stage"]) == ("paper", "all")
    ]
    assert rows[1]["total"] - rows[0]["total"] == 100 * 1280


@pytest.mark.parametrize(("name", "settings"), [("lgmd3", {}), ("paper", {"thetta": 1})])
def test_unknown_names_are_refused(name, settings):
    with pytest.raises(InputError):
        named(name, settings)


@pytest.mark.parametrize("preset", [LGMD1(), LGMD2(), FlowExpansion()])
def test_baselines_see_a_looming_square_and_not_a_still_one(preset):
    frames = list(looming_square(0.1).film((200, 200)))
    assert detect(frames, preset=preset).spike_frames[0] > 15
    assert detect([frames[40]] * 9, preset=preset).peak_score == 0


def test_lgmd2_prefers_dark_things():
    frames = np.array(list(looming_square(0.1).film((200, 200))))
    dark, light = (detect(clip, preset=LGMD2()).peak_score for clip in (frames, 255 - frames))
    assert light < 1 < dark


def test_lgmd1_by_hand():
    detector, frame = Detector(preset=LGMD1(shape=None)), np.zeros((9, 9), np.uint8)
    detector.step(frame)
    frame[4, 4] = 90  # S = 90 and its 3x3 mean is 10, so G = 900 / (0.01 + 10 / 4) in one cell.
    detector.step(frame)
    assert detector.layers["potential"] == pytest.approx(1 / (1 + np.exp(-900 / 2.51 / 81)))
