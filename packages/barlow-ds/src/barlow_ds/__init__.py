"""Motion direction from delayed, vetoed local units, after Barlow and Levick's retina."""

from ._shared.errors import InputError
from .pairs import detect, detect_batch, direction_map, local_responses, motion_map
from .results import DIRECTION_NAMES, DIRECTIONS_DEG, Motion, Motions
from .stream import Detector
from .video import VideoMotion, detect_video

__all__ = [
    "DIRECTIONS_DEG",
    "DIRECTION_NAMES",
    "Detector",
    "InputError",
    "Motion",
    "Motions",
    "VideoMotion",
    "detect",
    "detect_batch",
    "detect_video",
    "direction_map",
    "local_responses",
    "motion_map",
]
