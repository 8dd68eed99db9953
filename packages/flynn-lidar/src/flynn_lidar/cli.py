"""The ``flynn-lidar`` command. Handlers import what they need, so that ``--help`` is quick."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._shared import cli, sweep
from ._shared.errors import InputError
from ._shared.files import check_outputs

if TYPE_CHECKING:
    from .evaluation.subjects import Subject
    from .world.faults import Condition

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


def _condition(arguments: argparse.Namespace) -> "Condition":
    from .world.faults import Condition

    return Condition(
        arguments.vision,
        arguments.lidar == "on",
        arguments.textures,
        arguments.scanner,
        arguments.blackout,
        arguments.flicker,
        arguments.flicker_period,
    )


def _subject(arguments: argparse.Namespace) -> "Subject":
    from .evaluation.subjects import load_subject

    subject = load_subject(
        arguments.checkpoint,
        arguments.connectome,
        silence=arguments.silence,
        device=arguments.device,
    )
    print(f"Driver: {subject.description}", file=sys.stderr)
    return subject


def _demo(arguments: argparse.Namespace) -> None:
    from .showing.demo import demo

    for line in demo(arguments.out):
        print(line)


def _fetch(arguments: argparse.Namespace) -> None:
    from .connectome.fetch import LICENCE, fetch

    print(LICENCE, file=sys.stderr)
    folder = fetch(arguments.out, arguments.table, arguments.url)
    print(f"The tables are in {folder}. Next: flynn-lidar train --connectome {folder}")


def _graph(arguments: argparse.Namespace) -> Any:
    from .connectome.cache import load_connectome
    from .connectome.generated import generate_connectome

    if arguments.generated:
        return generate_connectome()
    if arguments.connectome is None:
        raise InputError(
            "give --connectome DIR (`flynn-lidar fetch` downloads one), or --generated for a small "
            "graph that is not the fly's"
        )
    return load_connectome(arguments.connectome)


def _inspect(arguments: argparse.Namespace) -> None:
    from ._shared.tables import format_table
    from .showing.graph import census, draw_retinas

    graph = _graph(arguments)
    if arguments.plot:
        draw_retinas(graph, arguments.plot)
    if arguments.json:
        sizes = {"neurons": graph.neurons, "edges": graph.edges}
        cli.print_json({"fingerprint": graph.fingerprint, **sizes, "cells": census(graph)})
    else:
        print(f"{graph.describe()}, fingerprint {graph.fingerprint}\n{format_table(census(graph))}")


def _train(arguments: argparse.Namespace) -> None:
    from .policies.models import Model
    from .training.recipes import make_recipe
    from .training.trainer import curve_path, train

    model = Model(arguments.model, arguments.preset, arguments.seed)
    names = "samples", "batch", "learning_rate", "first_episodes", "later_episodes", "updates"
    recipe = make_recipe(model.preset, **{name: getattr(arguments, name) for name in names})
    graph = _graph(arguments) if model.needs_graph else None
    out = arguments.out or Path("runs", f"{model.name}.safetensors")
    print(f"Training {model.name}" + (f" on {graph.describe()}" if graph else ""), file=sys.stderr)
    curve = train(
        model,
        graph,
        recipe,
        out,
        device=arguments.device,
        held_out=arguments.held_out,
        overwrite=arguments.overwrite,
    )
    if arguments.json:
        cli.print_json({"checkpoint": str(out), "curve": curve})
    else:
        print(f"Saved {out} and {curve_path(out)}")


def _share(value: float | None, interval: Sequence[float]) -> str:
    return "n/a" if value is None else f"{value:.1%} ({interval[0]:.1%} to {interval[1]:.1%})"


def _evaluate(arguments: argparse.Namespace) -> None:
    from .evaluation.evaluate import evaluate, parse_seeds
    from .evaluation.table import summarise

    seeds, condition = parse_seeds(arguments.seeds), _condition(arguments)
    subject = _subject(arguments)
    table = evaluate(subject, seeds, condition, out=arguments.out, states=arguments.states)
    scores = summarise(table)
    if arguments.json:
        about = {"driver": subject.description, "condition": condition.label}
        cli.print_json(about | scores | {"episodes": table.to_dict("records")})
        return
    clean = _share(scores["clean_success_blocked"], scores["clean_success_interval"])
    print(f"{condition.label}, {scores['scored']} episodes (95% intervals)")
    print(f"Success:       {_share(scores['success'], scores['success_interval'])}")
    print(f"Clean success: {clean} of {scores['blocked']} blocked layouts")
    print(f"Contacts:      {scores['mean_contact_events'] or 0:.2f} an episode")
    if scores["diverged"]:
        print(f"Not scored:    {scores['diverged']} episodes whose physics diverged")


def _run(arguments: argparse.Namespace) -> None:
    from .showing.episode import show_episode

    condition = _condition(arguments)
    out = arguments.out or (None if arguments.photo else Path("episode.png"))
    check_outputs([out, arguments.photo], [arguments.checkpoint])
    summary = show_episode(_subject(arguments), arguments.seed, condition, out, arguments.photo)
    if arguments.json:
        cli.print_json(summary)
    else:
        files = " and ".join(str(path) for path in (out, arguments.photo) if path)
        print(
            f"{summary['outcome']} after {summary['duration_s']} s, with "
            f"{summary['contact_events']} contacts; see {files}"
        )


def _report(arguments: argparse.Namespace) -> None:
    from .report import report

    out = arguments.out or Path("runs", "report")
    tables = report(arguments.results, out)
    if arguments.json:
        cli.print_json(tables)
    else:
        print(f"{len(tables)} tables and their figures are in {out}; start at {out / 'report.md'}")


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

    demo = command("demo", _demo, "drive the bundled policy as senses fail", reports=False)
    demo.add_argument("--out", type=Path, default=Path("demo/flynn-lidar"), metavar="DIR")

    fetch = command("fetch", _fetch, "download FlyWire's public tables", reports=False)
    fetch.add_argument("--out", type=Path, default=Path("flywire"), metavar="DIR")
    fetch.add_argument(
        "--table",
        choices=["princeton", "buhmann"],
        default="princeton",
        help="whose synapses; the paper uses princeton (default)",
    )

    fetch.add_argument("--url", help="a mirror's folder of the same files")

    inspect = command("inspect", _inspect, "count a graph's sensory cells, and draw its retinas")
    add_graph(inspect)
    inspect.add_argument("--plot", type=Path, metavar="FILE", help="draw each eye's fitted columns")

    train = command("train", _train, "train a policy; repeat the command to resume")
    add_graph(train)
    train.add_argument("--out", type=Path, metavar="FILE", help="default: runs/MODEL.safetensors")
    train.add_argument("--overwrite", action="store_true", help="replace a finished policy")
    train.add_argument(
        "--model",
        default="flynn-lidar",
        help="flynn-lidar (default), flynn, small-world, shuffled, efficientnet, mobilenet or gru",
    )
    train.add_argument("--preset", choices=["default", "paper"], default="default")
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

    evaluate = command("evaluate", _evaluate, "score a policy over many layouts")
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

    run = command("run", _run, "show one episode as a picture or a video")
    _add_subject(run, optional=True)
    run.add_argument("--seed", type=int, default=0)
    run.add_argument(
        "--out", type=Path, metavar="FILE", help="such as a .png or an .mp4 (default: episode.png)"
    )
    run.add_argument(
        "--photo", type=Path, metavar="FILE", help="the end from MuJoCo's renderer (needs OpenGL)"
    )
    _add_faults(run)

    report = command("report", _report, "turn saved episodes into the paper's tables and figures")
    report.add_argument("results", type=Path, metavar="RESULTS_DIR")
    report.add_argument("--out", type=Path, metavar="DIR", help="default: runs/report")

    sweep.add_command(commands, Path(__file__).parent / "conf")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return cli.run(_parser(), argv)
