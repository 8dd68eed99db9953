"""Motion in a sequence of frames."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._shared.errors import InputError
from .blocks import block_motion, degrees
from .circuit import Pair, Retina
from .inputs import Preset, check_preset, frame_bytes, read_only
from .results import Motion, no_motion, one_motion


class Detector:
    """Compare each frame with the one before it, preparing every frame only once.

    The results equal those of `detect` and its relatives on the same two frames.
    """

    def __init__(self, *, preset: Preset = "default", white: float | None = None) -> None:
        check_preset(preset)
        self.preset, self._white = preset, white
        self.reset()

    def reset(self) -> None:
        """Forget the last frame, as after a cut or a change of size."""
        self._last: Retina | None = None
        self._pair: Pair | None = None

    def step(self, frame: ArrayLike) -> Motion:
        """Take the next frame, which may be reused afterwards. The first has no direction."""
        retina = Retina(read_only(frame_bytes(frame, self._white).copy()))
        self._pair = Pair(self._last, retina) if self._last else None
        self._last = retina
        return one_motion(*self._pair.vote(self.preset)) if self._pair else no_motion()

    def direction_map(self, *, block: int = 16) -> NDArray[np.float32]:
        """`direction_map` of the last two frames."""
        return degrees(self.motion_map(block=block))

    def motion_map(self, *, block: int = 16) -> NDArray[np.float32]:
        """`motion_map` of the last two frames."""
        return block_motion(self._last_pair(), block)

    def local_responses(self) -> NDArray[np.uint8]:
        """`local_responses` of the last two frames."""
        return self._last_pair().fired(self.preset)

    def _last_pair(self) -> Pair:
        if self._last is None:
            raise InputError("the detector has no frame yet; call step first")
        return self._pair or Pair(self._last, self._last)
