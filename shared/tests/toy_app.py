"""A command with one experiment, wired as a package wires its own."""

import logging
import os
import sys
from pathlib import Path

import numpy as np

from reflexes_shared import cli, sweep
from reflexes_shared.errors import InputError


def draw(out: Path, seed: int, count: int, data: str | None):
    logging.getLogger(__name__).info("drawing with seed %d", seed)
    print("progress")
    if seed < 0:
        raise InputError("seed must not be negative")
    offset = float(Path(data).read_text()) if data else 0.0
    (out / "threads.txt").write_text(os.environ.get("OMP_NUM_THREADS", ""))
    values = np.random.default_rng(seed).random(count) + offset
    return [{"draw": i, "value": value, "gap": np.nan} for i, value in enumerate(values)]


def total(rows, out):
    (out / "total.txt").write_text(str(sum(row["value"] for row in rows)))


if __name__ == "__main__":
    parser = cli.Parser(prog="toy")
    sweep.add_command(parser.add_subparsers(required=True), Path(__file__).parent / "toy_conf")
    sys.exit(cli.run(parser))
