"""What is kept of each distinct picture of a golfer, until its swing is finished."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.golfers.stage import CENTRE, Placement
from hogtrack.picture import Picture
from hogtrack.tracking.bridging import FAINT, bridge, without_strays
from hogtrack.tracking.edges import club_length, is_well_inside, likely_outside, without_exits
from hogtrack.tracking.path import Step, trace
from hogtrack.trees import Window


class Tick(NamedTuple):
    """A frame of the video, and where the stage lay in it."""

    frame: int
    time: float
    placement: Placement


@dataclass(slots=True)
class Moment:
    """A picture, and the frames that show it: the first, then any that repeat it."""

    ticks: list[Tick]
    visible: Window
    is_steady: bool
    coasts: bool  # it was not searched, being much like the last, and has the last one's candidates
    changed: int
    step: Step
    figure: Bytes  # a coarse description of the whole body, for spotting
    body: Bytes  # the body's planes, for the pose; the last moment's own, until enough has moved
    picture: Picture | None  # the whole stage, kept only for the paper's tracker and plugins that ask


class Tracks:
    """The best path through some moments, in the stage's cells.

    `found` is (moments, hands and club, x and y and score), with NaN where a point was not seen.
    """

    def __init__(self, moments: Sequence[Moment], found: Floats | None = None, face_on: bool = False) -> None:
        self.moments, self._face_on = moments, face_on
        self.times = np.array([moment.ticks[0].time for moment in moments])
        self.end = moments[-1].ticks[-1].time
        self.paces = np.array([moment.changed for moment in moments], np.float32)
        self.found = self._traced() if found is None else found

    def _traced(self) -> Floats:
        """A coasting moment's points lie on the line between those searched for on either side."""
        found = trace([moment.step for moment in self.moments])
        searched = [index for index, moment in enumerate(self.moments) if not moment.coasts]
        if not 0 < len(searched) < len(found):
            return found
        places = found[..., 0] + 1j * found[..., 1]
        for part, place in enumerate(places.T):
            between = np.interp(self.times, self.times[searched], place[searched])
            known = np.isfinite(between + place)
            found[known, part, 0], found[known, part, 1] = between.real[known], between.imag[known]
        return found

    @cached_property
    def bridged(self) -> tuple[Floats, Floats]:
        """Hands and club as complex numbers, with short gaps filled. The club may lie outside the picture."""
        visible, length = np.array([moment.visible for moment in self.moments]), club_length(self.found)
        found = without_exits(self.found, visible, length)
        hands, club = bridge(self.times, without_strays(self.times, found, self._face_on), self._face_on)
        return hands, np.where(np.isnan(found[:, 1, 2]), likely_outside(hands, club, visible, length), club)

    def points(self, index: int) -> tuple[complex, complex]:
        """One moment of `bridged`. A clear club stays where it was found, which saves a live push work."""
        (x, y, _), (club_x, club_y, score) = self.found[index].tolist()
        if score >= FAINT and is_well_inside(club_x, club_y, self.moments[index].visible):
            return complex(x, y), complex(club_x, club_y)
        return complex(self.bridged[0][index]), complex(self.bridged[1][index])

    @cached_property
    def unbroken(self) -> tuple[Floats, Floats]:
        """The hands, and the shaft from them to the club, with every gap filled by a straight line."""
        hands, club = self.bridged
        return self._filled(hands, complex(*CENTRE)), self._filled(club - hands, 0j)

    def _filled(self, track: Floats, otherwise: complex) -> Floats:
        known = ~np.isnan(track)
        return (
            np.interp(self.times, self.times[known], track[known])
            if known.any()
            else np.full(len(track), otherwise)
        )
