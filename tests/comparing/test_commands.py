import gzip
import json
import re
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.bending import bent
from hogtrack import analyze
from hogtrack.cli import app
from hogtrack.comparison.panel import PANEL_SIZE
from hogtrack.library.own import read_library
from hogtrack.library.tour import TOUR_FILE, tour_references
from hogtrack.video import read_pictures
from tests.comparing.swings import refilmed, saved, tour_swing

SAMPLE = Path(__file__).parents[2] / "samples" / "swing.mp4"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def own_names():
    return [reference.name for reference in read_library().references if reference.source == "own"]


@pytest.fixture
def mine(tmp_path):
    return saved(tmp_path / "mine", bent(tour_swing(), "lead_knee", "address", -40))


def test_the_tour_swings_are_enough_small_and_nameless():
    views = Counter(reference.swing.view for reference in tour_references())
    assert views.total() >= 16 and min(views["face-on"], views["down-the-line"]) >= 6
    assert TOUR_FILE.stat().st_size < 600_000
    for entry in json.loads(gzip.decompress(TOUR_FILE.read_bytes())):
        assert re.fullmatch(rf"{entry['swing']['view']}-\d+", entry["name"])
        assert entry["video"] is entry["gender"] is None


def test_compare_prints_the_guide_and_writes_it_down(mine):
    outcome = run("compare", mine)
    assert outcome.exit_code == 0
    assert "Nearest reference: face-on-1 (a tour swing)." in outcome.stdout
    assert "1. At address, your left knee is 40 degrees more bent: straighten it." in outcome.stdout
    record = json.loads((mine / "comparison.json").read_text())
    assert record["format"] == 1
    assert record["swings"]["1"]["differences"][0]["feature"] == "lead_knee"
    assert "Nearest reference: face-on-2" in run("compare", mine, "--to", "face-on-2").stdout


def test_a_refusal_fails_and_does_not_stop_the_other_swings(mine, tmp_path):
    both = saved(tmp_path / "both", tour_swing("down-the-line"), tour_swing())
    outcome = run("compare", both, "--to", mine / "result.json", "--out", tmp_path / "out")
    assert outcome.exit_code == 1
    assert "Swing 1\nNot compared: this swing was filmed down the line" in outcome.stdout
    assert "Swing 2\nCompared with: mine." in outcome.stdout
    assert run("compare", both, "--swing", 2, "--to", mine).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--to", "nobody"], 1, "neither a result nor a name"),
        (["--swing", 2], 1, "has no swing 2"),
        (["--plugin", "none"], 2, "no comparison plugin"),
        (["--tour", "--to", "face-on-1"], 2, "exclude each other"),
        (["--to-swing", 1], 2, "needs a result"),
    ],
)
def test_bad_requests_are_named(mine, arguments, status, message):
    outcome = run("compare", mine, *arguments)
    assert (outcome.exit_code, message in outcome.stderr) == (status, True)


@pytest.mark.parametrize("name", ["comparison.json", "comparison.mp4"])
def test_a_file_of_the_users_is_not_overwritten(mine, name):
    (mine / name).write_text("my notes")
    outcome = run("compare", mine, "--video")
    assert outcome.exit_code == 1 and name in outcome.stderr
    assert (mine / name).read_text() == "my notes"


def test_the_video_pauses_and_marks_the_joint_and_goes_with_its_comparison(mine):
    outcome = run("compare", mine, "--video")
    assert outcome.exit_code == 0 and "drawn as a figure" in outcome.stderr
    yellow, times = [], []
    for picture, time in read_pictures(mine / "comparison.mp4"):
        marks = (picture.u < 60) & (picture.v < 160)
        yellow.append([half.sum() for half in np.hsplit(marks[: PANEL_SIZE[1] // 2], 2)])
        times.append(time)
    assert min(yellow[0]) > 20 and max(yellow[-1]) < 5
    pauses = np.diff(np.diff(times) > 0.1, prepend=False, append=False).sum() // 2
    assert pauses >= 7
    run("compare", mine)
    assert not (mine / "comparison.mp4").exists()


def test_the_video_shows_footage_beside_a_figure(tmp_path):
    (tmp_path / "result.json").write_bytes(msgspec.json.encode(analyze(SAMPLE)))
    outcome = run("compare", tmp_path, "--video", "--plugin", "golfmate")
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    picture, _ = next(read_pictures(tmp_path / "comparison.mp4"))
    footage, figure = (half.mean() for half in np.hsplit(picture.y[: PANEL_SIZE[1]], 2))
    assert footage > figure + 20


@pytest.mark.parametrize("name", ["Sam's best", "../up", ".hidden", "a%2Fb", "[red]<b>", "스윙" * 25])
def test_any_name_stays_text_and_inside_the_folder(mine, own_library, name):
    assert run("library", "add", mine, "--name", name).exit_code == 0
    assert [file.parent for file in own_library.parent.rglob("*.json")] == [own_library]
    assert own_names() == [name] and name in run("library", "list").stdout
    assert run("library", "remove", name).exit_code == 0
    assert list(own_library.iterdir()) == []


@pytest.mark.parametrize("name", ["mine", "face-on-1", "", "two\nlines", "x" * 51])
def test_a_taken_or_unusable_name_is_refused(mine, own_library, name):
    run("library", "add", mine)
    before = (own_library / "mine.json").read_bytes()
    assert run("library", "add", mine, "--name", name, "--gender", "male").exit_code == 1
    assert [file.read_bytes() for file in own_library.iterdir()] == [before]


def test_adding_needs_one_swing_that_can_be_compared(tmp_path):
    oblique = tour_swing()
    oblique.view = "other"
    both = saved(tmp_path / "both", oblique, tour_swing())
    assert "choose one with --swing" in run("library", "add", both).stderr
    assert "neither face-on nor" in run("library", "add", both, "--swing", 1).stderr
    assert "holds no swing" in run("library", "add", saved(tmp_path / "none")).stderr
    run("library", "add", both, "--swing", 2)
    assert own_names() == ["both swing 2"]


def test_own_swings_are_searched_but_not_for_themselves(mine, tmp_path):
    run("library", "add", mine)
    assert "face-on-1 (a tour swing)" in run("compare", mine).stdout
    again = saved(tmp_path / "again", refilmed(read_library().references[-1].swing, scale=2))
    assert "mine (from your library)" in run("compare", again).stdout
    assert "a tour swing" in run("compare", again, "--tour").stdout
    assert "cannot be removed" in run("library", "remove", "face-on-1").stderr


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "na', b'{"format": 2}', b"\xff\xfe"])
def test_a_damaged_entry_names_itself_and_hides_nothing(mine, own_library, content):
    run("library", "add", mine)
    (own_library / "broken.json").write_bytes(content)
    listing = run("library", "list")
    assert listing.exit_code == 1 and "'broken'" in listing.stderr and "mine" in listing.stdout
    comparing = run("compare", mine)
    assert comparing.exit_code == 0 and "'broken'" in comparing.stderr
    assert run("library", "remove", "broken").exit_code == run("library", "list").exit_code == 0
