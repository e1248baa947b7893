"""The shaft's angle, the lag, and the swing plane."""

import cmath
import math

import numpy as np

from hogtrack.geometry import angle_at, wrapped
from hogtrack.measures.sampling import Quantity, Sampler
from hogtrack.measures.sheet import DOWN_THE_LINE, FACE_ON, SQUARE_VIEWS, Estimate, Sheet, WithheldError
from hogtrack.result import EVENTS, EventName

_SHAFT = ("hands", "club")
_SHORTEST = 0.2  # golfer heights; a shaft that looks shorter points too nearly at the camera
_ACROSS = 0.012  # golfer heights: the error in where one end lies across the shaft's line
_LAG_ERROR = 4.0  # degrees
# Each event's shaft angle lies within half a turn of this, so that like swings never differ by a turn.
_USUAL_TURN = dict(zip(EVENTS, (0, 90, 160, 165, 140, 0, -90, -170), strict=True))


def measure_club(sheet: Sheet, sampler: Sampler) -> None:
    geometry = sampler.geometry
    shaft = geometry["club"] - geometry["hands"]
    turned_back = Quantity(geometry.shaft_angle(), _SHAFT, 0.0, is_direction=True)
    length = Quantity(np.abs(shaft), _SHAFT, 0.0)

    def shaft_angle(event: EventName) -> Estimate:
        angle, error = sampler.at(turned_back, event)
        if (shown := sampler.at(length, event).value) < _SHORTEST:
            raise WithheldError("the shaft points too nearly along the line of sight")
        usual = _USUAL_TURN[event]
        return Estimate(usual + wrapped(angle - usual), math.hypot(error, math.degrees(_ACROSS / shown)))

    for event in EVENTS:
        with sheet.attempt(name := f"shaft_angle_{event}"):
            sheet.need_view(SQUARE_VIEWS)
            sheet.write(name, shaft_angle(event), "deg")

    with sheet.attempt("lag_angle"):
        sheet.need_view(FACE_ON)
        shaft_angle("mid_downswing")  # only to check that the shaft shows
        lag = angle_at(geometry["lead_shoulder"], geometry["hands"], geometry["club"])
        sheet.write(
            "lag_angle",
            sampler.at(Quantity(lag, (*_SHAFT, "lead_shoulder"), _LAG_ERROR), "mid_downswing"),
            "deg",
        )

    with sheet.attempt("swing_plane", "plane_offset"):
        sheet.need_view(DOWN_THE_LINE)
        angle, error = shaft_angle("address")
        plane = Estimate(90 + angle, error)
        if not 0 < plane.value < 90:
            raise WithheldError("the shaft does not slope down to the ball at address")
        sheet.write("swing_plane", plane, "deg")
        sheet.write("plane_offset", _plane_offset(sampler, plane), "heights")


def _plane_offset(sampler: Sampler, plane: Estimate) -> Estimate:
    """How far the club head is above the line of the shaft at address, halfway down."""
    # Turned so that the line is level. Each end is taken from the lead ankle, as the camera may have moved.
    level = cmath.rect(1, math.radians(plane.value))
    club = (sampler.geometry["club"] - sampler.geometry["lead_ankle"]) * level
    above, along = (Quantity(part, ("club", "lead_ankle"), _ACROSS) for part in (club.imag, club.real))
    start, end = sampler.at(above, "address"), sampler.at(above, "mid_downswing")
    reach = sampler.at(along, "address").value - sampler.at(along, "mid_downswing").value
    return Estimate(
        end.value - start.value, math.hypot(start.error, end.error, reach * math.radians(plane.error))
    )
