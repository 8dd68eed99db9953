"""Each public function beside its peer, on one thread."""

from benchmarks import harness  # isort: skip

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle

import cv2
import numpy as np
import reference

from barlow_ds import Detector, cnn, detect, detect_batch, direction_map
from reflexes_shared.frames import to_grey
from reflexes_shared.stimuli.dots import moving_objects

from .inputs import pan, scene

# The work, our call, the peer's name and its call.
Race = tuple[str, Callable[[], object], str, Callable[[], object]]


def _binary() -> Iterator[Race]:
    count = 200 if harness.QUICK else 17_800
    numpy_rule = "vectorised NumPy"
    predict = partial(cnn.predict, cnn.build().eval())  # Training does not change its speed.
    pairs = moving_objects(count)[:2]
    yield (
        f"{count:,} pairs, paper",
        partial(detect_batch, *pairs, preset="paper"),
        numpy_rule,
        partial(reference.paper_batch, *pairs),
    )
    yield (
        f"{count:,} pairs, default",
        partial(detect_batch, *pairs),
        "CNN",
        partial(predict, *pairs),
    )
    for kind in ("static", "redrawn"):
        noisy = moving_objects(
            count, pixels=range(2, 33), background=8, noise=3, redrawn=kind == "redrawn"
        )[:2]
        work = f"{count:,} pairs, 300% {kind} noise, default"
        yield work, partial(detect_batch, *noisy), "CNN", partial(predict, *noisy)
    one, stacks = [stack[15] for stack in pairs], [stack[15:16] for stack in pairs]
    yield (
        "one 32x32 pair, paper",
        partial(detect, *one, preset="paper"),
        numpy_rule,
        partial(reference.paper_batch, *stacks),
    )
    yield "one 32x32 pair, default", partial(detect, *one), "CNN", partial(predict, *stacks)


def _grey() -> Iterator[Race]:
    sizes = {"64x64": (64, 64), "480p": (480, 640), "1080p": (1080, 1920), "4K": (2160, 3840)}
    for size, shape in list(sizes.items())[: 1 if harness.QUICK else None]:
        # A new one for each size: once it has seen a tiny picture, DIS keeps a far slower setting.
        dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        inputs = {"pan": [to_grey(frame) for frame in pan(*shape, 2)]}
        if size in ("480p", "1080p"):
            inputs["layers"] = list(scene(1, shape, shape[0] / 60)[:2])
        for kind, pair in inputs.items():
            flow = partial(dis.calc, *pair, None)
            yield f"direction_map, {size} {kind}", partial(direction_map, *pair), "DIS", flow
            shift = partial(cv2.phaseCorrelate, *(frame.astype(np.float32) for frame in pair))
            yield f"detect, {size} {kind}", partial(detect, *pair), "phaseCorrelate", shift
            if (size, kind) == ("1080p", "pan"):
                step = partial(_step, Detector(), cycle(pair))
                yield f"Detector.step, {size} {kind}", step, "phaseCorrelate", shift


def _step(detector: Detector, frames: Iterator[np.ndarray]) -> None:
    detector.step(next(frames))


def main() -> None:
    rows = []
    for races in (_binary(), _grey()):
        for work, ours, peer, theirs in races:
            times = harness.side_by_side({"ours": ours, "peer": theirs}, rounds=6)
            row = {"work": work, "ours_ms": 1e3 * times["ours"], "peer": peer}
            rows.append(
                row | {"peer_ms": 1e3 * times["peer"], "speedup": times["peer"] / times["ours"]}
            )
    harness.save("barlow/speed", rows)


if __name__ == "__main__":
    main()
