"""The footage that the speed benchmarks run on."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.footage import read_footage
from hogtrack import Options, Picture, Swing, Tracker
from hogtrack.picture import Layout
from hogtrack.video import read_pictures

SAMPLE = Path(__file__).parents[1] / "samples/swing.mp4"
Videos = Annotated[list[Path] | None, typer.Argument(help="By default, the rendered sample.")]


def chosen_videos(videos: list[Path] | None, corpus: Path | None) -> list[Path]:
    """Those given, or a corpus's validation clips, or the sample."""
    if corpus:
        return [clip.video for clip in read_footage(corpus, "val") if clip.labels.set == "clips"]
    return videos or [SAMPLE]


def track(frames: Iterable[tuple], options: Options | None = None, layout: Layout = "bgr") -> list[Swing]:
    """The swings in pairs of a frame and its time."""
    tracker = Tracker(options, live=False)
    ended = [swing for frame in frames if (swing := tracker.push(*frame, layout).swing)]
    return ended + tracker.flush()


def swing_frames(video: Path) -> tuple[Swing, list[tuple[Picture, float]]]:
    """A video's first swing, and its frames, decoded."""
    frames = list(read_pictures(video))
    if not (swings := track(frames)):
        raise SystemExit(f"{video}: no swing to time")
    return swings[0], frames[swings[0].frames[0].frame : swings[0].frames[-1].frame + 1]
