"""Policies on disk: safetensors with learned values, settings and the graph's fingerprint."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from .._shared.errors import InputError
from .._shared.files import PathLike, atomic_path
from ..connectome.cache import load_connectome
from ..connectome.generated import GENERATED_NAME, generate_connectome
from ..connectome.graph import Connectome
from .base import Policy
from .models import Model

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent / "bundled.safetensors"
_KEY = "flynn_lidar"


@dataclass(frozen=True)
class Loaded:
    """A policy, its model's name, and a line that says what it is."""

    policy: Policy
    name: str
    description: str


def write_tensors(path: PathLike, tensors: dict[str, Tensor], settings: dict[str, Any]) -> None:
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    header = json.dumps({"format_version": FORMAT_VERSION, **settings}, sort_keys=True)
    with atomic_path(path) as scratch:
        scratch.write_bytes(safetensors.torch.save(plain, {_KEY: header}))


def read_tensors(path: PathLike) -> tuple[dict[str, Tensor], dict[str, Any]]:
    if not Path(path).is_file():
        raise InputError(f"there is no checkpoint at {path}")
    try:
        with safetensors.safe_open(path, "pt") as file:
            settings = json.loads((file.metadata() or {})[_KEY])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        newer = settings["format_version"] > FORMAT_VERSION
    except (safetensors.SafetensorError, KeyError, ValueError, TypeError) as error:
        raise InputError(f"{path} is not a flynn-lidar checkpoint, or is damaged") from error
    if newer:
        raise InputError(f"{path} was written by a newer flynn-lidar; upgrade to open it")
    return tensors, settings


def describe_model(model: Model, graph: Connectome | None) -> dict[str, Any]:
    """The settings that name a model. A graph is named by its fingerprint, never included."""
    if graph is None or not model.needs_graph:
        return {"model": asdict(model), "graph": None}
    about = {
        "fingerprint": graph.fingerprint,
        "description": graph.describe(),
        "generated": graph.name == GENERATED_NAME,
    }
    return {"model": asdict(model), "graph": about}


def _find_graph(
    path: PathLike, about: dict[str, Any], connectome: PathLike | Connectome | None
) -> Connectome:
    if connectome is None:
        if not about["generated"]:
            raise InputError(
                f"{path} was trained on {about['description']}; name the folder of its tables "
                "with --connectome (connectome= in Python)"
            )
        connectome = generate_connectome()
    graph = connectome if isinstance(connectome, Connectome) else load_connectome(connectome)
    if graph.fingerprint != about["fingerprint"]:
        raise InputError(
            f"{path} was trained on {about['description']}, fingerprint {about['fingerprint']}, "
            f"but this is {graph.describe()}, fingerprint {graph.fingerprint}. Learned values "
            "belong to one graph's edges; `flynn-lidar train` makes a policy for yours"
        )
    return graph


def load_policy(
    path: PathLike | None = None, connectome: PathLike | Connectome | None = None
) -> Loaded:
    """Open a checkpoint on the graph that it was trained on; by default, the bundled policy."""
    path = BUNDLED if path is None else path
    tensors, settings = read_tensors(path)
    if not all(torch.isfinite(tensor).all() for tensor in tensors.values()):
        raise InputError(f"{path} holds values that are not finite")
    try:
        model = Model(**settings["model"])
        graph = _find_graph(path, settings["graph"], connectome) if model.needs_graph else None
        with torch.random.fork_rng([]):
            policy = model.build(graph, pretrained=False)
        policy.load_state_dict(tensors)
    except (KeyError, TypeError, RuntimeError) as error:
        raise InputError(f"{path} does not hold a finished policy") from error
    description = f"{model.name} on {graph.describe()}" if graph else model.name
    return Loaded(policy.eval().requires_grad_(False), model.name, description)
