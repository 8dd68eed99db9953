"""What one control step costs: MACs, counted from the modules as they run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from torch import Tensor, nn

from .._shared.ops import Tally
from ..policies.base import Policy
from ..policies.flynn import Flynn
from .runner import PolicyPilot

_COUNTERS: dict[type[Any], Callable[[Any, Any], int]] = {
    nn.Linear: lambda layer, output: output.numel() * layer.in_features,
    nn.Conv2d: lambda layer, output: output.numel() * layer.weight[0].numel(),
    nn.GRU: lambda layer, _: layer.weight_ih_l0.numel() + layer.weight_hh_l0.numel(),
    Flynn: lambda policy, _: policy.wiring.edges + policy.projection.numel(),
}


def count_macs(policy: Policy) -> Tally:
    """One step for one robot, by top-level part. As in the paper, only weights count.

    Activations, normalisation, leaks and the resizing of pictures are left out.
    """
    tally = Tally()

    def note(
        part: str, count: Callable[..., int], layer: nn.Module, _: Any, output: Tensor
    ) -> None:
        tally.add(part, mac=count(layer, output))

    hooks = [
        layer.register_forward_hook(partial(note, name.partition(".")[0] or "recurrence", count))
        for name, layer in policy.named_modules()
        for kind, count in _COUNTERS.items()
        if isinstance(layer, kind)
    ]
    try:
        PolicyPilot(policy, batch=1).act()
    finally:
        for hook in hooks:
            hook.remove()
    return tally
