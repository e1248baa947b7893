"""`python -m benchmarks.accuracy CORPUS`: the figures of docs/accuracy.md."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
import typer
from joblib import Parallel, delayed

from hogtrack import Options, Picture, Result, Tracker
from hogtrack.evaluation import POINT_TOLERANCE, Figure, evaluate
from hogtrack.labels import Labels, read_labels
from hogtrack.picture import Region
from hogtrack.result import Frame, Video
from hogtrack.video import read_pictures
from training.corpus import Clip, hold_out, read_corpus, read_rows

Judged = tuple[Result, Labels]
TRACKING = ("hands_recall", "hands_precision", "club_recall", "club_precision")
COPIES = ("as filmed", "mirrored", "half size", "grey", "live")


def _copy_of(picture: Picture, copy: str) -> Picture:
    y, u, v = picture.y, picture.u, picture.v
    if copy == "mirrored":
        y, u, v = (plane[:, ::-1] for plane in (y, u, v))
    elif copy == "grey":
        u = v = np.full((1, 1), 128, np.uint8)
    elif copy == "half size":
        rows, columns = picture.height // 2, picture.width // 2
        region = Region(0, 0, 2 * columns, 2 * rows)
        halves = picture.luma(region, (rows, columns)), *picture.chroma(region, (rows // 2, columns // 2))
        return Picture(*halves, pixel_aspect=picture.pixel_aspect)
    return Picture(y, u, v, picture.full_range, picture.pixel_aspect)


def _labels_of(labels: Labels, copy: str) -> Labels:
    """The labels, as they are in the copy."""
    scale, flip = (0.5 if copy == "half size" else 1), copy == "mirrored"

    def moved(mark):
        if not isinstance(mark, tuple):
            return mark
        return (labels.width - mark[0] if flip else mark[0] * scale, mark[1] * scale)

    def renamed(joint: str) -> str:
        side, _, part = joint.partition("_")
        return f"{_OTHER[side]}_{part}" if flip and part else joint

    points = {
        frame: type(fix)(
            moved(fix.hands), moved(fix.club), {renamed(j): moved(at) for j, at in fix.joints.items()}
        )
        for frame, fix in labels.points.items()
    }
    return msgspec.structs.replace(
        labels,
        points=points,
        body=labels.body if scale == 1 and not flip else None,
        golfer_height=labels.golfer_height and labels.golfer_height * scale,
        handedness=_OTHER.get(labels.handedness) if flip else labels.handedness,
    )


_OTHER = {"left": "right", "right": "left"}


def judge(clip: Clip, options: Options, copy: str = "as filmed") -> Judged:
    """Track a copy of a clip. In the live copy, the points are those that `push` gave as it went."""
    cv2.setNumThreads(1)
    tracker, swings, live = Tracker(options, live=copy == "live"), [], {}
    for picture, time in read_pictures(clip.path):
        update = tracker.push(_copy_of(picture, copy), time)
        swings += [update.swing] if update.swing else []
        if update.frame:
            live[update.frame.frame] = update.frame
    swings += tracker.flush()
    for swing in swings if copy == "live" else []:
        # The stream's last frames are never old enough to be live, and come with the flush.
        swing.frames = [
            live.get(frame.frame, frame if frame.frame > max(live) else Frame(frame.frame, frame.time))
            for frame in swing.frames
        ]
    labels = read_labels(clip.path.parent.parent / "labels" / f"{clip.name}.json")
    return Result(video=Video(picture.width, picture.height, len(clip.points)), swings=swings), _labels_of(
        labels, copy
    )


def judge_all(clips: Iterable[Clip], options: Options, copy: str = "as filmed") -> list[Judged]:
    return Parallel(n_jobs=-1)(delayed(judge)(clip, options, copy) for clip in clips)


def print_table(columns: dict[str, list[Judged]], names: Iterable[str] | None = None) -> None:
    figures = {title: evaluate(judged) for title, judged in columns.items()}
    print("\n| figure |", " | ".join(figures), "|\n|---|" + "---|" * len(figures))
    for name in names or next(iter(figures.values())):
        print(f"| {name} |", " | ".join(_cell(column.get(name)) for column in figures.values()), "|")


def _cell(figure: Figure | None) -> str:
    return f"{figure.percent:.1f} ({figure.cases})" if figure else ""


def _split_by(judged: list[Judged], key: Callable[[str], str]) -> dict[str, list[Judged]]:
    kinds = sorted({key(labels.clip) for _, labels in judged})
    return {kind: [pair for pair in judged if key(pair[1].clip) == kind] for kind in kinds}


def reported_points(judged: list[Judged]) -> Iterator[tuple[str, float, bool]]:
    """The name, the confidence, and whether it is right, of each reported point that has a label."""
    for result, labels in judged:
        frames = {frame.frame: frame for swing in result.swings for frame in swing.frames}
        for number in labels.points.keys() & frames.keys():
            truth, frame = labels.points[number], frames[number]
            points = {"hands": frame.hands, "club": frame.club, **frame.joints}
            for name, mark in {"hands": truth.hands, "club": truth.club, **truth.joints}.items():
                if (point := points.get(name)) and mark != "hidden":
                    miss = np.inf if mark == "out" else np.hypot(point.x - mark[0], point.y - mark[1])
                    yield name, point.confidence, bool(miss <= POINT_TOLERANCE * labels.golfer_height)


def print_calibration(judged: list[Judged]) -> None:
    points = list(reported_points(judged))
    print("\n| confidence | hands | club | joints |\n|---|---|---|---|")
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 0.97), (0.97, 1)):
        cells = []
        for kind in ("hands", "club", "joints"):
            hits = [
                right
                for name, confidence, right in points
                if low < confidence <= high and (name if name in ("hands", "club") else "joints") == kind
            ]
            cells.append(_cell(Figure(sum(hits), len(hits)) if hits else None))
        print(f"| {low} to {high} |", " | ".join(cells), "|")


def main(
    corpus: Path,
    models: Path | None = None,
    fold: Annotated[
        int | None, typer.Option(help="Judge this fold of the training split, not validation.")
    ] = None,
    brief: bool = False,
) -> None:
    """Print each table as Markdown: percentages, with their counts."""
    swings = read_corpus(corpus, "val") if fold is None else hold_out(read_corpus(corpus), fold)[1]
    clips, golfdb = ([clip for clip in swings if clip.kind == kind] for kind in ("clips", "golfdb"))
    options = Options(models=models)
    methods = {"default": judge_all(clips, options)}
    if not brief:
        methods["paper"] = judge_all(clips, Options(models=models, method="paper"))
    print_table(methods | {"GolfDB": judge_all(golfdb, options)})
    print_calibration(methods["default"])
    if brief:
        return
    rows = {row["clip"]: row for row in read_rows(corpus / "clips.csv")}
    for judged in methods.values():
        for column in ("view", "slow_motion", "setting", "camera"):
            print_table(
                _split_by(judged, lambda clip, column=column: f"{column}: {rows[clip][column]}"), TRACKING
            )
    copies = {copy: judge_all(clips, options, copy) for copy in COPIES[1:]}
    print_table({COPIES[0]: methods["default"]} | copies, (*TRACKING, "swing_found", "handedness", "pce6"))


if __name__ == "__main__":
    typer.run(main)
