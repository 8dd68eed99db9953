"""The trainer: rounds of a recipe, each scored on held-out layouts and saved for resuming."""

import math
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from .._shared.errors import InputError
from .._shared.files import PathLike
from .._shared.tables import write_csv
from ..connectome.graph import Connectome
from ..evaluation.runner import PolicyPilot, run_episodes
from ..policies.base import Policy
from ..policies.checkpoint import describe_model, read_tensors, write_tensors
from ..policies.models import Model
from ..resources import exclusive, find_device
from ..world.episode import VALIDATION_SEED, WORLD_VERSION, Episode
from ..world.faults import Condition
from ..world.layout import Layout
from .curve import curve_path
from .method import Method
from .online import OnlineMethod
from .paper import PaperMethod
from .recipes import DefaultRecipe, Recipe

MAX_HELD_OUT = 10_000
_HELD_OUT = (Condition(), Condition(vision="blind"), Condition(lidar=False))


def held_out_scores(policy: Policy, layouts: int) -> dict[str, float]:
    """Success and clean success with frozen weights, on blocked layouts never trained on."""
    blocked = (s for s in count(VALIDATION_SEED) if Layout.from_seed(s).obstacles_in_the_way())
    seeds = list(islice(blocked, layouts))
    jobs = (Episode(seed, condition) for condition in _HELD_OUT for seed in seeds)
    scores = {f"{c.label} {kind}": 0 for c in _HELD_OUT for kind in ("success", "clean")}
    for _, episode in run_episodes(PolicyPilot(policy), jobs):
        success = episode.outcome == "success"
        scores[f"{episode.condition.label} success"] += success
        scores[f"{episode.condition.label} clean"] += success and not episode.contact_steps
    return {name: round(wins / layouts, 4) for name, wins in scores.items()}


def _snapshot(policy: Policy, method: Method) -> Iterator[tuple[str, Tensor]]:
    yield from policy.state_dict(prefix="policy/").items()
    yield from ((f"extra/{name}", tensor) for name, tensor in method.extras.items())
    for number, optimiser in enumerate(method.optimisers):
        for index, state in optimiser.state_dict()["state"].items():
            yield from ((f"optimiser{number}/{index}/{k}", tensor) for k, tensor in state.items())


def _restore(policy: Policy, method: Method, tensors: dict[str, Tensor]) -> None:
    def under(prefix: str) -> dict[str, Tensor]:
        return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

    policy.load_state_dict(under("policy/"))
    for name, tensor in under("extra/").items():
        method.extras.setdefault(name, tensor).data.copy_(tensor)
    for number, optimiser in enumerate(method.optimisers):
        state: dict[int, dict[str, Tensor]] = {}
        for name, tensor in under(f"optimiser{number}/").items():
            index, key = name.split("/")
            state.setdefault(int(index), {})[key] = tensor
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})


def run_settings(about: dict[str, Any], recipe: Recipe, seed: int) -> dict[str, Any]:
    """What a checkpoint records of the run that made it."""
    return about | {"recipe": asdict(recipe), "seed": seed, "world_version": WORLD_VERSION}


def build_seeded(model: Model, graph: Connectome | None) -> Policy:
    with torch.random.fork_rng([]):
        torch.manual_seed(model.seed)
        return model.build(graph)


def train(
    model: Model,
    graph: Connectome | None,
    recipe: Recipe,
    out: PathLike,
    *,
    device: str = "cpu",
    held_out: int = 32,
    overwrite: bool = False,
) -> list[dict[str, Any]]:
    """Build one of our models from its seed, and `fit` it."""
    place = find_device(device)
    policy = build_seeded(model, graph).to(place)
    about = describe_model(model, graph)
    return fit(
        policy, recipe, out, seed=model.seed, held_out=held_out, overwrite=overwrite, about=about
    )


def fit(
    policy: Policy,
    recipe: Recipe,
    out: PathLike,
    *,
    seed: int = 0,
    held_out: int = 32,
    overwrite: bool = False,
    about: dict[str, Any] | None = None,
) -> list[dict[str, Any]]:
    """Train any policy, save it as ``out``, and return its learning curve, saved beside it.

    A run that was stopped continues from its last round, and ends with the same policy.
    ``held_out`` is the number of layouts on which each round is scored.
    """
    out = Path(out)
    if out.suffix != ".safetensors":
        raise InputError(f"a checkpoint's name ends in .safetensors, unlike {out}")
    if not 0 <= held_out <= MAX_HELD_OUT:
        raise InputError(f"the held-out layouts must number from 0 to {MAX_HELD_OUT:,}")
    resume = out.with_name(f"{out.name}.resume")
    settings = run_settings(about or {"class": type(policy).__name__}, recipe, seed)
    with exclusive(out):
        if out.exists() and not overwrite:
            raise InputError(f"{out} exists; choose another name, or pass --overwrite")
        method: Method
        if isinstance(recipe, DefaultRecipe):
            method = OnlineMethod(policy, recipe)
        else:
            method = PaperMethod(policy, recipe)
        curve: list[dict[str, Any]] = []
        if resume.exists():
            tensors, saved = read_tensors(resume)
            if saved.get("settings") != settings:
                raise InputError(
                    f"{resume} holds an unfinished run with other settings or another graph; "
                    "repeat that run's command, delete the file, or choose another name"
                )
            _restore(policy, method, tensors)
            curve = saved["curve"]
            tqdm.write(f"resuming after round {len(curve)}", sys.stderr)
        for index in range(len(curve), method.rounds):
            curve.append(_run_round(policy, method, index, seed, held_out))
            progress = {"settings": settings, "curve": curve}
            write_tensors(resume, dict(_snapshot(policy, method)), progress)
        write_csv(curve_path(out), curve)
        write_tensors(out, policy.state_dict(), settings)
        resume.unlink()
    return curve


def _run_round(
    policy: Policy, method: Method, index: int, seed: int, held_out: int
) -> dict[str, Any]:
    started_s, started_cpu_s = time.perf_counter(), time.process_time()
    losses = []
    name = f"round {index + 1}/{method.rounds}"
    updates = method.run_round(index, np.random.default_rng([seed, index]))
    with tqdm(updates, name, method.updates_per_round, leave=False, disable=None) as progress:
        for loss in progress:
            if not math.isfinite(loss):
                raise InputError("training diverged; try a lower learning rate")
            losses.append(loss)
    scores = held_out_scores(policy, held_out) if held_out else {}
    row = {
        "round": index + 1,
        "samples": (index + 1) * method.updates_per_round * method.samples_per_update,
        "loss": round(float(np.mean(losses)), 5),
        **scores,
        "seconds": round(time.perf_counter() - started_s, 1),
        "cpu_seconds": round(time.process_time() - started_cpu_s, 1),
    }
    held = "".join(
        f"; {c.label} {scores[f'{c.label} success']:.0%} ({scores[f'{c.label} clean']:.0%} clean)"
        for c in _HELD_OUT * bool(scores)
    )
    tqdm.write(f"{name}: {row['samples']:,} samples, loss {row['loss']:.4f}{held}", sys.stderr)
    return row
