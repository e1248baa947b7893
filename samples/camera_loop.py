"""Watch a camera, and save each swing as it ends: `python samples/camera_loop.py 0 swings`.

The source is a camera's number, or a video file to stand in for one. Ctrl-C ends it.
"""

import argparse
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import cv2
import msgspec

import hogtrack
from hogtrack.result import Video


def save(swing: hogtrack.Swing, video: Video, out: Path) -> None:
    """Write a result that `hogtrack compare` and `hogtrack.load` can read."""
    folder = out / f"{datetime.now():%Y%m%d-%H%M%S-%f}"
    folder.mkdir(parents=True)
    (folder / "result.json").write_bytes(msgspec.json.encode(hogtrack.Result(video=video, swings=[swing])))
    print(f"{folder}: {swing.view}, {swing.handedness}-handed", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    is_camera = options.source.isdigit()
    camera = cv2.VideoCapture(int(options.source) if is_camera else options.source)
    if not camera.isOpened():
        parser.error(f"cannot open {options.source}")

    tracker, started, video = hogtrack.Tracker(live=False), time.monotonic(), Video(0, 0, frames=0)
    with suppress(KeyboardInterrupt):
        while (frame := camera.read()[1]) is not None:
            now = time.monotonic() - started if is_camera else video.frames / camera.get(cv2.CAP_PROP_FPS)
            video = Video(frame.shape[1], frame.shape[0], video.frames + 1)
            if swing := tracker.push(frame, now).swing:
                save(swing, video, options.out)
    for swing in tracker.flush():
        save(swing, video, options.out)


if __name__ == "__main__":
    main()
