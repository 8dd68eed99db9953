"""`detect` on a minute of 1080p, beside only decoding it; and the start of the command."""

from benchmarks import harness  # isort: skip

from pathlib import Path

import numpy as np

from benchmarks.lgmd.videos import DECODE, video
from reflexes_shared.tables import Row

# Each program prints how long its work took, so one run also gives the time without start-up.
TIMED = "import time\n{}\nstart = time.perf_counter()\n{}\nprint(time.perf_counter() - start)"


def compare(path: Path, length_s: int) -> list[Row]:
    warm = "from locust_lgmd import cli, detect; detect([[[0]], [[1]]])"
    programs = (
        TIMED.format(warm, f"cli.main(['detect', {str(path)!r}])"),
        TIMED.format("import av", DECODE.format(path=str(path))),
    )
    rounds = [[harness.measure(harness.python(code)) for code in programs] for _ in range(2)]
    seconds = [[(float(run.stdout.split()[-1]), run.seconds) for run in runs] for runs in rounds]
    return [
        {
            "work": work,
            "mbit_per_s": path.stat().st_size * 8e-6 / length_s,
            "seconds": ours,
            "decoding_s": peer,
            "speedup": peer / ours,
        }
        for work, ours, peer in zip(
            ("detect", "with start-up"), *np.min(seconds, axis=0).tolist(), strict=True
        )
    ]


def main() -> None:
    height, length_s = (144, 2) if harness.QUICK else (1080, 60)
    paths = [video(height, length_s), video(height, length_s, noise=0)]
    rows = [row for path in paths for row in compare(path, length_s)]
    start = ["locust-lgmd", "detect", str(paths[0]), "--seconds", "0.1"]
    rows.append({"work": "start", "seconds": min(harness.measure(start).seconds for _ in range(3))})
    harness.save("lgmd/decoding", rows)


if __name__ == "__main__":
    main()
