"""Altered copies of a clip, each written to a new video file and tracked afresh."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from benchmarks.footage import Footage
from hogtrack.analysis import analyze
from hogtrack.arrays import Bytes
from hogtrack.atomic import write_atomically
from hogtrack.model_files import fingerprint
from hogtrack.options import Options
from hogtrack.output.canvas import Canvas
from hogtrack.picture import Region
from hogtrack.result import Swing
from hogtrack.video import VideoFile, write_video

CACHE = Path("hogtrack-out/copies")
COPIES = ("mirrored", "rescaled", "re-encoded", "slowed")
_SLOWING = 2
_SMALL = 480  # pixels; footage smaller than this is rescaled upwards


def tracked(clip: Footage, cache: Path, copy: str | None = None, models: Path | None = None) -> Swing | None:
    """The labelled swing in the clip or in a copy. Each is cached, the swings until the models change."""
    name = f"{clip.labels.clip}-{copy or 'original'}"
    video, saved = cache / f"{name}.mp4" if copy else clip.video, cache / fingerprint(models) / f"{name}.json"
    saved.parent.mkdir(parents=True, exist_ok=True)
    if not saved.exists():
        if copy and not video.exists():
            _write_copy(clip.video, video, copy)
        write_atomically(saved, msgspec.json.encode(analyze(video, Options(models=models)).swings))
    top = (clip.labels.events.get("top") or 0) * (_SLOWING if copy == "slowed" else 1)
    swings = msgspec.json.decode(saved.read_bytes(), type=list[Swing])
    return next((swing for swing in swings if swing.frames[0].frame <= top <= swing.frames[-1].frame), None)


def _write_copy(source: Path, target: Path, copy: str) -> None:
    with VideoFile(source) as video:
        scale = 1 if copy != "rescaled" else 3 / 2 if max(video.width, video.height) < _SMALL else 2 / 3
        size = 2 * round(video.width * video.pixel_aspect * scale / 2), 2 * round(video.height * scale / 2)
        write_video(target, _images(video, size, copy), size, video.nominal_rate)


def _images(video: VideoFile, size: tuple[int, int], copy: str) -> Iterator[tuple[Bytes, float]]:
    repeats = _SLOWING if copy == "slowed" else 1
    for picture, time in video.pictures():
        image = Canvas(picture, video.bgr_matrix, Region(0, 0, video.width, video.height), size).image
        image = image[:, ::-1].copy() if copy == "mirrored" else image
        for repeat in range(repeats):
            yield image, time * repeats + repeat / video.nominal_rate
