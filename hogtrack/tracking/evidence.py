"""The planes of a shot that every model reads: appearance, its change, motion, colour and place."""

import cv2
import numpy as np

from hogtrack import _kernels
from hogtrack.features.channels import (
    CHANNELS,
    ORIENTATIONS,
    ORIENTED,
    U,
    V,
    Y,
    fill_channels,
    fill_gradients,
)
from hogtrack.golfers.stage import CENTRE, COLUMNS, ROWS, SHAPE, Shot
from hogtrack.trees import Window

# After the ten ACF channels:
WARMTH = CHANNELS  # V - U, high on skin
MOTION = WARMTH + 1  # the three-frame difference
FOREGROUND = MOTION + 1  # the difference from the background
CHANGE = FOREGROUND + 1  # the difference from the last reference
MOTION_MAGNITUDE = CHANGE + 1  # gradients of the three-frame difference
MOTION_ORIENTED = MOTION_MAGNITUDE + 1
HOG_CHANGE = MOTION_ORIENTED + ORIENTATIONS  # the paper's HOG_i - HOG_i-1, taken at the same place
CONTRAST = HOG_CHANGE + ORIENTATIONS  # brightness against its surroundings
SHARP = CONTRAST + 1
BLURRED = SHARP  # the sharp planes again, blurred
WIDE = BLURRED + SHARP  # those before MOTION_ORIENTED, blurred more
ACROSS = WIDE + MOTION_ORIENTED  # the paper's X_i - X_0, taken from the stance
ASIDE, DOWN, EDGE, PACE = range(ACROSS + 1, ACROSS + 5)
PLANES = PACE + 1


class Evidence:
    """Buffers that are filled anew for each shot. `images` are brightness, motion and foreground."""

    def __init__(self) -> None:
        self.planes = np.zeros((PLANES, ROWS, COLUMNS), np.uint8)
        self.images = np.empty((3, *SHAPE), np.uint8)
        self.turned = np.empty((3, *SHAPE[::-1]), np.uint8)
        self.visible = Window(0, 0, 0, 0)
        self._oriented: list[tuple[np.ndarray, np.ndarray]] = []  # of recent references
        rows, columns = np.indices((ROWS, COLUMNS))
        self.planes[ACROSS], self.planes[DOWN] = columns, rows
        self.planes[ASIDE] = np.abs(columns + 0.5 - CENTRE[0])

    def update(self, shot: Shot) -> None:
        planes, images = self.planes, self.images
        fill_channels(shot.luma, shot.chroma, planes)
        cv2.addWeighted(planes[V], 2, planes[U], -2, 128, planes[WARMTH])
        images[0] = shot.luma
        for plane, before, further, signed in (
            (CHANGE, shot.earlier[0], shot.earlier[0], images[1]),
            (MOTION, *shot.earlier, images[1]),
            (FOREGROUND, shot.background, shot.background, images[2]),
        ):
            _kernels.difference(shot.luma, before, further, signed, planes[plane])
        fill_gradients(images[1], planes[MOTION_MAGNITUDE:HOG_CHANGE])
        self._fill_hog_change(shot)
        _kernels.smooth(planes[:CONTRAST], 1, planes[BLURRED : BLURRED + CONTRAST])
        _kernels.smooth(planes[BLURRED : BLURRED + MOTION_ORIENTED], 2, planes[WIDE:ACROSS])
        cv2.addWeighted(planes[Y], 1, planes[WIDE + Y], -1, 128, planes[CONTRAST])
        _kernels.smooth(planes[CONTRAST:SHARP], 1, planes[BLURRED + CONTRAST : WIDE])
        planes[PACE] = min(int(4 * shot.changed**0.5), 255)
        if shot.visible != self.visible:
            left, top, right, bottom = self.visible = shot.visible
            x, y = np.arange(COLUMNS), np.arange(ROWS)[:, None]
            across, down = np.minimum(x - left, right - 1 - x), np.minimum(y - top, bottom - 1 - y)
            planes[EDGE] = np.minimum(across, down).clip(-1, 4) + 1

    def _fill_hog_change(self, shot: Shot) -> None:
        now = self.planes[ORIENTED:CHANNELS].reshape(-1, COLUMNS)
        # The stage hands back the very arrays it gave before, so their histograms are already known.
        before = next((planes for luma, planes in self._oriented if luma is shot.earlier[0]), now)
        cv2.addWeighted(now, 0.5, before, -0.5, 128, self.planes[HOG_CHANGE:CONTRAST].reshape(-1, COLUMNS))
        if shot.is_reference:
            self._oriented = [(shot.luma, now.copy()), *self._oriented[:1]]
