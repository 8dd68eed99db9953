"""The ``flynn-lidar`` command's arguments."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import handlers
from ._shared import cli, sweep
from .training.recipes import RECIPES

_SUBJECT_HELP = "a checkpoint, or one of: bundled, teacher, vfh-teacher, goal-only, reflex"


def _add_subject(parser: argparse.ArgumentParser, *, optional: bool) -> None:
    options: dict[str, Any] = {"nargs": "?", "default": "bundled"} if optional else {}
    parser.add_argument("checkpoint", help=_SUBJECT_HELP, **options)
    _add_connectome(parser)
    parser.add_argument(
        "--silence",
        action="append",
        default=[],
        metavar="CELLS",
        help="hold a cell type, class or side at rest, such as BM_Vib, optic:left or 'JO-*'",
    )
    parser.add_argument("--device", default="cpu", help="cpu (default), cuda or cuda:N")


def _add_connectome(parser: Any) -> None:
    parser.add_argument(
        "--connectome",
        metavar="DIR",
        help="a folder of Codex tables, or one connections table in it",
    )


def _add_rivals(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rival", action="append", default=[], metavar="CHECKPOINT", help="another driver to race"
    )


def _add_faults(parser: argparse.ArgumentParser) -> None:
    faults = parser.add_argument_group("sensor faults (any combination)")
    faults.add_argument(
        "--vision", choices=["full", "left-off", "right-off", "blind"], default="full"
    )
    faults.add_argument("--lidar", choices=["on", "off"], default="on")
    faults.add_argument(
        "--textures", choices=["train", "ood", "ood-dark-sky", "varied"], default="train"
    )
    faults.add_argument("--scanner", choices=["ideal", "realistic"], default="ideal")
    faults.add_argument("--blackout", type=float, metavar="S", help="both eyes fail from S seconds")
    faults.add_argument(
        "--flicker", type=float, default=0.0, metavar="DUTY", help="dark share of a period, 0 to 1"
    )
    faults.add_argument("--flicker-period", type=float, default=4.0, metavar="S")


def _parser() -> argparse.ArgumentParser:
    parser = cli.Parser(prog="flynn-lidar", description="A robot driven by the fly's connectome.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, handler: Any, text: str, *, reports: bool = True) -> Any:
        sub = commands.add_parser(name, help=text, description=text)
        sub.set_defaults(handler=handler)
        if reports:
            sub.add_argument("--json", action="store_true", help="print the result as JSON")
        return sub

    def add_graph(sub: argparse.ArgumentParser) -> None:
        either = sub.add_mutually_exclusive_group()
        _add_connectome(either)
        either.add_argument("--generated", action="store_true", help="a small graph, not the fly's")

    demo = command(
        "demo", handlers.demo_command, "drive the bundled policy as senses fail", reports=False
    )
    demo.add_argument("--out", type=Path, default=Path("demo/flynn-lidar"), metavar="DIR")

    fetch = command(
        "fetch", handlers.fetch_command, "download FlyWire's public tables", reports=False
    )
    fetch.add_argument("--out", type=Path, default=Path("flywire"), metavar="DIR")
    fetch.add_argument(
        "--table",
        choices=["princeton", "buhmann"],
        default="princeton",
        help="whose synapses; the paper uses princeton (default)",
    )

    fetch.add_argument("--url", help="a mirror's folder of the same files")

    inspect = command(
        "inspect", handlers.inspect_command, "count a graph's sensory cells, and draw its retinas"
    )
    add_graph(inspect)
    inspect.add_argument("--plot", type=Path, metavar="FILE", help="draw each eye's fitted columns")

    train = command("train", handlers.train_command, "train a policy; repeat the command to resume")
    add_graph(train)
    train.add_argument("--out", type=Path, metavar="FILE", help="default: runs/MODEL.safetensors")
    train.add_argument("--overwrite", action="store_true", help="replace a finished policy")
    train.add_argument(
        "--model",
        default="flynn-lidar",
        help="flynn-lidar (default), flynn, small-world, shuffled, efficientnet, mobilenet or gru",
    )
    train.add_argument("--preset", choices=list(RECIPES), default="default")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    train.add_argument(
        "--held-out", type=int, default=32, metavar="N", help="layouts scored a round"
    )
    train.add_argument("--batch", type=int, help="default: 32, or 128 under paper")
    train.add_argument("--learning-rate", type=float, help="default: 1e-3, or 3e-4 under paper")
    train.add_argument("--samples", type=int, help="default preset: labelled steps (750000)")
    train.add_argument("--first-episodes", type=int, help="paper: in the first iteration (500)")
    train.add_argument("--later-episodes", type=int, help="paper: in each later iteration (500)")
    train.add_argument("--updates", type=int, help="paper: in each iteration (300)")

    evaluate = command("evaluate", handlers.evaluate_command, "score a policy over many layouts")
    _add_subject(evaluate, optional=False)
    evaluate.add_argument("--seeds", default="paper", help="A:B (without B), or paper (default)")
    evaluate.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="save episodes as .csv or .csv.gz, and resume from it",
    )
    evaluate.add_argument(
        "--states", choices=["descending", "whole"], help="save final states beside --out"
    )
    _add_faults(evaluate)

    run = command("run", handlers.run_command, "show an episode as a picture, a video or a page")
    _add_subject(run, optional=True)
    run.add_argument("--seed", "--seeds", dest="seeds", default="0", help="N, or A:B with --html")
    run.add_argument("--html", type=Path, metavar="FILE", help="a self-contained replay page")
    _add_rivals(run)
    run.add_argument(
        "--out", type=Path, metavar="FILE", help="such as a .png or an .mp4 (default: episode.png)"
    )
    run.add_argument(
        "--photo", type=Path, metavar="FILE", help="the end from MuJoCo's renderer (needs OpenGL)"
    )
    _add_faults(run)

    serve = command("serve", handlers.serve_command, "drive live in a browser", reports=False)
    _add_subject(serve, optional=True)
    _add_rivals(serve)
    serve.add_argument("--seed", type=int, default=0)
    serve.add_argument("--port", type=int, default=8765, help="on loopback; 0 picks a free one")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    _add_faults(serve)

    report = command(
        "report", handlers.report_command, "turn saved episodes into the paper's tables and figures"
    )
    report.add_argument("results", type=Path, metavar="RESULTS_DIR")
    report.add_argument("--out", type=Path, metavar="DIR", help="default: runs/report")
    report.add_argument(
        "--preset",
        choices=list(RECIPES),
        help="compare the models trained under this one (default: the one with most results)",
    )

    sweep.add_command(commands, Path(__file__).parent / "conf")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # torch reads this as it loads. Otherwise its idle threads spin on the recurrence's cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    return cli.run(_parser(), argv)
