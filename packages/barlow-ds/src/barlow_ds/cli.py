"""The ``barlow-ds`` command."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ._shared import cli, sweep
from ._shared.errors import InputError
from ._shared.files import check_outputs
from ._shared.frames import Frame, Frames, open_frames, read_image, read_rgb
from .inputs import PRESETS, check_same_size
from .outputs import FORMAT_VERSION, Recorder, save_arrays
from .results import Motion
from .stream import Detector
from .video import VideoMotion, follow

INCOMPLETE = 3  # The exit status for a video that was cut or damaged; its results are written.


def main(argv: Sequence[str] | None = None) -> int:
    parser = cli.Parser(prog="barlow-ds", description="Motion direction from vetoed local units.")
    parser.add_argument("--version", action="version", version=version("barlow-ds"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    detect = commands.add_parser(
        "detect",
        help="find the motion between two pictures, or through a video",
        description="Directions are degrees counter-clockwise from rightward: up is 90.",
    )
    add = detect.add_argument
    add("first", metavar="BEFORE|VIDEO", help="a picture; or a video, folder of frames or camera:0")
    add("after", metavar="AFTER", nargs="?", help="the second picture")
    add("--preset", choices=PRESETS, default="default", help="paper: the one-pixel rule as printed")
    add("--json", action="store_true", help="print the result as JSON")
    add("--csv", type=Path, metavar="FILE", help="write a row for each frame")
    add("--plot", type=Path, metavar="FILE", help="draw arrows over the picture, and the votes")
    add("--overlay", type=Path, metavar="FILE", help="write the video with arrows (.mp4, .webm)")
    add("--arrays", type=Path, metavar="FILE", help="write two pictures' local results (.npz)")
    add("--block", type=_positive, metavar="PX", help="side of a block, for arrows and arrays")
    add("--fps", type=float, metavar="N", help="the true frame rate, overriding the file's")
    add("--white", type=float, metavar="N", help="the value of white, such as 4095 for 12 bits")
    add("--max-frames", type=_positive, metavar="N", help="stop after this many frames")
    detect.set_defaults(handler=_detect)

    demo = commands.add_parser("demo", help="run on generated scenes, and draw the results")
    demo.add_argument("--out", type=Path, default=Path("demo/barlow-ds"), metavar="DIR")
    demo.set_defaults(handler=_demo)

    sweep.add_command(commands, Path(__file__).parent / "conf")
    return cli.run(parser, argv)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of 1 or more, not {text!r}")
    return int(text)


def _demo(arguments: argparse.Namespace) -> None:
    from .demo import run

    for line in run(arguments.out):
        print(line)


def _detect(arguments: argparse.Namespace) -> int:
    is_pair = arguments.after is not None
    inputs = [arguments.first, arguments.after] if is_pair else [arguments.first]
    check_outputs([arguments.csv, arguments.plot, arguments.overlay, arguments.arrays], inputs)
    if arguments.arrays and not is_pair:
        raise InputError("--arrays needs two pictures; for a video, use Detector in Python")
    if arguments.plot:
        from ._shared.plots import check_figure_path

        check_figure_path(arguments.plot)

    with ExitStack() as stack:
        frames = stack.enter_context(_open(arguments))
        recorder = Recorder(
            stack,
            frames.fps,
            block=arguments.block,
            csv=arguments.csv,
            overlay=arguments.overlay,
            keep_picture=bool(arguments.plot),
        )

        def watch(frame: Frame, motion: Motion, detector: Detector) -> None:
            if is_pair:
                frame = replace(frame, rgb=lambda: _colours(arguments, frame.index))
            recorder(frame, motion, detector)
            if arguments.arrays and frame.index:
                save_arrays(arguments.arrays, detector, arguments.block or 16)

        result = follow(frames, arguments.preset, arguments.max_frames, watch)
        if recorder.picture:
            _plot(arguments, result, *recorder.picture)

    _report(arguments, result, is_pair)
    return 0 if result.complete else INCOMPLETE


def _open(arguments: argparse.Namespace) -> Frames:
    if arguments.after is None:
        return open_frames(arguments.first, arguments.fps, white=arguments.white)
    pair = [read_image(path, white=arguments.white) for path in (arguments.first, arguments.after)]
    check_same_size(pair[0].shape, pair[1].shape)
    return open_frames(pair, arguments.fps)


def _colours(arguments: argparse.Namespace, index: int) -> Any:
    return read_rgb(arguments.after if index else arguments.first, white=arguments.white)


def _plot(arguments: argparse.Namespace, result: VideoMotion, index: int, picture: Any) -> None:
    from ._shared.plots import save_figure
    from .plots import motion_figure

    is_long = len(result.frames) > 2
    title = Path(arguments.first).name + (f", frame {index}" if is_long else "")
    figure = motion_figure(picture, result.overall, title, result if is_long else None)
    save_figure(figure, arguments.plot)


def _report(arguments: argparse.Namespace, result: VideoMotion, is_pair: bool) -> None:
    if result.problem:
        print(f"barlow-ds: incomplete: {result.problem}", file=sys.stderr)
    moving = int((result.frames.direction_deg >= 0).sum())
    if arguments.json:
        report = {"version": FORMAT_VERSION, "preset": arguments.preset} | result.overall.as_dict()
        if not is_pair:
            report |= {"frames": len(result.frames), "moving_frames": moving}
            for name in ("fps", "fps_source", "complete", "problem"):
                report[name] = getattr(result, name)
        cli.print_json(report)
        return
    print(result.overall)
    if not is_pair:
        rate = f"{result.fps:.4g} fps ({result.fps_source})"
        print(f"{len(result.frames)} frames at {rate}; {moving} with a direction")
