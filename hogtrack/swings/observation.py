"""What the engine saw of one swing: the input of plugins, beside the Swing itself."""

from dataclasses import dataclass
from functools import cached_property

from hogtrack.arrays import Bytes
from hogtrack.model_files import Models
from hogtrack.moments import Tracks
from hogtrack.options import Options
from hogtrack.picture import Picture
from hogtrack.result import Event, EventName, View
from hogtrack.swings.spotting import Spotted
from hogtrack.swings.timing import time_events

_CLEAR_VIEW = 0.5  # mean log odds; nearer to even than this, the view is oblique


@dataclass
class Observation:
    """A spotted swing among the moments about it. docs/plugins.md lists the fields that are stable."""

    options: Options
    models: Models
    tracks: Tracks
    table: Bytes  # the moments' context features, as of a right-hander
    spotted: Spotted
    picture_size: tuple[int, int] = (0, 0)  # width and height, once the swing is reported

    @cached_property
    def events(self) -> dict[EventName, Event | None]:
        return time_events(self.table, self.tracks, self.spotted, self.models["events"])

    @cached_property
    def pictures(self) -> dict[int, Picture]:
        """The stage by frame number, for a plugin with `needs_pictures`; otherwise it is empty."""
        moments = self.tracks.moments
        return {tick.frame: moment.picture for moment in moments if moment.picture for tick in moment.ticks}

    @cached_property
    def face_on_odds(self) -> float:
        log_odds = self.models["view"][0].log_odds(self.table, len(self.tracks.times))
        return float(log_odds[self.spotted.start : self.spotted.stop].mean())

    @property
    def view(self) -> View:
        if self.options.view:
            return self.options.view
        return (
            "other"
            if abs(self.face_on_odds) < _CLEAR_VIEW
            else "face-on"
            if self.face_on_odds > 0
            else "down-the-line"
        )
