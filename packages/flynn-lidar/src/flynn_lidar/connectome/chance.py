"""Random numbers for graphs that checkpoints must be able to rebuild.

NumPy promises never to change a bit generator's raw stream, but not `Generator`'s methods.
"""

import numpy as np
from numpy.typing import NDArray


class Chance:
    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(seed)

    def uniform(self, *shape: int) -> NDArray[np.float64]:
        return np.asarray(self._bits.random_raw(shape) >> np.uint64(11)) / 2.0**53

    def integers(self, stop: int, *shape: int) -> NDArray[np.int64]:
        return (self.uniform(*shape) * stop).astype(np.int64)

    def permutation(self, size: int) -> NDArray[np.int64]:
        return self.uniform(size).argsort(kind="stable")
