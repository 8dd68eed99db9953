"""The ``locust-lgmd`` command."""

import argparse
import math
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ._shared import cli, sweep
from ._shared.errors import InputError
from ._shared.files import atomic_path, check_outputs
from ._shared.frames import open_frames
from ._shared.tables import format_table, write_csv
from .clips import Alarm, Observer, Result, scan
from .detector import PRESETS, Detector
from .evaluation import evaluate
from .manifest import listed_paths
from .outputs import FORMAT_VERSION, frame_table, overlay

INCOMPLETE = 3
"""The exit status when a video is damaged or cut short, and its results cover only a part."""
_MEASURES = ("accuracy", "precision", "recall", "f1", "auc", "warning_s", "false_alarms_per_min")


def main(argv: Sequence[str] | None = None) -> int:
    parser = cli.Parser(prog="locust-lgmd", description="Collision warning in video.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    add = _command(commands, "detect", _detect, "find approaching things in a video")
    add("source", help="a video, a folder of numbered frames, or a camera such as camera:0")
    add("--fps", type=float, help="the true frame rate; overrides a video's timestamps")
    add("--white", type=float, help="the value of white in images, such as 4095 for 12 bits")
    add("--seconds", type=float, default=math.inf, help="stop after this much of the source")
    add("--plot", type=Path, metavar="PNG", help="draw the traces")
    add("--overlay", type=Path, metavar="MP4", help="write the video with the threat marked")
    add("--csv", type=Path, help="save each frame's values")

    add = _command(commands, "evaluate", _evaluate, "score labelled clips; suggest a sensitivity")
    add("manifest", help="a CSV table with columns file, label and contact_frame")
    add("--csv", type=Path, help="save each clip's verdict")

    demo = commands.add_parser("demo", help="run both presets on three generated scenes")
    demo.add_argument("--out", type=Path, default=Path("demo/locust-lgmd"), metavar="DIR")
    demo.add_argument("--json", action="store_true", help="print the result as JSON")
    demo.set_defaults(handler=_demo)

    sweep.add_command(commands, Path(__file__).parent / "conf")
    return cli.run(parser, argv)


def _command(commands: Any, name: str, handler: Any, summary: str) -> Any:
    """Add a command that runs a detector, and return its ``add_argument``."""
    parser = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
    parser.set_defaults(handler=handler)
    add = parser.add_argument
    add("--preset", choices=PRESETS, default="default", help="the circuit to run")
    add("--sensitivity", type=float, default=1.0, help="above 1 warns earlier and more often")
    add("--json", action="store_true", help="print the result alone on stdout, as JSON")
    return add


def _detect(arguments: argparse.Namespace) -> int:
    check_outputs([arguments.plot, arguments.overlay, arguments.csv], [arguments.source])
    if not arguments.seconds > 0:
        raise InputError(f"--seconds must be a positive number, not {arguments.seconds}")
    if arguments.plot:
        from ._shared import plots
        from .figures import trace_figure

        plots.check_figure_path(arguments.plot)
    log = sys.stderr if arguments.json else sys.stdout
    detector = Detector(preset=arguments.preset, sensitivity=arguments.sensitivity)

    def announce(alarm: Alarm) -> None:
        tqdm.write(_describe(alarm), file=log)
        log.flush()

    with ExitStack() as stack:
        enter = stack.enter_context
        frames = enter(open_frames(arguments.source, arguments.fps, white=arguments.white))
        if frames.fps_source == "assumed":
            print(f"assuming {frames.fps:g} fps; state the true rate with --fps", file=sys.stderr)
        bar = enter(tqdm(total=frames.count, unit="frame", leave=False, disable=None))
        observers: list[Observer] = [lambda frame, reading: bar.update()]
        if arguments.csv:
            observers.append(enter(frame_table(arguments.csv)))
        if arguments.overlay:
            observers.append(enter(overlay(arguments.overlay, frames.fps)))
        if arguments.plot:
            plot = enter(atomic_path(arguments.plot))
            plot.touch()  # An unwritable place fails now, not after an hour of video.
        live = arguments.source.startswith(("camera:", "/dev/video"))
        stop = enter(_stop_on_ctrl_c()) if live else threading.Event()
        result = scan(
            frames,
            detector,
            trace=bool(arguments.plot),
            on_alarm=announce,
            observers=observers,
            until=lambda frame: stop.is_set() or frame.time_s >= arguments.seconds,
        )
        if result.trace:
            title = Path(arguments.source).name
            plots.save_figure(trace_figure(result.trace, title, arguments.sensitivity), plot)
    if arguments.json:
        cli.print_json(_header(arguments) | _report(result))
    else:
        print(
            f"{result.frames} frames at {result.fps:.4g} fps; alarms: {len(result.alarms)}; "
            f"peak score {result.peak_score:.2f}" + ("" if result.complete else "; INCOMPLETE")
        )
    if result.problem:
        print(f"locust-lgmd: results are incomplete: {result.problem}", file=sys.stderr)
    return 0 if result.complete else INCOMPLETE


@contextmanager
def _stop_on_ctrl_c() -> Iterator[threading.Event]:
    """Ctrl-C is how a camera run ends, so it keeps the results. A second one aborts."""
    stop = threading.Event()

    def request(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, previous)

    previous = signal.signal(signal.SIGINT, request)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)


