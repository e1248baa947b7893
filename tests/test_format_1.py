"""Every version opens the files of format 1, whole. If one of these fails, the fixtures are not at fault."""

import hashlib
import json
import math
import shutil

import msgspec
import numpy as np
import pytest
from reports import run
from videos import ROOT, SAMPLE, SAMPLE_LABELS

from hogtrack import Options, analyze, load
from hogtrack.batch.summary import results_in
from hogtrack.comparison import ComparisonFile
from hogtrack.evaluation import evaluate
from hogtrack.golfers.detector import Stance
from hogtrack.golfers.stage import Stage
from hogtrack.labels import read_labels
from hogtrack.library.own import read_library
from hogtrack.model_files import load_models
from hogtrack.pose.outliers import outlier_table
from hogtrack.result import JOINTS, read_versioned
from hogtrack.tracking.arms import arm_features
from hogtrack.tracking.evidence import Evidence
from hogtrack.tracking.pairs import pair_features
from hogtrack.tracking.paper import descriptor_planes
from hogtrack.trees import Window
from hogtrack.video import read_pictures

FIXTURES = ROOT / "tests/fixtures/format-1"
ENTRY = "best 7 iron"


def stored(name):
    return json.loads((FIXTURES / name).read_text())


def lost(old, new, place="file"):
    """The places of the old values that the new ones lack or differ in. Fields may have been added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [at for key in old for at in lost(old[key], new.get(key, ...), f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [at for n in range(len(old)) for at in lost(old[n], new[n], f"{place}[{n}]")]
    return [] if old == new else [place]


def assert_whole(name, opened):
    assert lost(stored(name), json.loads(msgspec.json.encode(opened))) == []


@pytest.fixture
def clip(tmp_path):
    return shutil.copytree(FIXTURES / "swing", tmp_path / "out/swing")


@pytest.fixture
def library(own_library):
    return shutil.copytree(FIXTURES / "library", own_library)


def test_the_result_opens_whole():
    assert_whole("swing/result.json", load(FIXTURES / "swing"))


def test_the_clip_folder_is_still_known(clip):
    assert list(results_in(clip.parent)) == [(clip, load(clip))]


def test_the_comparison_opens_whole():
    name = "swing/comparison.json"
    assert_whole(name, read_versioned(FIXTURES / name, ComparisonFile, 1, "comparison"))


def test_the_library_entry_opens_whole_and_is_listed(library):
    references, problems = read_library()
    assert problems == []
    assert_whole(f"library/{ENTRY}.json", references[-1])
    assert f"{ENTRY} own down-the-line right-handed, female, 7 iron" in " ".join(
        run("library", "list", library=library).stdout.split()
    )


def test_the_result_is_compared_with_the_entry_in_place_of_the_old_comparison(clip, library):
    (clip / "comparison.mp4").touch()
    assert run("compare", clip, "--to", ENTRY, library=library).exit_code == 0
    comparison = json.loads((clip / "comparison.json").read_text())["swings"]["1"]
    assert (comparison["reference"], comparison["source"]) == (ENTRY, "own")
    assert comparison["similarity"] > 0.8
    assert not (clip / "comparison.mp4").exists()


def test_the_result_is_reported_and_compared_with_its_footage(clip, library):
    # The same video, without the capture date.
    result = clip / "result.json"
    result.write_text(result.read_text().replace('"/videos/swing.mp4"', json.dumps(str(SAMPLE))))
    done = run("compare", clip, "--tour", "--video")
    assert (done.exit_code, done.stderr) == (0, "")
    done = run("report", clip.parent, library=library)
    assert (done.exit_code, done.stderr) == (0, "")
    pages = clip.parent / "report/swings/swing"
    assert (pages / "swing-1.mp4").is_file()
    page = (pages / "swing-1.html").read_text()
    assert all(text in page for text in ("Ann", "17 May 2026", "Nearest reference", "Swing plane"))


@pytest.fixture(scope="module")
def models():
    return load_models(FIXTURES / "models")


def generated(*shape):
    """Bytes that no release of any library can change. Low ones are commonest, as among real features."""
    data = np.frombuffer(hashlib.shake_128(b"format 1").digest(math.prod(shape)), np.uint8)
    return (data >> (np.arange(data.size) % 3).astype(np.uint8)).reshape(shape)


def scores_of_generated_bytes(models):
    scores = {}
    for name in ("golfer", "hands", "head", "paper"):
        planes, window = generated(128, 40, 128), Window(16, 20, 48, 21)
        scores[name] = [part.scan(planes, window)[0].tolist() for part in models[name]]
    for name in ("arms", "club", "phases", "view", "events", "outliers"):
        scores[name] = [part.log_odds(generated(4096, 64), 8).tolist() for part in models[name]]
    shapes = generated(1, 15, 2).astype(np.float32) / 8
    scores["pose"] = [
        stage.apply(generated(1, 26, 70, 52), shapes, generated(1, 6)).ravel().tolist()
        for stage in models["pose"]
    ]
    return scores


def test_the_models_give_the_stored_scores(models):
    scores = scores_of_generated_bytes(models)
    for name, expected in stored("scores.json")["generated"].items():
        assert np.array(scores[name]) == pytest.approx(np.array(expected), abs=1e-3), name


def log_odds_on_the_sample(models):
    """About the labelled hands and club halfway back, on a stage that is placed without the detector."""
    labels, number = read_labels(SAMPLE_LABELS), 32
    stage, evidence = Stage(Stance(240, 440, 330), 1.0), Evidence()
    for _, (picture, _) in zip(range(number + 1), read_pictures(SAMPLE), strict=False):
        shot = stage.shoot(picture, even_if_repeated=True)
        evidence.update(shot)
    truth = labels.points[number]
    hands, head = shot.placement.to_cells(np.array([truth.hands, truth.club]))
    grid = np.array(list(np.ndindex(7, 7))) - 3

    def about(point, model, planes):
        x, y = point.astype(int).tolist()
        return model.scan(planes, Window(x - 3, y - 3, x + 4, y + 4)).ravel().clip(-1024) / 128

    def of_table(name, table):
        return models[name][0].log_odds(table, len(grid))

    joints = np.array([[labels.points[n].joints[joint] for joint in JOINTS] for n in range(40, 60)])
    joints[::2, ::2] += 60  # spikes
    return {
        "hands": about(hands, models["hands"][0], evidence.planes),
        "head": about(head, models["head"][0], evidence.planes),
        "paper": about(hands, models["paper"][0], descriptor_planes(shot.luma)),
        "arms": of_table("arms", arm_features(evidence, np.float32(hands + grid))),
        "club": of_table("club", pair_features(evidence, np.float32(np.c_[hands + 0 * grid, head + grid]))),
        "outliers": of_table("outliers", outlier_table(joints / labels.golfer_height)),
    }


def test_the_features_are_where_the_models_expect_them(models):
    found = log_odds_on_the_sample(models)
    for name, expected in stored("scores.json")["sample"].items():
        # Other rounding in a feature passes. Moving each by a plane or a row makes this 1.8 or more.
        assert np.abs(found[name] - expected).mean() < 0.75, name


def test_the_models_still_track_the_sample():
    """This covers the features of the detector, the phases, the events and the pose too."""
    result = analyze(SAMPLE, Options(models=FIXTURES / "models"))
    figures = evaluate([(result, read_labels(SAMPLE_LABELS))])
    least = {"body": 100, "handedness": 100, "hands_recall": 75, "club_recall": 80, "pce6": 65, "joints": 52}
    assert {name: figures[name].percent for name in least if figures[name].percent < least[name]} == {}
