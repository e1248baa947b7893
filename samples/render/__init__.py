"""A seeded renderer of golf swings with exact labels. Run `python -m samples.render --help`."""

from .clip import Clip, Options
from .files import write_clip, write_corpus

__all__ = ["Clip", "Options", "write_clip", "write_corpus"]
