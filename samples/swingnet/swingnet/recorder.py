"""Training pictures. They come through a plugin, so that they are cut just as those at tracking time."""

from pathlib import Path

import hogtrack
from hogtrack.result import Event, EventName, Swing
from hogtrack.swings.observation import Observation

Pictures = dict[int, hogtrack.Picture]

_recordings: list[list[Pictures]] = []  # one for each call of `record` that is under way


class Recorder:
    """The default events. SwingNet's training uses this to collect its pictures."""

    needs_pictures = True

    def detect(self, swing: Swing, seen: Observation) -> dict[EventName, Event | None]:
        if _recordings:
            _recordings[-1].append(pictures_of(swing, seen))
        return dict(seen.events)


def pictures_of(swing: Swing, seen: Observation) -> Pictures:
    return {frame.frame: seen.pictures[frame.frame] for frame in swing.frames if frame.frame in seen.pictures}


def record(video: Path) -> list[Pictures]:
    """Track a video, and return each swing's pictures by frame number."""
    _recordings.append([])
    try:
        hogtrack.analyze(video, hogtrack.Options(events="swingnet-recorder"))
        return _recordings[-1]
    finally:
        _recordings.pop()
