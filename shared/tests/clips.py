"""Small video files, encoded with PyAV alone."""

from fractions import Fraction

import av
import numpy as np

from reflexes_shared.frames import open_frames


def encode(path, pictures, *, codec="libx264", pix_fmt="yuv420p", rate=30, **options):
    """Options: ``times_s``, ``full_range``, ``container``, ``encoder``, ``setup(stream)``."""
    times_s = options.get("times_s")
    colour_range = 2 if options.get("full_range") else 1
    with av.open(f"file:{path}", "w", container_options=options.get("container")) as container:
        stream = container.add_stream(codec, rate, options.get("encoder", {"crf": "10"}))
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.pix_fmt = pix_fmt
        if "full_range" in options:
            stream.codec_context.color_range = colour_range
        if times_s is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        options.get("setup", lambda stream: None)(stream)
        sound = container.add_stream("aac", 8000) if options.get("sound_s") else None
        for index, picture in enumerate(pictures):
            rgb = np.dstack([picture] * 3) if picture.ndim == 2 else picture
            frame = av.VideoFrame.from_ndarray(rgb, "rgb24")
            if "full_range" in options:
                frame = frame.reformat(format=pix_fmt, dst_color_range=colour_range)
            if times_s is not None:
                frame.pts, frame.time_base = round(times_s[index] * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if sound:
            samples = np.zeros((2, 8000 * options["sound_s"]), np.float32)
            silence = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux([*sound.encode(silence), *sound.encode()])
    return path


def read(source, **options):
    """All of a source's frames, and the closed source."""
    with open_frames(source, **options) as frames:
        return list(frames), frames


def moving_bar(count=12, height=48, width=64):
    """A bar moving right, and a corner mark that tells turns from mirrors."""
    pictures = np.full((count, height, width), 40, np.uint8)
    for index, picture in enumerate(pictures):
        picture[:, 2 * index % width :][:, :8] = 220
        picture[:8, -16:] = 130
    return pictures


def noise(count):
    """Frames of equal cost, so that half of a file holds half of them."""
    return np.random.default_rng(0).integers(0, 256, (count, 48, 64), np.uint8)


def error(frames, pictures):
    """The mean absolute difference, out of 255."""
    grey = np.array([frame.grey for frame in frames])
    assert grey.shape == np.shape(pictures)
    return np.abs(grey * (1.0 if grey.dtype == np.uint8 else 255.0) - pictures).mean()
