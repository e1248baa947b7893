"""One labelled video or picture, as training sees it."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from hogtrack.arrays import Flags, Floats
from hogtrack.errors import HogtrackError
from hogtrack.labels import Labels
from hogtrack.picture import Picture, Region
from hogtrack.result import EVENTS, JOINTS
from hogtrack.video import read_pictures

Kind = Literal["clips", "golfdb", "stills", "backgrounds"]

POINTS = ("club", "hands", *JOINTS)
CLUB, HANDS, FIRST_JOINT = range(3)
_KEPT_HEIGHT = 250  # pixels; more than this of a golfer is never used


@dataclass(frozen=True)
class Clip:
    """A video or a still, with its labels in pixels and a row for each frame. NaN is unknown."""

    name: str
    path: Path
    kind: Kind
    group: str
    points: Floats  # (frames, POINTS, 2)
    stances: Floats  # (frames, 3)
    club_out: Flags
    checked: Flags  # frames of the label file itself, which are surer than the dense ones
    events: Floats
    labels: Labels = field(default_factory=Labels)  # as the file has them
    is_sparse: bool = False  # few frames are labelled, so none may be wasted
    weight: float = 1.0  # less in a large group
    first_frame: int = 0  # of the video; rows and events count from it

    @property
    def is_swing(self) -> bool:
        return self.kind in ("clips", "golfdb")

    @property
    def view(self) -> str:
        return self.labels.view or "other"

    @property
    def left_handed(self) -> bool:
        return self.labels.handedness == "left"

    @property
    def has_phases(self) -> bool:
        """Whether its events tell every frame's phase. Only the finish may be left out of the labels."""
        events = self.labels.events
        return all(name in events for name in EVENTS[:-1]) and None not in (events["top"], events["impact"])

    @property
    def placed(self) -> Flags:
        """The frames in which it is known where the golfer stands."""
        return ~np.isnan(self.stances[:, 0])

    @property
    def height(self) -> float:
        return float(np.nanmedian(self.stances[:, 2]))

    @property
    def has_still_camera(self) -> bool:
        known = self.stances[self.placed]
        return len(known) > 0 and bool(np.ptp(known[:, :2], axis=0).max() < 0.1 * known[0, 2])

    def decode(self) -> tuple[list[Picture], Floats, float]:
        """Its pictures, their times, and the factor by which they were shrunk."""
        timed = read_pictures(self.path) if self.is_swing else iter([(read_still(self.path), 0.0)])
        scale = 1.0 if self.kind == "backgrounds" else min(1.0, _KEPT_HEIGHT / self.height)
        pictures, times = [], []
        for picture, time in islice(timed, self.first_frame, self.first_frame + len(self.points)):
            rows, columns = (2 * int(side * scale / 2) for side in picture.y.shape)
            region = Region(0, 0, columns / scale, rows / scale)
            chroma = picture.chroma(region, (rows // 2, columns // 2))
            pictures.append(Picture(picture.luma(region, (rows, columns)), *chroma))
            times.append(time)
        return pictures, np.array(times), scale


def read_still(path: Path) -> Picture:
    image = cv2.imread(str(path)) if path.is_file() else None
    if image is None:
        raise HogtrackError(f"{path}: {'not a picture' if path.exists() else 'no such picture'}")
    height, width = image.shape[:2]
    even = np.pad(image, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    y, colour = np.split(np.asarray(cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420), np.uint8), [len(even)])
    u, v = colour.reshape(2, len(even) // 2, -1)
    return Picture(y[:height, :width], u, v)