def _describe(alarm: Alarm) -> str:
    line = f"alarm at frame {alarm.frame} ({alarm.time_s:.2f} s)"
    if alarm.threat:
        x, y, _, left_s = alarm.threat
        line += f": contact in {left_s:.2f} s, at x={x:.0f} y={y:.0f}"
    return line


def _header(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "preset": arguments.preset,
        "sensitivity": arguments.sensitivity,
    }


def _report(result: Result) -> dict[str, Any]:
    names = ("frames", "fps", "fps_source", "complete", "problem", "peak_score", "spike_frames")
    alarms = [asdict(a) | {"threat": a.threat and a.threat._asdict()} for a in result.alarms]
    return {name: getattr(result, name) for name in names} | {"alarms": alarms}


def _evaluate(arguments: argparse.Namespace) -> None:
    check_outputs([arguments.csv], [arguments.manifest, *listed_paths(arguments.manifest)])
    found = evaluate(
        arguments.manifest,
        preset=arguments.preset,
        sensitivity=arguments.sensitivity,
        progress=True,
    )
    if arguments.csv:
        write_csv(arguments.csv, [row | {"format_version": FORMAT_VERSION} for row in found.clips])
    if arguments.json:
        cli.print_json(_header(arguments) | asdict(found))
        return
    summaries = {f"at sensitivity {found.sensitivity:g}": found.summary}
    if found.cross_validated:
        summaries["tuned, cross-validated"] = found.cross_validated
    rows = [
        {"measure": name} | {title: _cell(summary, name) for title, summary in summaries.items()}
        for name in ("tp", "fp", "fn", "tn", *_MEASURES)
    ]
    print(format_table(found.clips), format_table(rows), sep="\n\n", end="\n\n")
    if found.suggested_sensitivity is None:
        print("no sensitivity to suggest: that needs both collisions and safe clips")
    else:
        print(f"suggested: --sensitivity {found.suggested_sensitivity:.4g}")


def _cell(summary: dict[str, Any], name: str) -> str:
    value, low, high = (summary.get(name + end) for end in ("", "_low", "_high"))
    if value is None:
        return "-"
    return f"{value:g}" if low is None else f"{value:.2f} ({low:.2f} to {high:.2f})"


def _demo(arguments: argparse.Namespace) -> None:
    from .demo import run_demo

    paths, alarmed = run_demo(arguments.out)
    if arguments.json:
        cli.print_json({"alarms": alarmed, "files": list(map(str, paths))})
        return
    rows = [
        {"scene": scene} | {preset: "alarm" if raised else "quiet" for preset, raised in by.items()}
        for scene, by in alarmed.items()
    ]
    print(format_table(rows), *(f"wrote {path}" for path in paths), sep="\n")
