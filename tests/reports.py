"""Small output folders to report on, with exact tracks and videos whose frames can be told apart."""

import os
from functools import cache
from unittest import mock

import msgspec
import numpy as np
from exact_swings import exact_swing, redrawn
from msgspec.structs import replace
from typer.testing import CliRunner
from videos import encode

from hogtrack.cli import app
from hogtrack.library.own import FOLDER_VARIABLE
from hogtrack.measures import measure
from hogtrack.options import Options
from hogtrack.result import Result, Video

SIDE = 96
AWKWARD_NAMES = [
    "<img src=x onerror=alert(1)>",
    "a \"b\" 'c' &amp; {{ 7 * 7 }}",
    "#1? 100%25 done\\x",
    "スイング שלום 🏌",
]
AWKWARD_LABEL = "</script></title><script>alert(1)</script>\"'"


@cache
def small_swing(view="face-on", height=None):
    """A measured swing in the middle of a picture of SIDE by SIDE pixels, from time 0."""
    exact = exact_swing(view)
    x, y, width, _ = exact.body
    swing = redrawn(exact, 0.04, 0.04, (SIDE / 2 - 0.04 * (x + width / 2), 40 - 0.04 * y))
    swing = retimed(swing, [frame.frame / 30 for frame in swing.frames])
    return replace(swing, measures=measure(swing, Options(height=height)))


def retimed(swing, times, first=0):
    """The swing as the frames from `first` on of a video with these times."""
    frames = [replace(f, frame=f.frame + first, time=round(times[f.frame + first], 4)) for f in swing.frames]
    events = {
        name: event and replace(event, frame=event.frame + first, time=frames[event.frame].time)
        for name, event in swing.events.items()
    }
    return replace(swing, frames=frames, events=events)


def shade_of(frame_number):
    """Each frame is one grey, far from those of the six frames on either side."""
    return 30 + 30 * (frame_number % 7)


def shaded_video(path, times):
    images = [np.full((SIDE, SIDE, 3), shade_of(number), np.uint8) for number in range(len(times))]
    return encode(path, images, times=times)


def add_result(out, name, swings=None, source=None, captured=None, **fields):
    swings = [small_swing()] if swings is None else swings
    video = Video(SIDE, SIDE, 200, path=source and str(source), captured=captured)
    (out / name).mkdir(parents=True, exist_ok=True)
    (out / name / "result.json").write_bytes(
        msgspec.json.encode(Result(video=video, swings=swings, **fields))
    )


def run(*arguments, library=os.devnull):
    """Run the command, away from the library of whoever runs the tests."""
    with mock.patch.dict(os.environ, {FOLDER_VARIABLE: str(library)}):
        return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
