"""Starting Hydra, and reporting what its jobs returned."""

import math
import os
import re
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any, ClassVar

import hydra
from hydra.errors import HydraException
from hydra.experimental.callback import Callback
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from ..cli import print_json
from ..errors import InputError
from ..tables import format_table, write_csv
from .jobs import bind, gather, run_job

_ROWS_SHOWN = 40
_PLUGINS = "hydra-joblib-launcher hydra-submitit-launcher"


class Launches(Callback):
    """Notes each launch's folder and config, which `hydra.main` does not return."""

    seen: ClassVar[list[tuple[Path, DictConfig]]] = []

    def on_run_start(self, config: DictConfig, **kwargs: Any) -> None:
        self.seen.append((Path(config.hydra.run.dir), config))

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        self.seen.append((Path(config.hydra.sweep.dir), config))


def main(prog: str, conf: Path, arguments: Sequence[str]) -> None:
    """Run the jobs, write ``results.csv``, call the sweep's ``summary`` if any, and print."""
    as_json = "--json" in arguments
    launch_id = uuid.uuid4().hex

    def task(config: DictConfig) -> None:
        run_job(config, launch_id)

    argv = _hydra_argv(prog, [argument for argument in arguments if argument != "--json"])
    Launches.seen.clear()
    with _stdout_to_stderr() if as_json else nullcontext(), _as_hydra_app(argv):
        hydra.main(str(conf.resolve()), "config", version_base="1.3")(task)()
        if not Launches.seen:  # --help, --cfg or --info.
            return
        folder, config = Launches.seen.pop()
        rows = gather(folder, launch_id)
        table = folder / "results.csv"
        write_csv(table, rows)
        if config.get("summary"):
            bind(config.summary)(rows=rows, out=folder.absolute())

    if as_json:
        print_json({"table": str(table), "rows": _without_nan(rows)})
    else:
        print(format_table(rows[:_ROWS_SHOWN]))
        print(f"{len(rows)} rows in {table}; figures are under {folder}")


def _hydra_argv(prog: str, arguments: list[str]) -> list[str]:
    """Put the overrides side by side, as Hydra needs, after our own."""
    overrides = [
        f"hydra.job.name={prog.split()[0]}",
        f"hydra.help.app_name='{prog}'",
        f"++hydra.callbacks.launches._target_={__name__}.Launches",
    ]
    options = []
    for argument in arguments:
        if re.match(r"~|[+\w./@]+=", argument):
            overrides.append(_quoted(argument))
        else:
            options.append(argument)
    return [prog, *overrides, *options]


def _quoted(override: str) -> str:
    """Quote values such as ``Größe/clip.mp4``, which Hydra's grammar takes only in quotes."""
    key, _, value = override.partition("=")
    if value.isascii() or re.search(r"""['"\[{]""", value):
        return override
    return f"{key}=" + ",".join(f"'{choice}'" for choice in value.split(","))


@contextmanager
def _as_hydra_app(argv: list[str]) -> Iterator[None]:
    """Give Hydra its arguments, and turn its complaints into one line."""
    with ExitStack() as restore:
        restore.callback(setattr, sys, "argv", sys.argv)
        sys.argv = argv
        if os.environ.get("HYDRA_FULL_ERROR") == "1":  # The user wants tracebacks.
            yield
            return
        os.environ["HYDRA_FULL_ERROR"] = "1"  # Makes Hydra raise, where it would print and exit.
        restore.callback(os.environ.pop, "HYDRA_FULL_ERROR")
        try:
            yield
        except (HydraException, OmegaConfBaseException) as error:
            message = str(error).partition("Config search path:")[0]
            if re.search("hydra/launcher/(joblib|submitit)", message):
                message = f"that launcher needs a plugin: pip install {_PLUGINS}"
            raise InputError(message) from None


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Redirect the descriptor itself, so that worker processes follow."""
    sys.stdout.flush()
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(stdout, 1)
        os.close(stdout)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
