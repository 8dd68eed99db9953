"""Drawing a clip's traces. Importing this loads Matplotlib."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._shared import plots
from .clips import Trace
from .paper import THRESHOLD_MV


def draw_score(axes: Any, trace: Trace, sensitivity: float = 1.0, **style: Any) -> None:
    """The score, its threshold, and a tick at each spike."""
    (line,) = axes.plot(trace.time_s, trace.score, **style)
    axes.axhline(1 / sensitivity, color=plots.GREY, linestyle=":", linewidth=1)
    spikes_s = trace.time_s[trace.spike]
    top = {"transform": axes.get_xaxis_transform(), "color": line.get_color()}
    axes.plot(spikes_s, np.full(len(spikes_s), 0.97), "|", **top)


def trace_figure(trace: Trace, title: str = "", sensitivity: float = 1.0) -> Figure:
    """The score, above the time to contact or the paper's membrane potential."""
    figure, (upper, lower) = plots.new_figure(2, 1, size_in=(8, 5), sharex=True)
    draw_score(upper, trace, sensitivity)
    upper.set(title=plots.plain(title), ylabel="score (ticks are spikes)")
    upper.set_ylim(0, 1.15 * max(trace.score.max(initial=0), 1 / sensitivity))
    if np.isnan(trace.membrane_mv).all():
        lower.plot(trace.time_s, trace.time_to_contact_s, ".", color=plots.RED, markersize=4)
        lower.set(ylabel="time to contact (s)", ylim=(0, None))
    else:
        lower.plot(trace.time_s, trace.membrane_mv, color=plots.RED)
        lower.axhline(THRESHOLD_MV, color=plots.GREY, linestyle=":", linewidth=1)
        lower.set(ylabel="membrane potential (mV)")
    lower.set(xlabel="time (s)")
    return figure
