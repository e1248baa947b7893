"""`python -m benchmarks.steps [VIDEO...]`: the processor time of each step, for a frame of a swing."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated
from unittest.mock import patch

import cv2
import numpy as np
import typer

from hogtrack import Options, Tracker
from hogtrack.video import read_pictures

STEPS = {
    "detector": ["roster.detect_golfers"],
    "crop and camera shift": ["golfers.stage.Stage.shoot"],
    "channels": ["tracking.evidence.Evidence.update"],
    "hands": ["follower.find_hands", "follower.check_arms"],
    "club": ["follower.find_heads", "follower.score_clubs"],
    "path": ["tracking.path.Path.windows", "tracking.path.Path.advance"],
    "spotting": ["swings.watch.SwingWatch.review"],
    "events and points": ["tracker.assemble"],
    "pose and measures": ["tracker.finish"],
}
_REPEATS = 5


def _timed(function: Callable, step: str, spent: Counter) -> Callable:
    def timed(*args, **kwargs):
        started = time.process_time()
        result = function(*args, **kwargs)
        spent[step] += time.process_time() - started
        return result

    return timed


def time_steps(video: Path, options: Options) -> dict[str, float]:
    """Milliseconds for each frame of the video's first swing: the median of a few runs over those frames."""
    started = time.process_time()
    pictures = list(read_pictures(video))
    decoding = (time.process_time() - started) / len(pictures)
    tracker = Tracker(options, live=False)
    swing = [*filter(None, (tracker.push(*picture).swing for picture in pictures)), *tracker.flush()][0]
    pictures = pictures[swing.frames[0].frame : swing.frames[-1].frame + 1]
    runs = []
    for _ in range(_REPEATS):
        spent: Counter = Counter()
        with ExitStack() as patches:
            for step, names in STEPS.items():
                for name in names:
                    patches.enter_context(
                        patch(f"hogtrack.{name}", _timed(resolve_name(f"hogtrack.{name}"), step, spent))
                    )
            started, tracker = time.process_time(), Tracker(options, live=False)
            for picture in pictures:
                tracker.push(*picture)
            tracker.flush()
            total = time.process_time() - started
        runs.append([*(spent[step] for step in STEPS), total - spent.total(), total])
    medians = np.median(runs, axis=0) / len(pictures)
    return dict(
        zip(
            [*STEPS, "the rest", "**analysis**", "decoding"], 1000 * np.append(medians, decoding), strict=True
        )
    )


def main(videos: Annotated[list[Path] | None, typer.Argument()] = None, models: Path | None = None) -> None:
    cv2.setNumThreads(1)
    columns = {
        video.stem: time_steps(video, Options(models=models))
        for video in videos or [Path("samples/swing.mp4")]
    }
    print("| ms a frame |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for step in next(iter(columns.values())):
        print(f"| {step} |", " | ".join(f"{column[step]:.2f}" for column in columns.values()), "|")


if __name__ == "__main__":
    typer.run(main)
