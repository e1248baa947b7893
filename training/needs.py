"""Which models a corpus has too few labels for."""

import numpy as np

from hogtrack.result import EVENTS
from training.clip import CLUB, HANDS, POINTS, Clip
from training.job import part_name
from training.outliers import has_pose_track

# Low bars, which keep out only what cannot work even on like footage. A good model needs far more.
_SWINGS, _FRAMES, _POSED_FRAMES = 2, 20, 1000


def shortfalls(clips: list[Clip]) -> dict[str, str]:
    """For each model, or part of one, that cannot be trained on these clips, the reason."""
    found: dict[str, str] = {}

    def need(name: str, least: int, count: int, what: str) -> None:
        if count < least:
            found.setdefault(name, f"needs {least} {what}, and the corpus has {count}")

    def frames_with(points: list[int], among: list[Clip]) -> int:
        return sum(
            int((clip.placed & ~np.isnan(clip.points[:, points, 0]).any(axis=1)).sum()) for clip in among
        )

    swings = [clip for clip in clips if clip.is_swing]
    need("golfer", _SWINGS, len(swings), "swings")
    for names, points, what in (
        (("hands", "arms"), [HANDS], "the hands"),
        (("head",), [CLUB], "the club"),
        (("club",), [HANDS, CLUB], "the hands and the club"),
    ):
        for name in names:
            need(name, _FRAMES, frames_with(points, clips), f"frames with {what}")
    filmed = [clip for clip in swings if clip.kind == "clips"]
    for number, (point, what) in enumerate(((HANDS, "the hands"), (CLUB, "the club"))):
        need(part_name("paper", number), _FRAMES, frames_with([point], filmed), f"frames with {what}")

    phased = [clip for clip in swings if clip.has_phases]
    for name in ("phases", "view", "events"):
        need(name, _SWINGS, len(phased), "swings with every event but the finish given, as a frame or null")
    for number, event in enumerate(EVENTS):
        shown = sum(not np.isnan(clip.events[number]) for clip in phased)
        need(part_name("events", number), _SWINGS, shown, f"swings with a frame for {event}")
        if event != "finish":
            need("phases", _SWINGS, shown, f"swings with a frame for {event}")
    for view in ("face-on", "down-the-line"):
        need("view", _SWINGS, sum(clip.view == view for clip in phased), f"{view} swings with events")

    whole_pose = list(range(HANDS, len(POINTS)))
    for among, what in ((swings, "and every joint"), (phased, "and every joint, in swings with events")):
        need("pose", _POSED_FRAMES, frames_with(whole_pose, among), f"frames with the hands {what}")
    need("outliers", _SWINGS, sum(map(has_pose_track, swings)), "swings with joints on most frames")
    return found
