"""Video files and cameras, decoded with PyAV."""

import os
import sys
import time
from collections.abc import Generator, Iterator
from itertools import chain, islice
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from ..errors import InputError
from ..files import local_file
from .pixels import MAX_PIXELS, check_size
from .planes import Converter
from .stream import Frame, Frames

_PACKETS_FOR_RATE = 64
_CLOCK_RESET_S = 1.0
# PyAV 18, the last for Python 3.11, refuses a title that is not UTF-8 unless told otherwise.
_ANY_METADATA: Any = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}


class _Decoded(Frames):
    """The first video stream of a container."""

    def __init__(self, container: InputContainer, name: str) -> None:
        self._container, self._name = container, name
        self._damaged = False
        videos = [
            s for s in container.streams.video if Disposition.attached_pic not in s.disposition
        ]
        if not videos or videos[0].codec_context is None:
            raise InputError(f"{name} holds no video that FFmpeg can decode")
        self._stream = videos[0]
        self._decoder = self._stream.codec_context
        if self._decoder.width:
            check_size(self._decoder.height, self._decoder.width, name)
        self._decoder.options = {"max_pixels": str(MAX_PIXELS)}

    def close(self) -> None:
        super().close()
        self._container.close()

    def _decode(self, packets: Iterator[av.Packet]) -> Iterator[av.VideoFrame]:
        for packet in chain(packets, [None]):  # None drains the decoder, also after a cut.
            try:
                yield from self._decoder.decode(packet)
            except av.FFmpegError:
                self._damaged = True

    def _read(self, packets: Iterator[av.Packet]) -> Generator[Frame, None, None]:
        converter = frame = damage_s = None
        tick_s = float(self._stream.time_base or 0)
        # AVI stores decoding times only; FFmpeg's guess at the others can be out of order.
        by_dts = self._container.format.name == "avi"
        clock = _Clock(1 / self.fps)
        for index, decoded in enumerate(self._decode(packets)):
            if converter is None:
                aspect = float(self._stream.sample_aspect_ratio or 1)
                converter = Converter(decoded, aspect, self._name)
            stamp = decoded.dts if by_dts else decoded.pts
            if self.fps_source == "timestamps":
                time_s = clock.read(None if stamp is None else stamp * tick_s)
            else:
                time_s = index / self.fps
            if damage_s is None and (self._damaged or decoded.is_corrupt):
                damage_s = time_s
                self.problem = f"{self._name} is damaged near frame {index} ({time_s:.2f} s)"
            frame = converter.frame(decoded, index, time_s)
            yield frame
        if frame is None:
            raise InputError(f"{self._name} holds no frame that can be decoded")
        if self._ended_early() or (self._damaged and damage_s is None):
            self.problem = (
                f"{self._name} is cut short: decoding stopped after frame {frame.index} "
                f"({frame.time_s:.2f} s)"
            )

    def _ended_early(self) -> bool:
        raise NotImplementedError


