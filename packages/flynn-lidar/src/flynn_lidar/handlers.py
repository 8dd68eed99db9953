"""What each command does. Each imports what it needs, so that ``--help`` is quick."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ._shared import cli
from ._shared.errors import InputError
from ._shared.files import check_outputs

if TYPE_CHECKING:
    from .connectome.graph import Connectome
    from .evaluation.subjects import Subject
    from .world.faults import Condition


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


def demo_command(arguments: argparse.Namespace) -> None:
    from .showing.demo import demo

    for line in demo(arguments.out):
        print(line)


def fetch_command(arguments: argparse.Namespace) -> None:
    from .connectome.fetch import LICENCE, fetch

    print(LICENCE, file=sys.stderr)
    folder = fetch(arguments.out, arguments.table, arguments.url)
    print(f"The tables are in {folder}. Next: flynn-lidar train --connectome {folder}")


def _graph(arguments: argparse.Namespace) -> "Connectome":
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


def inspect_command(arguments: argparse.Namespace) -> None:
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


def train_command(arguments: argparse.Namespace) -> None:
    from .policies.models import Model
    from .training.curve import curve_path
    from .training.recipes import make_recipe
    from .training.trainer import train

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


def evaluate_command(arguments: argparse.Namespace) -> None:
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


def _rivals(arguments: argparse.Namespace) -> list["Subject"]:
    from .evaluation.subjects import BUILT_IN, load_subject

    return [
        load_subject(
            name, None if name in BUILT_IN else arguments.connectome, device=arguments.device
        )
        for name in arguments.rival
    ]


def run_command(arguments: argparse.Namespace) -> None:
    from .evaluation.evaluate import parse_seeds
    from .showing.episode import show_episode
    from .viewer.replay import write_replay

    seeds, condition = parse_seeds(arguments.seeds), _condition(arguments)
    out, photo, html = arguments.out, arguments.photo, arguments.html
    out = out or (None if photo or html else Path("episode.png"))
    if (len(seeds) > 1 and (out or photo)) or (arguments.rival and not html):
        raise InputError("several seeds, and rivals, can be shown only with --html")
    check_outputs([out, photo, html], [arguments.checkpoint, *arguments.rival])
    subject = _subject(arguments)
    if html:
        episodes = write_replay(subject, seeds, condition, html, _rivals(arguments))
    if out or photo:
        episodes = [show_episode(subject, seeds[0], condition, out, photo)]
    if arguments.json:
        cli.print_json({"driver": subject.description, "episodes": episodes})
        return
    for each in episodes:
        print(
            f"seed {each['seed']}: {each['outcome']} after {each['duration_s']} s, "
            f"with {each['contact_events']} contacts"
        )
    print(f"See {' and '.join(str(path) for path in (out, photo, html) if path)}")


def serve_command(arguments: argparse.Namespace) -> None:
    from .viewer.server import serve

    condition = _condition(arguments)
    serve(
        [_subject(arguments), *_rivals(arguments)],
        port=arguments.port,
        seed=arguments.seed,
        condition=condition,
        open_browser=not arguments.no_browser,
    )


def report_command(arguments: argparse.Namespace) -> None:
    from .report import report

    out = arguments.out or Path("runs", "report")
    tables = report(arguments.results, out, arguments.preset)
    if arguments.json:
        cli.print_json(tables)
    else:
        print(f"{len(tables)} tables and their figures are in {out}; start at {out / 'report.md'}")
