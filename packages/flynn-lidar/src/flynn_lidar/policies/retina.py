"""The virtual retina: pictures sampled at the eye's columns, then the lamina's filters."""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .._shared.jit import kernel
from ..connectome.graph import LAMINA_TYPES, LEFT, RIGHT, Connectome
from ..world.observation import Observation
from ..world.scene import EYE_PIXELS
from .lanes import load, load_bytes, multiply_add, total

_BLUR = 5
_TAPS = 8  # A 5x5 mean read bilinearly spans 6 pixels; 8 fill a SIMD register.


def fit_columns(graph: Connectome) -> tuple[NDArray[np.int64], np.ndarray, NDArray[np.int64]]:
    """Each column's eye and place ``(right, up)`` from -1 to 1, and each lamina cell's column.

    Each eye's columns are stretched to fill its picture, whatever their range or origin.
    """
    cells = graph.lamina()
    keys = np.column_stack([graph.side[cells], graph.column[cells]]).astype(np.int64)
    columns, of_cell = np.unique(keys, axis=0, return_inverse=True)
    eye, p, q = columns.T
    place = np.column_stack([np.where(eye == LEFT, q - p, p - q), p + q]).astype(float)
    for side in {LEFT, RIGHT} & set(eye):
        low, high = place[eye == side].min(0), place[eye == side].max(0)
        place[eye == side] = (2 * place[eye == side] - low - high) / np.maximum(high - low, 1)
    return eye, place, of_cell


def _taps(pixel: np.ndarray) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """The first pixel and the weights that blur, then interpolate, along one axis."""
    first = np.clip(np.floor(pixel).astype(int) - _BLUR // 2, 0, EYE_PIXELS - _TAPS)
    weights = np.zeros((len(pixel), _TAPS))
    for corner, share in enumerate([1 - pixel % 1, pixel % 1]):
        for offset in range(_BLUR):
            tap = np.clip(np.floor(pixel) + corner + offset - _BLUR // 2, 0, EYE_PIXELS - 1)
            weights[np.arange(len(pixel)), tap.astype(int) - first] += share / _BLUR
    return first.astype(np.uint32), weights.astype(np.float32)


@kernel()
def _sample(
    pictures: NDArray[np.uint8], corner: NDArray[np.uint32], across: np.ndarray, down: np.ndarray
) -> NDArray[np.float32]:
    samples = np.empty((len(pictures), len(corner)), np.float32)
    lanes = (0, 0, 0, 0, 0, 0, 0, 0)
    for row in range(len(pictures)):
        picture = pictures[row]
        for column in range(len(corner)):
            rows = load(down, column * _TAPS, lanes)
            mixed = rows * 0.0
            for tap in range(_TAPS):
                pixels = load_bytes(picture, corner[column] + tap * EYE_PIXELS, lanes)
                mixed = multiply_add(across[column, tap], pixels, mixed)
            samples[row, column] = total(mixed * rows) / 255
    return samples


class Retina(nn.Module):
    """L1 and L2 report log brightness minus its running mean; L3 reports that mean."""

    cell_source: Tensor
    transient: Tensor

    def __init__(self, graph: Connectome, offset: float, rates: list[float], gains: list[float]):
        super().__init__()
        self.eye, self.place, of_cell = fit_columns(graph)
        self.columns = len(self.eye)
        left, self._across = _taps((1 + self.place[:, 0]) / 2 * (EYE_PIXELS - 1))
        top, self._down = _taps((1 - self.place[:, 1]) / 2 * (EYE_PIXELS - 1))
        self._corner = ((self.eye * EYE_PIXELS + left) * EYE_PIXELS + top).astype(np.uint32)
        kind = np.searchsorted(LAMINA_TYPES, graph.type_names[graph.cell_type[graph.lamina()]])
        source = torch.from_numpy(kind * self.columns + of_cell)
        self.register_buffer("cell_source", source, persistent=False)
        self.register_buffer("transient", torch.tensor([[1.0], [1.0], [0.0]]), persistent=False)
        self.scale = nn.Parameter(torch.tensor(1.0))
        self.offset = nn.Parameter(torch.tensor(math.log(math.expm1(offset))))
        self.rate_logit = nn.Parameter(torch.tensor(rates).logit()[:, None])
        self.gain = nn.Parameter(torch.tensor(gains)[:, None])

    def sample(self, observation: Observation) -> NDArray[np.float32]:
        """Brightness from 0 to 1 at each column."""
        pictures = observation.eye_columns.reshape(len(observation), -1)
        return _sample(pictures, self._corner, self._across, self._down)

    def forward(self, brightness: Tensor, mean: Tensor, fresh: Tensor) -> tuple[Tensor, Tensor]:
        """Lamina currents ``(steps, cells, batch)``, and the new mean ``(3, columns, batch)``.

        Where ``fresh``, the mean starts at the first picture.
        """
        offset = nn.functional.softplus(self.offset)
        levels = self.scale * torch.log(brightness.transpose(1, 2).contiguous() + offset)
        rate, gain = self.rate_logit.sigmoid()[..., None], self.gain[..., None]
        transient = self.transient[..., None]
        mean = torch.where(fresh, levels[0], mean)
        currents = []
        for level in levels:
            mean = torch.lerp(mean, level, rate)
            output = torch.addcmul(gain * (1 - 2 * transient) * mean, gain * transient, level)
            currents.append(output.flatten(0, 1).index_select(0, self.cell_source))
        return torch.stack(currents), mean
