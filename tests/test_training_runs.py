"""`python -m training`: what it trains, what it keeps, and what it leaves on disk."""

import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from own_corpus import EXACT, add_swing, by_eye
from typer.testing import CliRunner
from videos import ROOT, SAMPLE, SAMPLE_LABELS

import hogtrack
from hogtrack.evaluation import evaluate
from hogtrack.labels import read_labels
from hogtrack.model_files import NAMES, SHIPPED, load_models
from samples import train_own
from samples.render import Options, write_corpus
from training import steps
from training.__main__ import app
from training.boosting import Recipe, Samples, table_places
from training.corpus import read_corpus
from training.job import NO_SAMPLES, Job
from training.needs import shortfalls
from training.stances import placed


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def as_shipped(folder):
    own, shipped = contents(folder), contents(SHIPPED)
    return {name for name in NAMES if own[f"{name}.npz"] == shipped[f"{name}.npz"]}


def figures_in_the_swing(result):
    labels = read_labels(SAMPLE_LABELS)
    swing = range(labels.events["address"], labels.events["mid_follow_through"] + 1)
    labels.points = {frame: labels.points[frame] for frame in swing}
    return {name: figure.percent for name, figure in evaluate([(result, labels)]).items()}


def two_swings(folder, labels):
    return add_swing(add_swing(folder, "a", labels), "b", labels)


