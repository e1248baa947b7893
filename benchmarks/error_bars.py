"""Are the measures' error bars honest, and is baked slow motion found?

    python -m benchmarks.error_bars CORPUS [--split val] [--cache DIR] [--only PART...]

The cache holds tracked swings, not measures: empty it after a change to the engine or the models.
"""

import argparse
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from benchmarks.footage import FPS, Footage, read_footage
from hogtrack.geometry import Geometry
from hogtrack.labels import Mark
from hogtrack.measures import measure
from hogtrack.measures.body import measure_body
from hogtrack.measures.club import measure_club
from hogtrack.measures.instants import Instants
from hogtrack.measures.sampling import Sampler
from hogtrack.measures.sheet import Estimate, Sheet
from hogtrack.result import EVENTS, MEASURES, Frame, Joint, Measure, Point, Swing

_LEAST_RAMP = 4  # phones slow down by 4 or 8
# The club turns too far in half a frame for a label on the nearest frame to judge these.
_TOO_FAST_FOR_LABELS = re.compile(r"lag_angle|plane_offset|shaft_angle_(?!address|top)")


class Gap(NamedTuple):
    """How far two readings of a measure differ, and how far their bars allow."""

    name: str
    size: float
    allowed: float


def _slowed(corpus: list[Footage], least_step: int = 2) -> list[Footage]:
    return [footage for footage in corpus if footage.slow_motion == "yes" and footage.step >= least_step]


def agreement(corpus: list[Footage]) -> None:
    """Real-time copies of a slow-motion clip, each against each."""
    clips = [footage.copies() for footage in _slowed(corpus)]
    gaps = [
        Gap(name, abs(one[name].value - other[name].value), math.hypot(one[name].error, other[name].error))
        for copies in clips
        for one, other in combinations([measure(swing).values for swing in copies if swing], 2)
        for name in one.keys() & other.keys()
    ]
    found = [swing is not None for copies in clips for swing in copies]
    print(f"{len(clips)} clips; a swing in {sum(found)} of {len(found)} copies")
    _print_gaps(gaps)


def labels(corpus: list[Footage]) -> None:
    """Measures against the same taken from the labels, whose own errors count against them."""
    _print_gaps([gap for footage in corpus for gap in (*_time_gaps(footage), *_place_gaps(footage))])


def _time_gaps(footage: Footage) -> Iterator[Gap]:
    """Only a slow-motion clip's labels time its events finely enough."""
    address, top, impact = (footage.labels.events.get(name) for name in (EVENTS[0], "top", "impact"))
    if not _slowed([footage]) or address is None or top is None or impact is None:
        return
    back, down = (frames / footage.step / FPS for frames in (top - address, impact - top))
    for swing in filter(None, footage.copies()):
        truth = {"backswing_time": back, "downswing_time": down, "tempo": back / down}
        yield from _gaps_from(truth, measure(swing).values)


def _place_gaps(footage: Footage) -> Iterator[Gap]:
    if footage.labels.set != "clips" or not (swing := footage.swing()):
        return
    frames = [
        Frame(
            number,
            number,
            _point(fix.hands),
            _point(fix.club),
            {n: Joint(*at, 1) for n, at in fix.joints.items()},
        )
        for number, fix in sorted(footage.labels.points.items())
    ]
    events = {
        name: Estimate(at, 0)
        for name, at in footage.labels.events.items()
        if at in footage.labels.points and at is not None
    }
    labelled = replace(
        swing, frames=frames, golfer_height=footage.labels.golfer_height or swing.golfer_height
    )
    sheet, sampler = Sheet(swing.view, None), Sampler(Geometry(labelled), Instants(events))
    measure_club(sheet, sampler)
    measure_body(sheet, sampler)
    truth = {
        name: found.value
        for name, found in sheet.finished("unknown").values.items()
        if not _TOO_FAST_FOR_LABELS.match(name)
    }
    yield from _gaps_from(truth, measure(swing).values)


def _point(mark: Mark | None) -> Point | None:
    return Point(*mark, "seen", 1) if isinstance(mark, tuple) else None


def _gaps_from(truth: dict[str, float], values: dict[str, Measure]) -> Iterator[Gap]:
    for name in truth.keys() & values.keys():
        yield Gap(name, abs(values[name].value - truth[name]), values[name].error)


def _print_gaps(gaps: list[Gap]) -> None:
    """A row for each measure, taking its events together."""
    families = defaultdict(list)
    for gap in sorted(gaps, key=lambda gap: MEASURES.index(gap.name)):
        families[re.sub(f"_({'|'.join(EVENTS)})$", "", gap.name)].append(gap)
    print(
        f"{'measure':18}{'cases':>6}{'within':>8}{'median allowed':>16}{'median gap':>12}{'90% of gaps':>13}"
    )
    for family, members in families.items():
        sizes, allowed = np.array([gap[1:] for gap in members]).T
        print(
            f"{family:18}{len(members):6}{np.mean(sizes <= allowed):8.0%}{np.median(allowed):16.3f}"
            f"{np.median(sizes):12.3f}{np.percentile(sizes, 90):13.3f}"
        )
    print(f"{'all':18}{len(gaps):6}{sum(gap.size <= gap.allowed for gap in gaps) / max(len(gaps), 1):8.1%}")


def playback(corpus: list[Footage]) -> None:
    """The verdict on each clip as it was filmed."""
    for label, title in (("no", "real time"), ("yes", "slow motion")):
        _print_verdicts(title, [footage.swing() for footage in corpus if footage.slow_motion == label])


def ramps(corpus: list[Footage]) -> None:
    """The verdict on copies whose speed changes at toe-up, the top or mid-downswing."""
    _print_verdicts(
        "ramped", [swing for footage in _slowed(corpus, _LEAST_RAMP) for swing in footage.ramped()]
    )


def _print_verdicts(title: str, swings: list[Swing | None]) -> None:
    measured = [measure(swing) for swing in swings if swing]
    verdicts = ", ".join(
        f"{count} {name}" for name, count in Counter(m.playback for m in measured).most_common()
    )
    seconds, tempos = (sum(name in m.values for m in measured) for name in ("downswing_time", "tempo"))
    print(f"{title}: a swing in {len(measured)} of {len(swings)}: {verdicts}")
    print(f"  seconds given for {seconds}, tempo for {tempos}")


def main() -> None:
    parts: dict[str, Callable[[list[Footage]], None]] = {
        part.__name__: part for part in (agreement, labels, playback, ramps)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split", default="val")
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    corpus = read_footage(arguments.corpus, arguments.split, arguments.cache)
    for name in arguments.only:
        print(f"\n{parts[name].__doc__}")
        parts[name](corpus)


if __name__ == "__main__":
    main()
