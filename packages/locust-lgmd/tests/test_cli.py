import csv
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from footage import SHAPE, approach
from PIL import Image

from locust_lgmd import cli, detect
from locust_lgmd._shared.frames import decode, open_frames

posix = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")


def command(*arguments, limit=None, **options):
    """Start the command in a new process, under a ``(resource, amount)`` limit."""
    code = "import resource, sys; from locust_lgmd.cli import main; "
    if limit:
        code += f"resource.setrlimit(resource.{limit[0]}, ({limit[1]},) * 2); "
    words = [sys.executable, "-c", code + "sys.exit(main())", *map(str, arguments)]
    return subprocess.Popen(words, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_json_and_csv_hold_what_python_finds(video, tmp_path, report, preset):
    table, plot = tmp_path / "frames.csv", tmp_path / "traces.png"
    found = report("detect", video, "--preset", preset, "--csv", table, "--plot", plot)
    result = detect(video, preset=preset, trace=True)
    assert (found["format_version"], found["frames"], found["fps"]) == (1, 45, 30)
    assert found["spike_frames"] == result.spike_frames
    assert [alarm["frame"] for alarm in found["alarms"]] == [a.frame for a in result.alarms]
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [int(row["frame"]) for row in rows if row["spike"] == "1"] == result.spike_frames
    for name in ("time_s", "score", "time_to_contact_s", "membrane_mv"):
        column = [float(row[name] or "nan") for row in rows]
        np.testing.assert_allclose(column, getattr(result.trace, name), atol=1e-6)
    assert np.asarray(Image.open(plot)).std() > 5


def test_plain_output_names_the_alarm(video, capsys):
    assert cli.main(["detect", str(video)]) == 0
    alarm, summary = capsys.readouterr().out.splitlines()
    assert alarm.startswith(f"alarm at frame {detect(video).spike_frames[0]} ")
    assert "contact in" in alarm and summary.startswith("45 frames at 30 fps")


def test_the_overlay_is_red_on_spikes_alone(video, tmp_path, report):
    found = report("detect", video, "--overlay", tmp_path / "marked.mp4")
    with open_frames(tmp_path / "marked.mp4") as frames:
        corners = np.array([frame.rgb()[SHAPE[0] - 2, 1] for frame in frames], int)
    assert len(corners) == 45
    assert list(np.flatnonzero(corners[:, 0] - corners[:, 1] > 100)) == found["spike_frames"]


def test_seconds_limits_the_run(video, report):
    assert report("detect", video, "--seconds", 0.5)["frames"] == 15


def test_ctrl_c_ends_a_camera_run_and_keeps_its_results(tmp_path, monkeypatch, report):
    pattern = ("testsrc=size=160x96:rate=30", "lavfi", {})
    monkeypatch.setattr(decode, "_camera_address", lambda device: pattern)
    step = cli.Detector.step

    def interrupted(self, frame):
        if frame.index == 9:
            signal.raise_signal(signal.SIGINT)
        return step(self, frame)

    monkeypatch.setattr(cli.Detector, "step", interrupted)
    found = report("detect", "camera:0", "--csv", tmp_path / "live.csv")
    assert (found["frames"], found["complete"]) == (10, True)
    assert len((tmp_path / "live.csv").read_text().splitlines()) == 11


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--fps", "0"], "fps"),
        (["--sensitivity", "nan"], "sensitivity"),
        (["--seconds", "-1"], "--seconds"),
        (["--plot", "a.txt"], "a.txt"),
        (["--overlay", "a.gif", "--csv", "b.csv"], "a.gif"),
        (["--plot", "a.png", "--csv", "a.png"], "another output"),
        (["--plot", "taken.png", "--csv", "b.csv"], "taken.png"),
    ],
)
def test_bad_options_leave_nothing(video, tmp_path, monkeypatch, refusal, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.png").mkdir()
    assert cause in refusal("detect", video, *options)
    assert [path.name for path in tmp_path.iterdir()] == ["taken.png"]


def test_bad_sources(tmp_path, refusal):
    (tmp_path / "notes.mp4").write_text("not a video")
    for source in (tmp_path / "notes.mp4", tmp_path / "absent.mp4", tmp_path):
        assert source.name in refusal("detect", source)


@pytest.mark.parametrize("flag", ["--overlay", "--csv"])
def test_no_output_replaces_the_input(video, refusal, flag):
    before = video.read_bytes()
    assert "input" in refusal("detect", video, flag, video)
    assert video.read_bytes() == before


@posix
def test_a_full_disk_keeps_the_earlier_result(video, tmp_path):
    detect(video)  # The limit would also stop Numba from saving its cache.
    (tmp_path / "out.mp4").write_text("earlier")
    process = command(
        "detect", video, "--overlay", tmp_path / "out.mp4", limit=("RLIMIT_FSIZE", 2000)
    )
    assert len(process.communicate()[1].splitlines()) == 1 and process.returncode == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_keeps_the_earlier_result(tmp_path, stop):
    (tmp_path / "frames").mkdir()
    Image.fromarray(approach()[0]).save(tmp_path / "frames/0.png")
    for index in range(1, 5000):
        os.link(tmp_path / "frames/0.png", tmp_path / f"frames/{index}.png")
    (tmp_path / "out.csv").write_text("earlier")
    process = command("detect", "frames", "--fps", 30, "--csv", "out.csv", cwd=tmp_path)
    while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*part*")):
        time.sleep(0.01)
    process.send_signal(getattr(signal, stop))
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if stop == "SIGINT" else -9)
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert stop == "SIGKILL" or not list(tmp_path.glob(".*part*"))


@posix
def test_huge_frames_are_refused_under_a_memory_cap(tmp_path):
    (tmp_path / "0.pgm").write_bytes(b"P5 60000 60000 255 ")
    process = command("detect", tmp_path, "--fps", 30, limit=("RLIMIT_DATA", 2 << 30))
    (line,) = process.communicate(timeout=30)[1].splitlines()
    assert "pixels" in line and process.returncode == 1


def test_the_demo_warns_of_the_approach_alone(tmp_path, report):
    found = report("demo", "--out", tmp_path)
    raised = {scene: by["default"] for scene, by in found["alarms"].items()}
    assert raised == {"approaching": True, "receding": False, "passing": False}
    assert sorted(found["files"]) == sorted(map(str, tmp_path.iterdir()))
