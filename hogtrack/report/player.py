"""What the page's player needs to know of a swing, as plain data."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from hogtrack.output.drawing import BONES, PHASE_COLOURS
from hogtrack.output.phases import event_title
from hogtrack.report.media import Media, event_places
from hogtrack.result import JOINTS, Joint, Point, Swing

_STAGE_HEIGHT = 1000  # the player draws in square units, from the corner of the clip
_HEAD_RADIUS = 0.04  # golfer heights
_THINNING = 3  # arcs have more points than a screen needs


def player_data(swing: Swing, media: Media) -> dict[str, Any]:
    corner = np.array(media.region[:2])
    scale = np.array([swing.pixel_aspect, 1]) * _STAGE_HEIGHT / media.region.height

    def staged(pixels: Any) -> Any:
        return ((pixels - corner) * scale).round(1).tolist()

    def place(point: Point | Joint | None) -> Any:
        return point and staged((point.x, point.y))

    def strokes() -> Iterator[dict[str, Any]]:
        for phase, part, arc in media.paths.stretches:
            for inferred, run in groupby(range(1, len(arc.times)), arc.inferred.__getitem__):
                ends = list(run)
                chosen = [*range(ends[0] - 1, ends[-1], _THINNING), ends[-1]]
                yield {
                    "phase": phase,
                    "part": part,
                    "inferred": bool(inferred),
                    "points": staged(arc.points[chosen]),
                    "times": arc.times[chosen].round(5).tolist(),
                }

    events = event_places(swing)
    titles = {place: event_title(name) for name, place in events.items()}
    return {
        "size": [round(media.region.width * scale[0], 1), _STAGE_HEIGHT],
        "headRadius": round(_HEAD_RADIUS * swing.golfer_height * scale[1], 1),
        "bones": [[JOINTS.index(one), JOINTS.index(other)] for one, other in BONES],
        "colours": {phase: "#{:02x}{:02x}{:02x}".format(*bgr[::-1]) for phase, bgr in PHASE_COLOURS.items()},
        "strokes": list(strokes()),
        "events": events,
        "titles": titles,
        "frames": [
            {
                "number": frame.frame,
                "time": frame.time,
                "phase": media.paths.phases.name_at(frame.time) if events else "",
                "ends": [
                    point and {"at": place(point), "seen": point.state == "seen"}
                    for point in (frame.hands, frame.club)
                ],
                "joints": [place(frame.joints.get(name)) for name in JOINTS],
            }
            for frame in swing.frames
        ],
    }
