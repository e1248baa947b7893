"""Pictures of the stage and of its planes, on which the panels draw."""

import cv2
import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.features.channels import CELL
from hogtrack.golfers.stage import COLUMNS, ROWS, SHAPE
from hogtrack.output.canvas import Canvas, Colour, write_text
from hogtrack.picture import Picture, Region
from hogtrack.trees import Window

HANDS: Colour = (255, 200, 40)
CLUB: Colour = (40, 150, 255)
BODY: Colour = (120, 235, 120)
HIGH, WIDE = SHAPE

_NO_COLOUR = np.full((1, 1), 128, np.uint8)
WHOLE_STAGE = Region(0, 0, COLUMNS, ROWS)


class View:
    """Part of a grey image of the stage, at the size of a panel. It is drawn on in cells."""

    def __init__(
        self,
        image: Bytes,
        gain: float = 0.6,
        cells: Region = WHOLE_STAGE,
        size: tuple[int, int] = (WIDE, HIGH),
    ) -> None:
        grey = np.array([[gain, 0, 0, 0]] * 3)
        self._canvas = Canvas(
            Picture(image, _NO_COLOUR, _NO_COLOUR), grey, Region(*np.multiply(cells, CELL)), size
        )
        self._canvas.unit, self.image = 1, self._canvas.image

    def lines(self, lines: Floats | list, colour: Colour, width: float = 1, opacity: float = 1) -> None:
        self._canvas.lines([np.multiply(line, CELL) - 0.5 for line in lines], colour, width, opacity)

    def dot(self, point: Floats, colour: Colour, radius: float, filled: bool = True) -> None:
        self._canvas.dot(point[:2] * CELL - 0.5, colour, radius, filled)

    def box(self, window: Window, colour: Colour, width: float = 1) -> None:
        self.lines([outline(*window)], colour, width)


def outline(left: float, top: float, right: float, bottom: float) -> Floats:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])


def enlarged(plane: Bytes, size: tuple[int, int]) -> Bytes:
    """Grey or colour cells as sharp squares, in BGR."""
    image = cv2.resize(plane, size, interpolation=cv2.INTER_NEAREST_EXACT)
    return np.asarray(image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), np.uint8)


def labelled(image: Bytes, text: str, colour: Colour = (255, 255, 255)) -> Bytes:
    image[:18] //= 3
    write_text(image, text, 4, 9, 9, colour)
    return image
