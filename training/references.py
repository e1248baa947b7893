"""`python -m training.references CORPUS`: the tour swings that come with hogtrack, as numbers only."""

import gzip
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
import typer

from hogtrack.analysis import analyze
from hogtrack.atomic import write_atomically
from hogtrack.comparison.alignment import Aligned
from hogtrack.comparison.eligibility import unfit
from hogtrack.comparison.panel import Panel
from hogtrack.evaluation import evaluate
from hogtrack.labels import Labels, read_labels
from hogtrack.library.reference import Reference
from hogtrack.library.tour import TOUR_FILE
from hogtrack.result import Measures, Result, Swing, Video, View
from hogtrack.video import VideoFile

# Full swings of tour professionals in the training split, with the whole body in view.
CLIPS: dict[View, tuple[int, ...]] = {
    "face-on": (17, 18, 19, 20, 24, 26, 27, 30, 31, 32, 33, 34, 35, 60),
    "down-the-line": (0, 12, 21, 25, 28, 29, 36, 108, 110, 119, 125, 129),
}
_FEWEST, _FEWEST_IN_VIEW = 16, 6
_LEAST_RIGHT = {
    "hands_recall": 85,
    "club_recall": 80,
    "joints": 90,
    "pce6": 65,
}  # percent, against the labels
_LEAST_STEP = 0.04  # golfer heights that the hands or the club move between the frames that are kept


def _flaw(swing: Swing, labels: Labels, video: Video) -> str | None:
    if (swing.view, swing.handedness) != (labels.view, labels.handedness):
        return "was given the wrong view or hand"
    if np.isnan(Aligned(swing).key_times[:-1]).any():
        return "lacks an event before the finish"
    figures = evaluate([(Result(video=video, swings=[swing]), labels)])
    poor = [name for name, least in _LEAST_RIGHT.items() if name in figures and figures[name].percent < least]
    return f"is tracked poorly: {', '.join(poor)}" if poor else unfit(swing)


def _compact(swing: Swing) -> Swing:
    """Without the frames that show next to nothing new, as most do in slow motion, and without curves."""
    aligned = Aligned(swing)
    points = np.nan_to_num([aligned["hands"], aligned["club"]], nan=9).T
    beside_events = np.searchsorted(aligned.times, aligned.key_times)[:, None] + (-1, 0)
    kept = [0]
    for place in range(1, len(points)):
        if place in beside_events or np.abs(points[place] - points[kept[-1]]).max() >= _LEAST_STEP:
            kept.append(place)
    frames = [swing.frames[place] for place in sorted({*kept, len(points) - 1})]
    measures = Measures(playback=swing.measures.playback, values=swing.measures.values)
    return msgspec.structs.replace(swing, frames=frames, measures=measures)


def _sequence(swing: Swing, title: str, video: Path) -> np.ndarray:
    aligned = Aligned(swing)
    times = np.nan_to_num(aligned.key_times, nan=aligned.times[-1]).tolist()
    with VideoFile(video) as footage:
        panel = Panel(aligned, times, footage, title, mirrored=False)
        return cv2.resize(
            np.hstack([panel.next_image([]) for _ in times]), None, None, 0.4, 0.4, cv2.INTER_AREA
        )


def main(
    corpus: Path,
    out: Path = TOUR_FILE,
    sheets: Annotated[Path | None, typer.Option(help="A folder for pictures to check the swings by.")] = None,
) -> None:
    """Track the chosen clips, and keep the swings that agree with their labels."""
    references: list[Reference] = []
    for view, numbers in CLIPS.items():
        rows = []
        for clip in (f"c{number:03}" for number in numbers):
            labels = read_labels(corpus / "labels" / f"{clip}.json")
            if labels.split != "train":
                raise SystemExit(f"{clip} is not a training clip")
            result = analyze(video := next((corpus / "clips").glob(f"{clip}.*")))
            if flaw := _flaw(result.swings[0], labels, result.video) if result.swings else "was not found":
                print(f"left out {clip}: its swing {flaw}")
                continue
            name = f"{view}-{sum(other.swing.view == view for other in references) + 1}"
            references.append(Reference(name=name, source="tour", swing=_compact(result.swings[0])))
            rows += [_sequence(references[-1].swing, f"{name} {clip}", video)] if sheets else []
        if sheets and rows:
            sheets.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(sheets / f"{view}.png"), np.vstack(rows))
    counts = {view: sum(reference.swing.view == view for reference in references) for view in CLIPS}
    if len(references) < _FEWEST or min(counts.values()) < _FEWEST_IN_VIEW:
        raise SystemExit(f"too few good swings, so {out} is left as it was: {counts}")
    write_atomically(out, gzip.compress(msgspec.json.encode(references), mtime=0))
    print(f"{out}: {counts}, {out.stat().st_size // 1000} kB")


if __name__ == "__main__":
    typer.run(main)
