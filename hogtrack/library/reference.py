"""A swing to compare with. It is also the form of a library entry on disk."""

from typing import Literal

import msgspec

from hogtrack.result import Swing, Video

FORMAT = 1

Gender = Literal["female", "male"]
Source = Literal["tour", "own", "given"]  # shipped, in the user's library, or named for one comparison


class Reference(msgspec.Struct, kw_only=True):
    """A named swing. `video` is None where there is no footage."""

    format: int = FORMAT
    name: str
    source: Source = "given"
    gender: Gender | None = None  # only ever what the user said
    club: str | None = None
    video: Video | None = None
    swing: Swing
