"""The detectors that experiments can name."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .._shared.errors import InputError
from ..baselines import LGMD1, LGMD2, FlowExpansion
from ..circuit import Preset
from ..detector import PRESETS
from ..looming import Looming
from ..paper import Paper

Rows = list[dict[str, Any]]
Settings = Mapping[str, Any] | None

DETECTORS: dict[str, Any] = PRESETS | {
    "lgmd1": LGMD1(),
    "lgmd2": LGMD2(),
    "flow": FlowExpansion(),
    "paper-square-lattice": Paper(lattice="square"),
    "paper-no-vote": Paper(vote=False),
    "paper-no-lateral": Paper(lateral_inhibition=False),
    "paper-no-self": Paper(theta=0.0),
    "paper-no-ffi": Paper(t_ffi=1e9),
    "default-no-evenness": Looming(evenness=0.0),
    "default-no-habituation": Looming(habituation=0.0),
    "default-no-aim": Looming(aim=0.0),
}


def named(detector: str, settings: Settings = None) -> Preset:
    """One of `DETECTORS`, with some of its ``settings`` changed."""
    if detector not in DETECTORS:
        raise InputError(f"there is no detector {detector!r}; choose from {', '.join(DETECTORS)}")
    try:
        return replace(DETECTORS[detector], **(settings or {}))
    except TypeError as error:
        raise InputError(f"bad settings for {detector}: {error}") from None
