"""The ``experiment`` subcommand, which hands its arguments to Hydra.

A package ships ``conf/config.yaml`` and ``conf/experiment/NAME.yaml``. An experiment's ``_target_``
is a plain function of ``out`` (its own folder) and its parameters that returns rows. The rows of
all jobs are gathered into ``results.csv``.
"""

import argparse
from pathlib import Path
from typing import Any

_HELP = """usage: {prog} experiment=NAME [experiment.PARAMETER=VALUE ...] [-m] [--json]

Run an experiment with Hydra. Its figures and results.csv go to a new folder.

experiments: {names}

examples:
  experiment=NAME --cfg job                show its parameters
  experiment=NAME experiment.seed=0,1 -m   sweep, gathering all jobs into one table
  ... -m hydra/launcher=joblib             across cores (pip install hydra-joblib-launcher)
  ... --json                               print the table as JSON, and all else on stderr
  --hydra-help                             Hydra's own options"""


def add_command(subcommands: Any, conf: Path) -> None:
    """Add ``experiment`` to argparse subcommands; ``conf`` is the package's config folder."""
    # No argument starts with this prefix, so all of them reach Hydra, --help and -m included.
    parser = subcommands.add_parser(
        "experiment", help="run an experiment or a sweep (Hydra)", add_help=False, prefix_chars="\0"
    )
    parser.add_argument("arguments", nargs="*")

    def handler(namespace: argparse.Namespace) -> None:
        if namespace.arguments in ([], ["-h"], ["--help"]):
            names = sorted(path.stem for path in (conf / "experiment").glob("*.yaml"))
            print(_HELP.format(prog=parser.prog, names=", ".join(names)))
            return
        from .launch import main

        main(parser.prog, conf, namespace.arguments)

    parser.set_defaults(handler=handler)
