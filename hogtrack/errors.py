"""The one exception that hogtrack raises for bad input."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class HogtrackError(Exception):
    """A fault in what the user supplied. The message is one line naming the file and the cause."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Report a failure to read or write `path` as a HogtrackError."""
    try:
        yield
    except OSError as error:
        raise HogtrackError(f"{path}: {error.strerror}") from error
