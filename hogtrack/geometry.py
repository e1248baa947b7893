"""A swing as arrays, in a form that is the same for every golfer, picture size and hand.

Points are complex numbers, x + iy, in golfer heights from the middle of the foot of the body's box, with
square pixels and y upwards. Left-handers are mirrored, so x runs towards the target face-on, and towards
the ball down the line. Joints go by lead (nearer the target) and trail. What is unknown is NaN.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hogtrack.arrays import Flags, Floats
from hogtrack.result import JOINTS, EventName, Joint, Point, Swing

Points = NDArray[np.complexfloating[Any, Any]]

UNKNOWN = complex(math.nan, math.nan)
CANONICAL_JOINTS = tuple(name.replace("left", "lead").replace("right", "trail") for name in JOINTS)
MIDPOINTS = {
    "neck": ("lead_shoulder", "trail_shoulder"),
    "pelvis": ("lead_hip", "trail_hip"),
    "chest": ("neck", "pelvis"),
    "feet": ("lead_ankle", "trail_ankle"),
}
# The angle inside each joint, between the points on either side of it: 180 degrees is straight.
JOINT_ANGLES = {
    f"{side}_{joint}": (f"{side}_{before}", f"{side}_{joint}", f"{side}_{after}")
    for before, joint, after in (
        ("hip", "shoulder", "elbow"),
        ("shoulder", "elbow", "wrist"),
        ("shoulder", "hip", "knee"),
        ("hip", "knee", "ankle"),
    )
    for side in ("lead", "trail")
}
_LONG_HOLD = 3


class Track(NamedTuple):
    """A point on every frame, and the confidence in it, which is 0 where it is unknown or only inferred."""

    points: Points
    confidence: Floats


class Geometry:
    """One swing's points: "hands", "club", and the names in CANONICAL_JOINTS and MIDPOINTS.

    A track is converted when it is first asked for, so keep the Geometry, and do not change its swing.
    """

    def __init__(self, swing: Swing) -> None:
        self.swing = swing
        self.times: Floats = np.array([frame.time for frame in swing.frames], float)
        left, top, width, height = swing.body
        self._origin = left + width / 2, top + height
        mirror = -1 if swing.handedness == "left" else 1
        self._scale = mirror * swing.pixel_aspect / swing.golfer_height, -1 / swing.golfer_height
        self._tracks: dict[str, Track] = {}

    def __getitem__(self, name: str) -> Points:
        """The point on every frame."""
        return self.track(name).points

    def track(self, name: str) -> Track:
        if name not in self._tracks:
            self._tracks[name] = self._read(name)
        return self._tracks[name]

    def own_name(self, joint: str) -> str:
        """What a result calls a lead or trail joint of this golfer."""
        lead, trail = ("right", "left") if self.swing.handedness == "left" else ("left", "right")
        return joint.replace("lead", lead).replace("trail", trail)

    def time_of(self, event: EventName) -> float:
        found = self.swing.events.get(event)
        return found.time if found else math.nan

    def to_pixels(self, points: ArrayLike) -> Floats:
        """Back to the picture, with x and y along a new last axis."""
        return np.stack([np.real(points), np.imag(points)], axis=-1) / self._scale + self._origin

    @cached_property
    def fresh(self) -> Flags:
        """Which frames show a new picture. One that repeats the last shows an earlier time than its own."""
        hands, club = self.track("hands"), self.track("club")
        shown = np.array([*hands, *club])
        same = (shown[:, 1:] == shown[:, :-1]) | (np.isnan(shown[:, 1:]) & np.isnan(shown[:, :-1]))
        repeats = same.all(axis=0) & (hands.confidence + club.confidence > 0)[1:]
        fresh = np.concatenate([[True], ~repeats])[: len(self.times)]
        # A picture held far longer than the next is a golfer at rest, and still true on its last frame.
        firsts = np.flatnonzero(fresh)
        holds = np.diff(firsts, append=len(fresh))
        fresh[(firsts + holds - 1)[holds > _LONG_HOLD * np.append(holds[1:], 1)]] = True
        return fresh

    def at(self, values: NDArray[Any], times: ArrayLike) -> Any:
        """Values of the frames, interpolated at one time or many: NaN beside an unknown, or outside."""
        known_times, known = self.times[self.fresh], values[self.fresh]
        if not len(known):
            return np.full(np.shape(times), math.nan)[()]
        asked = np.asarray(times, float)
        inside = np.interp(asked, self.times[[0, -1]], [1, 1], math.nan, math.nan)
        return np.interp(asked, known_times, known) * inside

    def point_at(self, name: str, times: ArrayLike) -> Any:
        """A point at one time or many. Between frames the club swings about the hands."""
        straight = self.at(self[name], times)
        if name != "club":
            return straight
        shaft = self["club"] - self["hands"]
        turn = np.radians(self.at(unwrapped(direction(shaft)), times))
        swung = self.at(self["hands"], times) + self.at(np.abs(shaft), times) * np.exp(1j * turn)
        return np.where(np.isnan(swung), straight, swung)[()]

    def confidence(self, *names: str) -> Floats:
        """On every frame, the least confidence among these points."""
        return np.minimum.reduce([self.track(name).confidence for name in names])

    def joint_angle(self, joint: str) -> Floats:
        """On every frame, the angle inside one of JOINT_ANGLES."""
        return angle_at(*(self[name] for name in JOINT_ANGLES[joint]))

    def spine_angle(self) -> Floats:
        """On every frame, the lean from upright of the line from pelvis to neck, positive towards +x."""
        return -direction((self["neck"] - self["pelvis"]) / 1j)

    def shaft_angle(self) -> Floats:
        """On every frame, the shaft's turn from hanging straight down, positive towards -x."""
        return -direction((self["club"] - self["hands"]) * 1j)

    def _read(self, name: str) -> Track:
        if name in MIDPOINTS:
            one, other = MIDPOINTS[name]
            return Track((self[one] + self[other]) / 2, self.confidence(one, other))
        found: Sequence[Point | Joint | None]
        if name in ("hands", "club"):
            found = points = [getattr(frame, name) for frame in self.swing.frames]
            confidence = [p.confidence if p and p.state == "seen" else 0.0 for p in points]
        elif name in CANONICAL_JOINTS:
            own = self.own_name(name)
            found = [frame.joints.get(own) for frame in self.swing.frames]
            confidence = [joint.confidence if joint else 0.0 for joint in found]
        else:
            raise KeyError(name)
        x = (np.array([p.x if p else math.nan for p in found]) - self._origin[0]) * self._scale[0]
        y = (np.array([p.y if p else math.nan for p in found]) - self._origin[1]) * self._scale[1]
        return Track(x + 1j * y, np.array(confidence))


def direction(vectors: ArrayLike) -> Any:
    """Degrees anticlockwise from +x, from -180 to 180."""
    return np.angle(np.asarray(vectors), deg=True)


def angle_at(one: ArrayLike, corner: ArrayLike, other: ArrayLike) -> Any:
    """The angle at `corner` between two points, from 0 to 180 degrees; NaN if one lies on the corner."""
    turn = np.subtract(one, corner) * np.conj(np.subtract(other, corner))
    return np.where(turn == 0, math.nan, np.abs(direction(turn)))[()]


def wrapped(degrees: Any) -> Any:
    """The same direction, or turn, from -180 to 180."""
    return (degrees + 180) % 360 - 180


def unwrapped(degrees: Floats) -> Floats:
    """Directions with whole turns added, so that each is the short way round from the last known one."""
    result, known = degrees.copy(), np.flatnonzero(~np.isnan(degrees))
    result[known[1:]] = degrees[known[:1]] + wrapped(np.diff(degrees[known])).cumsum()
    return result
