"""The one exception that hogtrack raises for bad input."""


class HogtrackError(Exception):
    """A fault in what the user supplied. The message is one line naming the file and the cause."""
