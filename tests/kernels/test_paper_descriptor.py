"""The paper's tracker reads its descriptor in place; here the descriptor is written out."""

from dataclasses import replace

import numpy as np
import pytest

from hogtrack.features.channels import CELL
from hogtrack.features.hog import hog
from hogtrack.golfers.stage import SHAPE
from hogtrack.tracking import paper
from hogtrack.trees import PER_LOGIT, Window
from tests.kernels import forests
from tests.kernels.harness import everywhere, noise


@pytest.mark.parametrize(("target", "length"), [(paper.HANDS, 2594), (paper.CLUB, 1802)])
def test_shifted_thresholds_score_the_explicit_descriptor(target, length):
    rng, places = np.random.default_rng(0), target.places
    assert len(np.unique(places, axis=0)) == len(places) == length
    model = forests.random_classifier(rng, np.vstack([places, *[places[-2:]] * 100]), 64)
    # Thresholds near the values, but a few at the ends, where the shift is clipped.
    near = np.where(model.places[0] < paper.CHANGE, 80, 128) + rng.integers(-15, 15, model.thresholds.shape)
    model = replace(
        model, thresholds=np.where(rng.random(near.shape) < 0.9, np.uint8(near), model.thresholds)
    )
    column_of = {tuple(place): column for column, place in enumerate(places)}
    columns = np.apply_along_axis(lambda place: column_of[tuple(place)], 0, model.places)

    lumas, always_searching = list(noise(rng, 4, *SHAPE)), target._replace(qualifies=-np.inf, suffices=np.inf)
    found = everywhere(
        paper.track_object, lumas, [paper.SEARCHABLE] * 4, always_searching, model, Window(40, 40, 50, 50)
    )

    cells, before = np.rint(found[:, :2] - target.centre).astype(int), None
    assert len(np.unique(cells, axis=0)) > 2
    for luma, cell, log_odds in zip(lumas, cells, found[:, 2], strict=True):
        left, top = cell - paper.REACH
        blocks = hog(luma, CELL)[top : top + target.blocks, left : left + target.blocks]
        now = (blocks.ravel() * 127 + 64.5).astype(int)
        if before is None:  # in the first frame nothing has changed or moved
            before = now
        descriptor = np.concatenate([now, now - before + 128, cell - cells[0] + 128])
        assert forests.scores_of(model, descriptor[None, columns])[0] == log_odds * PER_LOGIT
        before = now
