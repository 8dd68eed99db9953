"""Collision warning in video, after the locust's lobula giant movement detector (LGMD)."""

from ._shared.errors import InputError
from .circuit import Threat
from .clips import Alarm, Result, Trace, detect
from .detector import Detector, Reading
from .evaluation import Evaluation, evaluate
from .looming import Looming
from .paper import Paper

__all__ = [
    "Alarm",
    "Detector",
    "Evaluation",
    "InputError",
    "Looming",
    "Paper",
    "Reading",
    "Result",
    "Threat",
    "Trace",
    "detect",
    "evaluate",
]
