"""`python -m benchmarks.interfaces`: processor time and peak memory of each feature, through each interface.

Every cell is a process of its own. A command's time is all of it, workers included. The rows without
start-up time only the calls, and so leave out the decoding that feeds `push`.
"""

import compileall
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Annotated, NamedTuple

import av
import cv2
import numpy as np
import platformdirs
import typer
from av.video.reformatter import ColorTrc

import hogtrack
from benchmarks.timing import DECODE, processor
from hogtrack.atomic import replacing

RATE, LAP_SECONDS = 30, 15  # a long input has one swing in each lap


class Input(NamedTuple):
    name: str
    size: tuple[int, int]
    laps: int = 0  # with none, it is the swing alone
    hdr: bool = False


INPUTS = [
    Input("160 px", (160, 120)),
    Input("720p", (1280, 720)),
    Input("1080p", (1920, 1080)),
    Input("1080p HDR", (1920, 1080), hdr=True),
    Input("4K", (3840, 2160)),
    Input("1 min of 720p", (1280, 720), laps=4),
    Input("10 min of 360p", (640, 360), laps=40),
]
QUICK = ("160 px", "1080p")
CACHE = platformdirs.user_cache_path("hogtrack") / "benchmark"

_COMMAND = "from hogtrack.cli import app; app()"
_TIMED_DECODE = DECODE + 'print("seconds", time.process_time() - started)'
_ANALYZE = """
import sys, time
from hogtrack import analyze
started = time.process_time()
assert analyze(sys.argv[1]).swings
print("seconds", time.process_time() - started)
"""
_PUSH = """
import av, sys, time
from hogtrack import Tracker
tracker, spent, swings = Tracker(), 0.0, 0
with av.open(sys.argv[1]) as container:
    container.streams.video[0].codec_context.thread_count = 1
    for frame in container.decode(video=0):
        array = frame.to_ndarray(format=sys.argv[2], threads=1)
        started = time.process_time()
        swings += tracker.push(array, frame.time, sys.argv[3]).swing is not None
        spent += time.process_time() - started
started = time.process_time()
assert swings + len(tracker.flush())
print("seconds", spent + time.process_time() - started)
"""
# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print("usage", used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def features(video: Path, short: bool) -> dict[str, list[str | Path] | None]:
    """Each row's Python code and arguments. `compare` and `report` read what `track` has left."""
    track: list[str | Path] = [_COMMAND, "track", "--redo", "--jobs", "1", video]
    compare: list[str | Path] = [_COMMAND, "compare", f"hogtrack-out/{video.stem}"]
    return {
        "Decoding alone": [DECODE, video],
        "`track --data-only`": [*track, "--data-only"],
        "`track --data-only`, two copies": [*track, "copy.mp4", "--data-only", "--out=2"] if short else None,
        "`track`, with stills": track,
        "`track --video`": [*track, "--video"],
        "`compare`": compare,
        "`compare --swing 1 --video`": [*compare, "--swing", "1", "--video"],
        "`report`": [_COMMAND, "report", "hogtrack-out", "--jobs", "1"],
        "Decoding, without start-up": [_TIMED_DECODE, video],
        "`analyze`, without start-up": [_ANALYZE, video],
        "`push` of YUV, without start-up": [_PUSH, video, "yuv420p", "i420"],
        "`push` of BGR, without start-up": [_PUSH, video, "bgr24", "bgr"],
    }


def cost(job: list[str | Path], folder: Path) -> tuple[float, float] | None:
    """Seconds, and the MB of the largest process. None if it failed, as when no swing is found."""
    environment = os.environ | {"HOGTRACK_LIBRARY": str(folder / "library")}
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, "-c", *job]
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        return None
    said = {words[0]: words[1:] for line in done.stdout.splitlines() if (words := line.split())}
    return float(said.get("seconds", said["usage"])[0]), float(said["usage"][1])


def column(video: Path, short: bool, only: str, repeats: int) -> dict[str, str]:
    """The median of some rounds, each in a new folder. Rows take turns, so a slow spell falls on all."""
    jobs = {name: job for name, job in features(video, short).items() if only in name}
    rounds = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as name:
            shutil.copy(video, Path(name, "copy.mp4"))
            if only:  # the row that would leave a result may not run
                cost([_COMMAND, "track", video, "--data-only"], Path(name))
            rounds.append([job and cost(job, Path(name)) for job in jobs.values()])
    cells = {}
    for (name, job), costs in zip(jobs.items(), zip(*rounds, strict=True), strict=True):
        if all(costs):
            cells[name] = "{:.2f} s, {:.0f} MB".format(*np.median(costs, axis=0))
        else:
            cells[name] = "failed" if job else ""
    return cells


