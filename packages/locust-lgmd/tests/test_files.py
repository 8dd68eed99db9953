"""Videos and images as people save them."""

import numpy as np
import pytest
from footage import SHAPE, approach, disc, write_video
from numpy.testing import assert_allclose
from PIL import Image

from locust_lgmd import Detector, InputError, detect
from locust_lgmd._shared.frames import open_frames

presets = pytest.mark.parametrize("preset", ["default", "paper"])


def assert_finds_the_disc(source, **options):
    (found,), (clean,) = detect(source, **options).alarms, detect(approach()).alarms
    assert found.frame == pytest.approx(clean.frame, abs=1)
    assert found.threat[:2] == pytest.approx(clean.threat[:2], abs=2)


def retina_of(path, preset):
    detector = Detector(preset=preset)
    with open_frames(path) as frames:
        detector.step(next(iter(frames)))
    return detector.layers["retina"]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_phone_clip_places_the_threat_as_displayed(tmp_path, video, turn):
    stored = np.rot90(approach(), -turn // 90, axes=(1, 2))
    path = write_video(tmp_path / "phone.mp4", stored, turn=turn)
    assert_finds_the_disc(path)
    assert_allclose(retina_of(path, "paper"), retina_of(video, "paper"), atol=1e-3)


def test_a_variable_rate_is_timed_by_its_stamps(tmp_path):
    times_s = np.r_[np.arange(30) / 30, 1 + np.arange(10) / 10]
    frames = [disc(2.05).picture(time_s, SHAPE) for time_s in times_s]
    (alarm,) = detect(write_video(tmp_path / "vfr.mp4", frames, times_s=times_s)).alarms
    assert alarm.frame > 30
    assert alarm.time_s == pytest.approx(times_s[alarm.frame], abs=1e-3)
    assert alarm.time_s + alarm.threat.time_to_contact_s == pytest.approx(2.05, abs=0.15)


def test_a_header_claiming_1000_fps_is_not_believed(tmp_path, report):
    path = write_video(tmp_path / "a.webm", approach(), 1000, times_s=np.arange(45) / 30, live="1")
    found = report("detect", path)
    assert (found["frames"], found["complete"]) == (45, True)
    assert found["fps"] == pytest.approx(30, abs=0.1)
    assert_finds_the_disc(path)


def test_a_stated_rate_overrides_the_file(tmp_path, video, report):
    found = report("detect", write_video(tmp_path / "lab.mp4", approach(), 20), "--fps", 30)
    assert (found["fps"], found["fps_source"]) == (30, "stated")
    assert found["spike_frames"] == detect(video).spike_frames


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
def test_range_and_depth_share_one_scale(tmp_path, pixels, full):
    assert_finds_the_disc(write_video(tmp_path / "a.mp4", approach(), pixels=pixels, full=full))
    ramp = np.tile(np.linspace(-30, 285, 256).clip(0, 255).astype(np.uint8), (200, 1))
    path = write_video(tmp_path / "ramp.mp4", [ramp] * 2, pixels=pixels, full=full)
    for preset in ("default", "paper"):
        cells = retina_of(path, preset)
        assert (cells.min(), cells.max()) == pytest.approx((0, 255), abs=1.5)


@presets
@pytest.mark.parametrize("width", [32, 500, 1294])
def test_padded_rows_leave_an_edge_straight_and_still(tmp_path, width, preset):
    edge = np.tile(np.where(np.arange(width) < width // 2, 0, 255).astype(np.uint8), (200, 1))
    path = write_video(tmp_path / "edge.mp4", [edge] * 4)
    detector = Detector(preset=preset)
    detector.step(edge)
    assert_allclose(retina_of(path, preset), detector.layers["retina"], atol=1)
    assert detect(path, preset=preset).peak_score == 0


def halved(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return path


def test_a_clip_without_its_index_is_refused(tmp_path, refusal):
    assert "cut.mp4" in refusal("detect", halved(write_video(tmp_path / "cut.mp4", approach())))


def test_a_cut_clip_is_marked_incomplete(tmp_path, report):
    path = halved(write_video(tmp_path / "cut.mp4", approach(), movflags="faststart"))
    found = report("detect", path, status=3)
    assert not found["complete"] and 0 < found["frames"] < 45
    assert f"frame {found['frames'] - 1}" in found["problem"]


def test_paths_in_any_script(tmp_path, video, report):
    folder = tmp_path / "Größe" / "视频 1"
    folder.mkdir(parents=True)
    (folder / "$a_{.mp4").write_bytes(video.read_bytes())
    outputs = {"--csv": "ü.csv", "--plot": "图.png", "--overlay": "视频.mp4"}
    options = [word for flag, name in outputs.items() for word in (flag, folder / name)]
    assert report("detect", folder / "$a_{.mp4", *options) == report("detect", video)
    assert all((folder / name).stat().st_size for name in outputs.values())


@presets
def test_floats_agree_with_bytes_and_wide_integers_need_a_range(preset):
    clean = detect(approach(), preset=preset).spike_frames
    assert detect(approach() / 255, preset=preset).spike_frames == clean
    assert detect(approach().astype(np.int64), preset=preset, white=255).spike_frames == clean
    with pytest.raises(InputError, match="range"):
        detect(approach().astype(np.int64), preset=preset)


def shuffled_palette(grey):
    order = np.random.default_rng(0).permutation(256).astype(np.uint8)
    image = Image.fromarray(np.argsort(order).astype(np.uint8)[grey])
    image.putpalette(order.repeat(3).tobytes())
    return image


@pytest.mark.parametrize(
    "convert",
    [
        lambda grey: Image.fromarray(grey).convert("RGB"),
        lambda grey: Image.fromarray(grey).convert("RGBA"),
        lambda grey: Image.fromarray(grey).convert("LA"),
        lambda grey: Image.fromarray(grey * np.uint16(257)),
        shuffled_palette,
    ],
)
def test_folders_of_any_kind_of_image(tmp_path, report, convert):
    for index, grey in enumerate(approach()):
        convert(grey).save(tmp_path / f"frame{index}.png", compress_level=0)
    found = report("detect", tmp_path, "--fps", 30)
    assert found["spike_frames"] == detect(approach()).spike_frames
