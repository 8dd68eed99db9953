import functools
import hashlib
import http.server
import json
import os
import subprocess
import sys
import threading

import av
import pytest
from PIL import Image

from flynn_lidar import InputError
from flynn_lidar.cli import main
from flynn_lidar.connectome import fetch as fetching


def run_json(capsys, *arguments):
    capsys.readouterr()
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


class Mirror(http.server.SimpleHTTPRequestHandler):
    fault = None

    def copyfile(self, source, outputfile):
        data = source.read()
        outputfile.write({"cut": data[:50], "corrupt": data[::-1]}.get(self.fault, data))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(tables, monkeypatch):
    """A loopback server in place of Codex, and the checksums of its small tables."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for path in tables.iterdir():
        monkeypatch.setitem(
            fetching.CHECKSUMS, path.name, hashlib.sha256(path.read_bytes()).hexdigest()
        )
    handler = functools.partial(Mirror, directory=tables)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(fetching, "BASE_URL", f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


def test_fetch_train_evaluate_and_report(mirror, tmp_path, capsys):
    folder, policy, results = tmp_path / "flywire", tmp_path / "p.safetensors", tmp_path / "results"
    assert main(["fetch", "--out", str(folder)]) == 0
    assert "CC BY-NC" in capsys.readouterr().err
    graph = ["--connectome", folder]
    assert run_json(capsys, "inspect", *graph, "--plot", tmp_path / "eyes.png")["edges"] == 41_270
    trained = run_json(capsys, "train", *graph, "--samples", 320, "--held-out", 1, "--out", policy)
    assert "blind clean" in trained["curve"][0]
    table = ["--out", results / "mine.csv"]
    scores = run_json(
        capsys, "evaluate", policy, *graph, "--seeds", "2:5", "--lidar", "off", *table
    )
    assert [episode["seed"] for episode in scores["episodes"]] == [2, 3, 4]
    assert scores["success"] == sum(episode["success"] for episode in scores["episodes"]) / 3
    [cell] = run_json(capsys, "report", results, "--out", tmp_path / "report")["cells"]
    assert (cell["run"], cell["condition"], cell["episodes"]) == ("mine", "full+no-lidar", 3)
    assert cell["paper_success"] == 83.8


@pytest.mark.parametrize("fault", ["cut", "corrupt"])
def test_a_bad_download_leaves_nothing(mirror, tmp_path, monkeypatch, fault):
    monkeypatch.setattr(Mirror, "fault", fault)
    with pytest.raises(InputError, match="connections_princeton"):
        fetching.fetch(tmp_path / "flywire")
    assert not list((tmp_path / "flywire").iterdir())


def test_fetch_names_what_is_missing_and_spares_what_is_there(mirror, tmp_path):
    folder = fetching.fetch(tmp_path / "flywire")
    mirror.shutdown()
    mirror.server_close()
    assert fetching.fetch(folder) == folder
    (folder / "classification.csv.gz").unlink()
    with pytest.raises(InputError, match=r"Download classification\.csv\.gz from .* in .*flywire"):
        fetching.fetch(folder)
    (folder / "classification.csv.gz").write_text("mine")
    with pytest.raises(InputError, match="not the public file"):
        fetching.fetch(folder)
    assert (folder / "classification.csv.gz").read_text() == "mine"


def test_run_shows_the_episode_that_evaluate_scores(tmp_path, capsys):
    faults = ["--scanner", "realistic", "--blackout", 1]
    output = ["--out", tmp_path / "视频.mp4"]
    [shown] = run_json(capsys, "run", "--seed", 1, *output, *faults)["episodes"]
    [scored] = run_json(capsys, "evaluate", "bundled", "--seeds", 1, *faults)["episodes"]
    assert shown.items() <= scored.items()
    with av.open(tmp_path / "视频.mp4") as video:
        assert video.duration / 1e6 == pytest.approx(shown["duration_s"], abs=0.1)


def test_the_demo_needs_no_opengl_and_says_whose_wiring_it_is(tmp_path):
    command = [sys.executable, "-m", "flynn_lidar", "demo", "--out", tmp_path]
    printed = subprocess.check_output(command, text=True, env=os.environ | {"MUJOCO_GL": "disable"})
    assert "not the fly's wiring" in printed and printed.count("success, 0 contacts") == 4
    with Image.open(tmp_path / "demo.png") as picture:
        assert picture.size == (1536, 1120)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train", "--connectome"),
        ("train --connectome nowhere", "fetch"),
        ("train --generated --batch 99999", "limited to"),
        ("train --generated --device cuda:99", "no device"),
        ("train --generated --out p.pt", ".safetensors"),
        ("evaluate nothing.safetensors", "no checkpoint"),
        ("evaluate bundled --seeds 0:99999999", "1,000,000"),
        ("evaluate bundled --silence BM_Vob", "BM_Vob"),
        ("evaluate teacher --silence BM_Vib", "no neurons"),
        ("evaluate bundled --states whole", "output table"),
        ("evaluate bundled --flicker 25", "fraction"),
        ("run --seed -1", "seed"),
        ("run --out episode.txt", "episode.txt"),
        ("report .", "no episodes"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 1
    printed = capsys.readouterr()
    assert message in printed.err.splitlines()[-1] and not printed.out
    assert not list(tmp_path.iterdir())