def made(source: Path, wanted: Input, cache: Path) -> Path:
    """The source's frames as such an input, from the cache if it is there."""
    key = hashlib.sha256(source.read_bytes() + repr(wanted).encode()).hexdigest()[:16]
    if not (video := cache / f"{key}.mp4").exists():
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(video) as partial:
            if wanted.laps > 1:
                _repeat(made(source, wanted._replace(laps=1), cache), wanted.laps, partial)
            else:
                _encode(source, wanted, partial)
    return video


def _images(source: Path, wanted: Input) -> Iterator[np.ndarray]:
    """Upright BGR frames in the middle of the wanted size. A lap adds a wait, and fades back to it."""
    with av.open(source) as container:
        images = [np.rot90(f.to_ndarray(format="bgr24"), f.rotation // 90) for f in container.decode(video=0)]
    waiting = 0
    if wanted.laps:
        images += [cv2.addWeighted(images[-1], 1 - n / RATE, images[0], n / RATE, 0) for n in range(RATE)]
        waiting = max(RATE * LAP_SECONDS - len(images), 0)
    scale = min(np.divide(wanted.size, images[0].shape[1::-1]))
    for image in chain(islice(cycle([*images[:6], *images[6:0:-1]]), waiting), images):
        scaled = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        across, down = np.subtract(wanted.size, scaled.shape[1::-1]).tolist()
        margins = down // 2, down - down // 2, across // 2, across - across // 2
        yield cv2.copyMakeBorder(scaled, *margins, cv2.BORDER_REPLICATE)


def _encode(source: Path, wanted: Input, path: Path) -> None:
    """H.264, or 10-bit HEVC tagged as HLG, at about the bit rate of a phone."""
    with av.open(path, "w", "mp4") as container:
        options = {"preset": "superfast", "g": str(RATE)}
        if wanted.hdr:
            options["x265-params"] = "log-level=none"
        stream = container.add_stream("libx265" if wanted.hdr else "libx264", RATE, options)
        codec = stream.codec_context
        codec.width, codec.height = wanted.size
        codec.pix_fmt = "yuv420p10le" if wanted.hdr else "yuv420p"
        codec.bit_rate = max(5 * codec.width * codec.height, 400_000)
        if wanted.hdr:
            codec.color_trc = ColorTrc.ARIB_STD_B67
        for image in _images(source, wanted):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        container.mux(stream.encode(None))


def _repeat(lap: Path, times: int, path: Path) -> None:
    with av.open(path, "w", "mp4") as container, av.open(lap) as original:
        video = original.streams.video[0]
        stream = container.add_stream_from_template(video)
        for number in range(times):
            original.seek(0)
            for packet in filter(lambda packet: packet.size, original.demux(video)):
                packet.pts += number * video.duration
                packet.dts += number * video.duration
                packet.stream = stream
                container.mux(packet)


def main(
    video: Annotated[Path, typer.Argument(exists=True, help="One swing.")] = Path("samples/swing.mp4"),
    quick: Annotated[bool, typer.Option("--quick", help=f"Only {' and '.join(QUICK)}.")] = False,
    inputs: Annotated[list[str] | None, typer.Option("--input", help="Only the column of this name.")] = None,
    only: Annotated[str, typer.Option(help="Only the rows whose names have this text.")] = "",
    repeats: Annotated[int, typer.Option(min=1, help="Rounds, for the inputs of one swing.")] = 1,
    cache: Annotated[Path, typer.Option(help="Where the inputs are kept.")] = CACHE,
) -> None:
    names = [wanted.name for wanted in INPUTS]
    if set(chosen := inputs or (QUICK if quick else names)) - set(names):
        raise typer.BadParameter(f"the inputs are {', '.join(names)}")
    compileall.compile_dir(Path(hogtrack.__file__).parent, quiet=1)  # as an installed package is
    columns = {
        one.name: column(made(video, one, cache.absolute()), not one.laps, only, 1 if one.laps else repeats)
        for one in INPUTS
        if one.name in chosen
    }
    print(f"| {processor()} |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for row in next(iter(columns.values())):
        print(f"| {row} |", " | ".join(cells[row] for cells in columns.values()), "|")


if __name__ == "__main__":
    typer.run(main)
