"""Small generated clips, and files made of them."""

from fractions import Fraction
from functools import cache

import av
import numpy as np

from locust_lgmd._shared.stimuli.photos import NAMES, photo
from locust_lgmd._shared.stimuli.scenes import Body, Scene, approaching, random_scene, view

SHAPE = (96, 160)
CONTACT_S = 1.5
PLACE = (0.3, -0.1)


def disc(contact_s=CONTACT_S, duration_s=None, l_over_v_s=0.08):
    """A dark disc that hits the camera from the upper right, over a photograph."""
    body = Body(approaching(l_over_v_s, contact_s, *PLACE), 0.05)
    return Scene(view(photo("chelsea") / np.float32(255)), duration_s or contact_s, body, contact_s)


def drawn(kind, seed):
    return random_scene(kind, seed, [photo(name) for name in NAMES])


@cache
def approach():
    frames = np.array(list(disc().film(SHAPE)))
    frames.flags.writeable = False
    return frames


def write_video(
    path, frames, fps=30, *, times_s=None, pixels="yuv420p", full=False, turn=0, **options
):
    """Encode grey frames, losslessly but for their range. ``options`` go to the container."""
    webm = path.suffix == ".webm"
    with av.open(str(path), "w", options=options) as container:
        codec = ("libvpx-vp9", {"lossless": "1"}) if webm else ("libx264", {"qp": "0"})
        speed = {"deadline": "realtime", "cpu-used": "8"} if webm else {"preset": "ultrafast"}
        stream = container.add_stream(codec[0], fps, codec[1] | speed)
        stream.codec_context.height, stream.codec_context.width = frames[0].shape
        stream.codec_context.pix_fmt = pixels
        stream.codec_context.time_base = Fraction(1, 30_000)
        stream.codec_context.color_range = 2 if full else 1
        if turn:
            stream.set_display_rotation(turn)
        for index, grey in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.stack([grey] * 3, -1), "rgb24")
            frame = frame.reformat(format=pixels, dst_color_range=2 if full else 1)
            frame.pts = round(30_000 * (index / fps if times_s is None else times_s[index]))
            frame.time_base = Fraction(1, 30_000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path
