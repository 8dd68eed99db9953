import socket
import subprocess
import sys
import wave
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from clips import encode, error, moving_bar, noise, read
from PIL import Image

from reflexes_shared.errors import InputError
from reflexes_shared.frames import decode, open_frames, pixels

RAMP = np.tile(np.arange(256, dtype=np.uint8), (3, 16, 1))


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_display_tag_is_applied(tmp_path, degrees, mirrored):
    shown = moving_bar()
    stored = np.rot90(shown[..., ::-1] if mirrored else shown, -degrees // 90, axes=(1, 2))
    path = encode(
        tmp_path / "phone.mp4",
        stored,
        setup=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored),
    )
    frames, _ = read(path)
    assert error(frames, shown) < 1
    assert np.abs(frames[3].rgb()[..., 1] - shown[3].astype(int)).mean() < 2
    assert frames[0].grey.flags.c_contiguous


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_times_follow_a_variable_rate(tmp_path, suffix):
    times_s = np.r_[np.arange(30) / 30, 1 + np.arange(10) / 10]
    frames, source = read(encode(tmp_path / f"a{suffix}", moving_bar(40), times_s=times_s))
    assert [frame.time_s for frame in frames] == pytest.approx(times_s, abs=1e-3)
    assert source.complete


def test_a_header_that_claims_1000_fps_is_overruled(tmp_path):
    times_s = np.arange(90) / 30
    path = encode(tmp_path / "a.webm", moving_bar(90), codec="libvpx", rate=1000, times_s=times_s)
    frames, source = read(path)
    assert [frame.time_s for frame in frames] == pytest.approx(times_s, abs=1e-3)
    assert source.fps == pytest.approx(30, abs=0.1)
    assert (source.fps_source, source.count, source.complete) == ("timestamps", None, True)


def test_a_stated_rate_overrides_the_file(tmp_path):
    frames, source = read(encode(tmp_path / "lab.mp4", moving_bar(), rate=20), fps=30)
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(12) / 30)
    assert (source.fps, source.fps_source, source.complete) == (30, "stated", True)


@pytest.mark.parametrize("suffix", [".avi", ".h264", ".ts", ".flv", ".mov"])
def test_reordered_frames_get_even_times_from_zero(tmp_path, suffix):
    frames, source = read(encode(tmp_path / f"a{suffix}", moving_bar(80), rate=20))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(80) / 20, abs=1e-3)
    assert error(frames, moving_bar(80)) < 1
    assert source.fps == pytest.approx(20)
    assert source.complete


def test_joined_recordings_keep_one_clock_and_one_size(tmp_path):
    first = encode(tmp_path / "1.ts", moving_bar(60))
    second = encode(tmp_path / "2.ts", moving_bar(60).repeat(2, 1).repeat(2, 2))
    first.write_bytes(first.read_bytes() + second.read_bytes())
    frames, _ = read(first)
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(120) / 30, abs=1e-3)
    assert error(frames[60:], moving_bar(60)) < 4


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv420p10le", "yuv444p"])
def test_range_and_depth_share_one_scale(tmp_path, pix_fmt, full_range):
    path = encode(
        tmp_path / "a.mp4", RAMP, pix_fmt=pix_fmt, full_range=full_range, encoder={"qp": "0"}
    )
    frames, _ = read(path)
    frame = frames[0]
    assert error(frames, RAMP) < 0.7
    assert frame.grey.min() == 0
    assert frame.grey.max() == pytest.approx(1 if "10" in pix_fmt else 255, rel=0.004)
    by_hand = (frame.luma.astype(float) - frame.black) / (frame.white - frame.black)
    assert np.abs(by_hand * 255 - RAMP[0]).max() < 1.5


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("a.avi", "mjpeg", "yuvj420p"),
        ("a.avi", "rawvideo", "yuyv422"),
        ("a.avi", "rawvideo", "bgr24"),
        ("a.avi", "rawvideo", "nv12"),
        ("a.mkv", "ffv1", "gray"),
        ("a.mkv", "ffv1", "gray16le"),
        ("a.mkv", "ffv1", "gbrp10le"),
        ("a.mov", "png", "gray16be"),
        ("a.gif", "gif", "gray"),
    ],
)
def test_other_pixel_formats(tmp_path, name, codec, pix_fmt):
    frames, _ = read(encode(tmp_path / name, RAMP, codec=codec, pix_fmt=pix_fmt, encoder={}))
    assert error(frames, RAMP) < 1.5


def test_stretching_is_within_one_level_and_clips():
    levels = np.arange(256, dtype=np.uint8).reshape(1, -1).repeat(600, 0)
    exact = np.clip((levels - 16.0) * 255 / 219, 0, 255)
    assert np.abs(pixels.stretch(levels, 16, 235) - exact).max() < 0.6


