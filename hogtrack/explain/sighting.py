"""Running the tracker up to a frame, and keeping what it had before it."""

import copy
from dataclasses import dataclass

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.errors import HogtrackError
from hogtrack.follower import Searched
from hogtrack.moments import Moment, Tracks
from hogtrack.options import Options
from hogtrack.picture import Picture
from hogtrack.tracker import Tracker
from hogtrack.tracking.evidence import Evidence
from hogtrack.video import VideoFile

_HINDSIGHT = 1.0  # seconds that go by before the path through the frame is taken as settled


@dataclass
class Sighting:
    """One frame as the most prominent golfer's follower saw it. Places are in the stage's cells."""

    frame: int
    time: float
    picture: Picture
    moment: Moment
    evidence: Evidence
    searched: Searched
    trails: list[Floats]  # for hands and club, the best path's last four rows of time, x, y before the frame
    chosen: Floats  # hands and club: x, y and score, or NaN


def sight(video: VideoFile, frame: int, options: Options) -> Sighting:
    """Raises HogtrackError if the video has no such frame, or nobody is followed in it."""
    tracker, pictures, count = Tracker(options, live=False), video.pictures(), 0
    for count, (picture, time) in enumerate(pictures, 1):
        tracker.push(picture, time)
        if count > frame:
            break
    else:
        raise HogtrackError(f"{video.path}: no frame {frame}; its frames are 0 to {count - 1}")
    follower = tracker.follower
    if not follower or not follower.searched:
        raise HogtrackError(f"{video.path}: no golfer is followed in frame {frame}")
    moments, evidence, searched = follower.moments, copy.deepcopy(follower.evidence), follower.searched
    last = max((index for index, moment in enumerate(moments) if not moment.coasts), default=0)
    moment, trails, onward = moments[last], _trails(moments[:last]), moments[last:]
    for later_picture, later in pictures:
        if later > time + _HINDSIGHT:
            break
        tracker.push(later_picture, later)
        if follower.moments[-1].step is not onward[-1].step:
            onward.append(follower.moments[-1])
    return Sighting(frame, time, picture, moment, evidence, searched, trails, Tracks(onward).found[0])


def _trails(moments: list[Moment]) -> list[Floats]:
    if not moments:
        return [np.empty((0, 3))] * 2
    past = Tracks(moments)
    trails = (np.column_stack([past.times, past.found[:, part, :2]]) for part in range(2))
    return [trail[~np.isnan(trail[:, 1])][-4:] for trail in trails]
