"""The measured process. It imports what a camera loop would, and pushes the frames that come on its input.

Each frame is a line of JSON (scene, time, width and height) and its I420 bytes. The answer is JSON too.
"""

import json
import resource
import sys
import time
from collections import defaultdict

START, FINDING, ENDING = "start", "finding the golfer", "ending a swing"


def main() -> None:
    before, started = set(sys.modules), time.process_time()
    import numpy as np

    import hogtrack

    tracker = hogtrack.Tracker()
    start_up = time.process_time() - started
    pushes: dict[str, list[float]] = defaultdict(list)
    while line := sys.stdin.buffer.readline():
        scene, shown, width, height = json.loads(line)
        frame = np.frombuffer(sys.stdin.buffer.read(width * height * 3 // 2), np.uint8).reshape(-1, width)
        if scene == START:
            tracker = hogtrack.Tracker()
            continue
        found, started = tracker.saw_golfer, time.thread_time()
        update = tracker.push(frame, shown, "i420")
        took = time.thread_time() - started
        pushes[ENDING if update.swing else FINDING if tracker.saw_golfer != found else scene].append(took)
    if not pushes:  # the camera failed, and says why itself
        return
    imported = {name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    json.dump(
        {"start_up": start_up, "imported": sorted(imported), "peak": peak, "pushes": pushes}, sys.stdout
    )


if __name__ == "__main__":
    main()
