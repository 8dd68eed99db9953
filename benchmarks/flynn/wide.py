"""Every feature as a whole process, small and large. No other program does these jobs, so the
peers are in recurrence.py."""

import tempfile
from pathlib import Path

from benchmarks import harness
from benchmarks.flynn.common import REFERENCE


def cases(scratch):
    few, many = (2, 4) if harness.QUICK else (500, 5000)
    graph = ["--generated"] if harness.QUICK else ["--connectome", harness.data("flywire")]
    reference = ["bundled"] if harness.QUICK else [REFERENCE, *graph]
    train = ["train", "--held-out", 0, "--overwrite", "--out", scratch / "p.safetensors"]
    sweep = ["experiment", "experiment=score", "experiment.cells=full", "experiment.seeds=32"]
    commands = {
        ("demo", "4 episodes"): ["demo", "--out", scratch],
        ("inspect", "whole graph"): ["inspect", *graph],
        ("evaluate", f"bundled, {few} episodes"): ["evaluate", "bundled", "--seeds", f"0:{few}"],
        ("evaluate", "whole graph, 32 episodes"): ["evaluate", *reference, "--seeds", "0:32"],
        ("train", f"whole graph, {many} samples"): [*train, *graph, "--samples", many],
        ("run to video", "whole graph"): ["run", *reference, "--out", scratch / "a.mp4"],
        ("run to a page", "whole graph"): ["run", *reference, "--html", scratch / "a.html"],
        ("report", "the saved results"): ["report", REFERENCE.parent, "--out", scratch],
    }
    for (feature, size), arguments in commands.items():
        yield harness.Case(feature, "command", size, ["flynn-lidar", *arguments])
    score = ["flynn-lidar", "evaluate", "bundled", "--seeds"]
    size = f"bundled, {many} episodes"
    yield harness.Case("evaluate", "command", size, [*score, f"0:{many}"], warm_up=[*score, "0"])
    both = "experiment.checkpoint=bundled,reflex", f"hydra.sweep.dir={scratch}/${{now:%f}}", "-m"
    yield harness.Case("evaluate", "sweep", "2 jobs of 32 episodes", ["flynn-lidar", *sweep, *both])
    programs = {
        ("evaluate", "bundled, 32 episodes"): "f.evaluate(f.load_subject(), range(32))",
        ("Driver", f"bundled, {many} steps"): (
            "d = f.Driver.load(); a = [i / 57.3 for i in range(360)]\n"
            f"for _ in range({many}): d.act(ranges=[2] * 360, angles=a, goal_bearing=0)"
        ),
        ("Gymnasium", f"{many} steps"): (
            "e = f.gymnasium.make('FlynnLidar-v0'); _, i = e.reset(seed=0)\n"
            f"for _ in range({many}): i = e.reset()[1] if i['outcome'] else e.step(i['teacher'])[4]"
        ),
    }
    for (feature, size), code in programs.items():
        yield harness.Case(
            feature, "python", size, harness.python(f"import flynn_lidar as f\n{code}")
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        harness.save("flynn/wide", harness.wide(cases(Path(folder))))
