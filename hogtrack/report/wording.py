"""How measures, units, views and dates read on a page."""

from datetime import datetime

from hogtrack.output.phases import event_title
from hogtrack.result import EVENTS, Unit, View

VIEWS: dict[View, str] = {"face-on": "Face-on", "down-the-line": "Down the line", "other": "Other view"}
UNIT_WORDS: dict[Unit, str] = {"s": "seconds", "deg": "degrees", "m": "metres"}


def measure_title(name: str) -> str:
    """Such as "Head sway at impact"."""
    for event in EVENTS:
        if name.endswith(f"_{event}"):
            return f"{measure_title(name.removesuffix(f'_{event}'))} at {event_title(event).lower()}"
    return sentence(name.replace("_", " "))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def signed(number: str) -> str:
    return number.replace("-", "\N{MINUS SIGN}")


def day(moment: datetime | None) -> str:
    return f"{moment.day} {moment:%b %Y}" if moment else "No date"


def day_and_time(moment: datetime | None) -> str:
    # Most cameras store UTC, which is not the time on the golfer's watch, so it is marked.
    return f"{day(moment)}, {moment:%H:%M}{'' if moment.utcoffset() else ' UTC'}" if moment else day(None)
