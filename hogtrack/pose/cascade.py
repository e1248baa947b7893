"""The joints of a right-hander on the stage, by cascaded regression anchored on hands, club and phase."""

from collections.abc import Sequence

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats
from hogtrack.features.channels import mirrored_planes
from hogtrack.golfers.stage import CENTRE
from hogtrack.result import JOINTS
from hogtrack.tracking.evidence import CHANGE

LEFT, TOP, WIDE, HIGH = 26, 18, 52, 70  # the body's part of the stage, symmetric about the stance
KEPT = CHANGE
PLANES = 2 * KEPT
HANDS = len(JOINTS)  # the shape's points are the joints, the hands, and the stance
POINTS = HANDS + 2
KNOWN = 6
OTHER_SIDE = [0, *(index + 1 if index % 2 else index - 1 for index in range(1, HANDS))]  # each joint's twin


def body_planes(planes: Bytes) -> Bytes:
    """The part of a shot's planes that is kept for the pose."""
    return planes[:KEPT, TOP : TOP + HIGH, LEFT : LEFT + WIDE].copy()


def pose_planes(bodies: Sequence[Bytes], mirrored: bool) -> Bytes:
    """(frames, planes, rows, columns): the kept planes, then the same blurred."""
    planes = np.empty((len(bodies), PLANES, HIGH, WIDE), np.uint8)
    order = mirrored_planes(KEPT)
    for frame, body in zip(planes, bodies, strict=True):
        frame[:KEPT] = body[order, :, ::-1] if mirrored else body
        _kernels.smooth(frame[:KEPT], 1, frame[KEPT:])
    return planes


def to_body(cells: Floats, mirrored: bool) -> Floats:
    """From the stage's cells (..., 2) to those of the planes."""
    return (cells - CENTRE) * (-1 if mirrored else 1, 1) + CENTRE - (LEFT, TOP)


def to_stage(cells: Floats, mirrored: bool) -> Floats:
    return (cells + np.array([LEFT, TOP]) - CENTRE) * (-1 if mirrored else 1, 1) + CENTRE


def starting_point(hands: Floats, club: Floats, progress: Floats, face_on: bool) -> tuple[Floats, Bytes]:
    """The first shapes, and what is known besides: the shaft, the view, and progress through the events."""
    shapes = np.tile(np.subtract(CENTRE, (LEFT, TOP)).astype(np.float32), (len(hands), POINTS, 1))
    shapes[:, HANDS] = hands
    shaft = np.nan_to_num(club - hands)
    known = [*(3 * shaft.T + 128), *(3 * hands.T), 28 * (progress + 1), np.full(len(hands), 255 * face_on)]
    return shapes, np.column_stack(known).clip(0, 255).astype(np.uint8)


def swing_progress(times: Floats, event_times: Floats) -> Floats:
    """0 at address, 1 at toe-up, and so on to 7 at the finish. Events that are NaN are passed over."""
    shown = np.flatnonzero(~np.isnan(event_times[:7]))
    if not len(shown):
        return np.zeros(len(times))
    # The finish is too loosely defined to count on, so it is placed by the pace of the downswing.
    last = event_times[shown[-1]]
    finish = last + 2 * max(last - event_times[shown[shown >= 3][:1]].min(initial=last), 1e-3)
    return np.interp(times, [*event_times[shown], finish], [*shown, min(shown[-1] + 1, 7)])
