"""`python -m benchmarks.command`: the command's start-up, and a batch against decoding it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import typer

from benchmarks.footage import read_footage
from benchmarks.swings import SAMPLE
from benchmarks.timing import DECODE, with_spread

HOGTRACK = Path(sys.executable).with_name("hogtrack")


def seconds(command: list) -> float:
    """The processor time of a command and its children."""
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime


def race(title: str, ours: list, yardstick: list, rounds: int) -> None:
    own, other = np.transpose([(seconds(ours), seconds(yardstick)) for _ in range(rounds)])
    print(f"{title}: {np.median(own):.3f} s against {np.median(other):.3f} s, {with_spread(own / other, 2)}")


def main(corpus: Path | None = None, rounds: int = 3) -> None:
    race("--help against importing NumPy", [HOGTRACK, "--help"], [sys.executable, "-c", "import numpy"], 15)
    videos = [SAMPLE]
    if corpus:
        clips = [*read_footage(corpus, "train"), *read_footage(corpus, "val")]
        videos = [clip.video for clip in clips if min(clip.labels.width, clip.labels.height) >= 720]
    with tempfile.TemporaryDirectory() as out:
        track = [HOGTRACK, "track", *videos, "--data-only", "--jobs", "1", "--redo", "--out", out]
        race(f"{len(videos)} clips against decoding", track, [sys.executable, "-c", DECODE, *videos], rounds)


if __name__ == "__main__":
    typer.run(main)
