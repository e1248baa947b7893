"""A swing's measures, each with its error bar. docs/measures.md defines them."""

from hogtrack.geometry import Geometry
from hogtrack.measures.body import measure_body
from hogtrack.measures.club import measure_club
from hogtrack.measures.instants import time_instants
from hogtrack.measures.playback import read_clock
from hogtrack.measures.sampling import Sampler
from hogtrack.measures.sheet import Sheet
from hogtrack.measures.speeds import measure_speeds
from hogtrack.measures.tempo import measure_tempo
from hogtrack.options import Options
from hogtrack.result import Measures, Swing

__all__ = ["measure"]


def measure(swing: Swing, options: Options | None = None) -> Measures:
    """Measure a swing from its tracks, joints and events. Of the options, `height` and `slowmo` count."""
    options = options or Options()
    geometry, sheet = Geometry(swing), Sheet(swing.view, options.height)
    instants = time_instants(geometry)
    clock, sampler = read_clock(instants, options.slowmo), Sampler(geometry, instants)
    measure_tempo(sheet, instants, clock)
    measure_speeds(sheet, geometry, instants, clock)
    measure_club(sheet, sampler)
    measure_body(sheet, sampler)
    return sheet.finished(clock.playback)
