"""The tour swings that come with hogtrack, as numbers only. training/references.py makes them."""

import gzip
from pathlib import Path

import msgspec

from hogtrack.errors import naming
from hogtrack.library.reference import Reference

TOUR_FILE = Path(__file__).with_name("tour.json.gz")


def tour_references() -> list[Reference]:
    with naming(TOUR_FILE):
        return msgspec.json.decode(gzip.decompress(TOUR_FILE.read_bytes()), type=list[Reference])
