"""The paper's figures 2 and 4 to 7: single pairs, and what each neuron does."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .._shared.plots import BLUE, ORANGE, new_figure, save_figure
from .._shared.stimuli.dots import moving_objects, random_dots
from ..inputs import Preset
from ..pairs import detect, local_responses
from ..results import DIRECTION_NAMES, DIRECTIONS_DEG
from .scores import Row

# The 7-shaped pattern of figure 4, as (row, column) from 1.
SEVEN_BEFORE = ((2, 3), (2, 4), (3, 4), (4, 4))
SEVEN_AFTER = ((3, 2), (3, 3), (4, 3), (5, 3))


def one_dimension(out: Path, receptors: int, spot: int) -> list[Row]:
    """Figure 2: a spot crosses a row of receptors both ways, watched by the rightward neurons."""
    starts = np.arange(1 - spot, receptors)[:, None]
    forward = (starts <= np.arange(receptors)) & (np.arange(receptors) < starts + spot)
    figure, panels = new_figure(1, 2, sharey=True)
    rows = []
    for axes, way, light in zip(
        panels, ("preferred", "null"), (forward, forward[::-1]), strict=True
    ):
        frames = light[:, None]
        fired = np.array(
            [local_responses(*pair, preset="paper")[0, 0] for pair in pairwise(frames)]
        )
        axes.imshow(light, cmap="Blues", vmin=0, vmax=3, aspect="auto")
        step, receptor = np.nonzero(fired)
        axes.plot(receptor, step + 1, "*", color=ORANGE, markersize=11)
        axes.set(title=f"{way} direction: {fired.sum()} spikes", xlabel="receptor")
        rows.append({"motion": way, "steps": len(fired), "spikes": int(fired.sum())})
    panels[0].set_ylabel("time step (light shaded)")
    save_figure(figure, out / "one_dimension.png")
    return rows


def worked_example(out: Path, preset: Preset) -> list[Row]:
    """Figure 4: a 7-shaped pattern moves to the lower left in a 5x5 field."""
    frames = np.zeros((2, 5, 5), bool)
    for frame, pixels in zip(frames, (SEVEN_BEFORE, SEVEN_AFTER), strict=True):
        frame[*(np.transpose(pixels) - 1)] = True
    save_figure(raster_figure(frames[0], frames[1], preset), out / "worked_example.png")
    units = local_responses(frames[0], frames[1], preset=preset)
    return [
        {
            "neuron": name,
            "direction_deg": degrees,
            "votes": int(fired.sum()),
            "fired_at": " ".join(f"({row},{column})" for row, column in np.argwhere(fired) + 1),
        }
        for name, degrees, fired in zip(DIRECTION_NAMES, DIRECTIONS_DEG, units, strict=True)
    ]


def rasters(out: Path, preset: Preset, dots: int, seed: int) -> list[Row]:
    """Figures 5 to 7: the eight neuron types on 1 pixel, 32 pixels and dots of 30% coherence."""
    stimuli = {
        "one_pixel": moving_objects(1, pixels=[1], seed=seed),
        "32_pixels": moving_objects(1, pixels=[32], seed=seed + 1),
        "random_dots": random_dots(1, coherence=0.3, dots=dots, seed=seed + 2),
    }
    rows = []
    for name, ((before,), (after,), (true_deg,), _) in stimuli.items():
        save_figure(raster_figure(before, after, preset), out / f"{name}.png")
        motion = detect(before, after, preset=preset)
        votes = {f"votes_{d}": n for d, n in zip(DIRECTIONS_DEG, motion.votes, strict=True)}
        rows.append({"stimulus": name, "true_deg": true_deg, "found_deg": motion.direction_deg})
        rows[-1] |= votes
    return rows


def raster_figure(before: np.ndarray, after: np.ndarray, preset: Preset) -> Figure:
    """A binary pair beside the spikes of the eight neuron types, scanned row by row."""
    figure, (picture, raster) = new_figure(1, 2, size_in=(10, 3.6), width_ratios=[1, 2])
    _draw_pair(picture, before, after)
    units = local_responses(before, after, preset=preset).reshape(8, -1)
    motion = detect(before, after, preset=preset)
    colours = [ORANGE if degrees == motion.direction_deg else BLUE for degrees in DIRECTIONS_DEG]
    raster.eventplot([np.flatnonzero(fired) for fired in units], colors=colours, linelengths=0.7)
    raster.set_yticks(range(8), DIRECTION_NAMES)
    raster.secondary_yaxis("right").set_yticks(range(8), [f"{n}" for n in motion.votes])
    raster.set(xlim=(-1, before.size), ylim=(7.6, -0.6), xlabel="pixel, row by row")
    raster.set_title(f"{preset} rule: {motion}")
    return figure


def _draw_pair(axes: Any, before: np.ndarray, after: np.ndarray) -> None:
    palette = np.array([(0, 0, 0), (60, 140, 230), (240, 160, 0), (255, 255, 255)], np.uint8)
    axes.imshow(palette[before + 2 * after])
    axes.set_axis_off()
    axes.set_title("before (blue), after (orange), both", fontsize=10)
