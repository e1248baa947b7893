"""The pose plugin that takes the golfer's joints from a keypoint file."""

from pathlib import Path

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.errors import HogtrackError
from hogtrack.pose.frames import hands_of, joints_from_array
from hogtrack.pose.keypoints import Keypoints, read_keypoints
from hogtrack.pose.rules import WRISTS
from hogtrack.result import JOINTS, Joint, Swing
from hogtrack.swings.observation import Observation

# In golfer heights: a person is the golfer only if their middle or their wrists are this near the golfer's.
_NEAR_BODY, _NEAR_HANDS = 0.3, 0.15
_CLEARLY_NEARER = 0.97
_LEAST_AGREEMENT = 0.3  # the share of frames in which the wrists must be near the hands


class ImportedPose:
    """Keypoints made elsewhere: COCO JSON, or MediaPipe landmarks as CSV (--keypoints)."""

    def estimate(self, swing: Swing, seen: Observation) -> list[dict[str, Joint | None]]:
        path = seen.options.keypoints
        if path is None:
            raise HogtrackError("the pose plugin 'keypoints' needs a file: give --keypoints")
        joints, misses = _best_reading(read_keypoints(Path(path)), swing, seen.picture_size)
        where = f"frames {swing.frames[0].frame} to {swing.frames[-1].frame}"
        if np.isnan(joints).all():
            raise HogtrackError(
                f"{path}: nobody stands where the golfer does in {where};"
                " keypoints must cover each swing, in pixels or shares of the upright picture, not in metres"
            )
        if (misses <= _NEAR_HANDS).sum() < _LEAST_AGREEMENT * np.count_nonzero(~np.isnan(misses)):
            raise HogtrackError(
                f"{path}: its wrists do not follow the golfer's hands in {where};"
                " is it of this video, and are its frames numbered as the video's are?"
            )
        joints[~((joints[..., :2] >= 0) & (joints[..., :2] <= seen.picture_size)).all(axis=2)] = np.nan
        return joints_from_array(joints)


def _best_reading(keypoints: Keypoints, swing: Swing, size: tuple[int, int]) -> tuple[Floats, Floats]:
    """A file with no frame 0 may count from 1, or may have found nobody there. The hands tell which."""
    presumed = int(keypoints.first_frame == 1)
    firsts = [presumed, 1 - presumed] if keypoints.first_frame else [0]
    readings = [_golfer(keypoints, swing, size, first) for first in firsts]
    costs = [np.fmin(misses, _NEAR_HANDS).sum() for _, misses in readings]
    return readings[-1 if costs[-1] < _CLEARLY_NEARER * costs[0] else 0]


def _golfer(keypoints: Keypoints, swing: Swing, size: tuple[int, int], first: int) -> tuple[Floats, Floats]:
    """The golfer's joints in each frame, and how far the wrists are from the hands, if frame 0 is `first`."""
    numbers = np.array([frame.frame for frame in swing.frames]) + first
    present = np.flatnonzero(np.isin(keypoints.frames, numbers))
    people, frames = keypoints.joints(present, size), np.searchsorted(numbers, keypoints.frames[present])
    left, top, width, height = swing.body
    from_body = _distance(people, np.array([left + width / 2, top + height / 2])) / swing.golfer_height
    from_hands = _distance(people[:, WRISTS], hands_of(swing)[frames]) / swing.golfer_height
    near = np.flatnonzero((from_body <= _NEAR_BODY) | (from_hands <= _NEAR_HANDS))
    ranked = near[np.argsort((from_body + np.fmin(from_hands, _NEAR_BODY))[near])]
    best = ranked[np.unique(frames[ranked], return_index=True)[1]]
    joints, misses = np.full((len(numbers), len(JOINTS), 4), np.nan), np.full(len(numbers), np.nan)
    joints[frames[best]], misses[frames[best]] = people[best], from_hands[best]
    return joints, misses


def _distance(people: Floats, places: Floats) -> Floats:
    """From the mean of each person's known joints to a place, or NaN if none is known."""
    with np.errstate(invalid="ignore"):
        means = np.nansum(people[..., :2], axis=1) / np.count_nonzero(~np.isnan(people[..., :1]), axis=1)
    return np.hypot(*(means - places).T)
