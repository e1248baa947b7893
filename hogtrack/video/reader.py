"""Upright frames of a video file, with their own timestamps."""

import math
from collections.abc import Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Protocol, Self

import av
from av import VideoFrame

from hogtrack.errors import HogtrackError
from hogtrack.picture import Picture
from hogtrack.video.colour import bgr_matrix
from hogtrack.video.container import (
    capture_date,
    check_length,
    check_size,
    open_container,
    stated_duration,
    video_stream,
)
from hogtrack.video.orientation import tagged_orientation
from hogtrack.video.planes import PlaneReader

_ROUNDING = 1e-4  # seconds; times that went through a file or a command line still find their frame
_SEEK_MARGIN = 0.5  # seconds; frames just before a key frame may depend on the key frame before that
_MISSING_END = 0.25  # seconds by which a whole file may fall short of its header


class VideoFile:
    """An open video. Times count from the first frame shown, as in a player.

    `rotate` turns the picture clockwise by 90, 180 or 270 degrees, after any rotation tag.
    Raises HogtrackError unless at least one frame can be decoded.
    """

    def __init__(self, path: str | PathLike[str], rotate: int = 0) -> None:
        if rotate % 90:
            raise ValueError(f"rotate must be 0, 90, 180 or 270, not {rotate}")
        self.path = Path(path)
        self._container = open_container(self.path)
        self._is_avi = self._container.format.name == "avi"
        # Only MP4 and Matroska list their key frames by the time at which they are shown.
        self._indexed = self._container.format.name.startswith(("mov", "matroska"))
        self._faults = 0
        self._read_up_to = 0.0
        self._cut_short = False
        try:
            self._stream = video_stream(self._container, self.path)
            frames = self._decode()
            first = next(frames, None)
            if first is None:
                raise HogtrackError(f"{self.path}: no frame of the video can be decoded")
            check_size(first.width, first.height, self.path)
        except HogtrackError:
            self.close()
            raise
        self._unread: Iterator[VideoFrame] | None = chain([first], frames)
        self._tick = self._stream.time_base or 1
        self._origin = self._stamp(first) or 0
        self._planes = PlaneReader(first)
        self.bgr_matrix = bgr_matrix(first)
        self.orientation = tagged_orientation(first).turned(rotate)
        self.width, self.height = first.width, first.height
        self.pixel_aspect = float(self._stream.sample_aspect_ratio or 1)
        if self.orientation.swaps_axes:
            self.width, self.height, self.pixel_aspect = self.height, self.width, 1 / self.pixel_aspect
        self.nominal_rate = float(self._stream.guessed_rate or 30)
        self.duration = stated_duration(self._container)
        self.captured = capture_date(self._container)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    @property
    def warnings(self) -> list[str]:
        """The damage met so far."""
        found = []
        if self._faults:
            found.append("the file is damaged: some frames are missing or garbled")
        if self._cut_short:
            found.append(
                f"the file is cut short: it ends at {self._read_up_to:.1f} s of {self.duration:.1f} s"
            )
        return found

    def pictures(self, start: float = 0.0, end: float = math.inf) -> Iterator[tuple[Picture, float]]:
        """Each frame from `start` to `end` seconds, with its time. Times always rise."""
        time = -math.inf
        for frame in self._frames_from(start):
            stated = -math.inf if (stamp := self._stamp(frame)) is None else self._seconds(stamp)
            time = stated if stated > time else max(time + 1 / self.nominal_rate, 0.0)
            if time > end + _ROUNDING:
                return
            check_length(time, self.path)
            if time >= start - _ROUNDING:
                planes, full_range = self._planes.read(frame)
                y, u, v = map(self.orientation.apply, planes)
                yield Picture(y, u, v, full_range, self.pixel_aspect), time

    def count_frames(self, before: float = math.inf) -> int:
        """How many frames are shown before a time. In MP4 and Matroska none has to be decoded."""
        if before <= 0:
            return 0
        if not self._indexed:
            with VideoFile(self.path) as again:
                return sum(1 for _ in again.pictures(end=before - 2 * _ROUNDING))
        with open_container(self.path) as container:
            packets = _packets(container, self._stream.index)
            stamps = (p.pts for p in packets if p.pts is not None and not p.is_discard)
            return sum(0 <= self._seconds(stamp) < before - _ROUNDING for stamp in stamps)

    def _stamp(self, frame: VideoFrame) -> int | None:
        # AVI stores no display times, and FFmpeg's guesses come out of order when there are B-frames.
        return frame.dts if self._is_avi else frame.pts

    def _seconds(self, stamp: int) -> float:
        return _in_seconds(stamp - self._origin, self._tick)

    def _frames_from(self, start: float) -> Iterator[VideoFrame]:
        unread, self._unread = self._unread, None
        if unread and (start <= _SEEK_MARGIN or not self._indexed):
            return unread
        if not self._indexed:
            self.close()
            self._container = open_container(self.path)
            self._stream = video_stream(self._container, self.path)
            return self._decode()
        stamp = self._origin + int(max(start - _SEEK_MARGIN, 0) / self._tick)
        try:
            self._container.seek(stamp, stream=self._stream)
        except av.FFmpegError as error:
            raise HogtrackError(f"{self.path}: cannot seek to {start:g} s") from error
        return self._decode()

    def _decode(self) -> Iterator[VideoFrame]:
        # Sound may outlast the picture, so every stream counts towards the length the header states.
        for packet in _packets(self._container):
            if packet.pts is not None:
                end = _in_seconds(packet.pts + (packet.duration or 0), packet.time_base)
                self._read_up_to = max(self._read_up_to, end)
            if packet.stream_index == self._stream.index:
                self._faults += packet.is_corrupt
                yield from self._decode_packet(packet)
        yield from self._decode_packet(None)
        self._cut_short = self._read_up_to < (stated_duration(self._container) or 0) - _MISSING_END

    def _decode_packet(self, packet: av.Packet | None) -> list[VideoFrame]:
        try:
            frames = self._stream.decode(packet)
        except av.FFmpegError:
            self._faults += 1
            return []
        self._faults += sum(frame.is_corrupt for frame in frames)
        return frames


class _Ratio(Protocol):
    """PyAV 18 gives a Fraction, and 19 a type of its own."""

    @property
    def numerator(self) -> int: ...
    @property
    def denominator(self) -> int: ...


def _in_seconds(ticks: int, tick: _Ratio) -> float:
    return ticks * tick.numerator / tick.denominator  # as exact as a Fraction, and far quicker


def _packets(container: av.container.InputContainer, *streams: int) -> Iterator[av.Packet]:
    """The packets that hold data, up to the end of the file or the first that cannot be read."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size)
    except av.FFmpegError:
        return


def read_pictures(path: str | PathLike[str]) -> Iterator[tuple[Picture, float]]:
    """Every frame of a video, upright, with its time in seconds. A Picture stays valid while it is held."""
    with VideoFile(path) as video:
        yield from video.pictures()
