"""A frame as the tracker takes it, and the cutting of scaled YUV regions out of it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Ints

Layout = Literal["bgr", "rgb", "yuv", "i420", "nv12"]

_NO_COLOUR = np.full((1, 1), 128, np.uint8)
_LEVELS = np.arange(256)
# The models work in video range, as most cameras deliver it.
_LIMIT_LUMA = np.rint(16 + _LEVELS * 219 / 255).astype(np.uint8)
_LIMIT_CHROMA = np.rint(128 + (_LEVELS - 128) * 224 / 255).astype(np.uint8)
# BT.601 in video range: 256ths of red, green and blue, then a level.
_TO_Y, _TO_U, _TO_V = np.array([(66, 129, 25, 16), (-38, -74, 112, 128), (112, -94, -18, 128)], np.int16)


class Region(NamedTuple):
    """A rectangle in a picture's pixels. It may reach past the edges, which are then repeated."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Picture:
    """Upright 8-bit YUV planes with any strides, so a turned or mirrored view needs no copy.

    `u` and `v` cover the same area as `y` at any resolution. `pixel_aspect` is a pixel's width over
    its height.
    """

    y: Bytes
    u: Bytes
    v: Bytes
    full_range: bool = False
    pixel_aspect: float = 1.0

    @property
    def width(self) -> int:
        return self.y.shape[1]

    @property
    def height(self) -> int:
        return self.y.shape[0]

    def luma(self, region: Region, shape: tuple[int, int]) -> Bytes:
        """The region's brightness, averaged down (or interpolated up) to `shape`, in video range."""
        return self._cut(self.y, region, shape, _LIMIT_LUMA)

    def chroma(self, region: Region, shape: tuple[int, int]) -> tuple[Bytes, Bytes]:
        """The region's U and V, each of `shape`."""
        return self._cut(self.u, region, shape, _LIMIT_CHROMA), self._cut(
            self.v, region, shape, _LIMIT_CHROMA
        )

    def _cut(self, plane: Bytes, region: Region, shape: tuple[int, int], limit: Bytes) -> Bytes:
        out = _scaled(plane[None], region, (self.width, self.height), shape)[0]
        if self.full_range:
            cv2.LUT(out, limit, out)
        return out


class RgbPicture:
    """A frame of red, green and blue, in place of a Picture. Only what is cut from it is converted."""

    pixel_aspect = 1.0

    def __init__(self, frame: Bytes) -> None:
        self.height, self.width = frame.shape[:2]
        self._layers = frame.transpose(2, 0, 1)
        self._last_cut: tuple[Region, Bytes] | None = None

    def luma(self, region: Region, shape: tuple[int, int]) -> Bytes:
        self._last_cut = region, _scaled(self._layers, region, (self.width, self.height), shape)
        return _converted(self._last_cut[1], _TO_Y)

    def chroma(self, region: Region, shape: tuple[int, int]) -> tuple[Bytes, Bytes]:
        if self._last_cut and self._last_cut[0] == region:  # its brightness was cut just before
            rgb = _scaled(self._last_cut[1], Region(0, 0, 1, 1), (1, 1), shape)
        else:
            rgb = _scaled(self._layers, region, (self.width, self.height), shape)
        return _converted(rgb, _TO_U), _converted(rgb, _TO_V)


AnyPicture = Picture | RgbPicture


def _converted(rgb: Bytes, weights: Ints) -> Bytes:
    out = np.empty(rgb.shape[1:], np.uint8)
    _kernels.weigh(rgb, weights, out)
    return out


def _scaled(layers: Bytes, region: Region, size: tuple[int, int], shape: tuple[int, int]) -> Bytes:
    """A region of layers that cover a picture of `size` (width, height) at any resolution."""
    across, down = layers.shape[2] / size[0], layers.shape[1] / size[1]
    out = np.empty((len(layers), *shape), np.uint8)
    _kernels.resample(
        layers, region.x * across, region.y * down, region.width * across, region.height * down, out
    )
    return out


def as_picture(frame: Bytes | Picture, layout: Layout = "bgr") -> AnyPicture:
    """View an array as a picture, with no copy.

    Arrays of shape (height, width, 3) are "bgr", "rgb" or "yuv". Those of two dimensions are grey,
    unless `layout` is "i420" or "nv12", which have height * 3 / 2 rows.
    """
    if isinstance(frame, Picture):
        return frame
    if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8 or frame.size == 0:
        raise ValueError("a frame must be a non-empty array of uint8")
    if layout in ("i420", "nv12"):
        return _from_420(frame, layout)
    if frame.ndim == 2 and layout in ("bgr", "rgb", "yuv"):
        return Picture(frame, _NO_COLOUR, _NO_COLOUR, full_range=True)
    if frame.ndim != 3 or frame.shape[2] != 3 or layout not in ("bgr", "rgb", "yuv"):
        raise ValueError(f"cannot read an array of shape {frame.shape} as a {layout} frame")
    if layout == "yuv":
        return Picture(frame[..., 0], frame[..., 1], frame[..., 2])
    return RgbPicture(frame if layout == "rgb" else frame[..., ::-1])


def _from_420(frame: Bytes, layout: Layout) -> Picture:
    if frame.ndim != 2 or frame.shape[0] % 3 or frame.shape[1] % 2:
        raise ValueError(f"an {layout} frame has height * 3 / 2 rows and an even width, not {frame.shape}")
    height = frame.shape[0] * 2 // 3
    y, colour = frame[:height], frame[height:]
    if layout == "nv12":
        return Picture(y, colour[:, 0::2], colour[:, 1::2])
    u, v = colour.reshape(2, height // 2, -1)
    return Picture(y, u, v)
