import multiprocessing
import os
import shutil
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pytest
from footage import approach

import locust_lgmd
from locust_lgmd import Detector, InputError, detect

presets = pytest.mark.parametrize("preset", ["default", "paper"])


@presets
def test_streams_arrays_and_iterables_agree(preset):
    detector, buffer, streamed = Detector(fps=30, preset=preset), approach()[0].copy(), []
    for index, frame in enumerate(approach()):
        buffer[:] = frame  # As a camera driver reuses its buffer.
        if detector.step(buffer):
            streamed.append(index)
    assert streamed
    assert streamed == detect(approach(), preset=preset).spike_frames
    assert streamed == detect(iter(approach()), fps=30, preset=preset).spike_frames


@presets
def test_reset_forgets(preset):
    detector = Detector(preset=preset)
    first = [detector.step(frame) for frame in approach()]
    detector.reset()
    assert detector.layers == {}
    assert [detector.step(frame) for frame in approach()] == first


@presets
def test_layers_are_copies(preset):
    plain, watched = Detector(preset=preset), Detector(preset=preset)
    for frame in approach():
        assert watched.step(frame) == plain.step(frame)
        for layer in watched.layers.values():
            layer[...] = 0


@presets
def test_any_clock_will_do(preset):
    detector = Detector(fps=5, preset=preset)
    readings = [detector.step(frame, 1.7e9 + i / 30) for i, frame in enumerate(approach())]
    assert [r.frame for r in readings if r] == detect(approach(), preset=preset).spike_frames
    assert detector.step(approach()[0]).time_s == pytest.approx(readings[-1].time_s + 0.2, abs=1e-3)


def test_alarms_are_announced_as_they_start():
    read, heard = [], []
    frames = (read.append(frame) or frame for frame in approach())
    result = detect(frames, on_alarm=lambda alarm: heard.append(len(read) - 1))
    assert heard == [result.alarms[0].frame] == result.spike_frames[:1]
    assert (result.frames, result.fps, result.fps_source) == (45, 30, "assumed")


def test_a_refused_frame_leaves_the_detector_as_it_was():
    detector, spikes = Detector(), []
    for index, frame in enumerate(approach()):
        spikes += [index] * detector.step(frame).spike
        for bad in [(frame[1:],), (frame, -1.0), (frame, np.nan), (frame * np.nan,), (None,)]:
            with pytest.raises(InputError):
                detector.step(*bad)
    assert spikes == detect(approach()).spike_frames


@pytest.mark.parametrize(
    "options",
    [{"fps": 0}, {"fps": np.nan}, {"preset": "Paper"}, {"preset": None}, {"sensitivity": -1}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Detector(**options)
    with pytest.raises(InputError):
        detect(approach(), **options)


def test_a_frame_past_the_limit_is_refused_before_any_copy():
    huge = np.broadcast_to(np.uint8(0), (100_000, 100_000))
    with pytest.raises(InputError, match="67,108,864"):
        Detector().step(huge)


@presets
def test_memory_is_flat(preset):
    def peak(count):
        tracemalloc.start()
        detect(islice(cycle(approach()[:3]), count), preset=preset, sensitivity=1e-3)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(5)
    assert peak(1000) < peak(50) + 20_000


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_pool_workers_give_the_serial_result(method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    serial = detect(approach(), fps=30)
    with multiprocessing.get_context(method).Pool(1) as pool:
        pooled, again = pool.map_async(partial(detect, fps=30), [approach()] * 2).get(60)
    assert pooled == again and serial.alarms
    # A kernel just compiled and its cached copy may round a threat's last bits differently.
    alarms = [replace(a, threat=pytest.approx(a.threat, rel=1e-6)) for a in serial.alarms]
    assert pooled == replace(serial, alarms=alarms)


def test_it_runs_with_nowhere_to_cache(tmp_path):
    copy = tmp_path / "locust_lgmd"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(locust_lgmd.__file__).parent, copy, ignore=ignore)
    # Files stand where the folders would go, which stops root too.
    for blocked in (copy / "kernels/__pycache__", tmp_path / "home"):
        blocked.touch()
    np.save(tmp_path / "clip.npy", approach())
    env = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    env |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path / "home"))
    code = (
        "import sys, numpy, locust_lgmd as l; "
        "assert not {'matplotlib', 'hydra', 'torch', 'cv2'} & set(sys.modules); "
        "print(l.__file__, l.detect(numpy.load('clip.npy'), preset='paper').spike_frames)"
    )
    out = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert str(copy) in out and str(detect(approach(), preset="paper").spike_frames) in out
    assert not list(tmp_path.rglob("*.nbi"))
