"""The panels of the sheet, each as a BGR image."""

import cv2
import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.explain.sighting import Sighting
from hogtrack.explain.views import BODY, CLUB, HANDS, HIGH, WIDE, View, enlarged, labelled, outline
from hogtrack.features.channels import CELL, CHANNELS, ORIENTATIONS, ORIENTED, U, V
from hogtrack.golfers.detector import BODY_WIDTH
from hogtrack.golfers.stage import CENTRE, COLUMNS, GOLFER_HEIGHT, ROWS
from hogtrack.output.canvas import WHITE, Canvas, Colour, strip, write_text
from hogtrack.picture import Region
from hogtrack.tracking.candidates import HANDS_WINDOW, HEAD_WINDOW
from hogtrack.tracking.evidence import CONTRAST, HOG_CHANGE
from hogtrack.tracking.pairs import SHAFT_SEGMENTS, shaft_ridges
from hogtrack.tracking.predictor import predict
from hogtrack.trees import PER_LOGIT, REJECTED, Classifier, Window

_BODY_BOX = np.add(outline(-BODY_WIDTH / 2, -0.5, BODY_WIDTH / 2, 0.5) * GOLFER_HEIGHT, CENTRE)
_CHANNEL_NAMES = ["Y", "U", "V", "magnitude", *(f"gradient at {30 * bin} deg" for bin in range(ORIENTATIONS))]
_PARTS = (("hands", HANDS), ("club", CLUB))
_PATCH = 9  # cells
_GAINED, _LOST = (120, 235, 120), (230, 90, 255)
_SCORE_RANGE = -4, 8  # log odds


