"""A face-on swing in closed form, for testing what reads and refines poses."""

import numpy as np

from hogtrack.pose.frames import joints_from_array
from hogtrack.result import Event, Frame, Point, Swing

SIZE, HEIGHT = (640, 480), 300
TIMES = {"address": 0.3, "top": 1.1, "impact": 1.35, "mid_follow_through": 1.45, "finish": 1.9}
LENGTH = 2.2  # seconds


def poses_at(times):
    """(frames, 13, 2) in golfer heights. The hands reach 6 heights a second, as a tour player's do."""
    knots, angles = [0.3, 1.1, 1.6], [0, -2.3, 2.3]
    stage = np.interp(times, knots, range(3))
    angle = np.interp(np.floor(stage) + (1 - np.cos(np.pi * (stage % 1))) / 2, range(3), angles)
    neck, turn = np.full(len(times), 1.05 + 0.55j), np.cos(angle * 0.55)
    grip = neck + 0.36 * (np.sin(angle) + 1j * np.cos(angle))
    points = [neck - 0.1j]
    for middle, half in [
        (neck, 0.1 * turn),
        ((neck + grip) / 2, 0.06 * turn),
        (grip, 0.02),
        (neck + 0.3j, 0.06 * turn**0.5),
        (neck + 0.52j, 0.1),
        (neck + 0.74j, 0.14),
    ]:
        points += [middle + half, middle - half]
    return np.dstack([np.real(points).T, np.imag(points).T])


def posed_swing(rate=30, view="face-on"):
    times = np.arange(0, LENGTH, 1 / rate)
    pixels = poses_at(times) * HEIGHT
    values = np.dstack([pixels, np.full(pixels.shape[:2], np.nan), np.full(pixels.shape[:2], 0.8)])
    hands = [Point(x, y, "seen", 1.0) for x, y in pixels[:, 5:7].mean(axis=1).tolist()]
    return Swing(
        view=view,
        handedness="right",
        body=(250, 105, 130, HEIGHT),
        golfer_height=HEIGHT,
        events={name: Event(round(time * rate), time, 1.0) for name, time in TIMES.items()},
        frames=[
            Frame(number, number / rate, hands[number], None, joints)
            for number, joints in enumerate(joints_from_array(values))
        ],
    )
