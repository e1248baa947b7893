"""The choices a user can make about an analysis."""

from pathlib import Path
from typing import Literal

import msgspec

from hogtrack.result import Handedness, View

Method = Literal["default", "paper"]
Fill = Literal["linear", "cubic", "nearest", "previous", "next"]


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """Settings of a Tracker. Whatever is left at None is found automatically."""

    method: Method = "default"
    models: Path | None = None  # a folder of the user's own models
    view: View | None = None
    handedness: Handedness | None = None
    golfer: tuple[float, float] | None = None  # follow only the golfer nearest this pixel
    height: float | None = None  # the golfer's height in metres
    slowmo: float | None = None  # how many times slower than life the video plays
    pose: str | None = None  # the plugins to use, by name
    events: str = "boosted"
    keypoints: Path | None = None  # a file of poses made elsewhere; `analyze` also takes a folder of them
    refine: bool = True  # whether to correct the joints' inversions and outliers, and fill their gaps
    fill: Fill = "linear"
    lag: float = 0.2  # seconds by which live points trail the newest frame

    @property
    def pose_plugin(self) -> str:
        return self.pose or ("keypoints" if self.keypoints else "trees")
