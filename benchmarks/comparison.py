"""`python -m benchmarks.comparison CORPUS`: the figures of docs/comparing.md, on the validation split."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
import typer

from benchmarks.bending import bent
from benchmarks.copies import CACHE, COPIES, tracked
from benchmarks.footage import Footage, read_footage
from hogtrack.comparison import Comparison, Settings, compare_swing
from hogtrack.comparison.alignment import Aligned
from hogtrack.comparison.eligibility import unfit
from hogtrack.comparison.features import FEATURES, values_at
from hogtrack.comparison.findings import Strictness
from hogtrack.comparison.guide import first_changes
from hogtrack.comparison.readings import seen_values
from hogtrack.geometry import JOINT_ANGLES
from hogtrack.library.tour import tour_references
from hogtrack.result import EVENTS, EventName, Frame, Joint, Point, Swing
from training.corpus import read_rows

COLUMNS = {strictness: Settings(strictness=strictness) for strictness in get_args(Strictness)}
COLUMNS["golfmate"] = Settings(plugin="golfmate")
_BEND, _TRIALS_A_SWING = 20, 16
_NAMES = [feature.name for feature in FEATURES]

Tracked = tuple[Footage, Swing]
Check = tuple[str, bool]


def copy_checks(swings: Sequence[Tracked], cache: Path, settings: Settings) -> Iterator[Check]:
    for (clip, swing), copy in product(swings, COPIES):
        other = tracked(clip, cache, copy)
        comparison = compare_swing(swing, other, settings) if other else None
        # A copy that was lost or refused draws no advice either, but that is no success.
        quiet = bool(comparison and not comparison.refused and not comparison.differences)
        yield "own copy: compared, and no advice", quiet
        if comparison and not comparison.refused:
            yield "... of those that were compared", quiet
        yield f"... {copy}", quiet


def bend_checks(swings: Sequence[Tracked], settings: Settings) -> Iterator[Check]:
    rng, cells = np.random.default_rng(0), list(product(JOINT_ANGLES, EVENTS))
    for _, swing in swings:
        aligned = Aligned(swing)
        seen = ~np.isnan(seen_values(aligned, aligned.key_times))
        for joint, event in (cells[cell] for cell in rng.permutation(len(cells))[:_TRIALS_A_SWING]):
            if changed := bent(swing, joint, event, _BEND * rng.choice([-1, 1])):
                named = [(d.feature, d.event) for d in compare_swing(changed, swing, settings).differences]
                first = named[:1] == [(joint, event)]
                yield "20 degrees: that joint and event come first", first
                if seen[_NAMES.index(joint), EVENTS.index(event)]:
                    yield "... of the joints that were seen well", first
                yield "... something else comes first", bool(named) and not first


def golfer_checks(swings: Sequence[Tracked], groups: dict[str, str], settings: Settings) -> Iterator[Check]:
    tour = tour_references()
    against_tour = [compare_swing(swing, tour, settings) for _, swing in swings]
    yield from (
        ("nearest tour swing: some advice", bool(c.differences)) for c in against_tour if not c.refused
    )
    for (one, other), guides in zip(combinations(swings, 2), combinations(against_tour, 2), strict=True):
        if groups[one[0].labels.clip] == groups[other[0].labels.clip]:
            continue
        if (comparison := compare_swing(one[1], other[1], settings)).refused:
            continue
        yield "two golfers: some advice", bool(comparison.differences)
        if all(guide.differences for guide in guides):
            yield (
                "two golfers who both get advice from the tour: it differs",
                _gist(guides[0]) != _gist(guides[1]),
            )
        for change in first_changes(comparison.differences):
            if change.event:
                labelled = np.subtract(
                    *(_labelled(*each, change.feature, change.event) for each in (one, other))
                )
                if not math.isnan(labelled):
                    yield (
                        "advice whose direction the labels confirm",
                        labelled * (change.value - change.reference_value) > 0,
                    )


def _gist(comparison: Comparison) -> set[tuple[str, EventName | None, bool]]:
    return {(d.feature, d.event, d.value > d.reference_value) for d in first_changes(comparison.differences)}


def _labelled(clip: Footage, swing: Swing, feature: str, event: EventName) -> float:
    """A feature from the labelled points of the labelled event, or NaN."""
    number = clip.labels.events.get(event)
    if number is None or not (marks := clip.labels.points.get(number)):
        return math.nan
    hands, club = (
        Point(*at, "seen", 1) if isinstance(at, tuple) else None for at in (marks.hands, marks.club)
    )
    frame = Frame(number, 0, hands, club, {name: Joint(*at, 1) for name, at in marks.joints.items()})
    aligned = Aligned(msgspec.structs.replace(swing, frames=[frame]))
    return values_at(aligned, aligned.times)[_NAMES.index(feature), 0]


def main(corpus: Path, cache: Path = CACHE, clip_set: str = "clips") -> None:
    """Print a Markdown table. After a change to the tracker's code, remove the cache's sub-folders."""
    rows = {row["clip"]: row for row in read_rows(corpus / "clips.csv")}
    clips = [clip for clip in read_footage(corpus, "val") if rows[clip.labels.clip]["set"] == clip_set]
    swings = [(clip, swing) for clip in clips if (swing := tracked(clip, cache)) and not unfit(swing)]
    print(f"{len(swings)} of {len(clips)} clips gave a swing that can be compared.\n")
    groups = {clip: row["group"] for clip, row in rows.items()}
    counts = [
        Counter(
            [
                *copy_checks(swings, cache, settings),
                *bend_checks(swings, settings),
                *golfer_checks(swings, groups, settings),
            ]
        )
        for settings in COLUMNS.values()
    ]
    print("| figure |", " | ".join(COLUMNS), "|\n|---|" + "---|" * len(COLUMNS))
    for name in dict.fromkeys(name for count in counts for name, _ in count):
        tallies = [(count[name, True], count[name, True] + count[name, False]) for count in counts]
        print(f"| {name} |", " | ".join(f"{hits / max(n, 1):.1%} ({n})" for hits, n in tallies), "|")


if __name__ == "__main__":
    typer.run(main)
