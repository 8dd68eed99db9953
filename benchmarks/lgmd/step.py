"""One step of each preset, beside a bare resize, LGMD1 and the NumPy reference."""

from benchmarks import harness  # isort: skip

import sys
from collections.abc import Callable

import cv2
import numpy as np

from benchmarks.lgmd.videos import FPS, scene
from locust_lgmd import Detector, Paper
from locust_lgmd.baselines import LGMD1

sys.path.append(str(harness.ROOT / "packages/locust-lgmd/tests"))
import reference

COMPARISONS = (  # Size, ours, peer, and the ratio aimed for.
    ((720, 1280), "paper", "cv2.resize", 4),
    ((720, 1280), "default", "cv2.resize", 2.5),
    ((720, 1280), "paper", "NumPy reference", 6),
    ((240, 432), "default", "LGMD1", 5),
    ((240, 432), "paper", "LGMD1", None),
    ((2160, 3840), "default", "cv2.resize", None),
)


def stepper(name: str) -> Callable[[np.ndarray], object]:
    if name == "cv2.resize":
        return lambda frame: cv2.resize(frame, (100, 100), interpolation=cv2.INTER_AREA)
    if name == "NumPy reference":
        return reference.Network(Paper(), FPS).step
    if name == "LGMD1":
        return Detector(
            FPS, LGMD1(None, lambda image, kernel: cv2.filter2D(image, -1, kernel))
        ).step
    return Detector(FPS, name).step


def main() -> None:
    rows, shown = [], scene()
    for shape, ours, peer, target in COMPARISONS[3:4] if harness.QUICK else COMPARISONS:
        # The middle of an approach, so that the default is also tracking a threat.
        count = 6 if shape[0] > 1080 else 24
        frames = [shown.picture(shown.duration_s - 1 + i / FPS, shape) for i in range(count)]
        steps = {name: stepper(name) for name in (ours, peer)}
        seconds = harness.side_by_side(
            {name: lambda s=step, f=frames: [*map(s, f)] for name, step in steps.items()}, rounds=15
        )
        rows.append(
            {
                "frame": f"{shape[1]}x{shape[0]}",
                "preset": ours,
                "ms": 1e3 * seconds[ours] / count,
                "peer": peer,
                "peer_ms": 1e3 * seconds[peer] / count,
                "speedup": seconds[peer] / seconds[ours],
                "target": target,
            }
        )
    harness.save("lgmd/step", rows)


if __name__ == "__main__":
    main()
