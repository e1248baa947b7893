"""A swing's two pictures: its paths, and its eight events side by side."""

from collections.abc import Iterable

import cv2
import numpy as np

from hogtrack.arrays import Bytes
from hogtrack.output.canvas import INK, Canvas, Colour, jpeg, strip, text_width, write_text
from hogtrack.output.drawing import PHASE_COLOURS, Paths, draw_club
from hogtrack.output.framing import fitted_size, framing, pictures_of
from hogtrack.output.phases import event_title
from hogtrack.result import EVENTS, EventName, Frame, Swing
from hogtrack.video import VideoFile

_PATHS_SIDE = 1200
_TILE_SIDE = 520
_TILES_ACROSS = 4
_GREY: Colour = (165, 160, 155)


def draw_stills(video: VideoFile, swing: Swing) -> tuple[bytes, bytes]:
    """The picture of the paths and the sequence picture, as JPEG."""
    paths = Paths(swing)
    region = framing(swing, paths, (video.width, video.height))
    tile_size = fitted_size(region, video.pixel_aspect, _TILE_SIDE)
    by_number = {frame.frame: frame for frame in swing.frames}
    moments = {name: by_number.get(event.frame) for name, event in swing.events.items() if event}
    backdrop = moments.get("top") or moments.get("address") or swing.frames[0]
    wanted = [(None, backdrop), *((name, frame) for name, frame in moments.items() if frame)]
    wanted.sort(key=lambda item: item[1].time)

    images: dict[EventName | None, Bytes] = {}
    pictures = pictures_of(video, [frame for _, frame in wanted])
    for (name, frame), picture in zip(wanted, pictures, strict=True):
        size = tile_size if name else fitted_size(region, video.pixel_aspect, _PATHS_SIDE)
        canvas = Canvas(picture, video.bgr_matrix, region, size)
        if name:
            canvas.unit *= 1.3  # tiles are looked at small
            paths.draw(canvas, until=frame.time)
        else:
            canvas.image -= canvas.image // 6  # a dimmer backdrop brings the paths out
            paths.draw(canvas)
        draw_club(canvas, frame)
        images[name] = canvas.image

    tiles = [_tile(name, images.get(name), moments.get(name), tile_size) for name in EVENTS]
    rows = [np.hstack(tiles[first : first + _TILES_ACROSS]) for first in range(0, len(tiles), _TILES_ACROSS)]
    return jpeg([images[None], _legend(images[None].shape[1])]), jpeg(rows)


def _tile(name: EventName, image: Bytes | None, frame: Frame | None, size: tuple[int, int]) -> Bytes:
    width, height = size
    if image is None:
        image = strip(width, height) + 14
    caption = strip(width, 62)
    write_text(caption, event_title(name), 12, 20, 15)
    write_text(
        caption, f"frame {frame.frame}, {frame.time:.2f} s" if frame else "not found", 12, 44, 11, _GREY
    )
    framed = cv2.copyMakeBorder(np.vstack([image, caption]), 4, 0, 2, 2, cv2.BORDER_CONSTANT, value=INK)
    return np.asarray(framed, np.uint8)


def _legend(width: int) -> Bytes:
    entries: Iterable[tuple[str, Colour]] = [*PHASE_COLOURS.items(), ("Inferred", _GREY)]
    size = max(4, min(15, width // 52))
    band, middle = strip(width, 4 * size), 2 * size
    left = (width - sum(text_width(text, size) + 5 * size for text, _ in entries)) // 2 + size
    for text, colour in entries:
        for start, end in [(0, 0.6), (1.4, 2)] if text == "Inferred" else [(0, 2)]:
            ends = [(left + round(place * size), middle) for place in (start, end)]
            cv2.line(band, ends[0], ends[1], colour, max(1, size // 4), cv2.LINE_AA)
        left = write_text(band, text, left + 3 * size, middle, size) + 2 * size
    return band
