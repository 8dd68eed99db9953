"""One job, in whichever process the launcher chose, and the gathering of all jobs' rows."""

import inspect
import json
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf

from ..errors import InputError
from ..files import atomic_path

FORMAT_VERSION = 1


def run_job(config: DictConfig, launch_id: str) -> None:
    """Call the experiment, and leave its rows in the job's folder."""
    hydra: Any = HydraConfig.get()
    out = Path(hydra.runtime.output_dir)
    rows, error = None, None
    try:
        if hydra.mode == RunMode.RUN and OmegaConf.select(hydra, "sweeper.params"):
            raise InputError("this is a sweep; add -m")
        with chdir(hydra.runtime.cwd):  # Relative paths mean the same under hydra.job.chdir.
            rows = bind(config.experiment)(out=out)
    except (InputError, OSError) as refusal:  # Reported once, by `gather`, whatever the launcher.
        error = str(refusal)
    record = {
        "version": FORMAT_VERSION,
        "launch": launch_id,
        "job": OmegaConf.select(hydra, "job.num", default=0),
        "experiment": hydra.runtime.choices.get("experiment"),
        "parameters": OmegaConf.to_container(config.experiment, resolve=True),
        "rows": list(rows or []),
        "error": error,
    }
    with atomic_path(out / "rows.json") as scratch:
        scratch.write_text(json.dumps(record, default=_plain), encoding="utf-8")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def bind(node: DictConfig) -> Callable[..., Any]:
    """The node's ``_target_`` with its parameters, whose names and numbers are checked."""
    target: partial[Any] = instantiate(node, _partial_=True, _convert_="all")
    signature = inspect.signature(target.func)
    try:
        signature.bind_partial(**target.keywords)
    except TypeError as error:
        raise InputError(f"{node._target_} {error}") from None
    for name, parameter in signature.parameters.items():
        kind = getattr(parameter.annotation, "__name__", parameter.annotation)
        allowed = {"int": (int,), "float": (int, float)}.get(kind, (object,))
        if name in target.keywords and not isinstance(target.keywords[name], allowed):
            raise InputError(f"{name} must be of type {kind}, not {target.keywords[name]!r}")
    return target


def gather(folder: Path, launch_id: str) -> list[dict[str, Any]]:
    """This launch's rows in job order, each led by the settings that differ between jobs."""
    records = (json.loads(path.read_text("utf-8")) for path in folder.rglob("rows.json"))
    jobs = sorted((r for r in records if r["launch"] == launch_id), key=lambda r: r["job"])
    if failed := next((job for job in jobs if job["error"]), None):
        raise InputError(f"job {failed['job']}: " * (len(jobs) > 1) + failed["error"])
    settings = [{"experiment": job["experiment"], **_flat(job["parameters"])} for job in jobs]
    varied = dict.fromkeys(
        name for one in settings for name in one if any(s.get(name) != one[name] for s in settings)
    )
    varied.pop("_target_", None)
    return [
        {name: setting.get(name) for name in varied} | row
        for job, setting in zip(jobs, settings, strict=True)
        for row in job["rows"]
    ]


def _flat(parameters: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in parameters.items():
        nested = isinstance(value, dict)
        flat |= _flat(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": value}
    return flat
