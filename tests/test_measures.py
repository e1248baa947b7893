"""Measures of swings with exact tracks. Real footage is for benchmarks/error_bars.py."""

import cmath
import csv
import io
import math
from pathlib import Path

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from hogtrack import Options, load
from hogtrack.cli import app
from hogtrack.measures import measure
from hogtrack.output.headline import measure_text
from hogtrack.result import MEASURES, Frame, Measure, Measures
from tests.exact_swings import (
    HEIGHT,
    damaged,
    each_frame,
    exact_swing,
    redrawn,
    retimed,
    trimmed,
    true_place,
    true_times,
)

VIEWS = ["face-on", "down-the-line"]
NEED_SECONDS = {
    "backswing_time",
    "downswing_time",
    "peak_hand_speed",
    "peak_club_speed",
    "hand_speed",
    "club_speed",
}
pytestmark = pytest.mark.filterwarnings("error")


def values_of(measures: Measures) -> dict[str, float]:
    return {name: found.value for name, found in measures.values.items()}


def true_measures(view: str) -> dict[str, float]:
    """From the renderer's continuous motion, in pixels with y downwards."""
    times = true_times(view)

    def at(name: str, event: str) -> complex:
        return true_place(view, name, times[event]) / HEIGHT

    def middle(joint: str, event: str) -> complex:
        return (at(f"left_{joint}", event) + at(f"right_{joint}", event)) / 2

    def angle(one: str, corner: str, other: str, event: str) -> float:
        return abs(
            math.degrees(
                cmath.phase((at(one, event) - at(corner, event)) / (at(other, event) - at(corner, event)))
            )
        )

    def peak(name: str) -> float:
        path = [true_place(view, name, t) for t in times["impact"] + np.arange(-36, 12) / 240]
        return np.convolve(np.abs(np.diff(path)), np.ones(8), "valid").max() * 30 / HEIGHT

    back, down = times["top"], times["impact"] - times["top"]
    spine, shaft = (
        middle("shoulder", "impact") - middle("hip", "impact"),
        at("club", "address") - at("hands", "address"),
    )
    truth = {
        "backswing_time": back,
        "downswing_time": down,
        "tempo": back / down,
        "head_lift_impact": (at("head", "address") - at("head", "impact")).imag,
        "spine_angle_impact": math.degrees(math.atan2(spine.real, -spine.imag)),
        "shaft_angle_address": math.degrees(math.atan2(-shaft.real, shaft.imag)),
    }
    if view == "face-on":
        return truth | {
            "peak_hand_speed": peak("hands"),
            "peak_club_speed": peak("club"),
            "head_sway_top": (at("head", "top") - at("head", "address")).real,
            "hip_sway_impact": (middle("hip", "impact") - middle("hip", "address")).real,
            "lag_angle": angle("left_shoulder", "hands", "club", "mid_downswing"),
            "lead_elbow_angle_impact": angle("left_shoulder", "left_elbow", "left_wrist", "impact"),
            "shaft_angle_toe_up": 90,
            "shaft_angle_mid_follow_through": -90,
        }
    return truth | {
        "swing_plane": math.degrees(cmath.phase(shaft)),
        "plane_offset": -((at("club", "mid_downswing") - at("club", "address")) / shaft * abs(shaft)).imag,
        "lead_knee_angle_top": angle("left_hip", "left_knee", "left_ankle", "top"),
    }


@pytest.mark.parametrize("view", VIEWS)
def test_nine_in_ten_are_within_their_bars_of_the_truth(view: str) -> None:
    truth, gaps = true_measures(view), {}
    for filming in ((30, 0.0), (30, 0.33), (30, 0.67), (60, 0.5), (120, 0.0), (240, 0.0)):
        measures = measure(exact_swing(view, *filming))
        assert measures.playback == "real-time"
        gaps |= {
            (n, *filming): abs(measures.values[n].value - truth[n]) / measures.values[n].error for n in truth
        }
    outside = {case: gap for case, gap in gaps.items() if gap > 1}
    assert len(outside) <= len(gaps) / 10 and max(gaps.values()) < 2, outside


