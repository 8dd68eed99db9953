"""Videos as phones, cameras and labs save them."""

import csv
import json
import tracemalloc

import numpy as np
import pytest
from clips import bar_frames, pan_frames, write_clip
from numpy.testing import assert_allclose, assert_array_equal

from barlow_ds import InputError, detect_batch, detect_video
from barlow_ds._shared.frames import open_frames


def test_frames_match_pairs(texture):
    frames = pan_frames(texture)
    result = detect_video(iter(frames), fps=10)
    assert_array_equal(result.frames.votes[1:], detect_batch(frames[:-1], frames[1:]).votes)
    assert_allclose(result.time_s, np.arange(8) / 10)
    assert result.frames[0].direction_deg is None
    assert (result.overall.direction_deg, round(result.overall.speed_px, 1)) == (180, 2)
    assert len(detect_video(frames, max_frames=3).frames) == 3


def test_a_change_of_course_lowers_the_overall_confidence(texture):
    frames = pan_frames(texture)
    steady, back = (detect_video(f).overall for f in (frames, [*frames, *frames[-2:2:-1]]))
    assert back.direction_deg == 180
    assert back.confidence == pytest.approx(steady.confidence * 7 / 11, abs=0.03)


def test_one_frame_is_refused(texture):
    with pytest.raises(InputError, match="two frames"):
        detect_video([texture])


@pytest.mark.parametrize("rotation_deg", [0, 90, 180, 270])
def test_rotation_tag(rotation_deg, tmp_path, command):
    stored = np.rot90(bar_frames(), -rotation_deg // 90, axes=(1, 2))
    clip = write_clip(tmp_path / "phone.mp4", stored, rotation_deg=rotation_deg)
    _, out, _ = command("detect", clip, "--json", "--overlay", tmp_path / "arrows.mp4")
    assert json.loads(out)["direction_deg"] == 0
    assert json.loads(out)["moving_frames"] == 7
    with open_frames(tmp_path / "arrows.mp4") as frames:
        height, width = next(iter(frames)).grey.shape
    assert width / height == 96 / 64


def test_variable_rate(texture, tmp_path, command):
    times_s = [*np.arange(30) / 30, *(1 + np.arange(10) / 10)]
    clip = write_clip(tmp_path / "slow.mp4", pan_frames(texture, 40), times_s=times_s)
    command("detect", clip, "--csv", tmp_path / "rows.csv")
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert_allclose([float(row["time_s"]) for row in rows], times_s, atol=1e-3)
    assert_allclose([float(rows[n]["speed_px_per_s"]) for n in (10, 35)], [60, 20], rtol=0.05)


def test_a_wrong_rate_in_the_header(texture, tmp_path, command):
    frames, times_s = pan_frames(texture, 12), np.arange(12) / 25
    webm = write_clip(tmp_path / "a.webm", frames, codec="libvpx", rate=1000, times_s=times_s)
    report = json.loads(command("detect", webm, "--json")[1])
    assert (report["frames"], round(report["fps"]), report["complete"]) == (12, 25, True)
    lab = write_clip(tmp_path / "lab.mp4", frames, rate=20)
    report = json.loads(command("detect", lab, "--json", "--fps", 30)[1])
    assert (report["fps"], report["fps_source"]) == (30, "stated")
    assert detect_video(lab, fps=30).time_s[-1] == pytest.approx(11 / 30)


@pytest.mark.parametrize("saved", [{"full_range": True}, {"pixel_format": "yuv420p10le"}])
def test_range_and_depth(saved, texture, tmp_path):
    frames = pan_frames(texture)
    plain = detect_video(write_clip(tmp_path / "plain.mp4", frames)).frames
    other = detect_video(write_clip(tmp_path / "other.mp4", frames, **saved)).frames
    assert_array_equal(other.direction_deg, [np.nan] + [180] * 7)
    assert_allclose(other.speed_px, plain.speed_px, atol=0.05)
    assert_allclose(other.votes, plain.votes, rtol=0.05)


@pytest.mark.parametrize("width", [32, 500, 1294])
def test_padded_rows_of_a_still_clip_show_no_motion(width, tmp_path):
    frames = bar_frames(5, 48, width, step=0)
    result = detect_video(write_clip(tmp_path / "still.mp4", frames))
    assert np.isnan(result.frames.direction_deg).all()
    assert result.overall.direction_deg is None


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return path


def test_a_cut_video_that_has_lost_its_index(texture, tmp_path, command):
    clip = cut_in_half(write_clip(tmp_path / "cut.mp4", pan_frames(texture, 60)))
    status, out, err = command("detect", clip, "--json")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "cut.mp4" in err


def test_a_cut_video_with_its_index_in_front(texture, tmp_path, command, rng):
    frames = pan_frames(texture, 60) + rng.integers(20, size=(60, 64, 96), dtype=np.uint8)
    clip = cut_in_half(write_clip(tmp_path / "cut.mp4", frames, options={"movflags": "faststart"}))
    status, out, err = command("detect", clip, "--json")
    report = json.loads(out)
    assert (status, report["complete"], report["direction_deg"]) == (3, False, 180)
    assert f"stopped after frame {report['frames'] - 1}" in err


def test_a_long_video_keeps_only_its_numbers(texture):
    def peak_bytes(count):
        tracemalloc.start()
        detect_video(texture[:64, index % 50 :][:, :64] for index in range(count))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    peak_bytes(60)
    assert peak_bytes(1100) - peak_bytes(100) < 1000 * 200
