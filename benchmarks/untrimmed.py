"""`python -m benchmarks.untrimmed CORPUS`: swings found in validation clips joined into one long video."""

from collections.abc import Iterator
from itertools import chain, cycle, islice
from pathlib import Path

import cv2
import numpy as np
import typer

from hogtrack import Options, Picture, Tracker
from hogtrack.picture import Region
from hogtrack.result import EVENTS
from hogtrack.video import read_pictures
from training.corpus import Clip, read_corpus, read_still

_SIDE, _FPS = 640, 30


def _boxed(picture: Picture) -> Picture:
    """Every clip at one size, between black bars, so that only the picture shows a cut."""
    scale = _SIDE / max(picture.height, picture.width * picture.pixel_aspect)
    rows, columns = (
        2 * int(side * scale / 2) for side in (picture.height, picture.width * picture.pixel_aspect)
    )
    whole = Region(0, 0, picture.width, picture.height)
    y, (u, v) = picture.luma(whole, (rows, columns)), picture.chroma(whole, (rows // 2, columns // 2))
    planes = []
    for plane, side, black in ((y, _SIDE, 16), (u, _SIDE // 2, 128), (v, _SIDE // 2, 128)):
        spare = [
            (side - length) // 4 * 2 if side == _SIDE else (side - length) // 2 for length in plane.shape
        ]
        pads = [(before, side - length - before) for before, length in zip(spare, plane.shape, strict=True)]
        planes.append(np.pad(plane, pads, constant_values=black))
    return Picture(*planes)


def _idling(clip: Clip, seconds: float) -> Iterator[Picture]:
    """The golfer's own waggles and fidgets before address, played to and fro."""
    before = [
        _boxed(picture)
        for picture, _ in islice(read_pictures(clip.path), int(np.nan_to_num(clip.events[0])) + 1)
    ]
    yield from islice(cycle(before + before[::-1]), round(seconds * _FPS))


def joined(
    clips: list[Clip], scenery: list[Path], rng: np.random.Generator
) -> Iterator[tuple[Picture, Clip | None, int]]:
    """Each frame, with the clip and the frame of it that it shows; None between the clips."""
    for clip in clips:
        between = [_boxed(read_still(scenery[rng.integers(len(scenery))]))] * int(rng.integers(0, 2) * _FPS)
        idler = clips[rng.integers(len(clips))]
        for picture in chain(between, _idling(idler, rng.uniform(1, 5))):
            yield picture, None, 0
        for frame, (picture, _) in enumerate(read_pictures(clip.path)):
            yield _boxed(picture), clip, frame


def main(corpus: Path, models: Path | None = None) -> None:
    cv2.setNumThreads(1)
    rng, scenery = np.random.default_rng(0), sorted(corpus.glob("backgrounds/*"))
    for kind in ("clips", "golfdb"):
        clips = [clip for clip in read_corpus(corpus, "val") if clip.kind == kind]
        tracker, swings, impacts = Tracker(Options(models=models), live=False), [], {}
        for number, (picture, clip, frame) in enumerate(joined(clips, scenery, rng)):
            if clip and frame == clip.events[EVENTS.index("impact")]:
                impacts[clip.name] = number
            swings += filter(None, [tracker.push(picture, number / _FPS).swing])
        spans = [
            range(swing.frames[0].frame, swing.frames[-1].frame + 1) for swing in swings + tracker.flush()
        ]
        missed = [name for name, impact in impacts.items() if not any(impact in span for span in spans)]
        found = len(impacts) - len(missed)
        minutes, false = number / _FPS / 60, len(spans) - found
        print(f"{kind}: {minutes:.1f} minutes, {found} of {len(impacts)} found, {false} false", *missed)


if __name__ == "__main__":
    typer.run(main)
