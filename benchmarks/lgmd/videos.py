"""Generated videos for the benchmarks, kept between runs in the system's temporary folder."""

import tempfile
from dataclasses import replace
from pathlib import Path

import av

from reflexes_shared.files import atomic_path
from reflexes_shared.stimuli.photos import NAMES, photo
from reflexes_shared.stimuli.scenes import Scene, random_scene
from reflexes_shared.video import VideoWriter

FOLDER = Path(tempfile.gettempdir(), "reflexes-lgmd-benchmarks")
FPS = 30


def scene() -> Scene:
    """An approach seen from a moving camera, so that no frame can be passed over as a repeat."""
    return random_scene("moving-camera", 7, [photo(name) for name in NAMES])


def video(height: int, seconds: int, noise: float = 3.0) -> Path:
    """The scene's last two seconds over and over, as H.264 at 16:9.

    Sensor ``noise``, in grey levels, sets the bit rate, and so the cost of decoding.
    """
    path = FOLDER / f"{height}p-{seconds}s-{noise:g}.mp4"
    if path.exists():
        return path
    if seconds == 2:
        shown = replace(scene(), noise=noise)
        with VideoWriter(path, FPS) as writer:
            for index in range(-2 * FPS, 0):
                writer.write(
                    shown.picture(shown.duration_s + index / FPS, (height, height * 16 // 9))
                )
        return path
    with atomic_path(path) as scratch, av.open(str(scratch), "w") as out:
        stream = None
        for turn in range(seconds // 2):  # Copying packets is far quicker than encoding again.
            with av.open(str(video(height, 2, noise))) as source:
                stream = stream or out.add_stream_from_template(source.streams.video[0])
                for packet in source.demux(video=0):
                    if packet.size:
                        shift = round(2 * turn / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = stream
                        out.mux(packet)
    return path


DECODE = """
import av
with av.open({path!r}) as container:
    container.streams.video[0].thread_count = 1
    for frame in container.decode(video=0):
        pass
"""
"""The peer of a whole run: a program that only decodes."""
