"""`hogtrack compare`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hogtrack.cli.guide_options import GenderOption, StrictnessOption, TourOption
from hogtrack.cli.startup import quick_imports
from hogtrack.cli.terminal import INPUT_FAILED, WRONG_USAGE, reporting_errors, say, warn
from hogtrack.errors import HogtrackError

if TYPE_CHECKING:
    from hogtrack.library.reference import Reference

ResultArgument = Annotated[
    Path, typer.Argument(metavar="RESULT", readable=False, help="A result.json, or its folder.")
]


def compare(
    result: ResultArgument,
    to: Annotated[
        str | None,
        typer.Option(metavar="RESULT", help="Another result, or a library name.  [default: the nearest]"),
    ] = None,
    tour: TourOption = False,
    swing: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this swing of RESULT, counted from 1.")
    ] = None,
    to_swing: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this swing of the result after --to.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Where to write.  [default: beside the result]"),
    ] = None,
    video: Annotated[bool, typer.Option("--video", help="Also write a side-by-side video.")] = False,
    strictness: StrictnessOption = "balanced",
    gender: GenderOption = None,
    plugin: Annotated[str, typer.Option(metavar="NAME", help="The comparison plugin.")] = "default",
) -> None:
    """Compare a swing with a tour swing or one of your own, and say what to change first."""
    if tour and to is not None:
        raise typer.BadParameter("--tour and --to exclude each other")
    if to_swing and not (to and os.path.exists(to)):
        raise typer.BadParameter("--to-swing needs a result after --to")

    with quick_imports():
        from hogtrack import plugins
        from hogtrack.comparison import ComparisonFile, Settings, compare_swing
        from hogtrack.comparison.compare import others_than
        from hogtrack.comparison.files import COMPARISON, video_name, write_comparison
        from hogtrack.library.results import result_folder, swings_in

    with reporting_errors(WRONG_USAGE):
        plugins.find("comparison", plugin)
    with reporting_errors():
        settings = Settings(plugin=plugin, strictness=strictness, gender=gender)
        swings, references = swings_in(result, swing), _references(to, to_swing, tour)
        comparisons = {
            number: compare_swing(own.swing, others_than(own.swing, references) or references, settings)
            for number, own in swings.items()
        }
        for number, comparison in comparisons.items():
            for line in [*([f"Swing {number}"] * (len(swings) > 1)), *comparison.guide.lines(), ""]:
                say(line)
        compared = [number for number, comparison in comparisons.items() if not comparison.refused]
        record = ComparisonFile(settings=settings, swings=comparisons, videos=compared if video else [])
        folder = out or result_folder(result)
        warn(write_comparison(folder, record, swings, references))
    for name in (COMPARISON, *map(video_name, record.videos)):
        say(f"Written: {folder / name}")
    if len(compared) < len(swings):
        raise typer.Exit(INPUT_FAILED)


def _references(to: str | None, to_swing: int | None, tour: bool) -> list["Reference"]:
    from hogtrack.library.own import read_library
    from hogtrack.library.results import swings_in
    from hogtrack.library.tour import tour_references

    if tour:
        return [*tour_references()]
    if to and os.path.exists(to):
        return list(swings_in(Path(to), to_swing).values())
    references, problems = read_library()
    warn(problems)
    if not (named := [reference for reference in references if to in (None, reference.name)]):
        raise HogtrackError(f"{to}: neither a result nor a name in `hogtrack library list`")
    return named
