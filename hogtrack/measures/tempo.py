"""The times of the backswing and the downswing, and their ratio."""

import math

from hogtrack.measures.instants import Instants
from hogtrack.measures.playback import Clock
from hogtrack.measures.sheet import Estimate, Sheet, WithheldError
from hogtrack.result import EventName

_PARTS: dict[str, tuple[EventName, EventName]] = {
    "backswing_time": ("address", "top"),
    "downswing_time": ("top", "impact"),
}


def measure_tempo(sheet: Sheet, instants: Instants, clock: Clock) -> None:
    for name, (start, end) in _PARTS.items():
        with sheet.attempt(name):
            duration, error = _duration(instants[start], instants[end])
            slowdown = clock.need_slowdown()
            sheet.write(name, Estimate(duration / slowdown, error / slowdown), "s")
    with sheet.attempt("tempo"):
        address, top, impact = instants["address"], instants["top"], instants["impact"]
        clock.need_even_speed()
        down = _duration(top, impact).value
        tempo = _duration(address, top).value / down
        # A later top both lengthens the backswing and shortens the downswing.
        error = math.hypot(address.error, (1 + tempo) * top.error, tempo * impact.error) / down
        sheet.write("tempo", Estimate(tempo, error), "ratio")


def _duration(start: Estimate, end: Estimate) -> Estimate:
    duration = Estimate(end.value - start.value, math.hypot(start.error, end.error))
    if duration.value <= duration.error:
        raise WithheldError("too few frames show it")
    return duration
