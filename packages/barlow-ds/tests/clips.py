"""Small videos for the tests, saved as cameras and phones save them."""

from fractions import Fraction

import av
import numpy as np


def bar_frames(count=8, height=64, width=96, step=2):
    """A bright bar of full height that moves to the right."""
    frames = np.full((count, height, width), 30, np.uint8)
    for index, frame in enumerate(frames):
        frame[:, 6 + step * index : 16 + step * index] = 220
    return frames


def pan_frames(texture, count=8, height=64, width=96):
    """A texture that moves left by two pixels a frame."""
    return np.array([texture[:height, 2 * index :][:, :width] for index in range(count)])


def write_clip(
    path,
    frames,
    *,
    codec="libx264",
    pixel_format="yuv420p",
    rate=30,
    times_s=None,
    rotation_deg=0,
    full_range=False,
    options=None,
):
    with av.open(str(path), "w", options=options or {}) as container:
        stream = container.add_stream(codec, rate, {"crf": "12"})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape
        stream.codec_context.pix_fmt = pixel_format
        stream.codec_context.time_base = Fraction(1, 3000)
        stream.codec_context.color_range = 2 if full_range else 1
        if rotation_deg:
            stream.set_display_rotation(rotation_deg)
        for index, grey in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.dstack([grey] * 3), "rgb24")
            frame = frame.reformat(format=pixel_format, dst_color_range=2 if full_range else 1)
            frame.time_base = Fraction(1, 3000)
            frame.pts = round(3000 * (index / rate if times_s is None else times_s[index]))
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path