@pytest.mark.parametrize("width", [32, 500, 1294])
def test_row_padding_is_dropped(tmp_path, width):
    edge = np.zeros((4, 16, width), np.uint8)
    edge[..., width // 2 :] = 255
    frames, _ = read(encode(tmp_path / "a.mp4", edge, encoder={"qp": "0"}))
    assert error(frames, edge) == 0


def test_changing_grey_does_not_reach_the_decoder(tmp_path):
    path = encode(tmp_path / "a.mp4", moving_bar(), full_range=True)
    with open_frames(path) as frames:
        for frame in frames:
            assert error([frame], moving_bar()[None, frame.index]) < 1
            frame.grey[:] = 0


def test_wide_pixels_are_made_square(tmp_path):
    def anamorphic(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    frames, _ = read(encode(tmp_path / "a.mp4", moving_bar(), setup=anamorphic))
    assert error(frames, moving_bar().repeat(2, 2)) < 4
    assert frames[0].rgb().shape == (48, 128, 3)


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return path


def test_a_file_without_its_index_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cut\.mp4 .* lost its index"):
        open_frames(cut_in_half(encode(tmp_path / "cut.mp4", noise(60))))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_a_cut_file_says_where_it_stopped(tmp_path, suffix):
    container = {"movflags": "faststart"} if suffix == ".mp4" else None
    path = cut_in_half(encode(tmp_path / f"cut{suffix}", noise(60), container=container))
    frames, source = read(path)
    assert 20 < len(frames) < 35
    assert not source.complete
    assert f"cut{suffix} is cut short" in source.problem
    assert f"after frame {frames[-1].index}" in source.problem


def test_damage_in_the_middle_is_reported_and_read_past(tmp_path):
    path = encode(tmp_path / "a.mp4", noise(60), encoder={"g": "10", "crf": "10"})
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 8000] = bytes(8000)
    path.write_bytes(data)
    frames, source = read(path)
    assert frames[-1].time_s == pytest.approx(59 / 30)
    assert "damaged near frame" in source.problem


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_sound_that_outlasts_the_picture_is_no_cut(tmp_path, suffix):
    frames, source = read(encode(tmp_path / f"a{suffix}", moving_bar(), sound_s=3))
    assert len(frames) == 12
    assert source.complete


@pytest.mark.parametrize("name", ["Größe/视频 1/a.mp4", "take 100%d.mp4"])
def test_unusual_paths(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    assert error(read(encode(tmp_path / name, moving_bar()))[0], moving_bar()) < 1


def test_a_title_in_another_encoding_is_harmless(tmp_path):
    path = encode(
        tmp_path / "a.mkv", moving_bar(), setup=lambda stream: stream.metadata.update(title="Grxxe")
    )
    assert b"Grxxe" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Grxxe", "Größe".encode("cp1252")))
    assert len(read(path)[0]) == 12


def test_what_is_not_a_video_is_refused(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("some words\n" * 200)
    Image.fromarray(RAMP[0]).save(tmp_path / "still.png")
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    for name in ("empty.mp4", "notes.txt", "still.png", "sound.wav", "absent.mp4"):
        with pytest.raises(InputError, match=name):
            read(tmp_path / name)


def test_neither_a_url_nor_a_playlist_reaches_the_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = tmp_path / "list.m3u8"
        playlist.write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
        )
        with pytest.raises(InputError, match="is a URL"):
            open_frames(url)
        with pytest.raises(InputError, match=r"list\.m3u8"):
            read(playlist)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_oversized_video_is_refused_from_its_header(tmp_path):
    path = tmp_path / "huge.y4m"
    path.write_bytes(b"YUV4MPEG2 W12000 H12000 F30:1 C420\nFRAME\n" + bytes(100))
    with pytest.raises(InputError, match="12000x12000"):
        open_frames(path)


def test_a_camera_streams_until_it_is_lost(monkeypatch):
    pattern = ("testsrc=size=64x48:rate=25:duration=1,format=yuyv422", "lavfi", {})
    monkeypatch.setattr(decode, "_camera_address", lambda device: pattern)
    with open_frames("camera:0") as camera:
        first = list(islice(camera, 5))
        assert [frame.time_s for frame in first] == pytest.approx(np.arange(5) / 25)
        assert (first[0].grey.shape, camera.count, camera.complete) == ((48, 64), None, True)
        assert len(list(camera)) == 20
        assert "camera 0" in camera.problem


def test_an_absent_camera_is_named(monkeypatch, tmp_path):
    absent = (str(tmp_path / "video0"), "v4l2", {})
    monkeypatch.setattr(decode, "_camera_address", lambda device: absent)
    with pytest.raises(InputError, match="cannot open camera 0"):
        open_frames(0)


@pytest.mark.skipif(sys.platform != "linux", reason="reads resident memory from /proc")
def test_memory_stays_flat_without_the_garbage_collector(tmp_path):
    path = encode(tmp_path / "a.mp4", moving_bar(1, 240, 320).repeat(600, 0))
    script = """
import gc, sys
from reflexes_shared.frames import open_frames
gc.disable()
for frame in open_frames(sys.argv[1]):
    frame.grey, frame.rgb()
    if frame.index in (100, 590):
        print(open("/proc/self/statm").read().split()[1])
"""
    early, late = map(int, subprocess.check_output([sys.executable, "-c", script, path]).split())
    assert (late - early) * 4096 < 10e6  # Keeping the frames would take 90 MB.
