"""What every command prints, and how it ends on bad input."""

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

from hogtrack.errors import HogtrackError

INPUT_FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


def printable(text: str) -> str:
    """One line that cannot steer a terminal, whatever a file name or a cell holds."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def say(text: str = "", *, error: bool = False) -> None:
    """Print a line that may hold users' text."""
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}", error=True)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


@contextmanager
def reporting_errors(status: int = INPUT_FAILED) -> Iterator[None]:
    """End the command with one line, and no traceback, on bad input."""
    try:
        yield
    except HogtrackError as error:
        say(f"hogtrack: {error}", error=True)
        raise typer.Exit(status) from None


@contextmanager
def resumable() -> Iterator[None]:
    """On Ctrl-C, say that the work done so far is kept."""
    try:
        yield
    except KeyboardInterrupt:
        say("hogtrack: interrupted; the same command carries on from here", error=True)
        raise typer.Exit(INTERRUPTED) from None
