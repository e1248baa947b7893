"""A steady crop of one golfer at a fixed body height, and what moves in it."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.features.channels import CELL
from hogtrack.golfers.camera import REACH, TILE, camera_shift
from hogtrack.golfers.detector import Stance
from hogtrack.picture import AnyPicture, Region
from hogtrack.trees import Window

# The stage is measured in cells. It reaches as far as a club does.
ROWS, COLUMNS = 100, 104
GOLFER_HEIGHT = 48
CENTRE = (52, 58)  # where the stance lies
SHAPE = (ROWS * CELL, COLUMNS * CELL)

_STRIDE_CELLS = 40  # how many cells must change before a crop becomes the reference for motion
_CUT_SHARE = 0.5
_OUTSIDE = 110
_LEAST_SHIFT = 0.15  # pixels; anything less is noise, and a still camera should stay still

_GRID = np.mgrid[REACH : SHAPE[1] - TILE - REACH : 36, REACH : SHAPE[0] - TILE - REACH : 36].reshape(2, -1).T
_FROM_GOLFER = np.abs((_GRID + TILE / 2) / CELL - CENTRE) / GOLFER_HEIGHT
_SCENERY = np.ascontiguousarray(_GRID[(_FROM_GOLFER[:, 0] > 0.3) | (_FROM_GOLFER[:, 1] > 0.56)], np.int32)


class Placement(NamedTuple):
    """Where the stage lies in a picture: its corner, and the size of its cells, in pixels."""

    x: float
    y: float
    cell_width: float
    cell_height: float

    @classmethod
    def about(cls, stance: Stance, pixel_aspect: float) -> "Placement":
        high = stance.height / GOLFER_HEIGHT
        wide = high / pixel_aspect
        return cls(stance.x - CENTRE[0] * wide, stance.y - CENTRE[1] * high, wide, high)

    @property
    def region(self) -> Region:
        return Region(self.x, self.y, COLUMNS * self.cell_width, ROWS * self.cell_height)

    @property
    def stance(self) -> Stance:
        x, y = self.x + CENTRE[0] * self.cell_width, self.y + CENTRE[1] * self.cell_height
        return Stance(x, y, GOLFER_HEIGHT * self.cell_height)

    def to_cells(self, pixels: Floats) -> Floats:
        return (pixels - self[:2]) / self[2:]

    def visible(self, scene: Region) -> Window:
        """The cells that show the scene."""
        left, top = (scene.x - self.x) / self.cell_width, (scene.y - self.y) / self.cell_height
        right, bottom = left + scene.width / self.cell_width, top + scene.height / self.cell_height
        return Window(0, 0, COLUMNS, ROWS).clipped(left + 0.5, top + 0.5, right + 0.5, bottom + 0.5)


class Shot(NamedTuple):
    """One new view of the stage, with the earlier crops that show what moved."""

    placement: Placement
    visible: Window
    luma: Bytes
    source: AnyPicture
    earlier: tuple[Bytes, Bytes]
    background: Bytes
    is_reference: bool  # whether later shots will have this one among their earlier crops
    changed: int  # cells that differ from the last shot: the scene's pace, whatever the frame rate

    @property
    def chroma(self) -> tuple[Bytes, Bytes]:
        """U and V by cell. They are cut on demand, since a shot that is not searched needs none."""
        return self.source.chroma(self.placement.region, (ROWS, COLUMNS))


class Stage:
    """Follows the camera, passes over repeated frames, and keeps references at the swing's own pace.

    `scene` is the part of each picture that counts, if that is not all of it.
    """

    def __init__(self, stance: Stance, pixel_aspect: float, scene: Region | None = None) -> None:
        self._scene = scene
        self.placement = Placement.about(stance, pixel_aspect)
        self.was_cut = False
        self.is_steady = True  # whether a shift cancelled all of the camera's last move
        self._references: list[Bytes] = []  # newest first, each a stride of motion from the next
        self._background = np.empty(SHAPE, np.uint8)
        self._last_cells = self._reference_cells = np.empty((ROWS, COLUMNS), np.uint8)
        self._recent_change = 0.0

    def shoot(self, picture: AnyPicture, even_if_repeated: bool = False) -> Shot | None:
        """The picture's view of the stage; None if it repeats the last one, or the scene was cut."""
        luma, visible = self._steady_crop(picture)
        cells = _cell_means(luma)
        if not self._references:
            self._references, self._background = [luma] * 3, luma.copy()
            self._reference_cells, changed = cells, 0
        else:
            changed = _kernels.count_changed(cells, self._last_cells, 5)
            # A re-encoded repeat is not exact, but it changes far less than the frames about it.
            if changed <= max(2, self._recent_change / 12) and not even_if_repeated:
                self._recent_change *= 0.85
                return None
            shown = (visible.right - visible.left) * (visible.bottom - visible.top)
            self.was_cut = _kernels.count_changed(cells, self._last_cells, 20) > _CUT_SHARE * shown
            if self.was_cut:
                return None
            if _kernels.count_changed(cells, self._reference_cells, 10) >= _STRIDE_CELLS:
                _kernels.learn_background(self._references[0], self._references[1], self._background)
                self._references, self._reference_cells = [luma, *self._references[:2]], cells
        self._last_cells, self._recent_change = cells, changed
        earlier = (self._references[1], self._references[2])
        is_reference = luma is self._references[0]
        return Shot(self.placement, visible, luma, picture, earlier, self._background, is_reference, changed)

    def move_to(self, stance: Stance) -> None:
        """Centre the stage on another stance, taking the references along."""
        old = self.placement
        new = self.placement = Placement.about(stance, old.cell_height / old.cell_width)
        if not self._references:
            return
        scale = new.cell_height / old.cell_height
        x, y = old.to_cells(np.array(new[:2])) * CELL + (scale - 1) / 2
        warp, flags = np.array([[scale, 0, x], [0, scale, y]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        self._background, *self._references = (
            np.asarray(cv2.warpAffine(image, warp, SHAPE[::-1], None, flags, cv2.BORDER_REPLICATE), np.uint8)
            for image in (self._background, *self._references)
        )
        self._last_cells = self._reference_cells = _cell_means(self._references[0])

    def _steady_crop(self, picture: AnyPicture) -> tuple[Bytes, Window]:
        luma, visible = self._crop(picture)
        if not self._references:
            return luma, visible
        dx, dy, self.is_steady = camera_shift(luma, self._references[0], _scenery_within(visible))
        if max(abs(dx), abs(dy)) < _LEAST_SHIFT:
            return luma, visible
        x, y, wide, high = self.placement
        self.placement = Placement(x + dx * wide / CELL, y + dy * high / CELL, wide, high)
        return self._crop(picture)

    def _crop(self, picture: AnyPicture) -> tuple[Bytes, Window]:
        """The stage's pixels, and the cells that show the picture."""
        luma = picture.luma(self.placement.region, SHAPE)
        visible = self.placement.visible(self._scene or Region(0, 0, picture.width, picture.height))
        left, top, right, bottom = (side * CELL for side in visible)
        # Repeated edges would look like shafts, and flicker.
        luma[:top] = luma[bottom:] = luma[top:bottom, :left] = luma[top:bottom, right:] = _OUTSIDE
        return luma, visible


@lru_cache(maxsize=8)
def _scenery_within(visible: Window) -> Ints:
    """The corners of the tiles of scenery that lie in the picture."""
    sides = np.multiply(visible, CELL)
    return _SCENERY[((sides[:2] <= _SCENERY) & (sides[2:] - TILE >= _SCENERY)).all(axis=1)]


def _cell_means(luma: Bytes) -> Bytes:
    cells = np.empty((ROWS, COLUMNS), np.uint8)
    _kernels.pool(luma, cells)
    return cells
