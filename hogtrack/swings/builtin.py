"""The default estimator and detector, as plugins."""

from hogtrack.pose.trees import estimate_joints
from hogtrack.result import Event, EventName, Joint, Swing
from hogtrack.swings.observation import Observation


class TreePose:
    """Regression trees on the picture, anchored on the tracked hands."""

    def estimate(self, swing: Swing, seen: Observation) -> list[dict[str, Joint | None]]:
        return estimate_joints(swing, seen)


class BoostedEvents:
    """Boosted scores for each frame, decoded in order."""

    def detect(self, swing: Swing, seen: Observation) -> dict[EventName, Event | None]:
        return seen.events