def test_the_example_trains_on_sparse_labels_and_tracks_an_unseen_swing(tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(ROOT)
    figures = figures_in_the_swing(train_own.main(tmp_path))
    assert min(figures["hands_recall"], figures["club_recall"], figures["pce6"]) >= 75
    assert as_shipped(tmp_path / "models") == {"pose", "outliers"}
    own, shipped = load_models(tmp_path / "models")["events"], load_models()["events"]
    assert [np.array_equal(a.leaves, b.leaves) for a, b in zip(own, shipped, strict=True)] == [False] * 7 + [
        True
    ]
    kept = [line for line in capfd.readouterr().out.splitlines() if "kept the shipped model" in line]
    assert [line.split(":")[0] for line in kept] == ["events (finish)", "pose", "outliers"]
    assert kept[1].endswith("needs 1000 frames with the hands and every joint, and the corpus has 0")


@pytest.mark.slow
def test_rendered_swings_train_every_model(tmp_path):
    write_corpus(tmp_path, 16, Options(size=(240, 320), seed=1))
    assert run(tmp_path, "--out", tmp_path / "models", "--quick").exit_code == 0
    assert not as_shipped(tmp_path / "models")
    figures = figures_in_the_swing(hogtrack.analyze(SAMPLE, hogtrack.Options(models=tmp_path / "models")))
    assert min(figures["hands_recall"], figures["club_recall"], figures["joints"]) >= 80


@pytest.mark.parametrize(
    ("labels", "lacking"),
    [
        (by_eye(), {"phases", "view", "events"}),
        (by_eye(events={"top": 41, "impact": 49}), {"phases", "view", "events"}),
        (by_eye(events=EXACT["events"], view="down-the-line"), {"view"}),
        (by_eye(events=EXACT["events"] | {"toe_up": None}), {"view", "phases"}),
        (by_eye(parts=["hands"], events=EXACT["events"]), {"view", "head", "club"}),
        ({"events": EXACT["events"]}, {"view", "hands", "head", "arms", "club", "paper"}),
    ],
    ids=["no events", "two events", "one view", "no toe-up", "no club", "no points"],
)
def test_models_without_labels_are_kept(tmp_path, labels, lacking):
    clips = [placed(clip) for clip in read_corpus(two_swings(tmp_path, labels | {"body": EXACT["body"]}))]
    job = Job(clips, tmp_path, np.random.default_rng(0), kept=shortfalls(clips))
    assert {name for name in NAMES if job.keeps(name)} == lacking | {"pose", "outliers"}


def test_with_no_club_labelled_the_hands_are_still_trained(tmp_path):
    corpus, out = two_swings(tmp_path, by_eye(parts=["hands"])), tmp_path / "new" / "models"
    result = run(corpus, "--out", out, "--quick", "--step", "finders", "--step", "paper")
    assert as_shipped(out) == set(NAMES) - {"hands", "paper"}
    for name in ("head", "paper (club)"):
        assert f"{name}: kept the shipped model: needs 20 frames with the club, and" in result.stdout
    assert np.array_equal(load_models(out)["paper"][1].places, load_models()["paper"][1].places)


def test_a_part_that_gets_no_samples_is_kept(tmp_path):
    job = Job([], tmp_path, np.random.default_rng(0))
    only_negatives = Samples(np.zeros((4, 9), np.uint8), np.zeros(9, bool), np.ones(9))
    assert job.boost("view", only_negatives, table_places(4), Recipe(8)) is load_models()["view"][0]
    assert job.kept == {"view": NO_SAMPLES}


@pytest.fixture
def earlier(tmp_path):
    """A models folder with a model of its own, and a file that is none of training's business."""
    out = shutil.copytree(SHIPPED, tmp_path / "models")
    with np.load(out / "view.npz") as arrays:
        np.savez(out / "view.npz", **dict(arrays))
    (out / "notes.txt").write_text("mine")
    return out


def test_single_steps_leave_the_rest_of_the_folder(tmp_path, earlier):
    before = contents(earlier)
    result = run(two_swings(tmp_path, by_eye()), "--out", earlier, "--step", "pose")
    assert "Trained no model" in result.stdout
    assert contents(earlier) == before


def test_a_failed_run_changes_nothing(tmp_path, earlier, monkeypatch):
    def fail(job):
        raise MemoryError

    monkeypatch.setitem(
        steps.STEPS, "golfer", steps.Step(lambda job: {"golfer": load_models()["hands"]}, ("golfer",))
    )
    monkeypatch.setitem(steps.STEPS, "finders", steps.Step(fail, ("hands",)))
    before, corpus = contents(earlier), two_swings(tmp_path / "corpus", by_eye())
    for out in (earlier, tmp_path / "new"):
        with pytest.raises(MemoryError):
            run(corpus, "--out", out)
    assert contents(earlier) == before
    assert {path.name for path in tmp_path.iterdir()} == {"corpus", "models"}


def test_a_stopped_run_changes_nothing(tmp_path, earlier):
    before, corpus = contents(earlier), two_swings(tmp_path, by_eye())
    command = [sys.executable, "-m", "training", corpus, "--out", earlier]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"kept the shipped model" in process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=60)
    assert process.returncode != 0
    assert contents(earlier) == before


def test_a_swing_without_a_golfer_is_left_out(tmp_path):
    add_swing(tmp_path, "lost", {"points": {20: {"hands": [535, 5]}}})
    arguments = tmp_path, "--out", tmp_path / "models", "--step", "pose"
    alone = run(*arguments)
    assert alone.exit_code == 1 and "lost.mp4: no golfer found" in alone.stderr
    add_swing(tmp_path, "found", by_eye())
    assert run(*arguments).stdout.startswith(f"left out {tmp_path}/clips/lost.mp4: no golfer found")


@pytest.mark.parametrize(
    ("corpus", "out", "message"),
    [
        ("missing", "models", "missing: no such folder"),
        ("empty", "models", "empty: no labels here"),
        ("sound", "sound/clips/a.mp4", "a.mp4: Not a directory"),
    ],
)
def test_bad_input_gives_one_line(tmp_path, corpus, out, message):
    (tmp_path / "empty").mkdir()
    add_swing(tmp_path / "sound", "a", by_eye())
    result = run(tmp_path / corpus, "--out", tmp_path / out)
    (line,) = result.output.splitlines()
    assert result.exit_code == 1 and message in line
    assert not (tmp_path / "models").exists()
