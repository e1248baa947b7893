"""The 8-bit YUV planes of a decoded frame, in place where the frame already has them."""

import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter

from hogtrack.picture import Bytes

_PLANAR_8_BIT = {f"yuv{full}{layout}p" for full in ("", "j") for layout in (420, 422, 440, 444, 411)}


class PlaneReader:
    """Reads the frames of one stream, all at the size of the first."""

    def __init__(self, first: VideoFrame) -> None:
        self._size = first.width, first.height
        self._reformatter = VideoReformatter()

    def read(self, frame: VideoFrame) -> tuple[list[Bytes], bool]:
        """Y, U and V, and whether they use the full range of levels."""
        if frame.format.name not in _PLANAR_8_BIT or (frame.width, frame.height) != self._size:
            frame = self._reformatter.reformat(
                frame,
                *self._size,
                format="yuv420p",
                src_color_range=frame.color_range,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
        return [_view(plane) for plane in frame.planes], frame.color_range == ColorRange.JPEG


def _view(plane: VideoPlane) -> Bytes:
    rows = np.frombuffer(plane, np.uint8).reshape(plane.height, plane.line_size)  # type: ignore[call-overload]
    return rows[:, : plane.width]
