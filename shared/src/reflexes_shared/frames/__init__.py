"""Pictures, videos, folders and cameras as upright grey frames with times.

Brightness has one scale: ``uint8`` from 0 to 255, or ``float32`` from 0 to 1 where the source has
more than 8 bits. PyAV and Pillow load on first use.
"""

from .images import read_image, read_rgb
from .pixels import MAX_PIXELS, to_grey, to_rgb
from .sources import Source, open_frames
from .stream import Frame, Frames

__all__ = [
    "MAX_PIXELS",
    "Frame",
    "Frames",
    "Source",
    "open_frames",
    "read_image",
    "read_rgb",
    "to_grey",
    "to_rgb",
]