@pytest.mark.parametrize("view", VIEWS)
def test_the_downswing_is_timed_between_frames(view: str) -> None:
    times = [
        measure(exact_swing(view, 30, offset)).values["downswing_time"].value for offset in (0, 0.33, 0.67)
    ]
    assert np.ptp(times) < 0.25 / 30


@pytest.mark.parametrize("seed", range(6))
def test_mirroring_scale_and_pixel_shape_change_nothing(seed: int) -> None:
    rng, swing = np.random.default_rng(seed), exact_swing(VIEWS[seed % 2])
    across, down = rng.uniform(0.2, 3, 2)
    other = redrawn(swing, across * (-1 if seed < 4 else 1), down, rng.uniform(-500, 500, 2))
    assert values_of(measure(other)) == pytest.approx(values_of(measure(swing)), rel=1e-3)


def test_a_drifting_camera_adds_no_sway() -> None:
    def drifted(frame: Frame) -> Frame:
        return replace(
            frame, joints={n: replace(j, x=j.x + 100 * frame.time) for n, j in frame.joints.items()}
        )

    still, moving = (
        values_of(measure(swing)) for swing in (exact_swing(), each_frame(exact_swing(), drifted))
    )
    for name in ("head_sway_top", "hip_sway_impact"):
        assert moving[name] == pytest.approx(still[name], abs=0.002)


def test_height_turns_lengths_into_metres() -> None:
    plain, metric = measure(exact_swing()), measure(exact_swing(), Options(height=1.8))
    for name, found in plain.values.items():
        scale = 1.8 if "heights" in found.unit else 1
        assert metric.values[name].unit == found.unit.replace("heights", "m")
        assert metric.values[name].value == pytest.approx(scale * found.value, rel=0.005, abs=0.002)
    assert metric.curves["club_speed"].unit == "m/s"
    assert len(metric.curves["club_speed"].values) == len(exact_swing().frames)


def test_each_view_gives_only_what_it_shows() -> None:
    face_on, down_the_line = (measure(exact_swing(view)).withheld for view in VIEWS)
    assert face_on["swing_plane"] == face_on["lead_knee_angle_top"] == "needs a down-the-line view"
    assert {down_the_line[name] for name in ("lag_angle", "hip_sway_top", "club_speed")} == {
        "needs a face-on view"
    }
    assert list(measure(replace(exact_swing(), view="other")).values) == [
        "backswing_time",
        "downswing_time",
        "tempo",
    ]


def test_slow_motion_gives_tempo_but_no_seconds_until_its_factor_is_known() -> None:
    live = measure(exact_swing(fps=240))
    slowed = retimed(exact_swing(fps=240), lambda time: 8 * time)
    found = measure(slowed)
    assert found.playback == "slow-motion"
    assert found.withheld.keys() - live.withheld.keys() == NEED_SECONDS
    assert all("--slowmo" in found.withheld[name] for name in NEED_SECONDS)
    assert found.values["tempo"] == live.values["tempo"]
    assert values_of(measure(slowed, Options(slowmo=8))) == pytest.approx(values_of(live), rel=0.01)


def test_half_speed_may_be_a_slow_golfer() -> None:
    slowed = retimed(exact_swing(), lambda time: 2 * time)
    assert measure(slowed).playback == "unknown" and measure(slowed).withheld.keys() >= NEED_SECONDS
    assert not NEED_SECONDS & measure(slowed, Options(slowmo=1)).withheld.keys()


def test_an_impossible_factor_is_refused() -> None:
    assert "--slowmo 8 is too much" in measure(exact_swing(), Options(slowmo=8)).withheld["peak_club_speed"]


@pytest.mark.parametrize("event", ["toe_up", "top", "mid_downswing"])
@pytest.mark.parametrize("before, after", [(1, 8), (8, 1)])
@pytest.mark.parametrize("slowmo", [None, 8])
def test_a_ramp_withholds_tempo_too(event: str, before: int, after: int, slowmo: int | None) -> None:
    ramp = true_times("face-on")[event]
    swing = retimed(exact_swing(fps=120), lambda time: (time - ramp) * (before if time < ramp else after))
    found = measure(swing, Options(slowmo=slowmo))
    assert found.playback == "ramped"
    assert found.withheld.keys() >= NEED_SECONDS | {"tempo"} and "lag_angle" in found.values


