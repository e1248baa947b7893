"""From what the engine observed to a finished Swing."""

import numpy as np

from hogtrack.golfers.detector import BODY_WIDTH, FORWARD_LEAN
from hogtrack.golfers.stage import CENTRE, Placement
from hogtrack.moments import Tracks
from hogtrack.result import Frame, Swing
from hogtrack.swings.observation import Observation
from hogtrack.swings.points import frames_of
from hogtrack.swings.spotting import AFTER_TOP
from hogtrack.tracking import paper
from hogtrack.tracking.path import as_complex

_LEAST_MARGIN = 0.3  # seconds before address and after the finish


def assemble(seen: Observation) -> Swing:
    spotted, events = seen.spotted, seen.events
    tracks = Tracks(seen.tracks.moments, seen.tracks.found, face_on=seen.view == "face-on")
    first = events["address"].time if events["address"] else tracks.times[spotted.start]
    last = events["finish"].time if events["finish"] else tracks.moments[spotted.stop - 1].ticks[-1].time
    top = tracks.times[spotted.start + np.searchsorted(spotted.phases, AFTER_TOP)]
    margin = max(_LEAST_MARGIN, 0.4 * (top - first))
    times = [first, last, *(event.time for event in events.values() if event)]
    first, last = min(times), max(times)

    frames = _paper_frames(seen, first - margin) if seen.options.method == "paper" else frames_of(tracks)

    placement = tracks.moments[spotted.start].ticks[0].placement
    return Swing(
        view=seen.view,
        handedness="left" if spotted.left_handed else "right",
        body=_body_box(seen, placement),
        golfer_height=round(placement.stance.height, 1),
        pixel_aspect=round(placement.cell_height / placement.cell_width, 4),
        events=events,
        frames=[frame for frame in frames if first - margin <= frame.time <= last + margin],
    )


def _body_box(seen: Observation, placement: Placement) -> tuple[float, float, float, float]:
    x, y, height = placement.stance
    across = height * placement.cell_width / placement.cell_height
    if seen.face_on_odds < 0:  # the golfer bends towards the hands
        hands = seen.tracks.unbroken[0][seen.spotted.start]
        x += np.copysign(FORWARD_LEAN * across, hands.real - CENTRE[0])
    left, top, width = float(x - BODY_WIDTH * across / 2), y - height / 2, BODY_WIDTH * across
    return round(left, 1), round(top, 1), round(width, 1), round(height, 1)


def _paper_frames(seen: Observation, since: float) -> list[Frame]:
    """The paper's tracker, started at the time `since`. It reports only what it recognises."""
    start, moments = max(int(np.searchsorted(seen.tracks.times, since, "right")) - 1, 0), seen.tracks.moments
    lumas = [moment.picture.y for moment in moments[start:] if moment.picture]
    visible = [moment.visible for moment in moments[start:]]
    found = np.full_like(seen.tracks.found, np.nan)
    found[start:] = paper.track_swing(
        lumas, visible, seen.models["paper"], seen.view, seen.spotted.left_handed
    )
    tracks = Tracks(moments, found)
    tracks.bridged = as_complex(found)  # a skipped frame stays skipped
    return frames_of(tracks)
