"""Rerun the sweeps in hydra_conf/, each after those that it needs."""

import argparse
import os
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import yaml

CONF = Path(__file__).resolve().parent.parent / "hydra_conf"
COMMANDS = {"lgmd": "locust-lgmd", "barlow": "barlow-ds", "flynn": "flynn-lidar"}


def sweeps(paper: str) -> dict[str, dict[str, Any]]:
    """A paper's sweeps by name, in an order that respects their ``after`` lists."""
    files = sorted((CONF / paper).glob("*.yaml"))
    found = {path.stem: yaml.safe_load(path.read_text("utf-8")) for path in files}
    order = TopologicalSorter({name: sweep.get("after", []) for name, sweep in found.items()})
    return {name: found[name] for name in order.static_order()}


def experiment(paper: str, *arguments: str) -> list[str]:
    """The command line of a package's ``experiment``, from this interpreter's environment."""
    return [str(Path(sys.executable).with_name(COMMANDS[paper])), "experiment", *arguments]


def run(paper: str, name: str, out: Path, overrides: list[str]) -> bool:
    """Run one sweep into ``out``, or skip it for want of data. Return whether it did not fail."""
    chosen = ["--config-dir", str(CONF), f"+{paper}={name}"]
    command = experiment(paper, *chosen, *overrides, f"hydra.sweep.dir='{out.as_posix()}'", "-m")
    print(f"\n== {paper}/{name}", flush=True)
    if "REFLEXES_DATA" not in os.environ and needs_data(paper, chosen, overrides):
        print("skipped: it reads real data, and REFLEXES_DATA is not set")
        return True
    return subprocess.call(command) == 0


def needs_data(paper: str, chosen: list[str], overrides: list[str]) -> bool:
    single = [override for override in overrides if "," not in override]  # Only these compose.
    command = experiment(paper, *chosen, *single, "--cfg", "job", "--package", "experiment")
    return "oc.env:REFLEXES_DATA}" in subprocess.run(command, capture_output=True, text=True).stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help=f"{', '.join(COMMANDS)}, and Hydra overrides")
    parser.add_argument("--quick", action="store_true", help="toy sizes, to check that all runs")
    parser.add_argument("--out", type=Path, help="default: runs/paper, or runs/quick")
    arguments = parser.parse_intermixed_args()
    out = (arguments.out or Path("runs", "quick" if arguments.quick else "paper")).resolve()
    overrides = [word for word in arguments.words if word not in COMMANDS]
    if unknown := [word for word in overrides if "=" not in word]:
        parser.error(f"{unknown[0]} is neither a paper ({', '.join(COMMANDS)}) nor an override")

    failed = []
    for paper in [word for word in arguments.words if word in COMMANDS] or COMMANDS:
        for name, sweep in sweeps(paper).items():
            shrunk = sweep["quick"] if arguments.quick else []
            if not run(paper, name, out / paper / name, shrunk + overrides):
                failed.append(f"{paper}/{name}")
    print(f"\nFailed: {', '.join(failed)}" if failed else f"\nTables and figures are in {out}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
