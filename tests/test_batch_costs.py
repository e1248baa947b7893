"""What long videos and parallel jobs cost. Run on a quiet Linux machine, with -s to see the figures."""

import os
import shutil
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from videos import encode, repeat_sample, sample_images

from hogtrack import load

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="measures through Linux's /proc and CPU affinity"),
]

LAP_SECONDS = 15
# A child's ru_maxrss starts from its parent's, so the child reads its own peak.
_TRACK = """
import atexit
from hogtrack.cli import app
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
app()
"""


def write_lap(path):
    """1080p: the golfer waits, then swings."""
    images = [
        np.pad(cv2.resize(i, (810, 1080)), ((0, 0), (555, 555), (0, 0)), "edge") for i in sample_images()
    ]
    return encode(path, images[:1] * (30 * LAP_SECONDS - len(images)) + images)


@pytest.fixture(scope="module")
def lap(tmp_path_factory):
    return write_lap(tmp_path_factory.mktemp("lap") / "lap.mp4")


def cost(*arguments, cores=1):
    """The seconds that `hogtrack track` takes on so many cores, and its main process's peak in MB."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-c", _TRACK, "track", *arguments],
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    return time.perf_counter() - start, int(output.split()[-1]) / 1024


def test_memory_is_flat_and_time_linear(lap, tmp_path):
    costs = []
    for minutes in (1, 10):
        laps = minutes * 60 // LAP_SECONDS
        video = repeat_sample(tmp_path / f"{minutes}.mp4", laps, lap)
        costs.append(cost(video, "--out", tmp_path))
        print(f"{minutes} min of 1080p: {costs[-1][0]:.1f} s, {costs[-1][1]:.0f} MB")
        assert len(load(tmp_path / video.stem).swings) == laps
    (short_time, short_peak), (long_time, long_peak) = costs
    assert long_peak < min(300, 1.2 * short_peak)
    assert long_time < 11 * short_time


def test_overlay_fits_the_same_memory(lap, tmp_path):
    _, peak = cost(lap, "--out", tmp_path, "--video")
    print(f"1080p with --video: {peak:.0f} MB")
    assert peak < 300


def test_two_jobs_on_two_cores(lap, tmp_path):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    (tmp_path / "roll").mkdir()
    for number in range(16):
        shutil.copy(lap, tmp_path / "roll" / f"{number}.mp4")
    one, two = (
        cost(tmp_path / "roll", "--out", tmp_path / f"out{n}", "--jobs", str(n), cores=n)[0] for n in (1, 2)
    )
    print(f"16 clips: {one:.1f} s with one job, {two:.1f} s with two: {one / two:.2f}x")
    assert one / two >= 1.7
