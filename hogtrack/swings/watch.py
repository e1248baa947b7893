"""Deciding, as a golfer's moments come in, when a swing has ended and what can be forgotten."""

import math
from dataclasses import replace

import numpy as np

from hogtrack.model_files import Models
from hogtrack.moments import Moment, Tracks
from hogtrack.options import Options
from hogtrack.swings.context import context_tables
from hogtrack.swings.observation import Observation
from hogtrack.swings.spotting import AFTER_IMPACT, LEAST_STRENGTH, TAKEAWAY, Spotted, spot

_REVIEW_EVERY = 0.5  # seconds
_SETTLING = 0.4  # seconds of idling that end a swing
_HELD = 1.5  # seconds of stillness after impact that end it too
_IDLE_SECONDS, _IDLE_MOMENTS = 2.0, 90  # kept while idle: a slow takeaway shows only in hindsight
_LEAST_REACH = 5.0  # cells; if neither hands nor club range further, nothing is worth decoding
# These bound the memory, at 46 kB a moment. A swing at 240 frames a second has about 700.
MOST_MOMENTS, MOST_FRAMES = 1200, 6000


class SwingWatch:
    """Reviews a follower's moments now and then, and removes those that are done with."""

    def __init__(self, moments: list[Moment], models: Models, options: Options) -> None:
        self.under_way: Spotted | None = None
        self._moments, self._models, self._options = moments, models, options
        self._fresh = True
        self._due = self._since = -math.inf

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

    def review(self, final: bool = False) -> list[Observation]:
        """The swings that have ended; with `final`, also one that has not."""
        moments = self._moments
        now, count = moments[-1].ticks[-1].time, len(moments)
        full = count >= MOST_MOMENTS or moments[-1].ticks[-1].frame - moments[0].ticks[0].frame >= MOST_FRAMES
        if now < self._due and not (final or full):
            return []
        tracks, ended, self.under_way = Tracks(list(moments)), [], None
        if count > 4 and _reach(tracks) > _LEAST_REACH:
            tables = context_tables(tracks)
            for spotted in spot(tables, count, self._models["phases"], self._options.handedness, self._fresh):
                if not (final or full or _has_ended(spotted, tracks, now)):
                    self.under_way = spotted
                    break
                if spotted.is_swing:
                    ended.append(
                        Observation(self._options, self._models, tracks, tables[spotted.left_handed], spotted)
                    )

        self._since = tracks.times[self.under_way.start] if self.under_way else now
        # Each review goes over the whole swing again, so a long one is reviewed less often.
        self._due = now + max(_REVIEW_EVERY, (now - self._since) / 4)
        if not final:
            self._forget(tracks, ended[-1].spotted.stop if ended else 0, full)
        return ended

    def _forget(self, tracks: Tracks, done: int, full: bool) -> None:
        moments = self._moments
        start = self.under_way.start if self.under_way else len(moments)
        stale = min(
            int(np.searchsorted(tracks.times, self._since - _IDLE_SECONDS)) - 1, start - _IDLE_MOMENTS
        )
        if full:
            stale = len(moments) - 1
        if (stale := min(max(stale, done), len(moments) - 1)) > 0:
            self._moments[:stale], self._fresh = [], False
        if full:  # a picture that has stood still for minutes
            moments[0] = replace(moments[0], ticks=moments[0].ticks[-MOST_FRAMES // 10 :])


def _reach(tracks: Tracks) -> float:
    hands, shaft = tracks.unbroken
    return float(max(np.abs(hands - hands[0]).max(), np.abs(shaft - shaft[0]).max()))


def _has_ended(spotted: Spotted, tracks: Tracks, now: float) -> bool:
    if spotted.stop < len(tracks.times):
        duration = tracks.times[spotted.stop] - tracks.times[spotted.start]
        return bool(now - tracks.times[spotted.stop] >= max(_SETTLING, duration / 6))
    return bool(spotted.phases[-1] >= AFTER_IMPACT and now - tracks.times[-1] >= _HELD)
