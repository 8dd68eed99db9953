"""The laboratory's stimuli: a black square and a black bar on white, and the locust's answer."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .scenes import Body, Picture, Scene, approaching


def _white(x: Picture, y: Picture, time_s: float) -> Picture:
    return np.ones((1, 1), np.float32)


def looming_square(l_over_v_s: float, contact_s: float = 2.0, noise: float = 0.0) -> Scene:
    """A square coming straight at the camera. ``l_over_v_s`` is its half-size over its speed."""
    if not 0 < l_over_v_s < np.inf:
        raise InputError(f"l/|v| must be a positive number of seconds, not {l_over_v_s}")
    square = Body(approaching(l_over_v_s, contact_s), 0.0, is_round=False)
    return Scene(_white, contact_s, square, contact_s, noise=noise)


def translating_bar(speed: float, noise: float = 0.0) -> Scene:
    """An upright bar that crosses a square picture, entering and leaving, at heights a second."""
    if not 0 < speed < np.inf:
        raise InputError(f"a bar's speed must be a positive number, not {speed}")
    bar = Body(lambda t: (speed * t - 0.6, 0.0, 0.06), 0.0, is_round=False, tallness=20)
    return Scene(_white, 1.2 / speed, bar, noise=noise)


def eta(
    time_s: ArrayLike, l_over_v_s: float, alpha: float = 4.7, delay_s: float = 0.027
) -> NDArray[np.float64]:
    """The locust's firing rate, up to a factor, where contact is at time 0.

    It peaks ``alpha * l_over_v_s - delay_s`` before contact (Gabbiani, Krapp and Laurent, 1999).
    """
    left_s = delay_s - np.asarray(time_s, float)
    angle = 2 * np.arctan2(l_over_v_s, left_s)
    return 2 * l_over_v_s / (left_s**2 + l_over_v_s**2) * np.exp(-alpha * angle)
