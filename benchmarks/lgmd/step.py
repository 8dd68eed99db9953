"""One step of each preset, beside a bare resize, LGMD1 and the NumPy reference."""

from benchmarks import harness  # isort: skip

import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial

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
    ((240, 432), "default", "LGMD1, as public programs", 5),
    ((240, 432), "default", "LGMD1, lean float32", None),
    ((2160, 3840), "default", "cv2.resize", None),
)


class PublicLGMD1:
    """LGMD1 in the manner of public programs: float64, with every layer kept as a whole frame."""

    def __init__(self) -> None:
        self.layers: dict[str, np.ndarray] = {}

    def step(self, frame: np.ndarray) -> float:
        now, zero = frame.astype(float), np.zeros(frame.shape)
        change, earlier = now - self.layers.get("grey", now), self.layers.get("change", zero)
        spread = np.array([[1, 2, 1], [2, 0, 2], [1, 2, 1]]) / 8
        inhibition = cv2.filter2D(earlier, -1, spread)
        summed = change - 0.3 * inhibition
        around = cv2.filter2D(summed, -1, np.full((3, 3), 1 / 9))
        grouped = summed * around / (0.01 + np.abs(around).max() / 4)
        passed = np.where(0.5 * grouped >= 15, grouped, 0)
        self.layers = {"grey": now, "change": change, "inhibition": inhibition, "summed": summed}
        self.layers |= {"around": around, "grouped": grouped, "passed": passed}
        return (np.abs(earlier).mean() < 10.2) / (1 + np.exp(-np.abs(passed).mean()))


def stepper(name: str) -> Callable[[np.ndarray], object]:
    if name == "cv2.resize":
        return lambda frame: cv2.resize(frame, (100, 100), interpolation=cv2.INTER_AREA)
    if name == "NumPy reference":
        return reference.Network(Paper(), FPS).step
    if name == "LGMD1, as public programs":
        return PublicLGMD1().step
    if name == "LGMD1, lean float32":
        return Detector(
            FPS, LGMD1(None, lambda image, kernel: cv2.filter2D(image, -1, kernel))
        ).step
    return Detector(FPS, name).step


def together(names: Sequence[str], frames: Sequence[np.ndarray]) -> dict[str, float]:
    """Seconds a frame for each contender."""
    calls = {name: partial(_run, stepper(name), frames) for name in names}
    return {name: s / len(frames) for name, s in harness.side_by_side(calls, rounds=15).items()}


def _run(step: Callable[[np.ndarray], object], frames: Sequence[np.ndarray]) -> None:
    for frame in frames:
        step(frame)


def apart(names: Sequence[str], frames: Sequence[np.ndarray]) -> dict[str, float]:
    """The same, each in a new process, whose allocator has not yet learnt to keep large blocks."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/frames.npy", frames)
        code = (
            "from benchmarks.lgmd.step import np, together; "
            f"frames = np.asarray(np.load({f'{folder}/frames.npy'!r}, mmap_mode='r')); "
            "print(*together([{!r}], frames).values())"
        )
        return {n: float(harness.measure(harness.python(code.format(n))).stdout) for n in names}


def main() -> None:
    rows, shown = [], scene()
    for shape, ours, peer, target in COMPARISONS[3:4] if harness.QUICK else COMPARISONS:
        # The middle of an approach, so that the default is also tracking a threat.
        count = 6 if shape[0] > 1080 else 24
        frames = [shown.picture(shown.duration_s - 1 + i / FPS, shape) for i in range(count)]
        for timed in (together, apart) if peer.startswith("LGMD1") else (together,):
            seconds = timed((ours, peer), frames)
            rows.append(
                {
                    "frame": f"{shape[1]}x{shape[0]}",
                    "preset": ours,
                    "ms": 1e3 * seconds[ours],
                    "peer": peer,
                    "processes": timed.__name__,
                    "peer_ms": 1e3 * seconds[peer],
                    "speedup": seconds[peer] / seconds[ours],
                    "target": target,
                }
            )
    harness.save("lgmd/step", rows)


if __name__ == "__main__":
    main()
