"""What only a new process shows: imports, Numba's cache, pools, and limits under a memory cap."""

import os
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import barlow_ds

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and resource limits")


def python(code, folder, **environment):
    script = folder / "script.py"
    script.write_text(code)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | environment
    done = subprocess.run(
        [sys.executable, script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_importing_loads_nothing_heavy(tmp_path):
    code = "import sys, barlow_ds.cli; print(*sys.modules, sep='\\n')"
    assert not {"matplotlib", "hydra", "torch", "av", "skimage"} & set(python(code, tmp_path))


@posix_only
def test_detection_works_with_nowhere_to_cache(tmp_path):
    # A file in the place of each cache folder stops root too, which permissions would not.
    package = tmp_path / "barlow_ds"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(barlow_ds.__file__).parent, package, ignore=ignore)
    (package / "kernels" / "__pycache__").touch()
    (tmp_path / "home").touch()
    code = """
import barlow_ds
print(barlow_ds.__file__)
print(barlow_ds.detect([[1, 0, 0]], [[0, 1, 0]], preset="paper").direction_deg)
"""
    home = str(tmp_path / "home")
    lines = python(code, tmp_path, HOME=home, XDG_CACHE_HOME=home, NUMBA_CACHE_DIR="")
    assert lines == [str(package / "__init__.py"), "0"]
    assert not list(tmp_path.rglob("*.nbi"))


@posix_only
def test_forked_and_spawned_workers_and_threads_give_the_serial_result(tmp_path):
    code = """
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
import numpy as np
import barlow_ds

def votes(shift):
    frame = np.random.default_rng(0).integers(256, size=(64, 64), dtype=np.uint8)
    return barlow_ds.detect(frame, np.roll(frame, shift, axis=0)).votes.tolist()

if __name__ == "__main__":
    shifts = [-3, 2, 5]
    print(list(map(votes, shifts)))
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(2) as pool:
            print(pool.map_async(votes, shifts).get(timeout=120))
    with ThreadPoolExecutor(3) as threads:
        print(list(threads.map(votes, shifts)))
"""
    serial, *others = python(code, tmp_path)
    assert others == [serial] * 3


@posix_only
def test_input_past_the_limits_is_refused_under_a_memory_cap(tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 12_000, 12_000, 8, 0, 0, 0, 0)
    chunks = (
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c))
        for c in (header, b"IDAT")
    )
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    code = """
import resource, sys
import numpy as np
import PIL.Image
import barlow_ds
from barlow_ds.cli import main

in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (64 << 20),) * 2)
for call, shape in [
    (barlow_ds.detect, (20_000, 20_000)),
    (barlow_ds.direction_map, (20_000, 20_000, 3)),
    (barlow_ds.detect, (1_500, 40_000)),
    (barlow_ds.detect_batch, (2, 20_000, 20_000)),
    (barlow_ds.detect_batch, (60_000_000, 32, 32)),
]:
    frames = np.broadcast_to(0.5, shape)
    try:
        call(frames, frames)
    except barlow_ds.InputError as error:
        print(error)
sys.stderr = sys.stdout
assert main(["detect", "huge.png", "huge.png"]) == 1
"""
    limits = ["67,108,864"] * 2 + ["32,768", "67,108,864", "50,000,000", "67,108,864"]
    for line, limit in zip(python(code, tmp_path), limits, strict=True):
        assert limit in line
