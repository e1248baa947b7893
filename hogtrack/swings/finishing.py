"""The steps that complete a tracked swing, and what they ask of plugins."""

from itertools import pairwise
from typing import Protocol

from hogtrack import plugins
from hogtrack.measures import measure
from hogtrack.options import Options
from hogtrack.pose.refined_swing import refine_swing
from hogtrack.result import EVENTS, JOINTS, Event, EventName, Joint, Swing
from hogtrack.swings.observation import Observation

Joints = dict[str, Joint | None]
Events = dict[EventName, Event | None]


class PoseEstimator(Protocol):
    """A plugin of the group hogtrack.pose."""

    def estimate(self, swing: Swing, seen: Observation) -> list[Joints]:
        """The joints of each of `swing.frames`. One that is None or left out was not seen."""


class EventDetector(Protocol):
    """A plugin of the group hogtrack.events. The swing already has its refined joints."""

    def detect(self, swing: Swing, seen: Observation) -> Events:
        """The events, in order of time. One that is None or left out is not in the clip."""


def chosen_plugins(options: Options) -> list[plugins.Plugin]:
    """The pose and events plugins, loaded now, so that a wrong choice fails before any tracking."""
    chosen = [plugins.find("pose", options.pose_plugin), plugins.find("events", options.events)]
    for plugin in chosen:
        plugin.load()
    return chosen


def finish(swing: Swing, seen: Observation) -> Swing:
    for frame, joints in zip(swing.frames, _estimate(swing, seen), strict=True):
        frame.joints = joints
    if seen.options.refine:
        refine_swing(swing, seen.picture_size, seen.models["outliers"][0], seen.options.fill)
    swing.events = _detect(swing, seen)
    swing.measures = measure(swing, seen.options)
    return swing


def _estimate(swing: Swing, seen: Observation) -> list[Joints]:
    plugin = plugins.find("pose", seen.options.pose_plugin)
    poses: list[Joints] = plugin.run(swing, seen, returns=list[Joints])
    if len(poses) != len(swing.frames):
        raise plugin.error(f"returned {len(poses)} poses for {len(swing.frames)} frames")
    if unknown := set().union(*poses) - set(JOINTS):
        raise plugin.error(f"returned the unknown joint {min(unknown)!r}")
    return [{name: pose.get(name) for name in JOINTS} for pose in poses]


def _detect(swing: Swing, seen: Observation) -> Events:
    plugin = plugins.find("events", seen.options.events)
    events: Events = plugin.run(swing, seen, returns=Events)
    found = [(name, event) for name in EVENTS if (event := events.get(name))]
    for name, event in found:
        if not swing.frames[0].frame <= event.frame <= swing.frames[-1].frame:
            raise plugin.error(f"put {name} at frame {event.frame}, outside the swing")
    for (earlier, first), (later, second) in pairwise(found):
        if second.frame < first.frame:
            raise plugin.error(f"put {later} before {earlier}")
    return {name: events.get(name) for name in EVENTS}
