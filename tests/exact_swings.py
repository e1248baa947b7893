"""Swings with exact tracks, from the renderer's motion and camera but with no pictures drawn."""

from collections.abc import Callable
from functools import cache

import numpy as np
from msgspec.structs import replace

from hogtrack.result import EVENTS, JOINTS, Event, Frame, Joint, Point, Swing
from samples.render import Clip, Options

HEIGHT = 1000.0  # pixels


@cache
def _clip(view: str) -> tuple[Clip, dict[str, float], float]:
    clip = Clip(Options(view=view, size=(64, 64)))
    top, bottom = np.percentile(clip._outline(clip.camera, 0)[:, 1], [0, 100])
    return clip, {"address": 0.0, **clip.swing.event_times()}, HEIGHT / (bottom - top)


def true_times(view: str) -> dict[str, float]:
    return _clip(view)[1]


def true_place(view: str, name: str, time: float) -> complex:
    """In pixels, as x + iy."""
    clip, _, zoom = _clip(view)
    return complex(*clip.camera.project(clip.swing.pose(time).points[name])[:2] * zoom)


@cache
def exact_swing(view: str = "face-on", fps: int = 30, offset: float = 0.0) -> Swing:
    """A right-hander's, on the clock of `true_times`. Its events are rounded to frames. Do not change it."""
    clip, truth, zoom = _clip(view)
    times = np.arange(-0.4 + offset / fps, clip.swing.duration + 0.3, 1 / fps).tolist()
    frames = []
    for number, time in enumerate(times):
        at = {
            n: (clip.camera.project(p)[:2] * zoom).tolist() for n, p in clip.swing.pose(time).points.items()
        }
        hands, club = (Point(*at[name], "seen", 1.0) for name in ("hands", "club"))
        frames.append(Frame(number, time, hands, club, {name: Joint(*at[name], 1.0) for name in JOINTS}))
    nearest = {name: int(np.abs(np.subtract(times, time)).argmin()) for name, time in truth.items()}
    nearest["address"] = int(np.searchsorted(times, 1e-9)) - 1
    feet = true_place(view, "left_ankle", 0)
    return Swing(
        view=view,
        handedness="right",
        body=(feet.real - 250, feet.imag - 950, 400, HEIGHT),
        golfer_height=HEIGHT,
        events={n: Event(nearest[n], times[nearest[n]], 1.0) if n in nearest else None for n in EVENTS},
        frames=frames,
    )


def redrawn(swing: Swing, across: float, down: float, shift: tuple[float, float] = (0, 0)) -> Swing:
    """The swing in a stretched picture. With `across` negative it is a left-hander's, seen in a mirror."""

    def moved(point):
        return point and replace(point, x=point.x * across + shift[0], y=point.y * down + shift[1])

    def side(name: str) -> str:
        other = name.replace("left", "right") if "left" in name else name.replace("right", "left")
        return other if across < 0 else name

    x, y, width, height = swing.body
    return replace(
        swing,
        handedness="left" if across < 0 else "right",
        body=(
            min(x * across, (x + width) * across) + shift[0],
            y * down + shift[1],
            abs(width * across),
            height * down,
        ),
        golfer_height=swing.golfer_height * down,
        pixel_aspect=down / abs(across),
        frames=[
            Frame(
                f.frame,
                f.time,
                moved(f.hands),
                moved(f.club),
                {side(n): moved(j) for n, j in f.joints.items()},
            )
            for f in swing.frames
        ],
    )


def retimed(swing: Swing, clock: Callable[[float], float]) -> Swing:
    return replace(
        swing,
        events={
            name: event and replace(event, time=clock(event.time)) for name, event in swing.events.items()
        },
        frames=[replace(frame, time=clock(frame.time)) for frame in swing.frames],
    )


def trimmed(swing: Swing, start: float, end: float) -> Swing:
    return replace(
        swing,
        events={name: e if e and start <= e.time <= end else None for name, e in swing.events.items()},
        frames=[frame for frame in swing.frames if start <= frame.time <= end],
    )


def each_frame(swing: Swing, change: Callable[[Frame], Frame]) -> Swing:
    return replace(swing, frames=[change(frame) for frame in swing.frames])


def damaged(swing: Swing, rng: np.random.Generator) -> Swing:
    """With a random stretch of its frames, and points and events lost, misplaced or all in one place."""
    lost, noise, scale = rng.choice([0, 0.2, 0.9, 1]), rng.choice([0, 5, 300]), rng.choice([1, 1, 1, 0])

    def harmed(point):
        x, y = (scale * (np.array([point.x, point.y]) + rng.normal(0, noise, 2))).tolist()
        return None if rng.random() < lost else replace(point, x=x, y=y)

    start = int(rng.choice([0, rng.integers(len(swing.frames))]))
    frames = [
        Frame(f.frame, f.time, harmed(f.hands), harmed(f.club), {n: harmed(j) for n, j in f.joints.items()})
        for f in swing.frames[start : start + rng.choice([1, 2, 5, 30, 999, 999])]
    ]
    events = swing.events
    if rng.random() < 0.5:
        picked = [frames[index] for index in np.sort(rng.integers(len(frames), size=len(EVENTS)))]
        events = {
            name: Event(frame.frame, frame.time, 1.0) for name, frame in zip(EVENTS, picked, strict=True)
        }
    return replace(
        swing, frames=frames, events={n: e if rng.random() < 0.9 else None for n, e in events.items()}
    )
