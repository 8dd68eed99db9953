"""Numba kernels. They trust their arguments; the circuits validate.

Loops run over flattened arrays and shifted views, with ``float32`` constants, because that is the
form that LLVM vectorises.
"""

import numpy as np
from numpy.typing import NDArray

from .._shared.jit import kernel

Map = NDArray[np.float32]
f32 = np.float32
compiled = kernel(fastmath=True)
