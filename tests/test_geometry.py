"""A swing's canonical arrays."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from hogtrack.geometry import CANONICAL_JOINTS, Geometry, angle_at, unwrapped
from tests.exact_swings import HEIGHT, each_frame, exact_swing, redrawn, true_place, true_times


@pytest.mark.parametrize("across, down", [(-1, 1), (0.3, 0.3), (0.75, 1), (-2, 1.5)])
def test_mirroring_scale_and_pixel_shape_change_nothing(across: float, down: float) -> None:
    swing = redrawn(exact_swing(), across, down, (40, -7))
    plain, other = Geometry(exact_swing()), Geometry(swing)
    for name in ("hands", "club", "chest", *CANONICAL_JOINTS):
        np.testing.assert_allclose(other[name], plain[name], atol=1e-9)
    club = swing.frames[9].club
    assert other.to_pixels(other["club"][9]) == pytest.approx([club.x, club.y])


def test_up_is_up_and_the_target_is_on_the_lead_side() -> None:
    geometry = Geometry(exact_swing())
    assert geometry["head"][0].imag > 0.8 > 0.1 > geometry["feet"][0].imag
    assert geometry["lead_ankle"][0].real > geometry["trail_ankle"][0].real
    assert 20 < Geometry(exact_swing("down-the-line")).spine_angle()[0] < 50


def test_between_frames_the_club_keeps_to_its_arc() -> None:
    geometry = Geometry(exact_swing())
    after = np.searchsorted(geometry.times, true_times("face-on")["impact"])
    time = geometry.times[after - 1 : after + 1].mean()
    swung, straight = (
        abs(complex(*geometry.to_pixels(point)) - true_place("face-on", "club", time)) / HEIGHT
        for point in (geometry.point_at("club", time), geometry.at(geometry["club"], time))
    )
    assert swung < straight / 2


def test_nothing_is_known_outside_the_frames_or_across_a_gap() -> None:
    geometry = Geometry(each_frame(exact_swing(), lambda f: replace(f, club=None) if f.frame == 20 else f))
    times = geometry.times
    assert np.isnan(
        geometry.point_at("club", [times[0] - 1, times[19] + 0.01, times[-1] + 1, math.nan])
    ).all()
    assert not np.isnan(geometry.point_at("club", times[[19, 21]])).any()


def test_a_repeated_picture_does_not_hold_the_club_back() -> None:
    swing = exact_swing()
    doubled = [replace(f, time=f.time + late) for f in swing.frames for late in (0, 1 / 60)]
    times = np.linspace(0.3, 1.2, 20)
    np.testing.assert_allclose(
        Geometry(replace(swing, frames=doubled)).point_at("club", times),
        Geometry(swing).point_at("club", times),
    )


def test_angles() -> None:
    assert angle_at([1, -1, 1 + 1j], 0, [1j, 1, 1]) == pytest.approx([90, 180, 45])
    assert math.isnan(angle_at(0, 0, 1))
    np.testing.assert_allclose(unwrapped(np.array([170, math.nan, -170, -10])), [170, math.nan, 190, 350])


def test_a_golfer_at_rest_stays_put_until_the_takeaway() -> None:
    geometry = Geometry(exact_swing())
    assert geometry.fresh[:10].sum() == 1
    assert geometry.point_at("club", -0.05) == pytest.approx(geometry["club"][0])
