"""Dense HOG and the golfer detector against OpenCV and scikit-image: `python -m benchmarks.kernels`."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import skimage
from rich.console import Console
from rich.table import Table

from benchmarks.timing import interleaved, processor, with_spread
from hogtrack import _kernels
from hogtrack.arrays import Bytes
from hogtrack.features.hog import hog
from hogtrack.golfers.detector import detect_golfers
from hogtrack.model_files import load_models
from hogtrack.picture import as_picture

Job = Callable[[], object]

SAMPLE = Path(__file__).parents[1] / "samples/swing.mp4"
CELL, BINS = 8, 9


def first_frame(video: Path, width: int, height: int) -> Bytes:
    """The frame in BGR, scaled to the height and then cropped or mirrored out to the width."""
    found, frame = cv2.VideoCapture(str(video)).read()
    if not found:
        raise SystemExit(f"{video}: cannot read a frame")
    scaled = round(frame.shape[1] * height / frame.shape[0])
    frame = cv2.resize(frame, (scaled, height), interpolation=cv2.INTER_AREA)
    left = max(scaled - width, 0) // 2
    return cv2.copyMakeBorder(
        frame[:, left : left + width], 0, 0, 0, max(width - scaled, 0), cv2.BORDER_REFLECT
    )


def dense_hog(frame: Bytes) -> tuple[Job, dict[str, Job]]:
    grey, cell = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (CELL, CELL)
    # One window over the whole frame, so that OpenCV computes and writes each block once.
    opencv = cv2.HOGDescriptor(grey.shape[::-1], (2 * CELL, 2 * CELL), cell, cell, BINS)
    ours = partial(hog, grey, CELL, BINS)
    assert opencv.getDescriptorSize() == ours().size
    return ours, {
        "OpenCV": partial(opencv.compute, grey),
        "scikit-image": partial(skimage.feature.hog, grey, BINS, cell, (2, 2), block_norm="L2"),
    }


def detection(frame: Bytes) -> tuple[Job, dict[str, Job]]:
    """Both start from BGR. OpenCV keeps its defaults: a stride of 8 pixels, and scales 5% apart."""
    (model,) = load_models()["golfer"]
    people = cv2.HOGDescriptor()
    people.setSVMDetector(cv2.HOGDescriptor.getDefaultPeopleDetector())
    return lambda: detect_golfers(as_picture(frame), model), {
        "OpenCV": partial(people.detectMultiScale, frame)
    }


def run_with(instruction_set: str, job: Job) -> None:
    _kernels.use_instruction_set(instruction_set)
    job()


def compare(title: str, ours: Job, rivals: dict[str, Job], repeats: int) -> Table:
    jobs = {f"hogtrack {name}": partial(run_with, name, ours) for name in _kernels.instruction_sets()}
    seconds = interleaved({**jobs, **rivals}, repeats)
    table = Table(
        "", "ms", *(f"x {name}'s speed" for name in rivals), title=title, box=None, title_justify="left"
    )
    for name, own in seconds.items():
        ratios = [with_spread(seconds[rival] / own) for rival in rivals if name in jobs]
        table.add_row(name, with_spread(1000 * own, 2), *ratios)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, default=SAMPLE, help="its first frame is used")
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    console = Console(width=110, highlight=False)
    console.print(f"{processor()}, OpenCV {cv2.__version__}, scikit-image {skimage.__version__}")
    console.print(f"One thread, processor time: the median (and quartiles) of {options.repeats} rounds")
    for title, contest, size in [
        (f"Dense HOG of 1280x720, {CELL}-pixel cells, {BINS} bins", dense_hog, (1280, 720)),
        ("Golfers against OpenCV's HOG people, 640x480", detection, (640, 480)),
    ]:
        console.print("", compare(title, *contest(first_frame(options.video, *size)), options.repeats))


if __name__ == "__main__":
    main()
