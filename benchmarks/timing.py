"""Timing that holds up on a busy machine: one thread, processor time, and interleaved repeats."""

import math
import os
import platform
import time
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from hogtrack.arrays import Floats

Name = TypeVar("Name", bound=Hashable)

_SHORTEST_TURN = 0.03  # seconds; a quicker job is called several times in a turn
# The yardstick, for `python -c`: it decodes the videos that it is given on one thread.
DECODE = """
import av, sys, time
started = time.process_time()
for path in sys.argv[1:]:
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for frame in container.decode(video=0):
            pass
"""


def use_one_core() -> None:
    """For this process and its children, so that no library is charged for threads that spin."""
    cv2.setNumThreads(1)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def interleaved(jobs: Mapping[Name, Callable[[], object]], repeats: int) -> dict[Name, Floats]:
    """Each job's seconds a call in each round. Jobs take turns, so a slow spell falls on all alike."""
    cv2.setNumThreads(1)
    for job in jobs.values():
        job()  # the first call pays for caches and lazy imports
    calls = {name: math.ceil(_SHORTEST_TURN / max(_seconds(job, 1), 1e-6)) for name, job in jobs.items()}
    rounds = np.array([[_seconds(job, calls[name]) for name, job in jobs.items()] for _ in range(repeats)])
    return dict(zip(jobs, rounds.T, strict=True))


def _seconds(job: Callable[[], object], calls: int) -> float:
    start = time.process_time()
    for _ in range(calls):
        job()
    return (time.process_time() - start) / calls


def with_spread(values: Floats, digits: int = 1) -> str:
    """The median, then the quartiles in brackets. For a ratio, divide two jobs round by round."""
    low, median, high = np.percentile(values, (25, 50, 75))
    return f"{median:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def processor() -> str:
    """The processor's name, to report with the figures."""
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())
