"""The corpus's swings as the tracker finds them, and as it finds them in copies sampled down to real time."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hogtrack.labels import Labels, read_labels
from hogtrack.result import EventName, Swing
from hogtrack.textfiles import read_table
from hogtrack.tracker import Tracker
from hogtrack.video import read_pictures

FPS = 30
RAMP_EVENTS: tuple[EventName, ...] = ("toe_up", "top", "mid_downswing")
_DOWNSWING_FRAMES = 8  # of a full swing in real time
_MOST_COPIES = 4


@dataclass(frozen=True)
class Footage:
    """A labelled clip. With a `cache` folder, each clip and copy is tracked only once."""

    video: Path
    labels: Labels
    slow_motion: str  # "yes", "no" or "mixed"
    cache: Path | None

    @property
    def step(self) -> int:
        """Taking every so many frames brings a slow-motion clip to about real time."""
        top, impact = self.labels.events.get("top"), self.labels.events.get("impact")
        return round((impact - top) / _DOWNSWING_FRAMES) if top and impact else 1

    def swing(self) -> Swing | None:
        """The labelled swing, if the tracker finds it."""
        return self._tracked("1", [range(self._length)], retimed=False)[0]

    @property
    def offsets(self) -> list[int]:
        count = min(self.step, _MOST_COPIES)
        return [copy * self.step // count for copy in range(count)]

    def copies(self) -> list[Swing | None]:
        """The same in real-time copies, one starting at each offset."""
        return self._tracked(
            str(self.step), [range(offset, self._length, self.step) for offset in self.offsets]
        )

    def ramped(self) -> list[Swing | None]:
        """The same in copies that go from real time into slow motion, or back, at each of RAMP_EVENTS."""
        ramps = [frame for event in RAMP_EVENTS if (frame := self.labels.events.get(event))]
        into = [[*range(0, ramp, self.step), *range(ramp, self._length)] for ramp in ramps]
        out_of = [[*range(ramp), *range(ramp, self._length, self.step)] for ramp in ramps]
        return self._tracked("ramped", into + out_of)

    @property
    def _length(self) -> int:
        return self.labels.frames or 0

    def _tracked(
        self, name: str, copies: Sequence[Sequence[int]], retimed: bool = True
    ) -> list[Swing | None]:
        """Track each choice of frames as a video of its own, from one decoding."""
        file = self.cache / f"{self.labels.clip}-{name}.json" if self.cache else None
        if file and file.exists():
            return msgspec.json.decode(file.read_bytes(), type=list[Swing | None])
        runs: list[tuple[Sequence[int], Tracker, list[Swing]]] = [
            (copy, Tracker(live=False), []) for copy in copies
        ]
        for number, (picture, time) in enumerate(read_pictures(self.video)):
            for frames, tracker, found in runs:
                if number in frames:
                    update = tracker.push(picture, frames.index(number) / FPS if retimed else time)
                    found += [update.swing] if update.swing else []
        swings = [self._labelled(found + tracker.flush(), frames) for frames, tracker, found in runs]
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(msgspec.json.encode(swings))
        return swings

    def _labelled(self, swings: Iterable[Swing], frames: Sequence[int]) -> Swing | None:
        top = bisect_left(frames, self.labels.events.get("top") or 0)
        return next(
            (swing for swing in swings if swing.frames[0].frame <= top <= swing.frames[-1].frame), None
        )


def read_footage(corpus: Path, split: str, cache: Path | None = None) -> list[Footage]:
    rows = [row.cells for row in read_table(corpus / "clips.csv", ["clip"]) if row.text("split") == split]
    return [
        Footage(
            next((corpus / row["set"]).glob(f"{row['clip']}.*")),
            read_labels(corpus / "labels" / f"{row['clip']}.json"),
            row["slow_motion"],
            cache,
        )
        for row in rows
    ]
