"""GolfMate's events: its Algorithm 1 divides the swing, and each part is searched for the nearest poses."""

from collections import deque
from functools import cache

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.comparison.alignment import FINISH, TOP, Aligned
from hogtrack.geometry import Points
from hogtrack.library.tour import tour_references
from hogtrack.result import EVENTS, Event, EventName, Swing, View
from hogtrack.swings.observation import Observation

# The paper gives neither its queue's length nor its threshold. As shares, they suit any speed and size.
_QUEUE_SHARE, _THRESHOLD_SHARE = 0.3, 0.4
_FAR = 0.15  # golfer heights between a pose and its template, at which the confidence is 0
# Each is looked for between those already found, which keeps the events in order.
_SEARCH_ORDER = ("address", "mid_backswing", "toe_up", "impact", "mid_downswing", "mid_follow_through")


def divide(heights: Floats) -> tuple[int | None, int | None]:
    """Algorithm 1: where the wrists are highest while they first rise, and again after they have fallen."""
    known = np.flatnonzero(~np.isnan(heights))
    if not len(known) or not (threshold := _THRESHOLD_SHARE * np.ptp(heights[known])):
        return None, None
    queue: deque[float] = deque(maxlen=max(2, round(_QUEUE_SHARE * len(known))))
    peaks: list[int | None] = [None, None]
    section = None
    for frame in known.tolist():
        queue.append(heights[frame])
        if section is None and queue[-1] - min(queue) >= threshold:
            section = 0
        elif section == 0 and max(queue) - queue[-1] >= threshold:
            section = 1
        if section is not None and ((peak := peaks[section]) is None or heights[frame] > heights[peak]):
            peaks[section] = frame
    return peaks[0], peaks[1]


@cache
def _templates(view: View) -> Points:
    """The tour swings' poses: (swings, joints, events)."""
    swings = [Aligned(tour.swing) for tour in tour_references() if view in (tour.swing.view, "other")]
    return np.array([swing.pose_at(swing.key_times) for swing in swings])


class PoseDivision:
    """GolfMate as published: the wrists' two peaks, then the frames nearest to template poses."""

    def detect(self, swing: Swing, seen: Observation) -> dict[EventName, Event | None]:
        aligned = Aligned(swing)
        top, finish = divide((aligned["lead_wrist"] + aligned["trail_wrist"]).imag)
        if top is None:
            return {}
        gaps = np.abs(_templates(swing.view)[..., None] - aligned.pose_at(aligned.times)[:, None])
        distances = np.sqrt(np.ma.masked_invalid(gaps**2).mean(axis=1).min(axis=0).filled(np.inf))
        places = {TOP: top} if finish is None else {TOP: top, FINISH: finish}
        for event in map(EVENTS.index, _SEARCH_ORDER):
            start = max((place + 1 for other, place in places.items() if other < event), default=0)
            stop = min((place for other, place in places.items() if other > event), default=start)
            if np.isfinite(distances[event, start:stop]).any():
                places[event] = start + int(distances[event, start:stop].argmin())
        confidences = (1 - distances / _FAR).clip(0).round(3)
        return {
            EVENTS[event]: Event(
                swing.frames[place].frame, swing.frames[place].time, confidences[event, place]
            )
            for event, place in sorted(places.items())
        }
