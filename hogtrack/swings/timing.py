"""Timing each event of a spotted swing, between frames."""

from collections.abc import Sequence

import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.moments import Tracks
from hogtrack.result import EVENTS, Event, EventName
from hogtrack.swings import context
from hogtrack.swings.spotting import AFTER_IMPACT, AFTER_TOP, LAST, TAKEAWAY, Spotted
from hogtrack.trees import Classifier

ADDRESS, TOP, IMPACT, FINISH = (EVENTS.index(name) for name in ("address", "top", "impact", "finish"))
FEATURES = context.FEATURES + 6
_LONG_WAIT = 2.0  # seconds
_TRUST = 0.5  # neighbouring moments make the same mistakes, so their log odds do not simply add up


def first_guesses(spotted: Spotted, count: int) -> dict[int, int]:
    """For each event that the swing shows, the first moment past it."""
    phases, guesses = spotted.phases, {}
    for event in range(ADDRESS + 1, FINISH):
        # Top and impact happen in every swing; the others only if their phases do.
        needed = event if event == AFTER_TOP else event + 1
        if phases[0] <= event < phases[-1] and (event in (TOP, IMPACT) or needed in phases):
            guesses[event] = spotted.start + int(np.searchsorted(phases, event + 1))
    if phases[0] == 1:
        guesses[ADDRESS] = spotted.start
    if spotted.stop < count and phases[-1] >= AFTER_IMPACT:
        guesses[FINISH] = spotted.stop
    return dict(sorted(guesses.items()))


def timing_table(table: Bytes, tracks: Tracks, spotted: Spotted) -> Bytes:
    """The context table, and each moment's time in the swing's own pace: the priors on durations."""
    times, last = tracks.times, len(tracks.times) - 1
    early, top, impact, late = (
        times[min(spotted.start + int(np.searchsorted(spotted.phases, phase)), last)]
        for phase in (2, AFTER_TOP, AFTER_IMPACT, LAST)
    )
    downswing, swing = max(impact - top, 1e-3), max(late - early, 1e-3)
    paced = [(times - top) / downswing * 16, (times - impact) / downswing * 16, (times - top) / swing * 64]
    paced += [(times - impact) / swing * 48, (times - early) / swing * 96, (times - late) / swing * 48]
    extra = np.zeros((len(paced), table.shape[1]), np.uint8)
    extra[:, : len(times)] = (np.array(paced) + 128).clip(0, 255)
    return np.vstack([table, extra])


def search_range(guesses: dict[int, int], event: int, count: int) -> tuple[int, int]:
    """The moments among which an event is looked for: up to the events on either side of it."""
    here = guesses[event]
    before = max((at for other, at in guesses.items() if other < event), default=None)
    after = min((at for other, at in guesses.items() if other > event), default=None)
    reach = (after or here) - (here if before is None else before) + 2
    start = here - reach if before is None else min(before, here - 2)
    stop = here + reach if after is None else max(after, here + 2)
    return max(start, 0), min(stop, count)


def time_events(
    table: Bytes, tracks: Tracks, spotted: Spotted, models: Sequence[Classifier]
) -> dict[EventName, Event | None]:
    """Each model says of a moment whether its event is past; the event is where that changes."""
    count = len(tracks.times)
    table, guesses = timing_table(table, tracks, spotted), first_guesses(spotted, count)
    ticks = [tick for moment in tracks.moments for tick in moment.ticks]
    times = np.array([tick.time for tick in ticks])
    # A change is first shown by one frame, so it came between that frame and the one before.
    firsts = np.cumsum([0] + [len(moment.ticks) for moment in tracks.moments])
    events: dict[EventName, Event | None] = dict.fromkeys(EVENTS)
    earliest = 0
    for event in guesses:
        start, stop = search_range(guesses, event, count)
        if event == ADDRESS:
            start = max(start, _after_last_wait(tracks, spotted))
        chances = _change_chances(models[event].log_odds(table, count)[start:stop])
        places = firsts[start : stop + 1] - (event == ADDRESS)
        median = places[np.searchsorted(chances.cumsum(), 0.5)]
        near = np.abs(places - median) <= max(1, (firsts[spotted.stop] - firsts[spotted.start]) // 40)
        place = max(float(np.average(places[near], weights=chances[near])), earliest)
        if round(place) < len(ticks):
            time = float(np.interp(place, np.arange(len(times)), times))
            events[EVENTS[event]] = Event(
                ticks[round(place)].frame, round(time, 4), round(float(chances[near].sum()), 3)
            )
            earliest = round(place) + 1
    return events


def _after_last_wait(tracks: Tracks, spotted: Spotted) -> int:
    """The moment after the last long stillness in the takeaway, or 0. Address cannot lie before that."""
    stop = spotted.start + int(np.searchsorted(spotted.phases, TAKEAWAY + 1))
    waits = np.flatnonzero(np.diff(tracks.times[:stop]) > _LONG_WAIT)
    return int(waits[-1]) + 1 if len(waits) else 0


def _change_chances(past: Floats) -> Floats:
    """The chance that each moment, or none of them, is the first past the event."""
    log_chances = -_TRUST * np.cumsum([0, *past])
    chances = np.exp(log_chances - log_chances.max())
    return chances / chances.sum()
