"""Trains the models that read a whole swing: its phases, its view, and the timing of its events."""

from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Bytes, Flags, Floats, Ints
from hogtrack.follower import Follower, Instant
from hogtrack.golfers.detector import Stance
from hogtrack.golfers.stage import CENTRE, Stage
from hogtrack.model_files import Models
from hogtrack.moments import Moment, Tracks
from hogtrack.result import EVENTS
from hogtrack.swings import context, timing
from hogtrack.swings.spotting import AFTER_TOP, BEFORE_IMPACT, IDLE, PHASES, Spotted
from hogtrack.swings.timing import ADDRESS, FINISH
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, table_places, transposed
from training.job import Job
from training.takes import STANCE_ERROR, Plan, Take

_PLAN = Plan({"clips": 8, "golfdb": 5}, slow_share=0.45, most_backdrop=0.4, keeps_labels=False)
_WRONG_HAND = -1  # the label of a swing's moments in a mirror: no phase, and not idle either
_VERSIONS = 2  # of each tracked take
_MOST_MOMENTS = 14  # of one phase of one take


class Watched(NamedTuple):
    """The samples of one take."""

    phases: Samples
    labels: Ints
    face_on: Flags
    in_view: Flags
    events: list[Samples]


def train_sequences(job: Job) -> dict[str, list[Classifier]]:
    """The models learn from what the tracker itself finds, with the job's finders."""
    watched = job.over_takes(
        partial(_watch, job.folder), _PLAN, "Swing samples", lambda clip: clip.has_phases
    )
    takes = list(chain.from_iterable(watched))
    if not takes:
        return job.keep("phases", "view", "events")
    table, _, weights = transposed([take.phases for take in takes])
    labels = np.concatenate([take.labels for take in takes])
    face_on = np.concatenate([take.face_on for take in takes])
    in_view = np.concatenate([take.in_view for take in takes])
    places, recipe = table_places(context.FEATURES), Recipe(320, shrinkage=0.2, samples_per_tree=8000)
    problems = [(Samples(table, labels == phase, weights), places) for phase in range(PHASES)]
    phases = job.boost_each(["phases"], problems, recipe)
    view = job.boost("view", Samples(table, face_on, weights * in_view), places, Recipe(128))
    places, recipe = table_places(timing.FEATURES), Recipe(384, shrinkage=0.12, samples_per_tree=4000)
    problems = [(transposed([take.events[event] for take in takes]), places) for event in range(len(EVENTS))]
    events = job.boost_each(["events"], problems, recipe)
    return {"phases": phases, "view": [view], "events": events}


def _watch(folder: Path, take: Take) -> list[Watched]:
    elsewhere = take.rng.random() < 0.08  # a bystander or a bush, taken for a golfer
    moments = _follow(take, Models(folder), elsewhere)
    versions = [_spoiled(moments, take.rng) for _ in range(_VERSIONS)] if moments else []
    return [_samples(take, tracks, elsewhere) for tracks in versions if len(tracks.times) > 8]


def _samples(take: Take, tracks: Tracks, elsewhere: bool) -> Watched:
    rng, clip = take.rng, take.clip
    count, frames = len(tracks.times), np.array([moment.ticks[0].frame for moment in tracks.moments])
    step = float(np.median(np.diff(take.frames)))
    # A moment is past an event if the event's nearest frame is this one or an earlier one.
    past = frames >= clip.events[:, None] - step / 2 + 0.25
    past[ADDRESS] = frames > clip.events[ADDRESS] if clip.events[ADDRESS] >= 0 else True
    labels = np.zeros(count, int) if elsewhere else _phase_labels(past, clip.events)

    tables = context.context_tables(tracks)
    left_handed = take.left_handed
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


def _follow(take: Take, models: Models, elsewhere: bool) -> list[Moment]:
    rng, placed = take.rng, np.flatnonzero(take.placed)
    if len(placed) < 2:
        return []
    dx, dy, growth = rng.normal(0, STANCE_ERROR)
    if elsewhere:
        dx, growth = rng.choice([-1, 1]) * rng.uniform(0.4, 0.9), rng.uniform(-0.9, 0)
    follower = None
    for index, (frame, time) in enumerate(zip(take.frames.tolist(), take.times.tolist(), strict=True)):
        if follower is None or (follower.stage.was_cut and index <= placed[0]):
            follower = Follower(Stage(Stance(*take.stances[placed[0]]).nudged(dx, dy, growth), 1.0), models)
        if follower.stage.was_cut:
            break
        follower.watch(
            Instant(take.picture(index), frame, time, time - take.times[index - 1] if index else 1 / 30)
        )
    assert follower
    return follower.moments


def _spoiled(moments: list[Moment], rng: np.random.Generator) -> Tracks:
    """Tracks as they are on unseen golfers, and in a clip or a stream that is cut short."""
    count = len(moments)
    start = rng.integers(int(count * 0.6) + 1) if rng.random() < 0.2 else 0
    stop = rng.integers(start, count) + 1 if rng.random() < 0.25 else count
    found = Tracks(moments).found

    def stretch(longest: int) -> slice:
        first = rng.integers(count)
        return slice(first, first + rng.integers(longest + 1) + 1)

    for _ in range(4 * (rng.random() < 0.4)):
        found[stretch(9), 1] = np.nan
    if rng.random() < 0.1:
        found[:, 1] = np.nan
    for _ in range(2 * (rng.random() < 0.3)):  # the hands are lost, or a head is taken for them
        lost = found[stretch(count // 3)]
        place = rng.normal((CENTRE[0], CENTRE[1] - 17, 1.5), (6, 6, 2)) if rng.random() < 0.6 else np.nan
        lost[:, 0], lost[:, 1] = place, np.nan
    if rng.random() < 0.3:  # the stage is moved to catch up with the detector
        found[rng.integers(count) :, :, :2] += rng.normal(0, 2.5, 2)
    found[..., :2] += rng.normal(0, rng.uniform(0, 0.3), found[..., :2].shape)
    found[..., 2] -= rng.uniform(0, 2)
    return Tracks(moments[start:stop], found[start:stop])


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
    samples = [Samples.empty(timing.FEATURES)] * len(EVENTS)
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
