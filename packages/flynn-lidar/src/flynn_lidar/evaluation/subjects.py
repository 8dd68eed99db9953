"""Whatever is being evaluated: a checkpoint, a teacher or a built-in control."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._shared.errors import InputError
from .._shared.files import PathLike
from ..connectome.graph import Connectome
from ..policies.base import Policy
from ..policies.checkpoint import load_policy
from ..policies.flynn import Flynn
from ..policies.reflexes import GoalOnly, TouchReflex
from ..resources import find_device
from .runner import BATCH, Pilot, PolicyPilot, TeacherPilot

_TEACHERS = {
    "teacher": ("smooth", "the default teacher, which knows the map"),
    "vfh-teacher": ("vfh", "the paper's VFH* teacher, which knows the map"),
}
_CONTROLS = {
    "goal-only": (GoalOnly, "a control that steers straight at the goal"),
    "reflex": (TouchReflex, "a blind control that backs up and turns after a bump"),
}
BUILT_IN = ("bundled", *_TEACHERS, *_CONTROLS)


@dataclass(frozen=True)
class Subject:
    """``identity`` differs whenever behaviour could, and keeps results from being mixed."""

    name: str
    identity: str
    description: str
    policy: Policy | None = None

    def pilot(self, batch: int = BATCH) -> Pilot:
        if self.policy is None:
            return TeacherPilot(_TEACHERS[self.name][0])
        return PolicyPilot(self.policy, batch)


def _short_hash(*parts: bytes) -> str:
    # The letter keeps spreadsheets from reading it as a number.
    return "p" + hashlib.sha256(b"".join(parts)).hexdigest()[:11]


def as_subject(policy: Policy, name: str | None = None, description: str = "") -> Subject:
    """Wrap a policy that is in memory, such as one of your own."""
    name = name or type(policy).__name__
    tensors = [*policy.parameters(), *policy.buffers()]
    values = [np.ascontiguousarray(tensor.detach().cpu()).tobytes() for tensor in tensors]
    identity = _short_hash(name.encode(), policy.device.type.encode(), *values)
    return Subject(name, identity, description or name, policy)


def load_subject(
    source: PathLike | None = None,
    connectome: PathLike | Connectome | None = None,
    *,
    silence: Sequence[str] = (),
    device: str = "cpu",
) -> Subject:
    """Open a checkpoint, or one of `BUILT_IN`. ``silence`` takes what `Connectome.select` does."""
    if source in _TEACHERS:
        subject = Subject(str(source), str(source), _TEACHERS[str(source)][1])
    elif source in _CONTROLS:
        kind, description = _CONTROLS[str(source)]
        subject = Subject(str(source), str(source), description, kind())
    else:
        loaded = load_policy(None if source == "bundled" else source, connectome)
        policy, description = loaded.policy.to(find_device(device)), loaded.description
        if silence and isinstance(policy, Flynn):
            for group in silence:
                policy.silence(policy.graph.select(group))
            description += f", with {', '.join(silence)} silenced"
        subject = as_subject(policy, loaded.name, description)
    if silence and not isinstance(subject.policy, Flynn):
        raise InputError(f"{subject.name} has no neurons to silence")
    return subject
