"""Two swings side by side and in step, pausing at each event to mark what differs."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Bytes
from hogtrack.comparison.alignment import Aligned, warp
from hogtrack.comparison.findings import Comparison, Difference
from hogtrack.comparison.guide import first_changes
from hogtrack.comparison.panel import MARK_COLOUR, PANEL_SIZE, Panel
from hogtrack.errors import HogtrackError
from hogtrack.library.reference import Reference
from hogtrack.output.canvas import WHITE, strip, text_width, write_text
from hogtrack.output.framing import open_footage
from hogtrack.output.phases import event_title
from hogtrack.result import EVENTS, EventName
from hogtrack.video import write_video

_RATE = 30
_MOVE_FRAMES = 15  # from one event to the next, so that the downswing is as easy to follow as the rest
_PAUSE, _READING = 0.8, 3.0  # seconds at each event, and more for each piece of advice
_PAUSE_STEP = 0.2  # seconds; a still picture needs few frames
_CAPTION_SIZE = 2 * PANEL_SIZE[0], 132
_TEXT_HEIGHT, _TEXT_MARGIN = 17, 20


class Shot(NamedTuple):
    """The time to show of each swing. A shot with an `event` is a pause."""

    times: tuple[float, float]
    event: EventName | None = None


def plan_shots(own: Aligned, other: Aligned) -> list[Shot]:
    """From the first event that both swings show to the last. Neither swing ever runs backwards."""
    pairs = warp(own, other)
    pins = np.column_stack([own.key_times, other.key_times])
    pauses = [
        Shot(tuple(pin), name) for name, pin in zip(EVENTS, pins, strict=True) if np.isfinite(pin).all()
    ]
    shots = pauses[:1]
    for start, end in pairwise(pauses):
        times = np.linspace(start.times[0], end.times[0], _MOVE_FRAMES + 1)[1:-1]
        matched = np.interp(times, pairs[:, 0], pairs[:, 1])
        shots += [*map(Shot, zip(times, matched, strict=True)), end]
    return shots


def write_side_by_side(path: Path, own: Reference, other: Reference, comparison: Comparison) -> list[str]:
    """Write the video, and give a warning for each swing whose footage is gone, and is drawn as a figure."""
    swings = Aligned(own.swing), Aligned(other.swing)
    shots, warnings, panels = plan_shots(*swings), [], []
    with ExitStack() as files:
        for side, reference in enumerate((own, other)):
            footage = None
            try:
                if reference.video:
                    footage = files.enter_context(open_footage(reference.video, reference.video.path))
            except HogtrackError as error:
                warnings.append(f"{error}; the swing is drawn as a figure")
            title = "You" if side == 0 else reference.name if reference.name.isascii() else "Reference"
            mirrored = reference.swing.handedness != own.swing.handedness
            panels.append(Panel(swings[side], [shot.times[side] for shot in shots], footage, title, mirrored))
        size = _CAPTION_SIZE[0], PANEL_SIZE[1] + _CAPTION_SIZE[1]
        write_video(path, _images(shots, panels, first_changes(comparison.differences)), size, _RATE)
    return warnings


def _images(
    shots: list[Shot], panels: list[Panel], changes: list[Difference]
) -> Iterator[tuple[Bytes, float]]:
    clock = 0.0
    for shot in shots:
        # What concerns the whole swing is said at its end.
        here = [c for c in changes if shot.event and (c.event or shots[-1].event) == shot.event]
        marks = [point for change in here for point in change.points]
        image = np.vstack([np.hstack([panel.next_image(marks) for panel in panels]), _caption(shot, here)])
        pause_frames = round((_PAUSE + _READING * len(here)) / _PAUSE_STEP)
        for step in [_PAUSE_STEP] * pause_frames if shot.event else [1 / _RATE]:
            yield image, clock
            clock += step


def _caption(shot: Shot, changes: list[Difference]) -> Bytes:
    band = strip(*_CAPTION_SIZE)
    if shot.event:
        write_text(band, event_title(shot.event), _TEXT_MARGIN, 24, 19, WHITE)
    for row, change in enumerate(changes):
        height = _TEXT_HEIGHT
        while height > 8 and text_width(change.advice, height) > _CAPTION_SIZE[0] - 2 * _TEXT_MARGIN:
            height -= 1
        write_text(band, change.advice, _TEXT_MARGIN, 58 + 28 * row, height, MARK_COLOUR)
    return band
