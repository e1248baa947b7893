"""What every keypoint file is read into, and the names that its points go by."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hogtrack.arrays import Floats, Ints
from hogtrack.result import JOINTS
from hogtrack.textfiles import plain_name

_FACE = ("nose", "left_ear", "right_ear")
POINTS = (*_FACE, "head", *JOINTS[1:])  # those that are of use
X, Y, Z, CONFIDENCE = range(4)
_LARGEST_SHARE = 2.0  # a file whose typical coordinate is below this gives shares of the picture's sides
_DEEPEST_SHARE = 5.0


def point_index(name: str) -> int | None:
    """Where a name such as LEFT_WRIST, leftWrist or PoseLandmark.LEFT_WRIST stands in POINTS."""
    letters = re.sub(r"^(pose_?landmarks?|pose|landmarks?)?[._]?|_", "", plain_name(name))
    return _BY_LETTERS.get(letters)


_BY_LETTERS = {name.replace("_", ""): index for index, name in enumerate(POINTS)}


def numbered_points(face: Sequence[int], body: Sequence[int]) -> dict[int, int]:
    """From a skeleton's numbers to places in POINTS, given those of nose and ears and of the limbs."""
    names = zip((*face, *body), (*_FACE, *JOINTS[1:]), strict=True)
    return {number: POINTS.index(name) for number, name in names}


COCO_POINTS = numbered_points((0, 3, 4), range(5, 17))
MEDIAPIPE_POINTS = numbered_points((0, 7, 8), (*range(11, 17), *range(23, 29)))
MEDIAPIPE_COUNT = 33


@dataclass(frozen=True)
class Keypoints:
    """Each person of each frame. A point that the file does not give is NaN."""

    frames: Ints  # (people,): the file's own number of each one's frame
    points: Floats  # (people, POINTS, 4): x, y, z and confidence
    first_frame: int  # the lowest number in the file, even of a frame with nobody in it
    size: tuple[int, int] | None = None  # of the pictures, if the file says

    def joints(self, chosen: Ints, size: tuple[int, int]) -> Floats:
        """(chosen, 13, 4): the joints of these people, in the pixels of a picture of this size."""
        points = self.points[chosen]
        # Estimators write a point that they did not find as zeros.
        absent = (points[..., CONFIDENCE] <= 0) | (points[..., :Z] == 0).all(axis=2)
        points[absent | np.isnan(points[..., :Z]).any(axis=2)] = np.nan
        places, depths = np.abs(points[..., :Z]), np.abs(points[..., Z])
        if np.count_nonzero(places < _LARGEST_SHARE) > np.count_nonzero(places >= _LARGEST_SHARE):
            points[..., :Z] *= size
        elif self.size:
            points[..., :Z] *= np.divide(size, self.size)
        if not (depths > _DEEPEST_SHARE).any():  # scripts that write pixels often leave z as it was
            points[..., Z] *= size[0]
        points[..., CONFIDENCE] = points[..., CONFIDENCE].clip(0, 1)

        face, joints = points[:, : len(_FACE)], points[:, len(_FACE) :]
        shown = np.count_nonzero(~np.isnan(face[..., :1]), axis=1)
        from_face = np.isnan(joints[:, 0, X]) & (shown[:, 0] > 0)
        centres = np.where(np.isnan(face[..., :1]), 0, face).sum(axis=1) / np.maximum(shown, 1)
        joints[from_face, 0] = centres[from_face]
        return joints
