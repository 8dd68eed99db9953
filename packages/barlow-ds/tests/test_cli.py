"""The command, its files, and what happens when something goes wrong."""

import csv
import errno
import json

import numpy as np
import pytest
from clips import pan_frames, write_clip
from numpy.testing import assert_array_equal
from PIL import Image

import barlow_ds
from barlow_ds._shared.frames import open_frames


@pytest.fixture
def folder(texture, tmp_path):
    folder = tmp_path / "Größe" / "视频 $1$"
    folder.mkdir(parents=True)
    for index, frame in enumerate(pan_frames(texture, 11)):
        Image.fromarray(frame).save(folder / f"f{index}.png")
    return folder


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_two_pictures(preset, command, folder, texture):
    out, pair = folder.parent, (texture[:64, :96], texture[:64, 1:97])
    Image.fromarray(pair[1]).save(out / "next.png")
    status, text, _ = command(
        *("detect", folder / "f0.png", out / "next.png", "--json", "--preset", preset),
        *("--plot", out / "plot.png", "--arrays", out / "local.npz", "--block", 8),
    )
    motion = barlow_ds.detect(*pair, preset=preset)
    assert (status, motion.direction_deg) == (0, 180)
    report = json.loads(text)
    assert report.pop("votes") == motion.votes.tolist()
    expected = {"version": 1, "preset": preset} | motion.as_dict()
    assert report == pytest.approx({name: expected[name] for name in expected if name != "votes"})
    with np.load(out / "local.npz") as arrays:
        assert_array_equal(arrays["responses"].sum(axis=(1, 2)), motion.votes)
        if preset == "default":
            assert_array_equal(arrays["direction_deg"], barlow_ds.direction_map(*pair, block=8))
    assert Image.open(out / "plot.png").width > 500


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_folder_under_a_foreign_name_with_every_output(command, folder):
    table, overlay, plot = (folder / name for name in ("rows.csv", "arrows.mp4", "plot.svg"))
    status, text, _ = command(
        "detect", folder, "--fps", 10, "--csv", table, "--overlay", overlay, "--plot", plot
    )
    assert status == 0
    assert text.startswith("left (180 deg), speed 2.0 px")
    assert "11 frames at 10 fps (stated); 10 with a direction" in text
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [row["direction_deg"] for row in rows] == [""] + ["180"] * 10
    assert (rows[10]["frame"], rows[10]["time_s"], rows[10]["version"]) == ("10", "1.0", "1")
    with open_frames(overlay) as frames:
        pictures = [frame.rgb().astype(int) for frame in frames]
    cyan = [(picture[..., 2] - picture[..., 0] > 80).mean() for picture in pictures]
    assert len(cyan) == 11
    assert cyan[0] == 0 < 0.01 < min(cyan[1:]), "leftward arrows, from the second frame on"
    assert "<svg" in plot.read_text("utf-8")


def test_no_motion_is_null(command, folder, tmp_path):
    still = folder / "f0.png"
    _, text, _ = command("detect", still, still, "--json", "--plot", tmp_path / "still.png")
    assert (json.loads(text)["direction_deg"], json.loads(text)["votes"]) == (None, [0] * 8)


def test_dimetrodon_moves_left(command, flow_data):
    assert (
        json.loads(command("detect", flow_data / "Dimetrodon", "--json")[1])["direction_deg"] == 180
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.mp4"], "does not exist"),
        (["f0.png"], "not a video"),
        (["f0.png", "notes.txt"], "not a readable image"),
        (["f0.png", "small.png"], "differ in size"),
        (["f0.png", "f1.png", "--plot", "f1.png"], "also an input"),
        (["f0.png", "f1.png", "--plot", "plot.txt"], "a figure's name"),
        ([".", "--plot", "f3.png"], "input's frames"),
        ([".", "--csv", "x.mp4", "--overlay", "x.mp4"], "another output"),
        ([".", "--csv", "x.csv", "--overlay", "x.gif"], "a video's name"),
        ([".", "--arrays", "x.npz"], "two pictures"),
        ([".", "--block", "0"], "1 or more"),
        ([".", "--fps", "-1"], "fps must be"),
        ([".", "--max-frames", "1"], "two frames"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(
    arguments, message, command, folder, monkeypatch
):
    monkeypatch.chdir(folder)
    (folder / "notes.txt").write_text("not a picture")
    Image.new("L", (8, 8)).save("small.png")
    files = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = command("detect", *arguments)
    assert status in (1, 2)
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == files


@pytest.mark.parametrize(
    ("mishap", "expected"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "disk full"), 1)]
)
def test_a_mishap_leaves_earlier_results_as_they_were(
    mishap, expected, command, texture, tmp_path, monkeypatch
):
    from barlow_ds.outputs import VideoWriter

    clip = write_clip(tmp_path / "clip.mp4", pan_frames(texture))
    table, overlay = tmp_path / "rows.csv", tmp_path / "arrows.mp4"
    table.write_text("earlier")
    overlay.write_text("earlier")
    write = VideoWriter.write

    def fail_midway(self, picture, time_s):
        if time_s > 0.1:
            raise mishap
        write(self, picture, time_s)

    monkeypatch.setattr(VideoWriter, "write", fail_midway)
    assert command("detect", clip, "--csv", table, "--overlay", overlay)[0] == expected
    assert table.read_text() == overlay.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 3


def test_demo(command, tmp_path):
    status, text, _ = command("demo", "--out", tmp_path)
    assert status == 0
    for name in ("scene.png", "dots.png"):
        assert str(tmp_path / name) in text
        assert np.asarray(Image.open(tmp_path / name)).std() > 20
