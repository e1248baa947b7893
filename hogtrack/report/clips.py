"""The pages of one clip's swings."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

import msgspec

from hogtrack.batch.folders import read_record
from hogtrack.comparison import Comparison, Settings, compare_swing
from hogtrack.comparison.compare import others_than
from hogtrack.comparison.guide import first_changes
from hogtrack.errors import HogtrackError
from hogtrack.library.reference import Reference
from hogtrack.report.doubts import doubts_about
from hogtrack.report.history import Entry, capture_time
from hogtrack.report.measures import HEADLINES, grouped, withheld_by_reason
from hogtrack.report.media import Media, event_places
from hogtrack.report.owned import OwnedFolder, key_of
from hogtrack.report.pages import design_key, render
from hogtrack.report.player import player_data
from hogtrack.report.plots import plots_of, time_axis
from hogtrack.result import Result, Swing, load


class Guidance:
    """What every swing of a report is compared with, and how."""

    def __init__(self, references: list[Reference], settings: Settings) -> None:
        self._references, self._settings = references, settings
        self.key = key_of(references, settings)

    def compare(self, swing: Swing) -> Comparison:
        return compare_swing(swing, others_than(swing, self._references), self._settings)


class ClipReport(msgspec.Struct):
    """What came of one clip. `reason` says why it has no swing, or with `failed`, no page."""

    name: str
    golfer: str | None = None
    entries: list[Entry] = []
    reason: str | None = None
    failed: bool = False
    changed: bool = False
    warnings: list[str] = []


def report_clip(clip: Path, target: Path, guidance: Guidance) -> ClipReport:
    """Bring the folder `target` up to date with a clip's result. What goes wrong comes back as `failed`."""
    try:
        return _report_clip(clip, OwnedFolder(target), guidance)
    except HogtrackError as error:
        reason = str(error)
    except Exception as error:  # a result that is well formed may still be nonsense; the others go on
        reason = f"{clip}: no page can be made of this result ({error!r})"
    return ClipReport(target.name, reason=reason, failed=True)


def _report_clip(clip: Path, folder: OwnedFolder, guidance: Guidance) -> ClipReport:
    result = load(clip)
    report = ClipReport(folder.path.name, result.golfer, reason=result.reason)
    source = _source(clip, result)
    names = []
    for number, swing in enumerate(result.swings, 1):
        if not swing.frames:
            raise HogtrackError(f"{clip}: swing {number} has no frames")
        media = Media(f"swing-{number}", swing, result.video)
        entry = _entry(report.name, result, number, media)
        no_footage = media.update(folder, source)
        if no_footage:
            report.warnings.append(f"{no_footage}; {entry.title} is drawn as a figure")
        # As a repr, since a clip's name need not be valid Unicode.
        facts = repr(entry), swing, media.region, result.warnings, len(result.swings), not no_footage
        key = key_of(design_key(), guidance.key, facts)
        if not folder.has(entry.page, key):
            page = _page(entry, result, media, guidance.compare(swing), has_clip=not no_footage)
            folder.write(entry.page, page, key)
        names += [entry.page, media.thumbnail, media.sequence, *([] if no_footage else [media.clip])]
        report.entries.append(entry)
    folder.keep_only(names)
    report.changed = folder.changed
    report.warnings += folder.warnings
    return report


def _source(clip: Path, result: Result) -> Path | None:
    """The video's path: from the folder's record if that leads to a file, as it can spell any name."""
    record = read_record(clip)
    if record and os.path.isfile(recorded := os.fsdecode(unquote_to_bytes(urlsplit(record.source).path))):
        return Path(recorded)
    return Path(result.video.path) if result.video.path else None


def _entry(clip: str, result: Result, number: int, media: Media) -> Entry:
    swing = result.swings[number - 1]
    return Entry(
        clip=clip,
        number=number,
        title=f"{clip}, swing {number}" if len(result.swings) > 1 else clip,
        page=f"swing-{number}.html",
        thumbnail=media.thumbnail,
        golfer=result.golfer,
        club=result.club,
        captured=capture_time(result.video.captured),
        view=swing.view,
        quality=swing.quality,
        doubts=doubts_about(swing),
        values=swing.measures.values,
    )


def _page(entry: Entry, result: Result, media: Media, comparison: Comparison, has_clip: bool) -> bytes:
    swing = result.swings[entry.number - 1]
    return render(
        "swing.html",
        entry=entry,
        swing=swing,
        swings_in_clip=len(result.swings),
        warnings=result.warnings,
        media=media,
        has_clip=has_clip,
        player=player_data(swing, media),
        events=event_places(swing),
        headlines=[name for name in HEADLINES if name in entry.values][:4],
        groups=grouped(swing.measures),
        withheld=withheld_by_reason(swing.measures),
        plots=plots_of(swing),
        time_axis=time_axis(swing),
        comparison=comparison,
        changes=first_changes(comparison.differences),
    )
