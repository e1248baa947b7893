"""The panels, in the order in which the tracker works, with their captions."""

import cv2
import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.explain import panels
from hogtrack.explain.sighting import Sighting
from hogtrack.explain.views import CLUB, HANDS, WIDE
from hogtrack.model_files import Models
from hogtrack.output.canvas import strip, write_text
from hogtrack.tracking.candidates import HANDS_WINDOW, HEAD_WINDOW

_GAP = 16
_GREY = (190, 190, 190)


def draw_sheet(seen: Sighting, models: Models, bgr_matrix: Floats) -> bytes:
    """The sheet, as a PNG."""
    rows = [
        [
            (
                panels.golfer(seen, bgr_matrix),
                "1 The golfer",
                "The ACF body box; in white, the stage if it fits.",
            ),
            (
                panels.channels(seen, 3 * WIDE + 2 * _GAP),
                "2 ACF channels",
                "The stage, in cells of 4 pixels. The detector reads these channels of the whole frame.",
            ),
        ],
        [
            (
                panels.seeded_windows(seen),
                "3 Seeded windows",
                "From the body: hands in blue, head in orange.",
            ),
            (panels.glyphs(seen, of_change=False), "4 HOG", "Each cell's edges, about the chosen points."),
            (panels.glyphs(seen, of_change=True), "5 Its change", "Green edges came, and pink ones went."),
            (
                panels.prediction(seen),
                "6 Prediction",
                "Four past points, their parabola, the window searched.",
            ),
        ],
        [
            (
                panels.score_map(seen, models["hands"][0], HANDS_WINDOW, HANDS),
                "7 Score of hands",
                "From purple (log odds -4) to yellow (8).",
            ),
            (
                panels.score_map(seen, models["head"][0], HEAD_WINDOW, CLUB),
                "8 Score of club heads",
                "The cascade rejected the uncoloured cells.",
            ),
            (panels.shaft(seen), "9 Shaft evidence", "The ridge from hands to head; grey is past the head."),
            (panels.candidates(seen), "10 Candidates", "Rings were kept. Discs are on the best path."),
        ],
    ]
    body = [np.hstack([_captioned(*panel) for panel in row]) for row in rows]
    title, first = strip(body[0].shape[1], 52), seen.moment.ticks[0].frame
    repeat = f". It hardly differs from frame {first}, whose search is shown" if first != seen.frame else ""
    write_text(title, f"Frame {seen.frame} at {seen.time:.3f} s{repeat}", _GAP // 2, 28, 20)
    return cv2.imencode(".png", _padded(np.vstack([title, *body])))[1].tobytes()


def _captioned(panel: Bytes, title: str, caption: str) -> Bytes:
    heading = strip(panel.shape[1], 48)
    write_text(heading, title, 0, 12, 14)
    write_text(heading, caption, 0, 34, 10, _GREY)
    return _padded(np.vstack([heading, panel]))


def _padded(image: Bytes) -> Bytes:
    padded = strip(image.shape[1] + _GAP, len(image) + _GAP)
    padded[_GAP // 2 : -_GAP // 2, _GAP // 2 : -_GAP // 2] = image
    return padded
