"""A BGR image of part of a picture, and smooth lines, dots and text on it."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from hogtrack.arrays import Bytes, Floats
from hogtrack.picture import AnyPicture, Region, as_picture

Colour = tuple[int, int, int]  # blue, green, red

INK: Colour = (28, 24, 20)
WHITE: Colour = (255, 255, 255)

_BAND = 64  # rows converted at once; a whole frame in YUV costs more in page faults than converting it
_SUBPIXEL_BITS = 4
_FONT = cv2.FONT_HERSHEY_SIMPLEX


class Canvas:
    """A region of a picture, scaled to `size` (width, height).

    Points are given in the picture's pixels, and widths in `unit`s, so drawings look alike at any size.
    """

    def __init__(
        self, picture: AnyPicture, bgr_matrix: Floats, region: Region, size: tuple[int, int]
    ) -> None:
        shape = size[1], size[0]
        planes = picture.luma(region, shape), *picture.chroma(region, shape)
        self.image: Bytes = np.empty((*shape, 3), np.uint8)
        for top in range(0, size[1], _BAND):
            rows = slice(top, top + _BAND)
            cv2.transform(cv2.merge([plane[rows] for plane in planes]), bgr_matrix, self.image[rows])
        self.unit = max(size) / 1000
        self._corner = np.array([region.x, region.y])
        self._scale = np.array([size[0] / region.width, size[1] / region.height])

    @classmethod
    def blank(cls, region: Region, size: tuple[int, int]) -> "Canvas":
        """A plain dark backdrop, for a swing without footage."""
        all_ink = np.column_stack([np.zeros((3, 3)), INK])
        return cls(as_picture(np.zeros((2, 2), np.uint8)), all_ink, region, size)

    def lines(self, lines: Iterable[ArrayLike], colour: Colour, width: float, opacity: float = 1.0) -> None:
        """Draw open polylines."""
        fixed = [self._fixed_point(line) for line in lines]
        if not fixed:
            return
        thickness = max(1, round(width * self.unit))
        # Only the lines' bounding box is copied and blended.
        every_point = np.concatenate(fixed) >> _SUBPIXEL_BITS
        corner = (every_point.min(axis=0) - thickness - 2).clip(0)
        right, bottom = (every_point.max(axis=0) + thickness + 3).clip(0)
        below = self.image[corner[1] : bottom, corner[0] : right]
        if below.size:
            above = below.copy() if opacity < 1 else below
            shifted = [line - (corner << _SUBPIXEL_BITS) for line in fixed]
            cv2.polylines(above, shifted, False, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
            if opacity < 1:
                cv2.addWeighted(above, opacity, below, 1 - opacity, 0, below)

    def dot(self, point: ArrayLike, colour: Colour, radius: float, filled: bool = True) -> None:
        """Draw a disc or a ring with a dark rim."""
        centre = self._fixed_point(point).tolist()
        size = round(max(radius * self.unit, 2) * (1 << _SUBPIXEL_BITS))
        rim = max(1, round(1.5 * self.unit))
        cv2.circle(self.image, centre, size, INK, 3 * rim, cv2.LINE_AA, _SUBPIXEL_BITS)
        cv2.circle(self.image, centre, size, colour, -1 if filled else rim, cv2.LINE_AA, _SUBPIXEL_BITS)

    def _fixed_point(self, points: ArrayLike) -> NDArray[np.int32]:
        pixels = (np.asarray(points) + 0.5 - self._corner) * self._scale - 0.5
        return np.rint(pixels * (1 << _SUBPIXEL_BITS)).astype(np.int32)


def write_text(image: Bytes, text: str, left: int, middle: int, height: int, colour: Colour = WHITE) -> int:
    """Write ASCII text whose capitals are about `height` pixels high, and give its right edge."""
    scale, thickness = _font(height)
    cv2.putText(image, text, (left, middle + height // 2), _FONT, scale, colour, thickness, cv2.LINE_AA)
    return left + text_width(text, height)


def text_width(text: str, height: int) -> int:
    return cv2.getTextSize(text, _FONT, *_font(height))[0][0]


def _font(height: int) -> tuple[float, int]:
    return height / 21, max(1, round(height / 14))


def badge(image: Bytes, text: str, colour: Colour) -> None:
    """Write a word on a dark plate in the top left corner."""
    height = max(9, max(image.shape[:2]) // 48)
    plate = image[height : 3 * height + height // 4, height : 3 * height + text_width(text, height)]
    plate //= 4
    plate[:, : height // 4] = colour
    write_text(image, text, 2 * height, 2 * height + height // 8, height)


def strip(width: int, height: int) -> Bytes:
    """A dark band for captions."""
    return np.tile(np.array(INK * width, np.uint8), height).reshape(height, width, 3)


def jpeg(rows: Sequence[Bytes]) -> bytes:
    """Images of one width, one above the other, as a JPEG without metadata."""
    # Full-resolution colour keeps thin coloured lines crisp.
    settings = [
        cv2.IMWRITE_JPEG_QUALITY,
        90,
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
    ]
    return cv2.imencode(".jpg", np.vstack(rows), settings)[1].tobytes()
