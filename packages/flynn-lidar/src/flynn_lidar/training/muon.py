"""Muon (Jordan and others, 2024): momentum, orthogonalised before it is applied to a matrix.

torch's own works in bfloat16. Most CPUs emulate that, at a quarter of a connectome's training time.
"""

import math
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.02
_QUINTIC = 3.4445, -4.7750, 2.0315
_ITERATIONS = 5
# The cost grows with the shorter side's square, so a large GRU's gates are taken one by one.
_MAX_SIDE = 256


def _orthogonalised(matrix: Tensor) -> Tensor:
    """The same singular vectors, with singular values pushed towards one."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        factor = gram.addmm(gram, gram, beta=cubic, alpha=quintic)
        matrix = matrix.addmm(factor, matrix, beta=linear)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is None:
                    continue
                mean = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
                ahead = weights.grad.lerp(mean.lerp_(weights.grad, 1 - _MOMENTUM), _MOMENTUM)
                bands = ahead.chunk(math.ceil(min(weights.shape) / _MAX_SIDE))
                change = torch.cat([_orthogonalised(band) for band in bands])
                tallness = max(1, len(weights) / weights.shape[1])
                weights.mul_(1 - group["lr"] * _WEIGHT_DECAY)
                weights.sub_(change, alpha=group["lr"] * math.sqrt(tallness))
