from pathlib import Path

import hogtrack
import pytest
import torch
from hogtrack.labels import read_labels

from swingnet import files
from swingnet.features import examples_of, read_examples, training_clips, write_examples
from swingnet.network import NO_EVENT, SwingNet

SAMPLE = Path(__file__).parents[2] / "swing.mp4"
OPTIONS = hogtrack.Options(events="swingnet")


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SWINGNET_HOME", str(tmp_path))


def test_even_untrained_weights_give_an_answer_that_hogtrack_accepts():
    files.write(files.weights_file(), SwingNet().state_dict())
    (swing,) = hogtrack.analyze(SAMPLE, OPTIONS).swings
    assert all(swing.events.values())


def test_missing_weights_say_how_to_train():
    with pytest.raises(hogtrack.HogtrackError, match=r"is missing.*python -m swingnet train"):
        hogtrack.analyze(SAMPLE, OPTIONS)


def test_wrong_and_damaged_weights_are_named():
    file = files.weights_file()
    files.write(file, {"other": torch.zeros(1)})
    with pytest.raises(hogtrack.HogtrackError, match=r"swingnet\.safetensors holds another network"):
        files.read_network(file)
    file.write_bytes(b"damaged")
    with pytest.raises(hogtrack.HogtrackError, match=r"swingnet\.safetensors cannot be read"):
        files.read_network(file)


def test_a_labelled_video_becomes_a_cached_example():
    (example,) = examples_of(SAMPLE, read_labels(SAMPLE.with_suffix(".json")), SwingNet(), copies=1)
    write_examples({"swing/0": example})
    features, classes = read_examples()["swing/0"]
    assert features.shape == (len(classes), 1280)
    assert classes[classes != NO_EVENT].tolist()[:7] == list(range(7))


def test_training_leaves_out_the_validation_split(tmp_path):
    (tmp_path / "labels").mkdir()
    for split in ("train", "val"):
        (tmp_path / "labels" / f"{split}.json").write_text(
            f'{{"split": "{split}", "events": {{"impact": 9}}}}'
        )
    assert [video.name for video, _ in training_clips(tmp_path)] == ["train.mp4"]
