"""`direction_map` beside four optical-flow methods: blocks within 45 degrees of the truth."""

from benchmarks import harness  # isort: skip

from collections.abc import Iterator

import cv2
import numpy as np
import reference
from skimage import data, registration

import barlow_ds
from reflexes_shared.frames import read_image, to_grey
from reflexes_shared.stimuli.shifts import Scene

from .inputs import scene


def _phase_correlation(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """One shift for each block, from the 64x64 window around it."""
    first, second = (np.pad(f, 24, "reflect").astype(np.float32) for f in (before, after))
    window = cv2.createHanningWindow((64, 64), cv2.CV_32F)
    shifts = np.empty((before.shape[0] // 16, before.shape[1] // 16, 2))
    for row, column in np.ndindex(shifts.shape[:2]):
        view = np.s_[16 * row : 16 * row + 64, 16 * column : 16 * column + 64]
        shifts[row, column] = cv2.phaseCorrelate(first[view].copy(), second[view].copy(), window)[0]
    return shifts


def _directions(before: np.ndarray, after: np.ndarray) -> dict[str, np.ndarray]:
    dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    dense = {
        "dis_ultrafast": dis.calc(before, after, None),
        "farneback": cv2.calcOpticalFlowFarneback(before, after, None, 0.5, 5, 15, 3, 5, 1.2, 0),
        "ilk": registration.optical_flow_ilk(before, after)[::-1].transpose(1, 2, 0),
    }
    found = {name: reference.degrees(reference.block_means(flow)) for name, flow in dense.items()}
    found["phase_correlation"] = reference.degrees(_phase_correlation(before, after))
    return {"barlow_ds": barlow_ds.direction_map(before, after)} | found


def _groups() -> Iterator[tuple[str, list[Scene]]]:
    if harness.QUICK:
        yield "layers", [scene(0, (128, 160), 4)]
        return
    for folder in sorted(path.parent for path in harness.data("flow").glob("*/flow10.flo")):
        frames = (read_image(folder / f"frame{number}.png") for number in (10, 11))
        yield folder.name, [Scene(*frames, reference.read_flo(folder / "flow10.flo"))]
    left, right, disparity = data.stereo_motorcycle()
    across = np.where(np.isfinite(disparity), -disparity, np.nan)
    yield (
        "Motorcycle stereo",
        [Scene(to_grey(left), to_grey(right), np.dstack([across, 0 * across]))],
    )
    for speed_px in (2, 8, 24, 48):
        scenes = [scene(10 * speed_px + number, (384, 512), speed_px) for number in range(8)]
        yield f"layers, up to {speed_px} px", scenes


def main() -> None:
    rows = []
    for name, scenes in _groups():
        shares: dict[str, list[float]] = {}
        for before, after, flow in scenes:
            truth = reference.block_means(flow)
            for method, degrees in _directions(before, after).items():
                shares.setdefault(method, []).append(reference.share_within_45(degrees, truth))
        rows.append({"scene": name} | {m: 100 * float(np.mean(s)) for m, s in shares.items()})
    if not harness.QUICK:
        means = {method: float(np.mean([row[method] for row in rows[:4]])) for method in shares}
        rows.insert(4, {"scene": "mean of the four above"} | means)
    harness.save("barlow/accuracy", rows)


if __name__ == "__main__":
    main()
