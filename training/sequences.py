"""Trains the models that read a whole swing: its phases, its view, and the timing of its events."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Bytes, Flags, Floats, Ints
from hogtrack.follower import Follower, Instant
from hogtrack.golfers.detector import Stance
from hogtrack.model_files import Models
from hogtrack.moments import Tracks
from hogtrack.result import EVENTS
from hogtrack.swings import context, timing
from hogtrack.swings.spotting import AFTER_TOP, BEFORE_IMPACT, IDLE, PHASES, Spotted
from hogtrack.swings.timing import ADDRESS, FINISH
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, boost, table_places, transposed
from training.corpus import Clip
from training.takes import Take, over_takes

_COPIES = {"clips": 10, "golfdb": 8}
_WRONG_HAND = -1  # the label of a swing's moments in a mirror: no phase, and not idle either
_MOST_MOMENTS = 24  # of one phase of one take


class Watched(NamedTuple):
    """The samples of one take."""

    phases: Samples
    labels: Ints
    face_on: Flags
    in_view: Flags
    events: list[Samples]


def train_sequences(clips: list[Clip], folder: Path, rng: np.random.Generator) -> dict[str, list[Classifier]]:
    """The models learn from what the tracker itself finds, with the finders in `folder`."""
    takes = [
        take for take in over_takes(partial(_watch, folder), clips, _COPIES, rng, "Swing samples") if take
    ]
    table, _, weights = transposed([take.phases for take in takes])
    labels, face_on, in_view = (np.concatenate([take[i] for take in takes]) for i in (1, 2, 3))
    places, recipe = table_places(context.FEATURES), Recipe(256, shrinkage=0.25, samples_per_tree=8000)
    phases = [
        boost(Samples(table, labels == phase, weights), places, recipe, rng, "phases")
        for phase in range(PHASES)
    ]
    view = boost(Samples(table, face_on, weights * in_view), places, Recipe(128), rng, "view")
    places, recipe = table_places(timing.FEATURES), Recipe(512, shrinkage=0.1, samples_per_tree=4000)
    events = [
        boost(transposed([take.events[event] for take in takes]), places, recipe, rng, name)
        for event, name in enumerate(EVENTS)
    ]
    return {"phases": phases, "view": [view], "events": events}


def _watch(folder: Path, take: Take) -> Watched | None:
    rng, clip = take.rng, take.clip
    elsewhere = rng.random() < 0.08  # a bystander or a bush, taken for a golfer
    tracks = _follow(take, Models(folder), elsewhere)
    if tracks is None:
        return None
    count, frames = len(tracks.times), np.array([moment.ticks[0].frame for moment in tracks.moments])
    step = float(np.median(np.diff(take.frames)))
    # A moment is past an event if the event's nearest frame is this one or an earlier one.
    past = frames >= clip.events[:, None] - step / 2 + 0.25
    past[ADDRESS] = frames > clip.events[ADDRESS] if clip.events[ADDRESS] >= 0 else True
    labels = np.zeros(count, int) if elsewhere else _phase_labels(past, clip.events)

    tables = context.context_tables(tracks)
    left_handed = take.mirrored != clip.left_handed
    right, wrong = tables[left_handed][:, :count].T, tables[not left_handed][:, :count].T
    sizes = np.bincount(labels)[labels]
    kept = rng.random(count) < np.where(labels == IDLE, 3, 1) * _MOST_MOMENTS / sizes
    mirrored = kept & (rng.random(count) < 0.4)
    weights = np.minimum(sizes, _MOST_MOMENTS) ** -0.5  # short phases must not be drowned
    rows = np.concatenate([labels[kept], np.where(labels == IDLE, IDLE, _WRONG_HAND)[mirrored]])
    phases = Samples(
        np.vstack([right[kept], wrong[mirrored]]),
        rows > 0,
        np.concatenate([weights[kept], weights[mirrored]]),
    )
    face_on = np.full(len(rows), clip.view == "face-on")
    events = _event_samples(take, tracks, tables[left_handed], labels, past)
    return Watched(phases, rows, face_on, (rows > IDLE) & (clip.view != "other"), events)


def _follow(take: Take, models: Models, elsewhere: bool) -> Tracks | None:
    rng, placed = take.rng, np.flatnonzero(~np.isnan(take.stances[:, 0]))
    if len(placed) < 2:
        return None
    x, y, height = take.stances[placed[0]]
    dx, dy, growth = rng.normal(0, (0.02, 0.025, 0.06))
    if elsewhere:
        dx, growth = rng.choice([-1, 1]) * rng.uniform(0.4, 0.9), rng.uniform(-0.9, 0)
    follower = None
    for index, (frame, time) in enumerate(zip(take.frames.tolist(), take.times.tolist(), strict=True)):
        if follower is None or (follower.stage.was_cut and index <= placed[0]):
            follower = Follower(
                Stance(x + dx * height, y + dy * height, height * np.exp(growth)), 1.0, models
            )
        if follower.stage.was_cut:
            break
        follower.watch(
            Instant(take.picture(index), frame, time, time - take.times[index - 1] if index else 1 / 30)
        )
    assert follower
    tracks = Tracks(follower.moments)
    # On golfers it has learned from, the tracker is better than it will be on others.
    if rng.random() < 0.4:
        for start in rng.integers(len(tracks.times), size=4):
            tracks.found[start : start + rng.integers(1, 10), 1] = np.nan
    if rng.random() < 0.1:
        tracks.found[:, 1] = np.nan
    tracks.found[..., :2] += rng.normal(0, rng.uniform(0, 0.25), tracks.found[..., :2].shape)
    tracks.found[..., 2] -= rng.uniform(0, 3)
    return tracks if len(tracks.times) > 8 else None


def _phase_labels(past: Flags, events: Floats) -> Ints:
    labels = np.zeros(past.shape[1], int)
    if np.isnan(events[ADDRESS]):  # the clip starts in the swing
        labels[:] = np.flatnonzero(~np.isnan(events))[0]
    for event in np.flatnonzero(~np.isnan(events)):
        labels[past[event]] = (event + 1) % PHASES
    if np.isnan(events[AFTER_TOP]):  # a chip has no mid-downswing
        labels[labels == AFTER_TOP] = BEFORE_IMPACT
    return labels


def _event_samples(take: Take, tracks: Tracks, table: Bytes, labels: Ints, past: Flags) -> list[Samples]:
    samples = [Samples(np.empty((0, timing.FEATURES), np.uint8), np.empty(0, bool), np.empty(0))] * len(
        EVENTS
    )
    swinging, count = np.flatnonzero(labels), len(labels)
    if not len(swinging):
        return samples
    # The first pass will not have the phases' ends exactly.
    phases = labels[swinging]
    slips = take.rng.normal(0, len(phases) / 80 + 0.4, PHASES)[phases]
    phases = np.maximum.accumulate(
        phases[np.rint(np.arange(len(phases)) + slips).clip(0, len(phases) - 1).astype(int)]
    )
    spotted = Spotted(int(swinging[0]), phases, False, 0)
    table, guesses = timing.timing_table(table, tracks, spotted), timing.first_guesses(spotted, count)
    for event in guesses:
        if np.isnan(take.clip.events[event]):
            continue
        moments = np.arange(*timing.search_range(guesses, event, count))
        away = np.abs(moments + 0.5 - np.argmax(past[event])) / max(len(phases) / 60, 1)
        # People labelled GolfDB; the ends of the other swings are much less sure.
        trust = 0.25 if event in (ADDRESS, FINISH) and take.clip.kind != "golfdb" else 1
        weights = trust * (0.15 + np.exp(-away / 3)) / max(len(phases) / 60, 1)
        samples[event] = Samples(table[:, moments].T.copy(), past[event, moments], weights)
    return samples
