"""Pictures and scenes for reporting. The default's constants were chosen on others."""

import numpy as np
from PIL import Image

from reflexes_shared.stimuli.photos import photo
from reflexes_shared.stimuli.shifts import Scene, degraded, layered

PHOTOS = ("camera", "coffee", "gravel", "ihc", "motorcycle_left", "rocket")


def scene(seed: int, shape: tuple[int, int], speed_px: float) -> Scene:
    """Five layers of photographs, with sensor noise of two grey levels."""
    rng = np.random.default_rng([2, seed])
    before, after, flow = layered([photo(n) for n in PHOTOS], rng, shape=shape, speed_px=speed_px)
    return Scene(degraded(before, rng, noise=2), degraded(after, rng, noise=2), flow)


def pan(height: int, width: int, frames: int) -> list[np.ndarray]:
    """A noisy colour photograph of any size that moves 3 pixels left and 1 up in each frame."""
    size = width + 3 * frames, height + frames
    wide = np.asarray(Image.fromarray(photo("coffee", colour=True)).resize(size))
    rng = np.random.default_rng(2)
    return [degraded(wide[n:, 3 * n :][:height, :width], rng, noise=2) for n in range(frames)]
