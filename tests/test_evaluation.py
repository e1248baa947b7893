import json
import random
import subprocess
import sys

import msgspec
import pytest
from results import perfect_result
from typer.testing import CliRunner
from videos import SAMPLE_LABELS, SHARED, needs_corpus

from hogtrack.cli import app
from hogtrack.evaluation import Figure, evaluate
from hogtrack.labels import Fix, Labels, read_label_folder, read_labels
from hogtrack.result import Event, Point


def test_perfect_and_missing_results():
    labels = read_labels(SAMPLE_LABELS)
    perfect = evaluate([(perfect_result(labels), labels)])
    assert {figure.percent for figure in perfect.values()} == {100}
    assert {"event_top", "pce6", "club_recall_downswing", "joints_arms"} <= perfect.keys()
    missing = evaluate([(None, labels)])
    assert missing["club_recall"] == Figure(0, perfect["club_recall"].cases)


def test_a_fix_file_serves_as_labels():
    truth = read_labels(SAMPLE_LABELS)
    fixes = Labels(points={30: Fix(club=truth.points[30].club), 31: Fix(club=(0, 0))})
    figures = evaluate([(perfect_result(truth), fixes)])
    assert figures["club_recall"] == Figure(1, 2)
    assert "hands_recall" not in figures


def spoil(result, chance):
    """Make every kind of mistake, each now and then."""
    swing = result.swings[0]
    spread = 0.03 * swing.golfer_height
    for frame in swing.frames:
        for part in ("hands", "club"):
            old = getattr(frame, part) or Point(5, 5, "seen", 1)
            new = Point(chance.gauss(old.x, spread), old.y, chance.choice(["seen", "inferred"]), 1)
            setattr(frame, part, new if chance.random() < 0.7 else None)
        for joint in frame.joints.values():
            joint.y = chance.gauss(joint.y, spread)
    for name, event in swing.events.items():
        moved = Event((event.frame if event else 0) + chance.randint(-3, 3), 0, 1)
        swing.events[name] = moved if chance.random() < 0.8 else None
    swing.view, swing.handedness = (
        chance.choice(["face-on", "down-the-line"]),
        chance.choice(["right", "left"]),
    )
    swing.body = (swing.body[0] + chance.uniform(0, 0.6) * swing.body[2], *swing.body[1:])
    swing.frames = swing.frames[: round(len(swing.frames) * chance.uniform(0.4, 1))]
    if chance.random() < 0.3:
        result.swings.insert(0, msgspec.structs.replace(swing, frames=swing.frames[:3]))
    return result


@needs_corpus
@pytest.mark.parametrize(("split", "label_set"), [("train", "clips"), ("val", "golfdb")])
def test_agrees_with_the_corpus_scorer(tmp_path, split, label_set):
    folder = SHARED / "corpus" / "labels"
    chance = random.Random(1)
    for labels in read_label_folder(folder):
        if (labels.split, labels.set) == (split, label_set) and chance.random() < 0.9:
            (tmp_path / labels.clip).mkdir()
            result = spoil(perfect_result(labels), chance)
            (tmp_path / labels.clip / "result.json").write_bytes(msgspec.json.encode(result))
    arguments = [str(tmp_path), "--labels", str(folder), "--split", split, "--set", label_set, "--json"]
    theirs = json.loads(subprocess.check_output([sys.executable, SHARED / "score.py", *arguments]))
    assert json.loads(CliRunner().invoke(app, ["evaluate", *arguments]).stdout) == theirs
    assert 0 < theirs["pce8"] < 100


def test_command_names_what_is_missing(tmp_path):
    run = CliRunner().invoke(app, ["evaluate", str(tmp_path), "--labels", str(tmp_path)])
    assert (run.exit_code, run.stderr) == (1, f"hogtrack: {tmp_path}: no label files (*.json) here\n")
    run = CliRunner().invoke(app, ["evaluate", str(tmp_path), "--labels", str(SAMPLE_LABELS.parent)])
    assert run.exit_code == 1
    assert "swing/result.json" in run.stderr
