"""The events plugin. Track with `--events swingnet`."""

from functools import cache

import torch
from hogtrack.result import EVENTS, Event, EventName, Swing
from hogtrack.swings.observation import Observation

from swingnet import files
from swingnet.crops import as_input, crop
from swingnet.decoding import find_events
from swingnet.network import WINDOW

_network = cache(files.read_network)  # hogtrack makes a new plugin for each swing


class SwingNetEvents:
    """SwingNet: a frozen MobileNetV2 and a bidirectional LSTM, on pictures of the golfer."""

    needs_pictures = True

    def detect(self, swing: Swing, seen: Observation) -> dict[EventName, Event | None]:
        network = _network(files.weights_file())
        frames = [frame for frame in swing.frames if frame.frame in seen.pictures]
        crops = [crop(seen.pictures[frame.frame]) for frame in frames]
        batches = (as_input(crops[start : start + WINDOW]) for start in range(0, len(crops), WINDOW))
        found = find_events(network.sequencer, torch.cat([network.features(batch) for batch in batches]))
        return {
            name: Event(frames[place].frame, frames[place].time, round(probability, 3))
            for name, (place, probability) in zip(EVENTS, found, strict=True)
        }
