"""`python -m benchmarks.peers PEERS_PYTHON [VIDEO...]`: a frame of a swing, against the other tools."""

import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import typer

from benchmarks.swings import Videos, chosen_videos, swing_frames, track
from benchmarks.timing import processor, use_one_core, with_spread
from hogtrack import Picture, Swing
from hogtrack.arrays import Bytes
from hogtrack.picture import Region

TARGETS = {"BlazePose": 10, "SwingNet": 10, "SwingNet, tuned": 10, "two CSRT": 25}
_PEER_FRAMES = 24  # a peer's cost hardly varies from frame to frame
_BOXES = {"hands": 63 / 540, "club": 48 / 540}  # the paper's patches, in heights


def as_rgb(picture: Picture) -> Bytes:
    whole, shape = Region(0, 0, picture.width, picture.height), (picture.height, picture.width)
    u, v = picture.chroma(whole, shape)
    return cv2.cvtColor(cv2.merge([picture.luma(whole, shape), v, u]), cv2.COLOR_YCrCb2RGB)


def ours(frames: list) -> float:
    """From a new Tracker to the finished swing, so finding the golfer counts too."""
    started = time.process_time()
    track(frames, layout="rgb")
    return (time.process_time() - started) / len(frames)


def two_csrt(images: Bytes, swing: Swing) -> float:
    trackers = []
    for name, share in _BOXES.items():
        point = next(point for frame in swing.frames if (point := getattr(frame, name)))
        side = round(share * swing.golfer_height)
        trackers.append(cv2.TrackerCSRT.create())
        trackers[-1].init(images[0], (round(point.x - side / 2), round(point.y - side / 2), side, side))
    started = time.process_time()
    for image in images[1:]:
        for tracker in trackers:
            tracker.update(image)
    return (time.process_time() - started) / (len(images) - 1)


def ask(neural: subprocess.Popen, name: str, file: Path) -> float:
    print(json.dumps([name, str(file)]), file=neural.stdin, flush=True)
    if not (answer := neural.stdout.readline()):
        raise SystemExit(f"the peers failed; to see why, run {' '.join(map(str, neural.args))}")
    return float(answer)


def time_video(video: Path, neural: subprocess.Popen, rounds: int) -> dict[str, np.ndarray]:
    """Each tool's seconds a frame in each round. They take turns, so a slow spell falls on all alike."""
    swing, frames = swing_frames(video)
    in_rgb = [(as_rgb(picture), shown) for picture, shown in frames]
    images = np.array([image for image, _ in in_rgb[:_PEER_FRAMES]])
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "frames.npy"), images)
        jobs = {"hogtrack": partial(ours, frames), "hogtrack on RGB": partial(ours, in_rgb)}
        jobs |= {
            name: partial(ask, neural, name, file) for name in ("BlazePose", "SwingNet", "SwingNet, tuned")
        }
        jobs["two CSRT"] = partial(two_csrt, images, swing)
        return dict(
            zip(jobs, np.transpose([[job() for job in jobs.values()] for _ in range(rounds)]), strict=True)
        )


def main(python: Path, videos: Videos = None, corpus: Path | None = None, rounds: int = 3) -> None:
    use_one_core()
    command, pipe = [python, Path(__file__).with_name("neural.py")], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as neural:
        timed = [time_video(video, neural, rounds) for video in chosen_videos(videos, corpus)]
    seconds = {name: np.array([times[name] for times in timed]) for name in timed[0]}
    print(f"{processor()}, one core: medians (and quartiles) of {len(timed)} swings in {rounds} rounds\n")
    print(
        "| | ms a frame | times hogtrack's | least for a swing | swings on target | times hogtrack's on RGB |"
    )
    print("|---|---|---|---|---|---|")
    for name, own in seconds.items():
        cells = [""] * 4
        if name in TARGETS:
            ratios = own / seconds["hogtrack"]
            each = np.median(ratios, axis=1)
            on_target = f"{(each >= TARGETS[name]).sum()} of {len(each)} at {TARGETS[name]}"
            cells = (
                with_spread(ratios),
                f"{each.min():.1f}",
                on_target,
                with_spread(own / seconds["hogtrack on RGB"]),
            )
        print(f"| {name} | {with_spread(1000 * own, 2)} |", " | ".join(cells), "|")


if __name__ == "__main__":
    typer.run(main)
