"""Every feature through each interface, on small and very large input, as whole processes."""

from benchmarks import harness  # isort: skip

import tempfile
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from PIL import Image

from benchmarks.harness import Case, python
from reflexes_shared.frames import to_grey
from reflexes_shared.stimuli.dots import moving_objects
from reflexes_shared.video import VideoWriter

from .inputs import pan

OURS, PEER = "import barlow_ds as b, numpy as np; ", "from benchmarks.barlow.peer import *; "


def _clip(path: Path, height: int, width: int, seconds: int) -> Path:
    """One second of panning, encoded once and repeated."""
    second = path.with_suffix(".second.mp4")
    with VideoWriter(second, 30) as writer:
        for frame in pan(height, width, 30):
            writer.write(frame)
    with av.open(str(second)) as source, av.open(str(path), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        tick_s = source.streams.video[0].time_base
        packets = [(bytes(p), p.pts, p.dts, p.is_keyframe) for p in source.demux() if p.size]
        for start in range(0, int(seconds / tick_s), int(1 / tick_s)):
            for content, pts, dts, is_keyframe in packets:
                packet = av.Packet(content)
                packet.pts, packet.dts, packet.is_keyframe = start + pts, start + dts, is_keyframe
                packet.stream, packet.time_base = stream, tick_s
                target.mux(packet)
    return path


def _batches(folder: Path) -> Iterator[Case]:
    np.save(folder / "dots.npy", moving_objects(1000)[:2])
    for count in (1000,) if harness.QUICK else (18_000, 1_000_000):
        load = f"pairs = np.tile(np.load('{folder}/dots.npy'), (1, {count // 1000}, 1, 1)); "
        numpy_rule = "import benchmarks.barlow, reference, numpy as np; "
        numpy_rule += f"{load}reference.paper_batch(*pairs)"
        for preset in ("paper", "default"):
            ours = python(f"{OURS}{load}b.detect_batch(*pairs, preset='{preset}')")
            size, peer = f"{count:,} pairs", "the paper's rule in NumPy"
            yield Case(f"detect_batch, {preset}", "python", size, ours, peer, python(numpy_rule))


def _pictures(folder: Path) -> Iterator[Case]:
    sizes = {"64x64": (64, 64)} if harness.QUICK else {"480p": (480, 640), "4K": (2160, 3840)}
    for size, shape in sizes.items():
        paths = [str(folder / f"{size}-{name}.png") for name in ("before", "after")]
        pair = pan(*shape, 2)
        for frame, path in zip(pair, paths, strict=True):
            Image.fromarray(frame).save(path, compress_level=1)
        np.save(folder / f"{size}.npy", [to_grey(frame) for frame in pair])
        load = f"pair = np.load('{folder}/{size}.npy'); "
        maps = python(f"{OURS}{load}[b.direction_map(*pair) for _ in range(30)]")
        flows = python(f"{PEER}{load}flows([*pair] * 15 + [pair[0]])")
        yield Case("direction_map", "python", f"30 pairs, {size}", maps, "DIS", flows)
        command, shifts = ["barlow-ds", "detect", *paths], f"{PEER}shifts(frames(*{paths}))"
        yield Case("two pictures", "command", size, command, "phaseCorrelate", python(shifts))
    files = ["--plot", folder / "plot.png", "--arrays", folder / "local.npz"]
    yield Case("plot and arrays", "command", size, [*command, *files])


def _videos(folder: Path) -> Iterator[Case]:
    sizes = {
        "10 s, 480p": (480, 640, 10),
        "3 s, 4K": (2160, 3840, 3),
        "1 h, 120p": (120, 160, 3600),
    }
    for number, (size, shape) in enumerate(
        ({"1 s": (64, 64, 1)} if harness.QUICK else sizes).items()
    ):
        clip = _clip(folder / f"clip{number}.mp4", *shape)
        peer = "phaseCorrelate", python(f"{PEER}shifts(frames('{clip}'))")
        command = ["barlow-ds", "detect", clip]
        yield Case("video", "command", size, [*command, "--csv", folder / "rows.csv"], *peer)
        if not number:
            yield Case("video", "python", size, python(f"{OURS}b.detect_video('{clip}')"), *peer)
            yield Case("overlay", "command", size, [*command, "--overlay", folder / "arrows.mp4"])


def _sweeps(folder: Path) -> Iterator[Case]:
    for jobs in (1,) if harness.QUICK else (2, 20):
        settings = [
            "experiment=sizes",
            f"experiment.seed=range({jobs})",
            f"hydra.sweep.dir={folder}",
        ]
        settings += ["experiment.pairs=64"] * harness.QUICK
        yield Case("sizes", "sweep", f"{jobs} jobs", ["barlow-ds", "experiment", *settings, "-m"])


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        groups = _batches, _pictures, _videos, _sweeps
        cases = (case for group in groups for case in group(Path(name)))
        harness.save("barlow/wide", harness.wide(cases))


if __name__ == "__main__":
    main()
