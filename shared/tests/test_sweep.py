import json
import os
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest

HERE = Path(__file__).parent
LAUNCHERS = ("--config-dir", HERE.parents[1] / "hydra_conf")


def experiment(folder, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    return subprocess.run(
        [sys.executable, HERE / "toy_app.py", "experiment", *arguments],
        cwd=folder,
        env=env | {"PYTHONPATH": str(HERE), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def rows(folder, *arguments):
    done = experiment(folder, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["rows"]


@pytest.mark.parametrize("launcher", ["basic", "cores", "slurm_local"])
def test_every_launcher_gives_the_same_table(tmp_path, launcher):
    choice = f"hydra/launcher={launcher}"
    gathered = rows(tmp_path, "+toy=seeds", "-m", *LAUNCHERS, choice, "hydra.sweep.dir=out")
    expected = [
        {"seed": seed, "draw": draw, "value": value, "gap": None}
        for seed in range(3)
        for draw, value in enumerate(np.random.default_rng(seed).random(3).tolist())
    ]
    assert gathered == expected
    lines = [f"{row['seed']},{row['draw']},{row['value']}," for row in expected]
    assert (tmp_path / "out/results.csv").read_text().split() == ["seed,draw,value,gap", *lines]
    assert float((tmp_path / "out/total.txt").read_text()) == sum(r["value"] for r in expected)
    if launcher == "cores" and joblib.cpu_count() > 1:
        assert [path.read_text() for path in tmp_path.glob("out/*/threads.txt")] == ["1"] * 3


def test_the_slurm_settings_compose(tmp_path):
    shown = ("--cfg", "hydra", "-p", "hydra.launcher", "--resolve")
    done = experiment(tmp_path, "experiment=draw", "hydra/launcher=slurm", *LAUNCHERS, *shown)
    assert "SlurmLauncher" in done.stdout
    assert "export OMP_NUM_THREADS=2" in done.stdout


@pytest.mark.parametrize("chdir", ["true", "false"])
def test_relative_paths_resolve_against_the_launch_folder(tmp_path, chdir):
    (tmp_path / "Größe").mkdir()
    (tmp_path / "Größe/视频 1.txt").write_text("100")
    settings = ("experiment.data=Größe/视频 1.txt", f"hydra.job.chdir={chdir}")
    gathered = rows(tmp_path, "experiment=draw", "experiment.seed=0,1", "-m", *settings)
    assert [int(row["value"]) for row in gathered] == [100] * 4
    assert sorted(path.parent.name for path in tmp_path.rglob("threads.txt")) == ["0", "1"]


def test_a_reused_folder_neither_mixes_launches_nor_loses_a_table_to_a_failure(tmp_path):
    sweep = ("experiment=draw", "experiment.count=1", "hydra.sweep.dir=out", "-m")
    many = rows(tmp_path, *sweep, "experiment.seed=range(12)")
    assert [row["seed"] for row in many] == list(range(12))
    assert [row["seed"] for row in rows(tmp_path, *sweep, "experiment.seed=7,8")] == [7, 8]
    table = (tmp_path / "out/results.csv").read_text()
    failed = experiment(tmp_path, *sweep, "experiment.seed=1,-1")
    assert failed.stderr == "toy: error: job 1: seed must not be negative\n"
    assert (tmp_path / "out/results.csv").read_text() == table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("experiment=drow", "Available options in 'experiment': draw"),
        ("experiment=draw experiment.sed=1", "experiment.sed"),
        ("experiment=draw +experiment.sed=1", "unexpected keyword argument 'sed'"),
        ("experiment=draw experiment.seed=one", "seed must be of type int"),
        ("experiment=draw experiment.data=absent.txt", "absent.txt"),
        ("+toy=seeds", "add -m"),
    ],
)
def test_a_mistake_takes_one_line(tmp_path, arguments, message):
    done = experiment(tmp_path, *arguments.split())
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert message in done.stderr


def test_help_lists_the_experiments(tmp_path):
    assert "experiments: draw" in experiment(tmp_path, "--help").stdout
