"""`hogtrack report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hogtrack.cli.guide_options import GenderOption, StrictnessOption, TourOption
from hogtrack.cli.startup import quick_imports
from hogtrack.cli.terminal import INPUT_FAILED, counted, reporting_errors, resumable, say, warn

if TYPE_CHECKING:
    from hogtrack.report.clips import ClipReport


def report(
    out: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="The --out folder of `hogtrack track`, or one clip's folder."),
    ],
    tour: TourOption = False,
    strictness: StrictnessOption = "balanced",
    gender: GenderOption = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Clips at once.  [default: the cores, up to 8]")
    ] = None,
) -> None:
    """Write pages that work offline: one for each swing, and each golfer's history."""
    with quick_imports():
        from hogtrack.comparison import Settings
        from hogtrack.library.own import read_library
        from hogtrack.report.build import write_report
        from hogtrack.report.clips import Guidance

    with reporting_errors():
        references, problems = read_library()
        warn(problems)
        references = [reference for reference in references if reference.source == "tour" or not tour]
        guidance = Guidance(references, Settings(strictness=strictness, gender=gender))
        with resumable():
            written = write_report(out, guidance, jobs, _print_clip)
    warn(written.warnings)
    swings = sum(len(clip.entries) for clip in written.clips)
    updated, failed = sum(c.changed for c in written.clips), sum(c.failed for c in written.clips)
    clips = counted(len(written.clips), "clip")
    say(f"{counted(swings, 'swing')} in {clips} ({updated} updated, {failed} failed)")
    say(f"Report: {written.index_page}")
    if failed:
        raise typer.Exit(INPUT_FAILED)


def _print_clip(clip: "ClipReport") -> None:
    if clip.failed:
        say(f"hogtrack: {clip.reason}", error=True)
    elif clip.changed:
        say(f"{clip.name}: {counted(len(clip.entries), 'page')}")
    warn(clip.warnings)
