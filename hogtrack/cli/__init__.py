"""The `hogtrack` command. Each command has a module, which imports the heavy libraries only when it runs."""

from typing import Annotated

import typer

from hogtrack.cli.bench import bench
from hogtrack.cli.compare import compare
from hogtrack.cli.evaluate import evaluate
from hogtrack.cli.explain import explain
from hogtrack.cli.library import library
from hogtrack.cli.plugins import plugins
from hogtrack.cli.report import report
from hogtrack.cli.track import track

# Plain help: rich's would more than double the time that --help takes.
app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
app.command()(track)
app.command()(compare)
app.command()(report)
app.add_typer(library, name="library")
app.command()(explain)
app.command()(evaluate)
app.command()(plugins)
app.command()(bench)


def _instruction_set() -> str:
    try:
        from hogtrack import _kernels
    except ValueError as error:  # HOGTRACK_ISA names one that cannot run here
        raise typer.BadParameter(str(error)) from None
    return _kernels.instruction_set()


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"hogtrack {version('hogtrack')} ({_instruction_set()} kernels)")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version and the instruction set.",
        ),
    ] = False,
) -> None:
    """Track golf swings in video: the hands, the club head and the swing's events."""
    _instruction_set()
