"""Figure 8: the output neuron beside a classical LGMD and the locust, and when each peaks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import linregress

from .._shared import plots
from .._shared.errors import InputError
from .._shared.stimuli.looming import eta, looming_square
from ..baselines import LGMD1
from ..detector import Detector
from .detectors import Rows, named
from .laboratory import SHAPE, traced

_CONTACT_S = 3.0
_SEARCH_S = 2.0  # The peak is sought this long before contact, clear of the response to onset.


def dynamics(out: Path, l_over_v_s: Sequence[float], fps: float) -> Rows:
    """Fit each response's peak time against l/|v|. The slope implies its angle at the peak."""
    if len(set(l_over_v_s)) < 3:
        raise InputError("the fit needs at least three values of l_over_v_s")
    figure, ((membrane, classical), (locust, fits)) = plots.new_figure(2, 2)
    shown = l_over_v_s[len(l_over_v_s) // 2]
    scene = looming_square(shown, _CONTACT_S)
    trace, lgmd1, potentials = traced(scene, named("paper"), fps), Detector(fps, LGMD1()), []
    for frame in scene.film(SHAPE, fps):
        lgmd1.step(frame)
        potentials.append(lgmd1.layers["potential"])
    time_s = trace.time_s - _CONTACT_S
    membrane.plot(time_s, trace.membrane_mv)
    membrane.set(title=f"the paper's neuron, l/|v| = {shown:g} s", ylabel="potential (mV)")
    classical.plot(time_s, potentials, color=plots.RED)
    classical.set(title="LGMD1", ylabel="sigmoid potential")
    locust.plot(time_s, eta(time_s, shown) / eta(time_s, shown).max(), color=plots.ORANGE)
    locust.set(title="the locust's eta function", ylabel="firing rate / peak")
    for axes in (membrane, classical, locust):
        axes.set(xlabel="time from contact (s)", xlim=(-1, 0))

    rows = []
    for name in ("paper", "lgmd1", "default", "eta"):
        responses = [_response(name, ratio, time_s, fps) for ratio in l_over_v_s]
        leads_s = -time_s[np.argmax(responses * (time_s > -_SEARCH_S), axis=1)]
        fit = linregress(l_over_v_s, leads_s)
        fits.plot(l_over_v_s, leads_s, "o-", label=name)
        rows.append(
            {
                "model": name,
                "slope": float(fit.slope),
                "intercept_s": float(fit.intercept),
                "angle_deg": float(np.degrees(2 * np.arctan2(1, fit.slope))),
                "correlation": float(fit.rvalue),
            }
        )
    fits.set(xlabel="l/|v| (s)", ylabel="peak, before contact (s)")
    fits.legend()
    plots.save_figure(figure, out / "dynamics.png", dpi=100)
    return rows


def _response(name: str, l_over_v_s: float, time_s: np.ndarray, fps: float) -> np.ndarray:
    if name == "eta":
        return eta(time_s, l_over_v_s)
    return traced(looming_square(l_over_v_s, _CONTACT_S), named(name), fps).score
