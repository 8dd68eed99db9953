"""The Hydra experiments. All but `pilot` add a run's files to a folder that `report` reads.

Those resume: finished training and finished episodes are not repeated.
"""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._shared.errors import InputError
from ._shared.files import atomic_path
from .connectome.cache import load_connectome
from .connectome.generated import generate_connectome
from .connectome.graph import Connectome
from .evaluation.cost import count_macs
from .evaluation.evaluate import evaluate, run_jobs, state_path
from .evaluation.geometry import summarise_states
from .evaluation.protocol import CELLS, GEOMETRY, GEOMETRY_SEEDS, jobs_for
from .evaluation.runner import BATCH
from .evaluation.subjects import Subject, as_subject, load_subject
from .evaluation.table import FORMAT_VERSION, WITHOUT, summarise
from .policies.checkpoint import FORMAT_VERSION as CHECKPOINT_VERSION
from .policies.checkpoint import describe_model, read_tensors
from .policies.models import Model
from .training.curve import curve_path
from .training.online import Fleet, calibrate
from .training.recipes import make_recipe
from .training.trainer import build_seeded, run_settings, train

Rows = list[dict[str, Any]]


def _graph(connectome: str | None) -> Connectome:
    return generate_connectome() if connectome is None else load_connectome(connectome)


def _check(cells: str, seeds: int) -> None:
    if cells not in CELLS:
        raise InputError(f"cells must be one of {', '.join(CELLS)}, not {cells!r}")
    if seeds < 1:
        raise InputError("seeds must be 1 or more")


def _geometry(subject: Subject, table: Path, seeds: int) -> dict[str, Any]:
    chosen = range(min(seeds, GEOMETRY_SEEDS))
    evaluate(subject, chosen, GEOMETRY, out=table, states="whole")
    paths = {c.label: [state_path(table, "whole", c, seed) for seed in chosen] for c in GEOMETRY}
    states = {label: np.stack([np.load(path) for path in group]) for label, group in paths.items()}
    return {"seeds": len(chosen), **summarise_states(states)}


def _score(
    subject: Subject,
    table: Path,
    cells: str | None,
    seeds: int,
    about: dict[str, Any],
    *,
    geometry: bool,
) -> Rows:
    """Write a run's episodes, and beside them what it is, what it costs and its geometry."""
    notes = table.with_name(table.name.removesuffix(".csv.gz") + ".json")
    earlier = json.loads(notes.read_text("utf-8")) if notes.exists() else {}
    if earlier.get("policy", subject.identity) != subject.identity:
        raise InputError(f"{notes} describes another policy; choose another folder of results")
    record: dict[str, Any] = (
        earlier | about | {"format_version": FORMAT_VERSION, "policy": subject.identity}
    )
    record["description"] = subject.description
    if subject.policy:
        record["parameters"] = sum(values.numel() for values in subject.policy.parameters())
        record["macs"] = {row["stage"]: row["mac"] for row in count_macs(subject.policy).rows()}
    if geometry and record.get("geometry", {}).get("seeds") != min(seeds, GEOMETRY_SEEDS):
        record["geometry"] = _geometry(subject, table, seeds)
    with atomic_path(notes) as scratch:
        scratch.write_text(
            json.dumps(record, sort_keys=True, separators=(",", ":")) + "\n", "utf-8"
        )
    if geometry:  # The states take hundreds of megabytes, and are summarised now.
        shutil.rmtree(state_path(table, "whole", GEOMETRY[0], 0).parent, ignore_errors=True)
    if cells is None:
        return [{k: v for k, v in record["geometry"].items() if not isinstance(v, dict)}]
    episodes = run_jobs(subject, jobs_for(cells, seeds), out=table)
    shown = "scored", "success", "clean_success_blocked", "mean_contact_events"
    return [
        {"condition": label} | {name: summarise(cell)[name] for name in shown}
        for label, cell in episodes.groupby("condition")
    ]


def model(
    out: Path,
    name: str,
    preset: str,
    seed: int,
    connectome: str | None,
    recipe: dict[str, Any],
    cells: str,
    seeds: int,
    held_out: int,
    device: str,
    results: str | None,
    run: str | None = None,
) -> Rows:
    """Train one model into ``checkpoints`` under the results, then evaluate it."""
    _check(cells, seeds)
    spec = Model(name, preset, seed)
    plan = make_recipe(preset, **recipe)
    graph = _graph(connectome) if spec.needs_graph else None
    folder, run = Path(results or out), run or f"{name}-{preset}-{seed}"
    checkpoint = folder / "checkpoints" / f"{run}.safetensors"
    settings = run_settings(describe_model(spec, graph), plan, seed)
    if not checkpoint.exists():
        if (folder / f"{run}.json").exists():
            raise InputError(
                f"{folder} has results of {run} but no checkpoint; choose another folder"
            )
        train(spec, graph, plan, checkpoint, device=device, held_out=held_out)
    elif read_tensors(checkpoint)[1] != settings | {"format_version": CHECKPOINT_VERSION}:
        raise InputError(f"{checkpoint} was trained with other settings; choose another folder")
    with atomic_path(curve_path(folder / checkpoint.name)) as scratch:
        shutil.copyfile(curve_path(checkpoint), scratch)
    subject = load_subject(checkpoint, graph, device=device)
    geometry = cells == "paper" and spec.needs_graph
    return _score(subject, folder / f"{run}.csv.gz", cells, seeds, settings, geometry=geometry)


def pilot(
    out: Path,
    name: str,
    connectome: str | None,
    learning_rate: float,
    samples: int,
    held_out: int,
    rounds: int = 1,
) -> Rows:
    """Train, and score the last round on held-out layouts alone. The policy is thrown away."""
    spec = Model(name)
    plan = make_recipe("default", learning_rate=learning_rate, samples=samples, rounds=rounds)
    graph = _graph(connectome) if spec.needs_graph else None
    with tempfile.TemporaryDirectory() as folder:
        *_, row = train(spec, graph, plan, Path(folder, "pilot.safetensors"), held_out=held_out)
    return [{key: value for key, value in row.items() if "seconds" not in key and key != "round"}]


def score(
    out: Path,
    checkpoint: str,
    connectome: str | None,
    silence: str | None,
    cells: str,
    seeds: int,
    run: str | None,
    results: str | None,
) -> Rows:
    """Evaluate a checkpoint or a built-in driver, perhaps with some cells silenced."""
    _check(cells, seeds)
    subject = load_subject(checkpoint, connectome, silence=[silence] if silence else [])
    run = run or Path(checkpoint).stem
    if silence:
        run += WITHOUT + "".join(c if c.isalnum() or c in "-_" else "-" for c in silence)
    table = Path(results or out) / f"{run.rstrip('-')}.csv.gz"
    return _score(subject, table, cells, seeds, {"silenced": silence}, geometry=False)


def untrained(
    out: Path, connectome: str | None, seed: int, seeds: int, results: str | None
) -> Rows:
    """The control for state geometry: FLYNN-LiDAR as default training starts it."""
    _check("paper", seeds)
    graph = _graph(connectome)
    policy = build_seeded(Model(seed=seed), graph)
    calibrate(policy, Fleet(policy, BATCH, np.random.default_rng([seed, 0])))
    subject = as_subject(policy, "untrained", f"untrained flynn-lidar on {graph.describe()}")
    return _score(
        subject, Path(results or out) / "untrained.csv.gz", None, seeds, {}, geometry=True
    )
