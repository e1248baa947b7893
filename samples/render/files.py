"""Clips on disk: a video with its labels, or a folder laid out like the corpus."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import av
from joblib import Parallel, delayed
from rich.progress import track

from .clip import HANDEDNESS, VIEWS, Clip, Options

# With more threads, or with its macroblock tree, x264 gives different bytes for the same frames.
ENCODER = {"crf": "20", "threads": "1", "mbtree": "0"}


def write_clip(options: Options, video: Path, labels: Path, split: str = "val") -> None:
    """Write one swing as H.264 video, and its labels as JSON."""
    clip = Clip(options)
    for path in video, labels:
        path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(video), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=options.fps, options=ENCODER)
        codec = stream.codec_context
        codec.width, codec.height = options.size
        codec.pix_fmt = "yuv420p"
        for picture in clip.frames():
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    labels.write_text(json.dumps(clip.labels(video.stem, split), separators=(",", ":")) + "\n")


def write_corpus(
    folder: Path,
    count: int,
    options: Options,
    views: tuple[str, ...] = VIEWS,
    handedness: tuple[str, ...] = HANDEDNESS,
) -> None:
    """Write `count` swings with successive seeds to folder/clips and folder/labels, on every core.

    Views and handedness take turns. Every fifth swing is in the `val` split, and the rest in `train`.
    """
    jobs = []
    for index in range(count):
        view, hand = views[index % len(views)], handedness[index // len(views) % len(handedness)]
        varied = replace(options, seed=options.seed + index, view=view, handedness=hand)
        name, split = f"r{varied.seed:03d}", "val" if index % 5 == 4 else "train"
        paths = folder / "clips" / f"{name}.mp4", folder / "labels" / f"{name}.json"
        jobs.append(delayed(write_clip)(varied, *paths, split))
    done = Parallel(n_jobs=-1 if count > 1 else 1, return_as="generator")(jobs)
    list(track(done, "Rendering", count, transient=True) if sys.stdout.isatty() else done)
