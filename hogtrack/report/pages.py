"""The templates, and the styles and scripts that they share."""

import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

import jinja2

from hogtrack.output.headline import figures
from hogtrack.output.phases import event_title
from hogtrack.report import wording
from hogtrack.report.owned import key_of
from hogtrack.result import EVENTS

_HOME = Path(__file__).parent


def assets() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in sorted((_HOME / "assets").iterdir())}


@cache
def design_key() -> str:
    """A hash that changes when pages would come out differently from the same results."""
    files = sorted([*_HOME.glob("*.py"), *_HOME.glob("templates/*")])
    return key_of(version("hogtrack"), [file.read_bytes() for file in files])


def render(template: str, **context: object) -> bytes:
    # A file name need not be valid Unicode.
    return _environment().get_template(template).render(context).encode(errors="replace")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HOME / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(EVENTS=EVENTS, UNIT_WORDS=wording.UNIT_WORDS, VIEWS=wording.VIEWS)
    environment.filters.update(
        url_part=lambda name: quote(os.fsencode(name), safe=""),
        tick=lambda number: wording.signed(f"{number:zg}"),
        event_title=event_title,
        measure_title=wording.measure_title,
        sentence=wording.sentence,
        figures=lambda measure: map(wording.signed, figures(measure)),
        day=wording.day,
        day_and_time=wording.day_and_time,
    )
    return environment
