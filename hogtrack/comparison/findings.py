"""What a comparison is asked, what it gives, and its form on disk (comparison.json)."""

from typing import Literal

import msgspec

from hogtrack.library.reference import Gender, Source
from hogtrack.result import EventName, Unit

FORMAT = 1

Strictness = Literal["strict", "balanced", "relaxed"]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The choices a user can make about a comparison."""

    plugin: str = "default"
    strictness: Strictness = "balanced"  # strict names the smallest differences
    gender: Gender | None = None  # leaves out the references of the other gender


class Difference(msgspec.Struct, kw_only=True):
    """One thing that the swing does otherwise than the reference."""

    feature: str
    event: EventName | None  # None if it is about the whole swing
    value: float
    reference_value: float
    unit: Unit
    error: float | None = None  # a gap this large can come from measuring alone
    spread: float | None = None  # the standard deviation among the tour swings of this view
    score: float  # what it is ranked by, the largest first
    points: list[str] = []  # where to look: "hands", "club", or joints by lead and trail
    advice: str  # one sentence, with the size and the direction


class Findings(msgspec.Struct, kw_only=True):
    """What a comparison plugin returns. Similarities run up to 1, and compare only within one plugin."""

    reference: int  # the place of the nearest among the references that the plugin was given
    similarity: float
    positions: dict[EventName, float] = {}  # the similarity at each event that both swings show
    differences: list[Difference] = []  # the first to change comes first
    not_seen: list[str] = []  # in plain words, what could not be compared


class Guide(msgspec.Struct, kw_only=True):
    """The comparison in plain words. It may hold users' text."""

    summary: list[str]  # the nearest reference and the best position, or why nothing was compared
    changes: list[str] = []  # at most three
    notes: list[str] = []

    def lines(self) -> list[str]:
        return [*self.summary, *(f"{n}. {text}" for n, text in enumerate(self.changes, 1)), *self.notes]


class Comparison(msgspec.Struct, kw_only=True):
    """One swing against its nearest reference. If it was `refused`, that is the reason and there is none."""

    refused: str | None = None
    reference: str | None = None
    source: Source | None = None
    similarity: float | None = None
    positions: dict[EventName, float] = {}
    best_position: EventName | None = None
    differences: list[Difference] = []
    not_seen: list[str] = []
    guide: Guide


class ComparisonFile(msgspec.Struct, kw_only=True):
    """comparison.json. `swings` go by their number in result.json, counted from 1."""

    format: int = FORMAT
    settings: Settings
    swings: dict[int, Comparison]
    videos: list[int] = []  # the swings that have a side-by-side video
