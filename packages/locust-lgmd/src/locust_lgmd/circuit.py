"""What every looming circuit offers to `Detector`."""

from typing import NamedTuple, Protocol

import numpy as np

from ._shared.frames import Frame
from .kernels import Map


class Threat(NamedTuple):
    """What is approaching, in pixels from the picture's top left corner."""

    x: float
    y: float
    radius: float
    time_to_contact_s: float


class Response(NamedTuple):
    score: float
    spike: bool
    threat: Threat | None = None
    membrane_mv: float | None = None


class Circuit(Protocol):
    def update(self, frame: Frame) -> Response:
        """Take the next frame. Its time is later than the last, and its size the same."""

    def layers(self) -> dict[str, np.ndarray]:
        """The latest activity of each layer, by name."""


class Preset(Protocol):
    """A circuit's settings."""

    def build(self, sensitivity: float) -> Circuit:
        """A circuit at rest, which spikes when its score reaches ``1 / sensitivity``."""


def grey_levels(pooled: Map, frame: Frame) -> Map:
    """Rescale pooled luma in place to run from 0 (black) to 255 (white)."""
    if (frame.black, frame.white) != (0, 255):
        pooled -= frame.black
        pooled *= 255 / (frame.white - frame.black)
    return pooled
