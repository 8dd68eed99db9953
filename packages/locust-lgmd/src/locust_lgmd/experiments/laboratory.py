"""The square and the bar: selectivity (figure 4), bubble maps (5 and 6) and noise (7)."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from .._shared import plots
from .._shared.stimuli.looming import looming_square, translating_bar
from .._shared.stimuli.scenes import Scene
from ..circuit import Preset
from ..clips import Trace, detect
from ..detector import Detector
from ..figures import draw_score
from .detectors import Rows, Settings, named

SHAPE = (200, 200)
_BUBBLES = ("excitation", "self_inhibition", "lateral_inhibition", "summation")


def traced(scene: Scene, preset: Preset, fps: float = 30.0) -> Trace:
    trace = detect(scene.film(SHAPE, fps), fps=fps, preset=preset, trace=True).trace
    assert trace is not None
    return trace


def _shown(scene: Scene, preset: Preset, axes: Any, **style: Any) -> dict[str, Any]:
    trace = traced(scene, preset)
    draw_score(axes, trace, **style)
    # Half-way across, a bar's entry and exit are far off, and only its steady motion counts.
    steady = np.abs(trace.time_s / scene.duration_s - 0.5) < 0.15
    return {
        "spikes": int(trace.spike.sum()),
        "peak_score": float(trace.score.max()),
        "steady_score": None if scene.contact_s else float(trace.score[steady].mean()),
    }


def selectivity(
    out: Path,
    detector: str,
    settings: Settings,
    l_over_v_s: Sequence[float],
    bar_speeds: Sequence[float],
) -> Rows:
    """Looming against translation, each at several speeds."""
    preset = named(detector, settings)
    figure, (left, right) = plots.new_figure(1, 2, sharey=True)
    rows = [
        {"stimulus": "square", "l_over_v_s": ratio}
        | _shown(looming_square(ratio, 3.0), preset, left, label=f"l/|v| = {ratio:g} s")
        for ratio in l_over_v_s
    ] + [
        {"stimulus": "bar", "speed": speed}
        | _shown(translating_bar(speed), preset, right, label=f"{speed:g} pictures/s")
        for speed in bar_speeds
    ]
    left.set(title=f"{detector}: looming square", xlabel="time (s)", ylabel="score (alarm at 1)")
    right.set(title="translating bar", xlabel="time (s)")
    left.legend(loc="upper left", bbox_to_anchor=(0, 0.93))
    right.legend(loc="upper center", bbox_to_anchor=(0.65, 0.93), fontsize="small")
    plots.save_figure(figure, out / "selectivity.png")
    return rows


def noise(out: Path, detector: str, settings: Settings, sigmas: Sequence[float]) -> Rows:
    """Both stimuli under Gaussian noise, whose standard deviations are in grey levels of 255."""
    preset, rows = named(detector, settings), []
    figure, grid = plots.new_figure(
        2, len(sigmas), size_in=(1 + 2.2 * len(sigmas), 4.6), sharey=True, squeeze=False
    )
    for sigma, column in zip(sigmas, grid.T, strict=True):
        scenes = {"square": looming_square(0.1, 3.0, sigma), "bar": translating_bar(0.25, sigma)}
        for (name, scene), axes in zip(scenes.items(), column, strict=True):
            rows.append({"stimulus": name, "sigma": sigma} | _shown(scene, preset, axes))
            axes.set_title(f"{name}, sigma {sigma:g}")
    figure.supxlabel("time (s)")
    figure.supylabel(f"{detector}: score (alarm at 1)")
    plots.save_figure(figure, out / "noise.png")
    return rows


def bubbles(out: Path, settings: Settings, square_frame: int, bar_frame: int) -> Rows:
    """The paper's excitation, both inhibitions and their sum: maps, and totals over time."""
    shows = {
        "square": (looming_square(0.1, 1.2), square_frame),
        "bar": (translating_bar(0.25), bar_frame),
    }
    figure, grid = plots.new_figure(2, 6, size_in=(14, 4.8))
    rows = []
    for (name, (scene, last)), (picture, *maps, curves) in zip(shows.items(), grid, strict=True):
        detector, totals = Detector(preset=named("paper", settings)), []
        for frame in islice(scene.film(SHAPE), max(last, 0) + 1):
            detector.step(frame)
            seen = detector.layers
            layers = [seen[f"{layer}_on"] + seen[f"{layer}_off"] for layer in _BUBBLES]
            totals.append([float(layer.sum()) for layer in layers])
        picture.imshow(frame, cmap="gray", vmin=0, vmax=255)
        picture.set(title=f"{name}, frame {len(totals) - 1}", xticks=[], yticks=[])
        area = 30 / max(np.max(layers), 1e-9)
        for axes, label, layer, colour in zip(maps, _BUBBLES, layers, plots.COLOURS, strict=False):
            y, x = np.indices(layer.shape)[:, 1::3, 1::3]
            axes.scatter(x, y, area * layer[y, x], colour, linewidths=0)
            axes.set(title=label.replace("_", " "), xticks=[], yticks=[], aspect=1)
            axes.invert_yaxis()
        curves.plot(totals)
        curves.set(title="totals", xlabel="frame")
        shown = dict(zip(_BUBBLES, totals[-1], strict=True))
        rows.append({"stimulus": name, "frame": len(totals) - 1} | shown)
    plots.save_figure(figure, out / "bubbles.png", dpi=90)
    return rows
