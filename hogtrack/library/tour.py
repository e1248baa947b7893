"""The tour swings that come with hogtrack, as numbers only. training/references.py makes them."""

import gzip
from functools import cache
from pathlib import Path

import msgspec

from hogtrack.errors import naming
from hogtrack.library.reference import Reference

TOUR_FILE = Path(__file__).with_name("tour.json.gz")


@cache
def tour_references() -> tuple[Reference, ...]:
    """They are shared, so change none of them."""
    with naming(TOUR_FILE):
        return msgspec.json.decode(gzip.decompress(TOUR_FILE.read_bytes()), type=tuple[Reference, ...])
