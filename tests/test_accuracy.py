"""The figures reached on the validation footage, by the corpus's own scorer."""

import csv
import json
import subprocess
import sys

import pytest
from videos import SHARED, needs_corpus

import hogtrack

CORPUS = SHARED / "corpus"
pytestmark = needs_corpus


def figures(out, kind, *options):
    with (CORPUS / "clips.csv").open(encoding="utf-8") as file:
        names = [row["clip"] for row in csv.DictReader(file) if (row["split"], row["set"]) == ("val", kind)]
    videos = [CORPUS / kind / f"{name}.mp4" for name in names]
    track = [
        sys.executable,
        "-c",
        "from hogtrack.cli import app; app()",
        "track",
        "--data-only",
        "--out",
        out,
    ]
    subprocess.run([*track, *options, *videos], check=True, capture_output=True)
    score = [sys.executable, SHARED / "score.py", out, "--set", kind, "--json"]
    return json.loads(subprocess.run(score, check=True, capture_output=True).stdout)


def shortfalls(found, **floors):
    return {name: (found[name], floor) for name, floor in floors.items() if found[name] < floor}


def test_clips(tmp_path):
    assert not shortfalls(
        figures(tmp_path, "clips"),
        swing_found=100,
        no_extra_swing=100,
        body=100,
        view=96,
        handedness=96,
        hands_recall=91,
        hands_precision=93,
        hands_seen=88,
        club_recall=86,
        club_precision=95,
        club_seen=81,
        club_recall_downswing=85,
        club_absent=85,
        joints=83,
        joints_arms=79,
        pce6=91,
    )


def test_golfdb_events(tmp_path):
    assert not shortfalls(figures(tmp_path, "golfdb"), swing_found=100, no_extra_swing=98, pce8=87, pce6=97)


def test_the_papers_method_beats_csrt(tmp_path):
    assert not shortfalls(figures(tmp_path, "clips", "--method", "paper"), hands_recall=42, club_recall=29)


def awkward(name, **settings):
    return hogtrack.analyze(CORPUS / "awkward" / name, **settings)


def test_a_clip_that_starts_at_the_top_has_only_the_later_events():
    (swing,) = awkward("starts-at-top.mp4").swings
    assert [swing.events[name] for name in ("address", "toe_up", "mid_backswing")] == [None] * 3
    assert swing.events["mid_downswing"] and swing.events["impact"]


def test_one_golfer_of_a_split_screen_is_followed():
    result = awkward("split-screen.mp4")
    (swing,) = result.swings
    assert len({frame.hands.x < result.video.width / 2 for frame in swing.frames if frame.hands}) == 1


@pytest.mark.parametrize("name", ["edit-list.mp4", "hevc-zoom.mov", "rotated-screen.mp4"])
def test_awkward_files_are_tracked_to_impact(name):
    (swing,) = awkward(name).swings
    frames = {frame.frame: frame for frame in swing.frames}
    at_address, at_impact = (frames[swing.events[event].frame].hands for event in ("address", "impact"))
    assert abs(at_impact.y - at_address.y) < 0.2 * swing.golfer_height


def test_no_club_is_seen_in_the_wrong_place_during_a_zoom():
    """In these frames the best candidates lie on the shaft or in the trees."""
    (swing,) = awkward("hevc-zoom.mov").swings
    clubs = [frame.club for frame in swing.frames if frame.frame in (56, 67, 68)]
    assert len(clubs) == 3 and not any(club and club.state == "seen" for club in clubs)