def test_a_pause_at_the_top_is_no_ramp() -> None:
    top = true_times("face-on")["top"]
    paused = retimed(exact_swing(), lambda time: time - (time < top - 0.1))
    assert measure(paused).playback == "real-time" and measure(paused).values["tempo"].value > 5


def test_inferred_points_and_doubtful_joints_are_not_measured() -> None:
    def doubted(frame: Frame) -> Frame:
        if abs(frame.time - true_times("face-on")["impact"]) > 0.04:
            return frame
        elbow = replace(frame.joints["left_elbow"], confidence=0.2)
        return replace(
            frame, club=replace(frame.club, state="inferred"), joints=frame.joints | {"left_elbow": elbow}
        )

    found = measure(each_frame(exact_swing(), doubted))
    lost = found.withheld.keys() - measure(exact_swing()).withheld.keys()
    assert lost == {"peak_club_speed", "shaft_angle_impact", "lead_elbow_angle_impact"}
    assert found.withheld["shaft_angle_impact"] == "not seen at impact: club"
    assert found.curves["club_speed"].values[exact_swing().events["impact"].frame] is None


def test_a_clip_that_opens_in_the_takeaway_has_no_tempo() -> None:
    late = trimmed(exact_swing(), 0.2, 9)
    first = late.frames[0]
    guessed = replace(exact_swing().events["address"], frame=first.frame, time=first.time)
    for swing in (late, replace(late, events=late.events | {"address": guessed})):
        found = measure(swing)
        assert found.withheld["tempo"] == "no address was found" and "downswing_time" in found.values


def test_any_tracks_give_a_finite_value_or_a_reason() -> None:
    rng = np.random.default_rng(0)
    for trial in range(300):
        options = Options(slowmo=[None, 1, 2][trial % 3])
        found = measure(damaged(exact_swing(VIEWS[trial % 2]), rng), options)
        assert sorted([*found.values, *found.curves, *found.withheld]) == sorted(
            [*MEASURES, "hand_speed", "club_speed"]
        )
        assert all(value.error > 0 for value in found.values.values())
        assert (
            msgspec.json.decode(msgspec.json.encode(found), type=Measures) == found
        )  # NaN would not survive


@pytest.mark.parametrize(
    "found, text",
    [
        (Measure(3.24, 0.27, "ratio"), "3.2 +/- 0.3"),
        (Measure(0.261, 0.016, "s"), "0.261 +/- 0.016 s"),
        (Measure(-0.2, 21.1, "deg"), "0 +/- 21 deg"),
    ],
)
def test_no_more_digits_are_shown_than_the_bar_bears_out(found: Measure, text: str) -> None:
    assert measure_text(found) == text


def test_the_command_takes_height_and_slowmo_and_reports_measures(tmp_path: Path) -> None:
    sample = Path(__file__).parent.parent / "samples" / "swing.mp4"
    arguments = [
        "track",
        str(sample),
        "--out",
        str(tmp_path),
        "--data-only",
        "--height",
        "180",
        "--slowmo",
        "1.5",
    ]
    shown = CliRunner().invoke(app, arguments, catch_exceptions=False).output
    values = load(tmp_path / "swing").swings[0].measures.values
    truth = true_times("down-the-line")
    assert values["downswing_time"].value == pytest.approx((truth["impact"] - truth["top"]) / 1.5, abs=0.03)
    assert f"tempo {measure_text(values['tempo'])}" in shown
    (row,) = csv.DictReader(io.StringIO((tmp_path / "summary.csv").read_text("utf-8-sig")))
    assert (float(row["tempo"]), float(row["tempo_error"])) == (values["tempo"].value, values["tempo"].error)
    assert (row["length_unit"], row["lag_angle"]) == ("m", "")
