"""Clip lists, labels and fixes, as spreadsheets and Windows save them."""

import json
from pathlib import Path

import pytest
from videos import SAMPLE_LABELS

from hogtrack.batch.cliplist import apply_clip_list
from hogtrack.batch.clips import Clip
from hogtrack.batch.settings import parse_height, parse_time
from hogtrack.errors import HogtrackError
from hogtrack.labels import Fix, read_labels
from hogtrack.textfiles import read_table

LIST = "clip,golfer,height,slowmo,view,golfer_x,golfer_y\nann,Zoë,1.68,,,,\nann/a.mp4,,,8,face-on,10.5,20\n"


def listed(tmp_path, text, encoding="utf-8"):
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    clips = [Clip(tmp_path / "roll" / name) for name in ("ann/a.mp4", "ann/b.mp4", "bob/a.mp4")]
    return apply_clip_list(tmp_path / "list.csv", clips)


@pytest.mark.parametrize(
    "text",
    [
        LIST,
        "\ufeff" + LIST.replace("\n", "\r\n"),
        LIST.replace("\n", "\r"),
        LIST.replace(",", ";").replace("1.68", "1,68").replace("10.5", "10,5"),
        LIST.replace(",", "\t"),
        LIST.replace(",", " , "),
        LIST.replace("1.68", '"1,68 m"').replace(",8,", ",8x,"),
        LIST.upper().replace("ZOË", "Zoë").replace("GOLFER_", "Golfer ").replace("/", "\\"),
        "sep=,\nSpring lessons,,\n,,,\n" + LIST.replace("\n", "\n\n") + ",,,,\n",
        LIST.replace("ann/a.mp4", "roll/ann/a"),
    ],
)
def test_clip_list_in_any_spelling(tmp_path, text):
    (own_row, in_folder, unlisted), warnings = listed(tmp_path, text)
    assert (own_row.golfer, own_row.options.height, own_row.options.slowmo) == ("Zoë", 1.68, 8)
    assert (own_row.options.view, own_row.options.golfer) == ("face-on", (10.5, 20))
    assert (in_folder.golfer, in_folder.options.height, in_folder.options.slowmo) == ("Zoë", 1.68, None)
    assert (unlisted, warnings) == (Clip(unlisted.path), [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("clip,height\nann,71\n", "line 2: height '71' is not a golfer's height"),
        ("clip,height\nann,1,68\n", "line 2: more cells than columns"),
        ("clip,club\na.mp4,driver\n", "line 2: clip 'a.mp4' could be any of 2"),
        ("clip,club\nann,driver\nANN,wedge\n", "lines 2 and 3 are about the same"),
        ("clip,view\nann,behind\n", "is not one of face-on, down-the-line, other"),
        ("clip,golfer_x\nann,4\n", "both golfer_x and golfer_y"),
        ("clip,club,Club\nann,a,b\n", "appears twice"),
        ("golfer,club\nAnn,driver\n", "no header row"),
    ],
)
def test_clip_list_faults_name_their_place(tmp_path, text, message):
    with pytest.raises(HogtrackError, match=message):
        listed(tmp_path, text)


def test_rows_and_columns_without_effect_are_reported(tmp_path):
    _, warnings = listed(tmp_path, "clip,hieght\ncarol,1.7\n")
    assert "'hieght'" in warnings[0]
    assert "line 2" in warnings[1]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_not_guessed(tmp_path, encoding):
    with pytest.raises(HogtrackError, match="CSV UTF-8"):
        listed(tmp_path, LIST, encoding)


def numbers(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    return [row.number("x") for row in read_table(tmp_path / "a.csv", ["x"])]


def test_decimal_marks(tmp_path):
    assert numbers(tmp_path, "x;y\n1,234;0\n-1,5E-2;0\n;0\n") == [1.234, -0.015, None]
    assert numbers(tmp_path, "x;y\n1.234;0.5\n") == [1.234]
    for ambiguous in ('x,y\n"1,234",0\n', "x;y\n1.234;0,5\n"):
        with pytest.raises(HogtrackError, match="ambiguous"):
            numbers(tmp_path, ambiguous)
    with pytest.raises(HogtrackError, match="not a number"):
        numbers(tmp_path, "x,y\n1e999,0\n")


def test_heights_and_times():
    assert {parse_height(text) for text in ("1.8034", "180,34", "180.34 cm", "5'11\"", "5ft 11", "71in")} == {
        1.8034
    }
    assert {parse_time(text) for text in ("90.5", "90,5 s", "1:30.5", "0:01:30.5")} == {90.5}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_labels_as_windows_saves_them(tmp_path, encoding):
    text = json.dumps(json.loads(SAMPLE_LABELS.read_text()), indent=1).replace("\n", "\r\n")
    (tmp_path / "a.json").write_text(text, encoding)
    assert read_labels(tmp_path / "a.json") == read_labels(SAMPLE_LABELS)


def labels_from(tmp_path: Path, text):
    (tmp_path / "IMG 7.fix.json").write_text(text)
    return read_labels(tmp_path / "IMG 7.fix.json")


def test_fix_file_needs_only_points(tmp_path):
    labels = labels_from(tmp_path, '{"Points": {"4": {"Club": "OUT"}, "9": {"hands": [1, "2.5"]}}}')
    assert (labels.clip, labels.points) == ("IMG 7", {4: Fix(club="out"), 9: Fix(hands=(1, 2.5))})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"points": {"4": {"clubhead": [1, 2]}}}', "frame 4: .*clubhead"),
        ('{"points": {"4": {"club": [1, NaN]}}}', "club"),
        ('{"points": {"4": {"club": [1,5, 2,5]}}}', "length 2"),
        ('{"points": {"-4": {"club": "out"}}}', ">= 0"),
        ('{"points": {"4": {"club": "out"}, "4": {}}}', "appears twice"),
        ('{"golfer_height": Infinity}', "golfer_height"),
        ('{"4": {"club": "out"}}', 'no "points"'),
        ('{"points": ', "line 1"),
        ("[" * 100000, "not valid JSON"),
    ],
    ids=range(9),
)
def test_bad_fix_files(tmp_path, text, message):
    with pytest.raises(HogtrackError, match=f"IMG 7.fix.json: .*{message}"):
        labels_from(tmp_path, text)


def test_a_misspelt_joint_is_named(tmp_path):
    file = tmp_path / "swing.json"
    file.write_text('{"points": {"3": {"joints": {"Left Knee": [1, 2], "left_elbwo": [3, 4]}}}}')
    with pytest.raises(HogtrackError, match=r"frame 3.*left_elbwo"):
        read_labels(file)
