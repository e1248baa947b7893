"""The 8-bit YUV planes of a decoded frame, in place where the frame already has them."""

from typing import Any

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter

from hogtrack.arrays import Bytes
from hogtrack.video.colour import HDR_CURVES, ToneMap

_PLANAR_8_BIT = {f"yuv{full}{layout}p" for full in ("", "j") for layout in (420, 422, 440, 444, 411)}


class PlaneReader:
    """Reads the frames of one stream, all at the size of the first."""

    def __init__(self, first: VideoFrame) -> None:
        self._size = first.width, first.height
        self._reformatter = VideoReformatter()
        self._tone_map = ToneMap(first.color_trc) if first.color_trc in HDR_CURVES else None

    def read(self, frame: VideoFrame) -> tuple[list[Bytes], bool]:
        """Y, U and V, and whether they use the full range of levels."""
        layout = frame.format.name if (frame.width, frame.height) == self._size else None
        full_range = frame.color_range == ColorRange.JPEG
        if layout in _PLANAR_8_BIT and not self._tone_map:
            return [_view(plane) for plane in frame.planes], full_range
        if layout == "yuv420p10le" and not full_range:  # what phones film; four times as fast as FFmpeg's way
            narrowed = (cv2.convertScaleAbs(_view(plane, np.uint16), alpha=1 / 4) for plane in frame.planes)
            planes = [np.asarray(plane, np.uint8) for plane in narrowed]
        else:
            frame = self._reformatter.reformat(
                frame,
                *self._size,
                format="yuv420p",
                src_color_range=frame.color_range,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
            planes = [_view(plane) for plane in frame.planes]
        return self._tone_map.apply(*planes) if self._tone_map else planes, False


def _view(plane: VideoPlane, dtype: type = np.uint8) -> np.ndarray:
    buffer: Any = plane  # only some releases' stubs say that it is one
    return np.frombuffer(buffer, dtype).reshape(plane.height, -1)[:, : plane.width]
