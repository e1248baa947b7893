"""`python -m benchmarks.pushes [VIDEO...]`: how even the time of `push` is, once the golfer is found."""

import time
from pathlib import Path

import numpy as np
import typer

from benchmarks.swings import Videos, chosen_videos
from benchmarks.timing import use_one_core, with_spread
from hogtrack import Tracker
from hogtrack.video import read_pictures


def time_pushes(video: Path) -> np.ndarray:
    """Milliseconds of every push after the one that found the golfer, with live points."""
    tracker, times = Tracker(), []
    for picture, shown in read_pictures(video):
        found, started = tracker.saw_golfer, time.thread_time()
        tracker.push(picture, shown)
        times += [time.thread_time() - started] * found
    return 1000 * np.array(times)


def main(videos: Videos = None, corpus: Path | None = None) -> None:
    use_one_core()
    each = {video.stem: time_pushes(video) for video in chosen_videos(videos, corpus)}
    pooled = np.concatenate(list(each.values()))
    median, high, most = np.percentile(pooled, (50, 99, 100))
    print(f"{len(pooled)} pushes, ms: median {median:.2f}, 99% {high:.2f}, most {most:.1f}")
    ratios = {name: np.percentile(times, 99) / np.median(times) for name, times in each.items()}
    over = ", ".join(f"{name} {ratio:.1f}x" for name, ratio in ratios.items() if ratio > 3) or "none"
    print(f"Each video's 99% / median: {with_spread(np.array(list(ratios.values())))}; over 3x: {over}")


if __name__ == "__main__":
    typer.run(main)
