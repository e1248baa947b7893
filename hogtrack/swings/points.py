"""From a path on the stage to the points that a result reports."""

import math

from hogtrack.golfers.stage import Placement
from hogtrack.moments import Tick, Tracks
from hogtrack.result import Frame, Point
from hogtrack.trees import Window, probability

# Log odds of being right = slope * score + offset, fitted on golfers held out of training.
HANDS_CALIBRATION, CLUB_CALIBRATION = (0.55, 1.6), (0.95, 1.3)
BRIDGED_CONFIDENCE = 0.25
_UNSTEADY_DOUBT = 2.0
LEAST_SEEN = 0.85  # a less certain candidate is on the path only thanks to its neighbours


def frame_at(tracks: Tracks, index: int, tick: Tick) -> Frame:
    """The points, in the picture's pixels, of a frame that shows moment `index`."""
    visible, (hands_score, club_score) = tracks.moments[index].visible, tracks.found[index, :, 2].tolist()
    if not tracks.moments[index].is_steady:  # then all the scenery seems to move, as only a club should
        club_score -= _UNSTEADY_DOUBT
    hands, club = tracks.points(index)
    return Frame(
        tick.frame,
        tick.time,
        _point(hands, hands_score, HANDS_CALIBRATION, visible, tick.placement),
        _point(club, club_score, CLUB_CALIBRATION, visible, tick.placement),
    )


def frames_of(tracks: Tracks) -> list[Frame]:
    return [
        frame_at(tracks, index, tick) for index, moment in enumerate(tracks.moments) for tick in moment.ticks
    ]


def _point(
    place: complex, score: float, calibration: tuple[float, float], visible: Window, placement: Placement
) -> Point | None:
    left, top, right, bottom = visible
    if not (left <= place.real <= right and top <= place.imag <= bottom):
        return None
    confidence = BRIDGED_CONFIDENCE
    if not math.isnan(score):
        confidence = float(probability(calibration[0] * score + calibration[1]))
    x, y = placement.x + place.real * placement.cell_width, placement.y + place.imag * placement.cell_height
    return Point(
        round(x, 1), round(y, 1), "seen" if confidence >= LEAST_SEEN else "inferred", round(confidence, 3)
    )
