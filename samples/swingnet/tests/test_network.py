import subprocess
import sys

import numpy as np
import pytest
import torch
from hogtrack import Picture
from hogtrack.labels import Labels

from swingnet.crops import crop
from swingnet.decoding import find_events, in_order
from swingnet.features import Example, classes_of
from swingnet.network import NO_EVENT, Sequencer, SwingNet, standardised
from swingnet.training import train

PLACES = [8, 18, 22, 32, 37, 41, 45, 60]


@pytest.mark.parametrize("frames", [1, 65])
def test_every_frame_gets_nine_logits(frames):
    logits = SwingNet()(torch.randn(frames, 3, 160, 160))
    assert logits.shape == (frames, 9) and logits.isfinite().all()


def test_the_network_imports_neither_hogtrack_nor_the_hub():
    code = "import sys, swingnet.network; assert not {'hogtrack', 'huggingface_hub'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_red_picture_gives_a_red_crop():
    y, u, v = (
        np.full(shape, level, np.uint8)
        for shape, level in [((400, 416), 81), ((100, 104), 90), ((100, 104), 240)]
    )
    image = crop(Picture(y, u, v))
    assert image.shape == (160, 160, 3) and np.allclose(image, (255, 0, 0), atol=2)


def test_an_event_takes_the_nearest_sampled_frame_unless_it_lies_beyond_them():
    labels = Labels(events={"address": 2, "toe_up": None, "top": 17, "finish": 40})
    assert classes_of([10, 14, 18, 22], labels, 4).tolist() == [NO_EVENT, NO_EVENT, 3, NO_EVENT]


def test_a_likelier_frame_out_of_order_is_passed_over():
    probabilities = np.full((70, 9), 0.01)
    probabilities[PLACES, range(8)] = 0.5
    probabilities[50, 1] = 0.9
    assert [event.place for event in in_order(probabilities)] == PLACES


def test_a_learned_swing_is_found_in_real_time_and_in_slow_motion():
    torch.manual_seed(0)
    features, classes = torch.randn(70, 1280), torch.full((70,), NO_EVENT)
    classes[PLACES] = torch.arange(8)
    sequencer = Sequencer()
    list(train(sequencer, [Example(standardised(features), classes)], steps=12))
    for slowness in (1, 4):
        found = find_events(sequencer, features.repeat_interleave(slowness, 0))
        assert [event.place // slowness for event in found] == PLACES
