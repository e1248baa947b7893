"""`hogtrack library add|list|remove`."""

from typing import Annotated, Literal

import typer

from hogtrack.cli.compare import ResultArgument
from hogtrack.cli.terminal import INPUT_FAILED, reporting_errors, say
from hogtrack.errors import HogtrackError

library = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Keep swings to compare with.")


@library.command()
def add(
    result: ResultArgument,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="[default: the name of the result's folder]")
    ] = None,
    swing: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which swing, if the result has several.")
    ] = None,
    gender: Annotated[
        Literal["female", "male"] | None, typer.Option(help="For `hogtrack compare --gender`.")
    ] = None,
) -> None:
    """Keep a copy of a tracked swing. Its video stays where it is."""
    from hogtrack.comparison.eligibility import unfit
    from hogtrack.library.own import add_reference
    from hogtrack.library.results import swings_in

    with reporting_errors():
        reference, *more = swings_in(result, swing).values()
        if more:
            raise HogtrackError(f"{result}: holds {len(more) + 1} swings; choose one with --swing N")
        if reason := unfit(reference.swing):
            raise HogtrackError(f"{result}: nothing could be compared with this swing, which {reason}")
        reference.name, reference.gender = reference.name if name is None else name, gender
        file = add_reference(reference)
    say(f"Added {reference.name!r}: {file}")


@library.command("list")
def list_references() -> None:
    """List the tour swings and your own."""
    from hogtrack.library.own import library_folder, read_library

    with reporting_errors():
        references, problems = read_library()
    width = max((len(reference.name) for reference in references), default=0)
    for entry in references:
        facts = filter(None, (f"{entry.swing.handedness}-handed", entry.gender, entry.club))
        say(f"{entry.name:<{width}}  {entry.source:<4}  {entry.swing.view:<13}  {', '.join(facts)}")
    say(f"Your own are kept in {library_folder()}")
    for problem in problems:
        say(f"hogtrack: {problem}", error=True)
    if problems:
        raise typer.Exit(INPUT_FAILED)


@library.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME", help="As `list` shows it.")]) -> None:
    """Remove one of your own. Its result and its video are not touched."""
    from hogtrack.library.own import remove_reference

    with reporting_errors():
        remove_reference(name)
    say(f"Removed {name!r}")
