"""How the head and hips move, and the angles of the spine, the lead elbow and the lead knee."""

import math

from hogtrack.geometry import JOINT_ANGLES
from hogtrack.measures.sampling import Quantity, Sampler
from hogtrack.measures.sheet import DOWN_THE_LINE, FACE_ON, SQUARE_VIEWS, Estimate, Sheet
from hogtrack.result import EventName

_EVENTS: tuple[EventName, ...] = ("address", "top", "impact")
_PLACE_ERROR = 0.01  # golfer heights
_SPINE_ERROR, _ELBOW_ERROR, _KNEE_ERROR = 2.0, 6.0, 3.0  # degrees


def measure_body(sheet: Sheet, sampler: Sampler) -> None:
    _measure_moves(sheet, sampler)
    _measure_angles(sheet, sampler)


def _measure_moves(sheet: Sheet, sampler: Sampler) -> None:
    # From the lead ankle, which stays planted until impact, so that a hand-held camera adds no sway.
    head, pelvis = (sampler.geometry[name] - sampler.geometry["lead_ankle"] for name in ("head", "pelvis"))
    for move, point, places, views in (
        ("head_sway", "head", head.real, FACE_ON),
        ("head_lift", "head", head.imag, SQUARE_VIEWS),
        ("hip_sway", "pelvis", pelvis.real, FACE_ON),
    ):
        place = Quantity(places, (point, "lead_ankle"), _PLACE_ERROR)
        for event in _EVENTS[1:]:
            with sheet.attempt(name := f"{move}_{event}"):
                sheet.need_view(views)
                start, end = sampler.at(place, "address"), sampler.at(place, event)
                sheet.write(
                    name, Estimate(end.value - start.value, math.hypot(start.error, end.error)), "heights"
                )


def _measure_angles(sheet: Sheet, sampler: Sampler) -> None:
    geometry = sampler.geometry
    spine = Quantity(geometry.spine_angle(), ("neck", "pelvis"), _SPINE_ERROR)
    elbow = Quantity(geometry.joint_angle("lead_elbow"), JOINT_ANGLES["lead_elbow"], _ELBOW_ERROR)
    knee = Quantity(geometry.joint_angle("lead_knee"), JOINT_ANGLES["lead_knee"], _KNEE_ERROR)
    for event in _EVENTS:
        for part, angle, views in (
            ("spine", spine, SQUARE_VIEWS),
            # Down the line, the trail arm hides it until the top; face-on, it then points away.
            ("lead_elbow", elbow, DOWN_THE_LINE if event == "top" else FACE_ON),
            ("lead_knee", knee, DOWN_THE_LINE),  # face-on, it bends towards the camera
        ):
            with sheet.attempt(name := f"{part}_angle_{event}"):
                sheet.need_view(views)
                sheet.write(name, sampler.at(angle, event), "deg")
