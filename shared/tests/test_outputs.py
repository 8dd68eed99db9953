import json
import subprocess
import sys

import numpy as np
import pytest
from clips import error, moving_bar, read
from PIL import Image

from reflexes_shared import cli, plots
from reflexes_shared.errors import InputError
from reflexes_shared.files import atomic_path, check_outputs
from reflexes_shared.video import VideoWriter


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".webm"])
def test_a_written_video_reads_back_with_its_times(tmp_path, suffix):
    path = tmp_path / "Größe/视频 1" / f"out{suffix}"
    pictures, times_s = moving_bar(6, 47, 63), [0, 0.1, 0.2, 0.25, 0.3, 0.8]
    with VideoWriter(path, 10) as writer:
        for picture, time_s in zip(pictures, times_s, strict=True):
            writer.write(picture, time_s)
    frames, source = read(path)
    assert error(frames, np.pad(pictures, ((0, 0), (0, 1), (0, 1)), "edge")) < 3
    assert [frame.time_s for frame in frames] == pytest.approx(times_s, abs=1e-3)
    assert source.complete
    assert list(path.parent.iterdir()) == [path]


def test_colours_survive_writing(tmp_path):
    with VideoWriter(tmp_path / "a.mp4", 30) as writer:
        writer.write(np.full((32, 32, 3), (200, 60, 20), np.uint8))
    np.testing.assert_allclose(read(tmp_path / "a.mp4")[0][0].rgb()[9, 9], (200, 60, 20), atol=4)


def test_an_interrupted_or_empty_video_leaves_the_earlier_one(tmp_path):
    path = tmp_path / "out.mp4"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), VideoWriter(path, 30) as writer:
        writer.write(moving_bar()[0])
        raise KeyboardInterrupt
    with pytest.raises(InputError, match="no frames"), VideoWriter(path, 30):
        pass
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


WRITES = {
    "a.csv": "tables.write_csv(path, [{'n': n} for n in range(10**4)])",
    "a.png": "plots.save_figure(plots.new_figure()[0], path)",
    "a.mp4": "with video.VideoWriter(path, 30) as v: list(map(v.write, rng.random((99, 64, 64))))",
}


@pytest.mark.skipif(sys.platform == "win32", reason="limits file size with setrlimit")
@pytest.mark.parametrize("name", WRITES)
def test_a_full_disk_leaves_the_earlier_result(tmp_path, name):
    path = tmp_path / name
    path.write_text("earlier")
    script = f"""
import resource, sys, numpy
from reflexes_shared import cli, plots, tables, video
path, rng = sys.argv[1], numpy.random.default_rng(0)
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
def handler(_):
    {WRITES[name]}
parser = cli.Parser(prog="toy")
parser.set_defaults(handler=handler)
sys.exit(cli.run(parser, []))
"""
    done = subprocess.run([sys.executable, "-Bc", script, path], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("toy: error:")
    assert "Traceback" not in done.stderr
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_the_target_is_untouched_until_the_write_ends(tmp_path):
    """So a kill at any moment leaves the earlier file whole."""
    path = tmp_path / "a.txt"
    path.write_text("earlier")
    with atomic_path(path) as scratch:
        scratch.write_text("later")
        assert path.read_text() == "earlier"
    assert path.read_text() == "later"


def test_outputs_replace_neither_inputs_nor_each_other(tmp_path):
    clip = tmp_path / "clip.mp4"
    clip.touch()
    (tmp_path / "alias.mp4").hardlink_to(clip)  # As another letter case does on macOS.
    (tmp_path / "frames").mkdir()
    (tmp_path / "frames/1.png").touch()
    inputs = [clip, tmp_path / "frames"]
    check_outputs([tmp_path / "a.csv", None, tmp_path / "frames/a.csv"], inputs)
    for output in ("frames/../clip.mp4", "alias.mp4", "frames/1.png"):
        with pytest.raises(InputError, match="an input"):
            check_outputs([tmp_path / output], inputs)
    with pytest.raises(InputError, match="another output"):
        check_outputs([tmp_path / "a.csv", tmp_path / "a.csv"], inputs)


def test_a_figure_shows_a_name_with_dollar_signs(tmp_path):
    figure, axes = plots.new_figure(size_in=(3, 2))
    assert axes.plot([0, 1])[0].get_color() == plots.BLUE
    axes.set_title(plots.plain(r"$\nonsense$.mp4"))
    with Image.open(plots.save_figure(figure, tmp_path / "a.png", dpi=50)) as image:
        assert image.size == (150, 100)
    with pytest.raises(InputError, match=r"\.png"):
        plots.save_figure(figure, tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("problem", "status"), [(InputError("two\nlines"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_failed_command_prints_one_line(capsys, problem, status):
    def handler(_):
        raise problem

    parser = cli.Parser(prog="toy")
    parser.set_defaults(handler=handler)
    assert cli.run(parser, []) == status
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_json_is_plain(capsys):
    cli.print_json({"votes": np.arange(2), "rate": np.float32(0.5)})
    assert json.loads(capsys.readouterr().out) == {"votes": [0, 1], "rate": 0.5}
