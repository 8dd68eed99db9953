"""Figures of one result: arrows over the picture, the votes, and a video's course."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._shared.plots import plain
from .overlay import colour
from .results import DIRECTIONS_DEG, Motion
from .video import VideoMotion

_MOST_POINTS = 20_000


def motion_figure(
    annotated: np.ndarray, motion: Motion, title: str, video: VideoMotion | None = None
) -> Figure:
    """A picture from `overlay.annotate` beside a polar plot of the votes, and a video's course."""
    aspect = float(np.clip(annotated.shape[1] / annotated.shape[0], 0.6, 2))
    figure = Figure(figsize=(4.2 * aspect + 4, 6.4 if video else 4.6), layout="constrained")
    axes = figure.subplot_mosaic(
        "PV;TT" if video else "PV",
        width_ratios=[4.2 * aspect, 3.6],
        height_ratios=[4.2, 1.6] if video else None,
        per_subplot_kw={"V": {"projection": "polar"}},
    )
    axes["P"].imshow(annotated)
    axes["P"].set_axis_off()
    axes["P"].set_title(plain(title))
    draw_votes(axes["V"], motion.votes)
    axes["V"].set_title(str(motion).replace(", ", "\n", 1), fontsize=10)
    if video:
        _draw_course(axes["T"], video)
    return figure


def draw_votes(axes: Any, votes: np.ndarray) -> None:
    """Eight wedges on polar axes, each labelled with its count."""
    angles = np.radians(DIRECTIONS_DEG)
    axes.bar(
        angles, votes, np.pi / 4.4, color=[colour(d) for d in DIRECTIONS_DEG], ec="0.3", lw=0.5
    )
    labels = [f"{d}°\n{count:,}" for d, count in zip(DIRECTIONS_DEG, votes, strict=True)]
    axes.set_xticks(angles, labels, fontsize=8)
    axes.tick_params(pad=8)
    axes.set(yticklabels=[], ylim=(0, max(votes.max(), 1) * 1.05), axisbelow=True)
    axes.grid(color="0.9")


def _draw_course(axes: Any, video: VideoMotion) -> None:
    shown = np.flatnonzero(np.isfinite(video.frames.angle_deg))
    shown = shown[:: len(shown) // _MOST_POINTS + 1]
    angle_deg = video.frames.angle_deg[shown]
    sizes = 3 + 20 * video.frames.confidence[shown]
    # Rightward motion is kept in one piece at the bottom.
    height = (angle_deg + 22.5) % 360 - 22.5
    axes.scatter(video.time_s[shown], height, sizes, [colour(angle) for angle in angle_deg])
    axes.set(xlabel="time (s)", ylabel="direction (°)", xlim=(0, video.time_s[-1]))
    axes.set(ylim=(-30, 345), yticks=DIRECTIONS_DEG[::2])
    axes.spines[["top", "right"]].set_visible(False)
