"""Deciding, as a golfer's moments come in, when a swing has ended and what can be forgotten."""

import math
from dataclasses import replace

import numpy as np

from hogtrack.arrays import Flags
from hogtrack.chores import Chore
from hogtrack.model_files import Models
from hogtrack.moments import Moment, Tracks
from hogtrack.options import Options
from hogtrack.swings.context import Context
from hogtrack.swings.observation import Observation
from hogtrack.swings.spotting import (
    AFTER_IMPACT,
    AFTER_TOP,
    LEAST_STRENGTH,
    TAKEAWAY,
    Spotted,
    phase_odds,
    spot,
)

_REVIEW_EVERY = 0.5  # seconds
_SETTLING = 0.4  # seconds of idling that end a swing
_HELD = 1.5  # seconds of stillness after impact that end it too
_IDLE_SECONDS, _IDLE_MOMENTS = 2.0, 100  # kept while idle: a slow takeaway shows only in hindsight
_LEAST_REACH = 5.0  # cells; if neither hands nor club range further, nothing is worth decoding
# These bound the memory, at 46 kB a moment. A swing at 240 frames a second has about 700.
MOST_MOMENTS, MOST_FRAMES = 1200, 6000


class SwingWatch:
    """Reviews a follower's moments now and then, and removes those that are done with."""

    def __init__(self, moments: list[Moment], models: Models, options: Options) -> None:
        self.under_way: Spotted | None = None
        self._moments, self._models, self._options = moments, models, options
        self._fresh = True
        self.due = self._since = -math.inf  # when the next review is, and when the swing under way began

    @property
    def is_swinging(self) -> bool:
        """Whether a swing, and more than a waggle, was under way at the last review."""
        return bool(
            self.under_way
            and self.under_way.strength > LEAST_STRENGTH
            and self.under_way.phases[-1] > TAKEAWAY
        )

    def swung_before(self, time: float) -> bool:
        """Whether a swing that is sure to be reported was already under way at that time."""
        return bool(self.under_way and self.under_way.is_swing and self._since < time)

    @property
    def is_full(self) -> bool:
        first, last = self._moments[0].ticks[0], self._moments[-1].ticks[-1]
        return len(self._moments) >= MOST_MOMENTS or last.frame - first.frame >= MOST_FRAMES

    def review(self, final: bool = False) -> Chore[list[Observation]]:
        """The swings that have ended; with `final`, also one that has not.

        Moments may be added while the chore runs. It judges those that there were at its first turn.
        """
        tracks, full, ended, under_way = Tracks(list(self._moments)), self.is_full, [], None
        count = len(tracks.times)
        idle = np.ones(count, bool)
        if count > _IDLE_MOMENTS:
            yield
        if count > 4 and _reach(tracks) > _LEAST_REACH:
            context, models = Context(tracks), self._models
            odds = yield from phase_odds(context, count, models["phases"])
            yield
            found, idle = spot(odds, tracks.paces, self._options.handedness, self._fresh)
            for spotted in found:
                if not (final or _has_ended(spotted, tracks) or (full and spotted.is_swing)):
                    under_way, self._since = spotted, tracks.times[spotted.start]
                    idle[spotted.start :] = False
                elif spotted.is_swing:
                    table = context.tables[spotted.left_handed]
                    ended.append(Observation(self._options, models, tracks, table, spotted))
        self.under_way = under_way
        if not final:
            self._forget(tracks, idle, ended[-1].spotted.stop if ended else 0, full)
        # Each review goes over every moment again, so many moments are reviewed less often.
        kept = len(self._moments)
        pace = (tracks.end - self._moments[0].ticks[0].time) / kept
        going_back = self.is_swinging and under_way and under_way.phases[-1] < AFTER_TOP  # far from its end
        self.due = tracks.end + max(_REVIEW_EVERY, pace * (kept - _IDLE_MOMENTS) / 3) * (
            2 if going_back else 1
        )
        return ended

    def _forget(self, tracks: Tracks, idle: Flags, reported: int, full: bool) -> None:
        """A phase is told by what follows it too, so all since the last sure idling is kept."""
        moments = self._moments
        resting = int(np.flatnonzero(idle).max(initial=0))
        stale = min(
            int(np.searchsorted(tracks.times, tracks.times[resting] - _IDLE_SECONDS)) - 1,
            resting - _IDLE_MOMENTS,
        )
        stale = min(max(stale, reported, len(idle) // 3 * full), len(idle) - 1)
        if stale > 0:
            moments[:stale], self._fresh = [], False
        if full:  # a picture may have stood still for minutes
            recent = moments[-1].ticks[-1].frame - MOST_FRAMES // 2
            moments[:] = [moment for moment in moments if moment.ticks[-1].frame > recent]
            moments[0] = replace(moments[0], ticks=[tick for tick in moments[0].ticks if tick.frame > recent])


def _reach(tracks: Tracks) -> float:
    hands, shaft = tracks.unbroken
    return float(max(np.abs(hands - hands[0]).max(), np.abs(shaft - shaft[0]).max()))


def _has_ended(spotted: Spotted, tracks: Tracks) -> bool:
    now = tracks.end
    if spotted.stop < len(tracks.times):
        duration = tracks.times[spotted.stop] - tracks.times[spotted.start]
        return bool(now - tracks.times[spotted.stop] >= max(_SETTLING, duration / 2.5))
    return bool(spotted.phases[-1] >= AFTER_IMPACT and now - tracks.times[-1] >= _HELD)
