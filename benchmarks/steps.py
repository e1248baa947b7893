"""`python -m benchmarks.steps [VIDEO...]`: the processor time of each step, for a frame of a swing."""

import inspect
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import numpy as np
import typer

from benchmarks.swings import Videos, chosen_videos, swing_frames, track
from benchmarks.timing import use_one_core, with_spread

STEPS = {
    "detector": ["roster.levels", "roster.search"],
    "crop and camera shift": ["golfers.stage.Stage.shoot"],
    "channels": ["tracking.evidence.Evidence.update"],
    "hands": ["follower.find_hands", "follower.check_arms"],
    "club": ["follower.find_heads", "follower.score_clubs"],
    "path": ["tracking.path.Path.searches", "tracking.path.Path.advance"],
    "spotting": ["swings.watch.SwingWatch.review"],
    "events and points": ["tracker.assemble"],
    "pose and measures": ["tracker.finish"],
}
_REPEATS = 3


def _timed(function: Callable, step: str, spent: Counter) -> Callable:
    def timed(call, *args, **kwargs):
        started = time.process_time()
        try:
            return call(*args, **kwargs)
        finally:
            spent[step] += time.process_time() - started

    def timed_chore(*args, **kwargs):
        chore = function(*args, **kwargs)
        try:
            while True:
                yield timed(next, chore)
        except StopIteration as done:
            return done.value

    if inspect.isgeneratorfunction(function):
        return timed_chore
    return lambda *args, **kwargs: timed(function, *args, **kwargs)


def time_steps(video: Path) -> np.ndarray:
    """Milliseconds for each frame of the video's first swing: the median of a few runs over those frames."""
    _, frames = swing_frames(video)
    runs = []
    for _ in range(_REPEATS):
        spent: Counter = Counter()
        with ExitStack() as patches:
            for step, names in STEPS.items():
                for name in (f"hogtrack.{name}" for name in names):
                    patches.enter_context(patch(name, _timed(resolve_name(name), step, spent)))
            started = time.process_time()
            track(frames)
            total = time.process_time() - started
        runs.append([*(spent[step] for step in STEPS), total - spent.total()])
    return 1000 * np.median(runs, axis=0) / len(frames)


def main(videos: Videos = None, corpus: Path | None = None) -> None:
    use_one_core()
    times = np.array([time_steps(video) for video in chosen_videos(videos, corpus)])
    print("| Step | ms a frame |\n|---|---|")
    for step, column in zip([*STEPS, "the rest"], times.T, strict=True):
        print(f"| {step} | {with_spread(column, 2)} |")


if __name__ == "__main__":
    typer.run(main)
