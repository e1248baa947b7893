"""How stored pixels are turned and mirrored for display."""

from typing import NamedTuple

import numpy as np
from av import VideoFrame

from hogtrack.arrays import Bytes


class Orientation(NamedTuple):
    """Mirror left to right if `mirrored`, then turn clockwise by `rotation` degrees."""

    rotation: int = 0
    mirrored: bool = False

    @property
    def swaps_axes(self) -> bool:
        return self.rotation % 180 == 90

    def turned(self, degrees: int) -> "Orientation":
        return Orientation((self.rotation + degrees) % 360, self.mirrored)

    def apply(self, plane: Bytes) -> Bytes:
        """An upright view of a stored plane, without a copy."""
        if self.mirrored:
            plane = plane[:, ::-1]
        return np.rot90(plane, -self.rotation // 90) if self.rotation else plane


def tagged_orientation(frame: VideoFrame) -> Orientation:
    """What the frame's display matrix asks for, to the nearest quarter turn."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return Orientation()
    # The stored pixel (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(tag), np.int32)[:5].astype(float)
    # Mirroring leaves the y axis alone, so where that axis goes gives the turn in both cases.
    quarters = round(np.arctan2(-c, d) / (np.pi / 2))
    return Orientation(quarters % 4 * 90, mirrored=bool(a * d - b * c < 0))
