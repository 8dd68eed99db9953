"""Timing contenders side by side, measuring whole commands, and saving the tables.

Run a benchmark from the repository's root, as ``python -m benchmarks.barlow.NAME``. Import this
module before NumPy: it limits every library to one thread, unless the environment says otherwise.
"""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reflexes_shared.tables import Row, format_table, write_csv

for _library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ.setdefault(f"{_library}_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

ROOT = Path(__file__).resolve().parent.parent
QUICK = "--quick" in sys.argv
"""Whether to use toy sizes, which only show that a benchmark runs. `save` then writes nothing."""

Command = Sequence[str | Path]

# A child's peak memory starts at its parent's size, so a bare interpreter does the spawning.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print("\\n" + json.dumps([time.perf_counter() - start, peak]), end="", flush=True)
sys.exit(status)
"""


def side_by_side(
    contenders: Mapping[str, Callable[[], object]], *, rounds: int = 7, round_s: float = 0.05
) -> dict[str, float]:
    """Seconds a call for each contender: the best of interleaved rounds, after a warm-up.

    A fast call is repeated until a round lasts about ``round_s``.
    """
    timers = {name: timeit.Timer(call) for name, call in contenders.items()}
    for timer in timers.values():
        timer.timeit(1)  # Compiles, and fills caches.
    best = {name: timer.timeit(1) for name, timer in timers.items()}
    for _ in range(rounds - 1):
        for name, timer in timers.items():
            calls = max(1, int(round_s / max(best[name], 1e-7)))
            best[name] = min(best[name], timer.timeit(calls) / calls)
    return best


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_mb: float  # Of the largest process.
    stdout: str


def measure(command: Command, *, env: Mapping[str, str] | None = None) -> Usage:
    """Run a command from the root, with this environment's scripts first on PATH. POSIX only."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *map(str, command)],
        cwd=ROOT,
        env={**os.environ, "PATH": path, **(env or {})},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    stdout, _, last = done.stdout.rpartition("\n")
    seconds, peak = json.loads(last)
    return Usage(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), stdout)


def python(code: str) -> Command:
    """The command that runs some Python in a new interpreter."""
    return [sys.executable, "-c", code]


@dataclass(frozen=True)
class Case:
    """One row of the wide benchmark. Each side is a whole process, start-up included."""

    feature: str
    interface: str  # "python", "command" or "sweep".
    size: str
    command: Command
    peer: str = ""
    peer_command: Command = ()
    warm_up: Command = ()  # For a job of many minutes: a small one to run cold in its place.


def wide(cases: Iterable[Case]) -> list[dict[str, Any]]:
    """Time each case cold (with an empty Numba cache) and warm, beside its peer."""
    rows = []
    for case in cases:
        print(f"{case.feature}, {case.interface}, {case.size}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as cache:
            commands = case.warm_up or case.command, case.command
            cold, warm = (measure(each, env={"NUMBA_CACHE_DIR": cache}) for each in commands)
        peer = measure(case.peer_command) if case.peer_command else None
        rows.append(
            {
                "feature": case.feature,
                "interface": case.interface,
                "size": case.size,
                "cold_s": None if case.warm_up else cold.seconds,
                "warm_s": warm.seconds,
                "peak_mb": warm.peak_mb,
                "peer": case.peer,
                "peer_s": peer and peer.seconds,
                "peer_peak_mb": peer and peer.peak_mb,
                "speedup": peer and peer.seconds / warm.seconds,
            }
        )
    return rows


def data(folder: str) -> Path:
    """A folder of the real data, which ``REFLEXES_DATA`` must point to."""
    path = Path(os.environ.get("REFLEXES_DATA", ""), folder)
    if "REFLEXES_DATA" not in os.environ or not path.is_dir():
        raise SystemExit(
            f"this benchmark needs REFLEXES_DATA to name a folder with {folder}/ in it"
        )
    return path.resolve()


def machine() -> str:
    """The processor, its usable cores and the Python version."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    name = model[1] if model else platform.machine()
    return f"{name} ({os.cpu_count()} cores); Python {platform.python_version()}"


def save(name: str, rows: Sequence[Row]) -> None:
    """Print rows, and write them with the machine to ``benchmarks/results/NAME.csv``."""
    print(format_table(rows))
    if not QUICK:
        rounded = [
            {key: float(f"{v:.4g}") if isinstance(v, float) else v for key, v in row.items()}
            for row in rows
        ]
        hardware = {"machine": machine()}
        write_csv(ROOT / "benchmarks/results" / f"{name}.csv", [row | hardware for row in rounded])
