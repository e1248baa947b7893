"""An example events plugin. Install this folder with pip, then track with `--events highest-hands`."""

from hogtrack.result import Event, EventName, Swing
from hogtrack.swings.observation import Observation


class HighestHands:
    """The default events, with the top moved to where the hands are highest."""

    def detect(self, swing: Swing, seen: Observation) -> dict[EventName, Event | None]:
        events = dict(seen.events)
        rising, falling = events["mid_backswing"], events["mid_downswing"]
        if rising and falling:
            tops = [
                (frame.hands.y, Event(frame.frame, frame.time, frame.hands.confidence))
                for frame in swing.frames
                if frame.hands and rising.frame < frame.frame < falling.frame
            ]
            if tops:
                _, events["top"] = min(tops, key=lambda top: top[0])  # y grows downwards
        return events
