"""Scoring a subject over seeds and conditions, resumably."""

import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from .._shared.errors import InputError
from .._shared.files import PathLike, atomic_path
from ..policies.base import Policy
from ..resources import exclusive
from ..world.episode import WORLD_VERSION, Episode, check_seed
from ..world.faults import Condition
from .protocol import PAPER_SEEDS, Job
from .runner import PolicyPilot, run_episodes
from .subjects import Subject, as_subject
from .table import FORMAT_VERSION, as_table, check_table_path, read_episodes, write_episodes

MAX_EPISODES = 1_000_000
STATE_KINDS = ("descending", "whole")
_SAVE_EVERY_S = 5.0
# Saving rewrites the table, so a long one is saved less often, and never takes over.
_MAX_SHARE_SAVING = 0.02


def parse_seeds(text: str) -> Sequence[int]:
    """``A:B`` (without B), one number, or ``paper``."""
    if text == "paper":
        return PAPER_SEEDS
    first, colon, stop = text.partition(":")
    if not (first.isdecimal() and (stop.isdecimal() or not colon)):
        raise InputError(f"seeds are A:B, one number, or `paper`, not {text!r}")
    start, end = int(first), int(stop) if colon else int(first) + 1
    if not 0 < end - start <= MAX_EPISODES:
        raise InputError(f"{text} must hold from 1 to {MAX_EPISODES:,} seeds (B is left out)")
    return range(start, end)


def state_path(table: Path, kind: str, condition: Condition, seed: int) -> Path:
    return table.with_name(f"{table.name}.states") / f"{kind}-{condition.label}-{seed}.npy"


def evaluate(
    subject: Subject | Policy,
    seeds: Sequence[int],
    conditions: Condition | Sequence[Condition] = (),
    *,
    out: PathLike | None = None,
    states: str | None = None,
) -> pd.DataFrame:
    """Run every seed under every condition (by default, all senses); return a row an episode.

    With ``out``, the table is saved as it grows, and episodes that it already holds are not run
    again. ``states`` (``descending`` or ``whole``) saves each episode's final state beside it.
    """
    conditions = [conditions] if isinstance(conditions, Condition) else conditions or [Condition()]
    if len(seeds) * len(conditions) > MAX_EPISODES:
        raise InputError(f"one evaluation is limited to {MAX_EPISODES:,} episodes")
    jobs = [(condition, check_seed(seed)) for condition in conditions for seed in seeds]
    return run_jobs(subject, jobs, out=out, states=states)


def run_jobs(
    subject: Subject | Policy,
    jobs: Iterable[Job],
    *,
    out: PathLike | None = None,
    states: str | None = None,
) -> pd.DataFrame:
    """As `evaluate`, for any list of conditions and seeds."""
    subject = as_subject(subject) if isinstance(subject, Policy) else subject
    path = None if out is None else Path(out)
    if states and (states not in STATE_KINDS or path is None or subject.policy is None):
        raise InputError(
            "states are `descending` or `whole`, and need a policy and an output table"
        )
    stamp = {
        "format_version": FORMAT_VERSION,
        "world_version": WORLD_VERSION,
        "model": subject.name,
        "policy": subject.identity,
    }
    wanted = {(condition.label, seed): (condition, seed) for condition, seed in jobs}
    rows: dict[tuple[str, int], dict[str, Any]] = {}
    with ExitStack() as stack:
        if path:
            check_table_path(path)
            stack.enter_context(exclusive(path))
            rows = _earlier_rows(path, stamp)
        todo = [
            job
            for key, job in wanted.items()
            if key not in rows or (path and states and not state_path(path, states, *job).exists())
        ]
        if path and todo:
            stack.callback(_save, path, rows)
        pilot = subject.pilot()
        ended = run_episodes(pilot, (Episode(seed, condition) for condition, seed in todo))
        save_at_s = time.monotonic() + _SAVE_EVERY_S
        for row, episode in tqdm(ended, "episodes", len(todo), leave=False, disable=None):
            rows[episode.condition.label, episode.seed] = stamp | episode.summary()
            # The first row claims the name for this policy before any state is saved under it.
            if path and ((now_s := time.monotonic()) > save_at_s or len(rows) == 1):
                _save(path, rows)
                saving_s = time.monotonic() - now_s
                save_at_s = now_s + max(_SAVE_EVERY_S, saving_s / _MAX_SHARE_SAVING)
            if path and states and isinstance(pilot, PolicyPilot):
                with atomic_path(state_path(path, states, episode.condition, episode.seed)) as file:
                    np.save(file, pilot.final_state(row, states))
    return as_table([rows[key] for key in wanted])


def _save(path: Path, rows: dict[tuple[str, int], dict[str, Any]]) -> None:
    write_episodes(path, as_table(list(rows.values())))


def _earlier_rows(path: Path, stamp: dict[str, Any]) -> dict[tuple[str, int], dict[str, Any]]:
    rows = read_episodes(path).to_dict("records") if path.exists() else []
    for row in rows:
        if differing := [name for name, value in stamp.items() if row[name] != value]:
            name = differing[0]
            raise InputError(
                f"{path} holds episodes of {name} {row[name]}, and this is {stamp[name]}; "
                "results are never mixed, so choose another name"
            )
    folder = state_path(path, "", Condition(), 0).parent
    if not rows and any(folder.glob("*.npy")):
        raise InputError(f"{folder} holds states with no table; move it, or choose another name")
    return {(row["condition"], row["seed"]): row for row in rows}
