"""What the three commands do alike: one-line errors and JSON on stdout."""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from .errors import InputError


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors take one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def run(parser: argparse.ArgumentParser, argv: Sequence[str] | None = None) -> int:
    """Call the ``handler`` that the chosen subcommand set, and return the exit status."""
    arguments = parser.parse_args(argv)
    try:
        return arguments.handler(arguments) or 0
    except (InputError, OSError) as error:
        print(f"{parser.prog}: error: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"{parser.prog}: interrupted", file=sys.stderr)
        return 130


def print_json(result: Any) -> None:
    """Print strict JSON; NumPy values become plain ones."""
    print(json.dumps(result, allow_nan=False, default=lambda value: value.tolist()))
