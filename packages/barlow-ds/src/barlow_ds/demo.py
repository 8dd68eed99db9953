"""``barlow-ds demo``: a scene of moving layers, and the paper's dots under noise."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ._shared.frames import to_rgb
from ._shared.plots import save_figure
from ._shared.stimuli.dots import moving_objects
from ._shared.stimuli.shifts import layered, pebbles
from .experiments.examples import raster_figure
from .inputs import PRESETS
from .overlay import annotate
from .pairs import detect_batch
from .plots import motion_figure
from .stream import Detector


def run(out: Path) -> Iterator[str]:
    """Write the pictures, yielding a line about each result."""
    rng = np.random.default_rng(4)
    pictures = [pebbles(rng, 400, radius_px) for radius_px in (5, 9, 20)]
    scene = layered(pictures, rng, shape=(320, 480), speed_px=8, objects=3)
    detector = Detector()
    detector.step(scene.before)
    motion = detector.step(scene.after)
    arrows = annotate(to_rgb(scene.before // 2), detector, 16)
    save_figure(
        motion_figure(arrows, motion, "Layers of pebbles, each moving its own way"),
        out / "scene.png",
    )
    yield f"Layers of pebbles: {motion}"

    pairs = moving_objects(2000, pixels=range(2, 33), background=8, noise=3.0, redrawn=True)
    for preset in PRESETS:
        found = detect_batch(pairs.before, pairs.after, preset=preset).direction_deg
        right = np.mean(found == pairs.direction_deg)
        yield f"Small objects in 300% noise, {preset} rule: {right:.1%} of {len(found):,} right"
    save_figure(raster_figure(pairs.before[14], pairs.after[14], "default"), out / "dots.png")
    yield f"Pictures: {out / 'scene.png'} and {out / 'dots.png'}"
