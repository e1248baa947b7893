"""hogtrack: a golf swing tracker with no deep learning at run time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hogtrack.analysis import analyze
    from hogtrack.errors import HogtrackError
    from hogtrack.options import Options
    from hogtrack.picture import Picture
    from hogtrack.result import Result, Swing, load
    from hogtrack.tracker import Tracker, Update

__all__ = ["HogtrackError", "Options", "Picture", "Result", "Swing", "Tracker", "Update", "analyze", "load"]

# Names load on first use, so that a camera loop imports no video library and --help stays quick.
_HOMES = {
    "analyze": "analysis",
    "HogtrackError": "errors",
    "Options": "options",
    "Picture": "picture",
    "Result": "result",
    "Swing": "result",
    "load": "result",
    "Tracker": "tracker",
    "Update": "tracker",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hogtrack' has no attribute {name!r}")
    return getattr(import_module(f"hogtrack.{_HOMES[name]}"), name)
