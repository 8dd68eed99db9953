"""Two ways to take one step of the recurrence, and one step back: torch.sparse, and Numba."""

import os
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn

from ..resources import one_thread
from . import kernels
from .lanes import CACHE_LINE_BYTES, lanes_for

# Below this many edges times lanes, handing work to a thread costs more than it saves.
_MIN_WORK_PER_THREAD = 2_000_000


@cache
def _helpers(process: int, count: int) -> ThreadPoolExecutor:
    """Threads that outlive a step. They do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(count)


class Wiring(nn.Module):
    """Which neuron feeds which, listed by target and by source. None of it is saved."""

    offsets: Tensor
    sources: Tensor
    back_offsets: Tensor
    targets: Tensor
    back_order: Tensor
    forward_order: Tensor
    input_row: Tensor
    inputs: Tensor
    outputs: Tensor

    def __init__(
        self, matrix: sparse.csr_array, inputs: NDArray[np.int64], outputs: NDArray[np.int64]
    ) -> None:
        super().__init__()
        self.neurons, self.edges = matrix.shape[0], int(matrix.nnz)
        numbered = np.arange(self.edges), matrix.indices, matrix.indptr
        back = sparse.csr_array(numbered, shape=matrix.shape).tocsc()
        forward_order = np.empty(self.edges, np.int32)
        forward_order[back.data] = np.arange(self.edges)
        input_row = np.full(self.neurons, -1)
        input_row[inputs] = np.arange(len(inputs))
        arrays = {
            "offsets": matrix.indptr,
            "sources": np.pad(matrix.indices, (0, int(kernels.LOOKAHEAD))),
            "back_offsets": back.indptr,
            "targets": np.pad(back.indices, (0, int(kernels.LOOKAHEAD))),
            "back_order": back.data,
            "forward_order": forward_order,
            "input_row": input_row,
            "inputs": inputs,
            "outputs": outputs,
        }
        for name, array in arrays.items():
            self.register_buffer(name, torch.from_numpy(array.astype(np.int32)), persistent=False)


@dataclass
class Gradients:
    """What a backward pass accumulates. ``weights`` is listed by source."""

    state: Tensor
    later_current: Tensor
    current: Tensor
    weights: Tensor
    bias: Tensor
    rate: Tensor


class SparseEngine:
    """torch.sparse, for any device. Every intermediate is an edge list or a batch of states."""

    def __init__(self, wiring: Wiring, weights: Tensor, bias: Tensor, rate: Tensor) -> None:
        self.wiring = wiring
        self.weights, self.bias, self.rate = weights.detach(), bias.detach(), rate.detach()
        self.threads = torch.get_num_threads()

    def stepping(self) -> AbstractContextManager[None]:
        """The context in which to take a run of steps."""
        return nullcontext()

    @staticmethod
    def allocate(shape: tuple[int, ...], like: Tensor) -> Tensor:
        return like.new_zeros(shape)

    def _matrix(self, offsets: Tensor, indices: Tensor, values: Tensor) -> Tensor:
        size = (self.wiring.neurons,) * 2
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            return torch.sparse_csr_tensor(
                offsets, indices[: len(values)], values, size, check_invariants=False
            )

    def advance(self, before: Tensor, drive: Tensor, after: Tensor) -> None:
        wiring = self.wiring
        matrix = self._matrix(wiring.offsets, wiring.sources, self.weights)
        torch.addmm(self.bias[:, None], matrix, before, out=after)
        after.index_add_(0, wiring.inputs, drive).tanh_()
        torch.lerp(before, after, self.rate[:, None], out=after)

    def retreat(self, before: Tensor, after: Tensor, back_weights: Tensor, d: Gradients) -> None:
        """See `kernels.retreat`."""
        matrix = self._matrix(self.wiring.back_offsets, self.wiring.targets, back_weights)
        d.weights += torch.sparse.sampled_addmm(matrix, after, d.later_current.T, beta=0).values()
        d.state.addmm_(matrix, d.later_current)
        rate = self.rate[:, None]
        pull = torch.sub(after, before, out=d.current).div_(rate)
        d.rate += torch.einsum("nb,nb->n", d.state, pull)
        pull.add_(before).square_().neg_().add_(1).mul_(d.state).mul_(rate)
        d.bias += d.current.sum(1)
        d.state *= 1 - rate


class FusedEngine(SparseEngine):
    """The CPU's: one pass over the edges where torch.sparse makes many over memory."""

    def stepping(self) -> AbstractContextManager[None]:
        # torch's threads spin for milliseconds after each operation, on the cores that ours need.
        return one_thread()

    @staticmethod
    def allocate(shape: tuple[int, ...], like: Tensor) -> Tensor:
        # NumPy asks Linux for huge pages and torch does not; rows must not straddle cache lines.
        size = int(np.prod(shape)) * like.element_size()
        raw = np.zeros(size + CACHE_LINE_BYTES, np.uint8)
        start = -raw.ctypes.data % CACHE_LINE_BYTES
        return torch.from_numpy(raw[start : start + size]).view(like.dtype).view(shape)

    def _run(
        self, kernel: Callable[..., None], offsets: Tensor, indices: Tensor, *tensors: Tensor
    ) -> None:
        edges = self.wiring.edges
        batch = next(tensor.shape[1] for tensor in tensors if tensor.ndim == 2)
        # Unsigned indices spare Numba's test for negative ones.
        arguments: list[Any] = [lanes_for(batch)]
        arguments += [index.numpy().view(np.uint32) for index in (offsets, indices)]
        arguments += [tensor.numpy() for tensor in tensors]
        threads = min(self.threads, edges * batch // _MIN_WORK_PER_THREAD)
        if threads <= 1:
            kernel(0, self.wiring.neurons, *arguments)
            return
        # One stretch of neurons a thread, so that its states stay in that core's cache.
        shares = np.linspace(0, edges, threads, endpoint=False).astype(np.int32)
        cuts = [*np.searchsorted(offsets.numpy(), shares).tolist(), self.wiring.neurons]
        own, *others = pairwise(cuts)
        helpers = _helpers(os.getpid(), len(others))
        jobs = [helpers.submit(kernel, *rows, *arguments) for rows in others]
        kernel(*own, *arguments)
        for job in jobs:
            job.result()

    def advance(self, before: Tensor, drive: Tensor, after: Tensor) -> None:
        wiring = self.wiring
        values = self.weights, self.bias, self.rate, wiring.input_row
        self._run(kernels.advance, wiring.offsets, wiring.sources, *values, drive, before, after)

    def retreat(self, before: Tensor, after: Tensor, back_weights: Tensor, d: Gradients) -> None:
        wiring = self.wiring
        values = back_weights, self.rate, before, after
        gradients = d.later_current, d.current, d.state, d.weights, d.bias, d.rate
        self._run(kernels.retreat, wiring.back_offsets, wiring.targets, *values, *gradients)


ENGINES = {"sparse": SparseEngine, "fused": FusedEngine}