def golfer(seen: Sighting, bgr_matrix: Floats) -> Bytes:
    picture, placement = seen.picture, seen.moment.ticks[-1].placement
    shown_width = picture.width * picture.pixel_aspect
    scale = min(WIDE / shown_width, HIGH / picture.height)
    width, height = max(int(shown_width * scale), 1), max(int(picture.height * scale), 1)
    canvas = Canvas(picture, bgr_matrix, Region(0, 0, picture.width, picture.height), (width, height))
    for box, colour in (_BODY_BOX, BODY), (outline(0, 0, COLUMNS, ROWS), WHITE):
        canvas.lines([box * placement[2:] + placement[:2]], colour, 4)
    panel = strip(WIDE, HIGH)
    panel[(HIGH - height) // 2 :, (WIDE - width) // 2 :][:height, :width] = canvas.image
    return panel


def channels(seen: Sighting, width: int) -> Bytes:
    tiles = []
    for index, name in enumerate(_CHANNEL_NAMES):
        plane = seen.evidence.planes[index]
        if index in (U, V):
            plane = (3 * plane.astype(int) - 256).clip(0, 255).astype(np.uint8)
        elif index >= ORIENTED:
            plane = (16 * np.sqrt(plane)).astype(np.uint8)
        tiles.append(labelled(enlarged(plane, (WIDE // 2, HIGH // 2)), name))
    panel, step = strip(width, HIGH), (width - WIDE // 2) // (CHANNELS // 2 - 1)
    for index, tile in enumerate(tiles):
        row, column = divmod(index, CHANNELS // 2)
        panel[row * HIGH // 2 :, column * step :][: HIGH // 2, : WIDE // 2] = tile
    return panel


def seeded_windows(seen: Sighting) -> Bytes:
    view = View(seen.evidence.images[0])
    view.lines([_BODY_BOX], BODY, 2)
    view.box(HANDS_WINDOW.clipped(*seen.moment.visible), HANDS, 2)
    view.box(HEAD_WINDOW.clipped(*seen.moment.visible), CLUB, 2)
    return view.image


def glyphs(seen: Sighting, of_change: bool) -> Bytes:
    """For hands and club, the patch beside a star for each of its cells. A stroke lies along an edge."""
    planes, size, rows = seen.evidence.planes, (WIDE // 2, HIGH // 2), []
    values = 2 * (planes[HOG_CHANGE:CONTRAST] - 128.0) if of_change else planes[ORIENTED:CHANNELS] * 1.0
    angles = np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS
    strokes = 0.45 * np.column_stack([-np.sin(angles), np.cos(angles)])
    for (name, colour), point in zip(_PARTS, seen.chosen, strict=True):
        if np.isnan(point[0]):
            rows.append(labelled(strip(WIDE, size[1]), f"{name}: not seen", colour))
            continue
        left, top = (point[:2].astype(int) - _PATCH // 2).clip(0, (COLUMNS - _PATCH, ROWS - _PATCH))
        cells = Region(left, top, _PATCH, _PATCH)
        patch, stars = (
            View(seen.evidence.images[int(of_change)], 1, cells, size),
            View(planes[0], 0, cells, size),
        )
        shown = values[:, top : top + _PATCH, left : left + _PATCH]
        for flat in np.argsort(abs(shown), axis=None):  # the strongest are drawn last
            bin, y, x = np.unravel_index(flat, shown.shape)
            value, centre = shown[bin, y, x], np.array([left + x + 0.5, top + y + 0.5])
            ink = (_GAINED if value > 0 else _LOST) if of_change else WHITE
            stars.lines(
                [[centre - strokes[bin], centre + strokes[bin]]], ink, 1, min(float(abs(value)) / 110, 1)
            )
        title = f"{name}: three-frame difference" if of_change else name
        rows.append(np.hstack([labelled(patch.image, title, colour), stars.image]))
    return np.vstack(rows)


def prediction(seen: Sighting) -> Bytes:
    view, now = View(seen.evidence.images[0], 0.45), seen.moment.ticks[0].time
    for (_, colour), trail, window in zip(_PARTS, seen.trails, seen.searched.windows, strict=True):
        view.box(window.clipped(*seen.moment.visible), colour)
        if len(trail):
            curve = np.array([predict(trail.tolist(), time) for time in np.linspace(trail[0, 0], now, 40)])
            view.lines([curve.clip(-COLUMNS, 2 * COLUMNS)], colour, 2)
            for point in trail[:, 1:]:
                view.dot(point, colour, 3)
            view.dot(curve[-1].clip(-COLUMNS, 2 * COLUMNS), WHITE, 6, filled=False)
    return view.image


def score_map(seen: Sighting, model: Classifier, window: Window, colour: Colour) -> Bytes:
    """Every cell that the soft cascade lets through, of which tracking finishes only the best."""
    view, window = View(seen.evidence.images[0], 0.4), window.clipped(*seen.moment.visible)
    scores = np.full((ROWS, COLUMNS), REJECTED, np.int16)
    scores[window.top : window.bottom, window.left : window.right] = model.scan(seen.evidence.planes, window)
    levels = np.interp(scores / PER_LOGIT, _SCORE_RANGE, (50, 255)).astype(np.uint8)
    heat = enlarged(np.asarray(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO), np.uint8), (WIDE, HIGH))
    alive = enlarged((scores != REJECTED).astype(np.uint8), (WIDE, HIGH))
    np.copyto(view.image, heat, where=alive > 0)
    view.box(window, colour)
    return view.image


def shaft(seen: Sighting) -> Bytes:
    """Each image, straightened from the hands to a quarter past the head, over the ridge found along it."""
    if np.isnan(seen.chosen[1, 0]):
        return labelled(strip(WIDE, HIGH), "club: not seen", CLUB)
    panel, band, ends = strip(WIDE, HIGH), HIGH // 3, seen.chosen[:, :2]
    along = (ends[1] - ends[0]) * CELL * 1.25 / WIDE
    across = np.array([-along[1], along[0]])
    warp = np.column_stack([along, across, ends[0] * CELL - 0.5 - 40 * across])
    names = "brightness", "three-frame difference", "difference from the background"
    for row, (name, ridges) in enumerate(zip(names, shaft_ridges(seen.evidence, ends.ravel()), strict=True)):
        straight = cv2.warpAffine(seen.evidence.images[row], warp, (WIDE, 72), flags=cv2.WARP_INVERSE_MAP | 1)
        part = panel[row * band : (row + 1) * band]
        part[:72] = straight[..., None]
        labelled(part, name)
        for segment, ridge in enumerate(ridges.tolist()):
            left, right = (WIDE * edge // SHAFT_SEGMENTS for edge in (segment, segment + 1))
            colour = CLUB if segment < SHAFT_SEGMENTS - 2 else (150, 150, 150)
            part[76 : 77 + min(ridge, 80) * 50 // 80, left + 2 : right - 2] = colour
    return panel


def candidates(seen: Sighting) -> Bytes:
    view, (hands, clubs) = View(seen.evidence.images[0]), seen.moment.step.candidates
    view.lines([[hands[int(club[3]), :2], club[:2]] for club in clubs], CLUB, 1, 0.45)
    for rows, colour in (seen.searched.heads, CLUB), (hands, HANDS):
        for point in rows:
            view.dot(point, colour, 7, filled=False)
    if not np.isnan(seen.chosen[1, 0]):
        view.lines([seen.chosen[:, :2]], WHITE, 2)
    view.image[:42] //= 3
    for line, ((name, colour), point, count) in enumerate(
        zip(_PARTS, seen.chosen, (len(hands), len(clubs)), strict=True)
    ):
        verdict = "none chosen" if np.isnan(point[0]) else f"chosen at log odds {point[2]:.1f}"
        write_text(view.image, f"{name}: {count} kept, {verdict}", 6, 12 + 18 * line, 10, colour)
        if not np.isnan(point[0]):
            view.dot(point, colour, 6)
    return view.image
