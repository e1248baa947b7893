"""The streaming engine: frames in, points and swings out."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from hogtrack.arrays import Bytes
from hogtrack.chores import Chore, at_once
from hogtrack.follower import Follower, Instant
from hogtrack.labels import Fix, Mark
from hogtrack.model_files import load_models
from hogtrack.moments import Tracks
from hogtrack.options import Options
from hogtrack.picture import Layout, Picture, as_picture
from hogtrack.result import Frame, Point, Swing
from hogtrack.roster import Golfer, Roster
from hogtrack.swings.assembly import assemble
from hogtrack.swings.finishing import chosen_plugins, finish
from hogtrack.swings.observation import Observation
from hogtrack.swings.points import frame_at

_TURNS_A_SECOND = 30  # of chores, and at least one for each frame
_DONE = object()
_LONGEST_BREAK = 1.5  # seconds without a frame, after which the scene counts as new
_LIVE_PAST = 8  # moments before the live one, so that a gap can be bridged


class Update(NamedTuple):
    """What one frame brought.

    `frame` holds the points of the newest frame that is at least `Options.lag` old, or None while nobody
    is followed. `swing` is a swing that has just ended.
    """

    frame: Frame | None
    swing: Swing | None


class Tracker:
    """Finds golfers and their swings in a stream of frames, in bounded memory.

    `fixes` maps frame numbers to points that the path must pass through. Frames are numbered as they
    are pushed, from `first_frame`. Without `live`, updates carry no points, which saves a little time.
    """

    def __init__(
        self,
        options: Options | None = None,
        *,
        fixes: Mapping[int, Fix] | None = None,
        first_frame: int = 0,
        live: bool = True,
    ) -> None:
        self.options = options or Options()
        plugins = [plugin.load() for plugin in chosen_plugins(self.options)]
        keeps_pictures = self.options.method == "paper" or any(
            getattr(plugin, "needs_pictures", False) for plugin in plugins
        )
        self.saw_golfer = False
        self._roster = Roster(load_models(self.options.models), self.options, keeps_pictures)
        self._fixes, self._frame, self._live = fixes or {}, first_frame, live
        self._time = self._looked = self._reported_until = -math.inf
        self._size = (0, 0)
        self._chore: Chore[None] | None = None
        self._ended: deque[Swing] = deque()

    def push(self, frame: Bytes | Picture, time: float, layout: Layout = "bgr") -> Update:
        """Take the next upright frame, shown at `time` seconds. No reference to it is kept.

        An array is grey if it has two dimensions, and otherwise as `layout` says.
        """
        picture, time = as_picture(frame, layout), float(time)
        if not self._time < time < math.inf:
            raise ValueError(f"times must be finite and increase, but {time} follows {self._time}")
        elapsed = time - self._time
        if elapsed > _LONGEST_BREAK or (picture.width, picture.height) != self._size:
            self._release(self._roster.golfers)
        instant = Instant(
            picture, self._frame, time, min(elapsed, _LONGEST_BREAK), self._fixes.get(self._frame)
        )
        self._frame, self._time, self._size = self._frame + 1, time, (picture.width, picture.height)

        for golfer in self._roster.golfers:
            golfer.follower.watch(instant)
        self._release([golfer for golfer in self._roster.golfers if golfer.follower.stage.was_cut])
        self._do_chores(instant)
        for golfer in self._roster.golfers:
            self.saw_golfer = True
            if not golfer.follower.moments:
                golfer.follower.watch(instant)
        return Update(
            self._live_frame() if self._live else None, self._ended.popleft() if self._ended else None
        )

    def flush(self) -> list[Swing]:
        """End the stream, and return the swings that no update has carried. A new stream may follow."""
        self._release(self._roster.golfers)
        swings, self._time, self._reported_until = list(self._ended), -math.inf, -math.inf
        self._ended.clear()
        self._looked = -math.inf
        return swings

    @property
    def follower(self) -> Follower | None:
        """The engine's state for the most prominent golfer. It may change in any release."""
        return self._roster.golfers[0].follower if self._roster.golfers else None

    def _do_chores(self, instant: Instant) -> None:
        """Look for golfers and review their moments, a turn at a time while anyone is followed."""
        followed, next_look = self._roster.golfers, self._looked + self._roster.patience
        if not followed:
            if next_look <= instant.time:
                self._looked = instant.time
                at_once(self._roster.look(instant.picture))
            return
        for golfer in followed:
            if golfer.watch.is_full:  # the bound on memory cannot wait
                self._chore = None
                at_once(self._review(golfer))
        if not self._chore:
            next_up = min(followed, key=lambda golfer: golfer.watch.due)
            if next_look <= min(instant.time, next_up.watch.due):
                if self._roster.is_cut(instant.picture):
                    return self._release(followed)
                self._looked, self._chore = instant.time, self._look(self._roster.look(instant.picture))
            elif next_up.watch.due <= instant.time:
                self._chore = self._review(next_up)
        for _ in range(max(round(instant.elapsed * _TURNS_A_SECOND), 1)):
            if self._chore and next(self._chore, _DONE) is _DONE:
                self._chore = None

    def _look(self, look: Chore[list[Golfer]]) -> Chore[None]:
        self._release((yield from look))

    def _review(self, golfer: Golfer, final: bool = False) -> Chore[None]:
        self._report(golfer, (yield from golfer.watch.review(final)))

    def _release(self, golfers: list[Golfer]) -> None:
        """Stop following these golfers, report what they had swung, and look again at once."""
        for golfer in list(golfers):
            self._looked, self._chore = -math.inf, None
            if golfer.follower.moments:
                at_once(self._review(golfer, final=True))
            if golfer in self._roster.golfers:
                self._roster.golfers.remove(golfer)

    def _report(self, golfer: Golfer, ended: list[Observation]) -> None:
        """Of two swings at once, as on a split screen, only the more prominent golfer's is reported."""
        for seen in ended:
            seen.picture_size = self._size
            start, stop = seen.tracks.times[[seen.spotted.start, seen.spotted.stop - 1]]
            outshone = any(
                other.prominence > golfer.prominence and other.watch.swung_before((start + stop) / 2)
                for other in self._roster.golfers
            )
            if (start + stop) / 2 > self._reported_until and not outshone:
                self._ended.append(finish(self._with_fixes(assemble(seen)), seen))
                self._reported_until = stop

    def _with_fixes(self, swing: Swing) -> Swing:
        """The user has the last word, also where the path could not follow: a club without hands, say."""
        for frame in swing.frames:
            if fix := self._fixes.get(frame.frame):
                frame.hands, frame.club = _fixed(frame.hands, fix.hands), _fixed(frame.club, fix.club)
        return swing

    def _live_frame(self) -> Frame | None:
        if not self.follower:
            return None
        moments, shown = self.follower.moments, self._time - self.options.lag + 1e-6
        index = bisect_right(moments, shown, key=lambda moment: moment.ticks[0].time) - 1
        if index < 0:
            return None
        ticks, start = moments[index].ticks, max(index - _LIVE_PAST, 0)
        tick = ticks[bisect_right(ticks, shown, key=lambda tick: tick.time) - 1]
        return frame_at(Tracks(moments[start:]), index - start, tick)


def _fixed(point: Point | None, mark: Mark | None) -> Point | None:
    if isinstance(mark, tuple):
        return Point(*mark, "seen", 1.0)
    return None if mark == "out" else point
