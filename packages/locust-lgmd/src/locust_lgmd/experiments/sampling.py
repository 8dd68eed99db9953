"""Table II: what three ways of sampling keep of a photograph."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cosine
from skimage import feature, filters, measure, transform

from .. import retina
from .._shared import plots
from .._shared.stimuli.photos import NAMES, photo
from .detectors import Rows

_CELLS = (100, 100)
_METHODS = {
    "hexagonal": lambda grey: retina.hexagonal(grey, *_CELLS),
    "bilinear": lambda grey: transform.resize(grey, _CELLS, order=1, anti_aliasing=False),
    "gaussian": lambda grey: transform.resize(grey, _CELLS, order=1, anti_aliasing=True),
}


def sampling(out: Path, photos: Sequence[str] | None) -> Rows:
    """Means over the photographs (all, if None) of each 100x100 sample's three measures.

    Entropy is of 256 grey levels, and the gradient is Sobel's with white as 1. HOG similarity is
    the cosine between the photograph's descriptor and that of the sample enlarged again.
    """
    greys = [photo(name) / np.float32(255) for name in photos or NAMES]
    descriptors = [_hog(grey) for grey in greys]
    figure, panels = plots.new_figure(1, len(_METHODS), size_in=(9, 3.3))
    rows = []
    for (method, sample), axes in zip(_METHODS.items(), panels, strict=True):
        samples = [sample(grey) for grey in greys]
        values = [
            (
                measure.shannon_entropy(np.rint(255 * cells)),
                filters.sobel(cells).mean(),
                1 - cosine(descriptor, _hog(transform.resize(cells, grey.shape, order=1))),
            )
            for grey, descriptor, cells in zip(greys, descriptors, samples, strict=True)
        ]
        names = ("entropy_bits", "mean_gradient", "hog_similarity")
        rows.append({"method": method} | dict(zip(names, np.mean(values, 0).tolist(), strict=True)))
        axes.imshow(samples[0], cmap="gray", vmin=0, vmax=1)
        axes.set_title(method)
        axes.set_axis_off()
    plots.save_figure(figure, out / "sampling.png")
    return rows


def _hog(grey: np.ndarray) -> np.ndarray:
    return feature.hog(grey, pixels_per_cell=(16, 16), cells_per_block=(2, 2))