class VideoFile(_Decoded):
    def __init__(self, path: str, fps: float | None) -> None:
        try:
            container = av.open(
                f"file:{local_file(path)}",
                # The whitelist keeps a playlist from reaching the network.
                options={"protocol_whitelist": "file", "max_pixels": str(MAX_PIXELS)},
                **_ANY_METADATA,
            )
        except av.FFmpegError as error:
            raise InputError(
                f"{path} is not a readable video, or has lost its index ({error.strerror})"
            ) from None
        try:
            kind = container.format.name
            if kind in ("tty", "image2") or kind.endswith("_pipe"):  # Text, or one picture.
                raise InputError(f"{path} is not a video; give a video or a folder of frames")
            super().__init__(container, path)
        except InputError:
            container.close()
            raise
        self._decoder.thread_type = "AUTO"
        threads = os.environ.get("OMP_NUM_THREADS", "")  # Parallel launchers set it for each job.
        self._decoder.thread_count = int(threads) if threads.isdigit() else 0
        self._reached_s = 0.0
        self._cut = False
        self.count = self._stream.frames or None
        packets = self._packets()
        head = list(islice(packets, _PACKETS_FOR_RATE))
        self._set_rate(fps, self._measure_rate(head))
        self._frames = self._read(chain(iter(head), packets))

    def _packets(self) -> Iterator[av.Packet]:
        # Sound and subtitles count too, as the container's duration covers its longest stream.
        streams = self._container.streams
        timed = (self._stream, *streams.audio, *streams.subtitles)
        ticks_s = {stream.index: float(stream.time_base or 0) for stream in timed}
        try:
            for packet in self._container.demux(timed):
                if not packet.size:
                    continue
                end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
                self._reached_s = max(self._reached_s, end * ticks_s[packet.stream_index])
                self._cut = packet.is_corrupt  # Only the last packet's flag stays.
                if packet.stream_index == self._stream.index:
                    yield packet
        except av.FFmpegError:
            self._cut = True

    def _measure_rate(self, packets: list[av.Packet]) -> float | None:
        """The header's rate if the first timestamps bear it out, or else theirs."""
        claimed = float(self._stream.average_rate or self._stream.guessed_rate or 0)
        stamps = sorted({packet.pts for packet in packets if packet.pts is not None})
        if len(stamps) < 2 or not self._stream.time_base:
            return float(self._stream.guessed_rate or claimed) or None
        measured = float((len(stamps) - 1) / ((stamps[-1] - stamps[0]) * self._stream.time_base))
        return claimed if abs(claimed / measured - 1) < 0.1 else measured

    def _ended_early(self) -> bool:
        container, stream = self._container, self._stream
        if container.format.name == "avi":  # FFmpeg shrinks its duration to fit a cut file.
            promised_s = float(stream.frames * (stream.time_base or 0))
        else:
            # Some containers count the duration from zero and some from their start: take the less.
            promised_s = ((container.duration or 0) + min(container.start_time or 0, 0)) / 1e6
        period_s = 1 / float(stream.average_rate or self.fps)
        return self._cut or self._reached_s < promised_s - max(3 * period_s, 0.25)


class Camera(_Decoded):
    def __init__(self, device: str, fps: float | None) -> None:
        address, driver, options = _camera_address(device)
        try:
            container = av.open(address, format=driver, options=options)
        except (av.FFmpegError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"cannot open camera {device}: {reason}") from None
        super().__init__(container, f"camera {device}")
        self._set_rate(fps, float(self._stream.guessed_rate or 30))
        self._frames = self._read(self._packets())

    def _packets(self) -> Iterator[av.Packet]:
        while True:
            try:
                yield from (packet for packet in self._container.demux(self._stream) if packet.size)
                return
            except BlockingIOError:  # macOS does not wait for the next frame.
                time.sleep(0.002)
            except av.FFmpegError:
                return

    def _ended_early(self) -> bool:
        return True  # A camera ends only when it is lost.


def _camera_address(device: str) -> tuple[str, str, dict[str, str]]:
    if sys.platform == "darwin":
        return f"{device}:none", "avfoundation", {"framerate": "30"}
    if sys.platform == "win32":
        return f"video={device}", "dshow", {}
    return f"/dev/video{device}" if device.isdigit() else device, "v4l2", {}


class _Clock:
    """Turns a stream's timestamps into times that start at zero and always increase."""

    def __init__(self, period_s: float) -> None:
        self._period_s = period_s
        self._time_s = -period_s
        self._origin_s: float | None = None

    def read(self, stamp_s: float | None) -> float:
        expected_s = self._time_s + self._period_s
        if stamp_s is None:
            self._time_s = expected_s
        elif self._origin_s is None or stamp_s - self._origin_s < self._time_s - _CLOCK_RESET_S:
            self._origin_s = stamp_s - expected_s  # The start, or a seam between two recordings.
            self._time_s = expected_s
        elif stamp_s - self._origin_s > self._time_s:
            self._time_s = stamp_s - self._origin_s
        else:  # A repeated stamp: half a step lets the following ones catch up.
            self._time_s += self._period_s / 2
        return self._time_s
