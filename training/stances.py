"""Where the golfer stands in each frame: by the joints, or else by a body box or the shipped detector."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from hogtrack.arrays import Floats, Ints
from hogtrack.errors import HogtrackError
from hogtrack.golfers.detector import FORWARD_LEAN, Stance, detect_golfers
from hogtrack.golfers.stage import Stage
from hogtrack.labels import Labels
from hogtrack.model_files import load_models
from hogtrack.picture import Picture
from hogtrack.result import JOINTS
from hogtrack.video import VideoFile
from training.clip import HANDS, Clip

_HEAD, _ANKLES = JOINTS.index("head"), [JOINTS.index("left_ankle"), JOINTS.index("right_ankle")]
_ABOVE_ANKLES = 0.4  # heights, as a Stance is defined
_LOOKS = 9  # frames of a swing that the detector is shown
_LEAST_SCORE = -1.5
_ARMS_REACH = 0.7  # heights from the stance to the hands, at most
# About the labelled frames, in seconds and as a share of their span, whichever is more.
_LEAD_IN = 0.5, 0.25  # placed too, since motion is measured against earlier frames
_MARGIN = 2.0, 0.5  # kept of the video, as idling; further off there may be other swings


def stances_from_joints(labels: Labels, joints: Floats) -> Floats:
    """A stance for each frame from the first to the last that has a head and ankles."""
    stances = np.full((len(joints), 3), np.nan)
    posed = np.flatnonzero(~np.isnan(joints[:, [_HEAD, *_ANKLES]]).any(axis=(1, 2)))
    if not len(posed):
        return stances
    ankles = joints[posed][:, _ANKLES]
    height = labels.golfer_height
    if height is None:
        # Before the top, head to ankle is this share of the height in the clips that give both.
        early = posed <= max(labels.events.get("top") or 0, posed[0])
        share = 0.85 if labels.view == "down-the-line" else 0.81
        height = np.median((ankles[..., 1].max(axis=1) - joints[posed, _HEAD, 1])[early]) / share
    padded = np.pad(ankles.mean(axis=1), ((4, 4), (0, 0)), mode="edge")
    steady = np.median(np.lib.stride_tricks.sliding_window_view(padded, 9, axis=0), axis=2)
    span = np.arange(posed[0], posed[-1] + 1)
    stances[span, 0] = np.interp(span, posed, steady[:, 0])
    stances[span, 1] = np.interp(span, posed, steady[:, 1]) - _ABOVE_ANKLES * height
    stances[span, 2] = height
    return stances


def stance_of_still(joints: Floats, height: float) -> Floats:
    x, y = joints[_ANKLES].mean(axis=0)
    return np.array([[x, y - _ABOVE_ANKLES * height, height]])


def needs_placing(clip: Clip) -> bool:
    """Whether it is a swing whose joints do not tell, all along, where the golfer stands."""
    return clip.is_swing and (clip.is_sparse or not clip.placed.any())


def placed(clip: Clip) -> Clip | None:
    """The labelled part of a swing, with the golfer placed as the camera moves; None if none is found."""
    labelled = np.flatnonzero(clip.checked | ~np.isnan(clip.points).all(axis=(1, 2)))
    marked = np.union1d(labelled, clip.events[~np.isnan(clip.events)]).astype(int)
    with VideoFile(clip.path) as video:
        rate = video.nominal_rate
    lead_in, margin = (
        round(max(seconds * rate, share * np.ptp(marked))) for seconds, share in (_LEAD_IN, _MARGIN)
    )
    span = range(max(marked[0] - lead_in, 0), marked[-1] + 1)
    sightings = _given(clip, labelled[0] if len(labelled) else marked[0]) or _detected(clip, marked)
    if not sightings:
        return None
    frames, seen = np.array(list(sightings)), np.array(list(sightings.values()))
    shifts = _camera_shifts(clip, span, Stance(*np.median(seen, axis=0).tolist()), marked[0])
    stances = shifts + np.nanmedian(seen - shifts[frames], axis=0)
    stances[:, 2] = clip.labels.golfer_height or stances[:, 2]
    return _trimmed(replace(clip, stances=stances), max(marked[0] - margin, 0), marked[-1] + 1 + margin)


def _given(clip: Clip, first: int) -> dict[int, Stance]:
    """The stances that the labels give, by frame."""
    if clip.placed.any():
        return {frame: Stance(*clip.stances[frame]) for frame in np.flatnonzero(clip.placed).tolist()}
    if not clip.labels.body:
        return {}
    x, y, width, height = clip.labels.body
    lean = FORWARD_LEAN * (clip.view == "down-the-line") * (1 if clip.left_handed else -1)
    return {first: Stance(x + width / 2 + lean * height, y + height / 2, height)}


def _detected(clip: Clip, marked: Ints) -> dict[int, Stance]:
    """On some of the marked frames, the likeliest golfer who could hold the labelled hands."""
    with_hands = marked[~np.isnan(clip.points[marked, HANDS, 0])]
    frames = with_hands if len(with_hands) else marked
    chosen = frames[np.linspace(0, len(frames) - 1, _LOOKS).round().astype(int)]
    sightings = {}
    for frame, picture in _pictures(clip, range(chosen[0], chosen[-1] + 1)):
        for stance, score in detect_golfers(picture, load_models()["golfer"][0]) if frame in chosen else ():
            reach = np.nan_to_num(np.hypot(*(clip.points[frame, HANDS] - stance[:2])))
            if score >= _LEAST_SCORE and reach < _ARMS_REACH * stance.height:
                sightings[frame] = stance
                break
    return sightings


def _camera_shifts(clip: Clip, span: range, stance: Stance, first_marked: int) -> Floats:
    """For each frame of the span, what the camera's motion adds to a stance; NaN for the other frames."""
    shifts = np.full((len(clip.points), 3), np.nan)
    stage = None
    for frame, picture in _pictures(clip, span):
        stage = stage or Stage(stance, picture.pixel_aspect)
        here = stage.placement.stance
        stage.shoot(picture)
        if stage.was_cut:
            if frame <= first_marked:  # the lead-in was another scene
                shifts[:] = np.nan
            stage = Stage(here, picture.pixel_aspect)
        shifts[frame] = np.subtract(stage.placement.stance, stance)
    return shifts


def _pictures(clip: Clip, span: range) -> Iterator[tuple[int, Picture]]:
    frame = -1
    with VideoFile(clip.path) as video:
        for frame, (picture, _) in enumerate(islice(video.pictures(), span.stop)):
            if frame in span:
                yield frame, picture
    if frame < span[-1]:
        raise HogtrackError(f"{clip.path}: the file is damaged, and its labelled frame {span[-1]} is missing")


def _trimmed(clip: Clip, start: int, stop: int) -> Clip:
    rows = {name: getattr(clip, name)[start:stop] for name in ("points", "stances", "club_out", "checked")}
    return replace(clip, **rows, events=clip.events - start, first_frame=start)
