"""`python -m benchmarks.comparison_errors CORPUS --models DIR --fold N`: fit the measuring errors.

Poses are far steadier on golfers that the models were trained on. So the errors come from one fold of the
training split, tracked by models made without it (`python -m training CORPUS --out DIR --fold N`).
"""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from sklearn.linear_model import GammaRegressor
from sklearn.preprocessing import OneHotEncoder

from benchmarks.copies import CACHE, COPIES, tracked
from benchmarks.footage import read_footage
from hogtrack.arrays import Floats, Ints
from hogtrack.comparison.alignment import Aligned
from hogtrack.comparison.default import MARGINS
from hogtrack.comparison.eligibility import unfit
from hogtrack.comparison.features import FEATURES
from hogtrack.comparison.readings import ERRORS_FILE, matched_values, seen_values
from hogtrack.result import EVENTS
from training.corpus import hold_out, read_corpus

VIEWS = ("face-on", "down-the-line")
# Percent of copies in which none passes the balanced margin. Places go wrong seldom, but then by far.
_QUIET_ANGLES, _QUIET_PLACES = 96, 99
_IS_ANGLE = np.array([feature.unit == "deg" for feature in FEATURES])
_SCALE = np.where(_IS_ANGLE, 1, 100)[:, None]  # degrees and hundredths of a height are of like size
_PARTS = ("arm",) * 4 + ("leg",) * 4 + ("tilt", "tilt", "leg", "hands", "hands", "club", "club")


def typical_gaps(gaps: Floats, views: Ints) -> Floats:
    """(views, features, events): a factor for the feature times one for its part of the body at that event.

    A few dozen golfers are too few to fit each cell alone.
    """
    cells = [
        (feature.name, f"{view} {feature.name}", f"{view} {part} {event}")
        for view in VIEWS
        for feature, part in zip(FEATURES, _PARTS, strict=True)
        for event in EVENTS
    ]
    design = OneHotEncoder(sparse_output=False).fit_transform(cells).reshape(len(VIEWS), *gaps.shape[1:], -1)
    seen = ~np.isnan(gaps)
    model = GammaRegressor(alpha=3e-3, solver="newton-cholesky")
    model.fit(design[views][seen], (gaps * _SCALE)[seen] + 0.2)  # it takes no zeros
    return model.predict(design.reshape(len(cells), -1)).reshape(design.shape[:-1]) / _SCALE


def main(
    corpus: Path,
    models: Annotated[Path, typer.Option(help="Models that were trained without the fold.")],
    fold: Annotated[int, typer.Option()],
    cache: Path = CACHE,
) -> None:
    """Track each clip of the fold and four copies of it, and write the table that hogtrack ships."""
    held = {clip.name for clip in hold_out(read_corpus(corpus), fold)[1]}
    found, found_views = [], []
    for clip in read_footage(corpus, "train"):
        if clip.labels.clip not in held or not (swing := tracked(clip, cache, None, models)) or unfit(swing):
            continue
        own = Aligned(swing)
        for copy in COPIES:
            if (
                (other := tracked(clip, cache, copy, models))
                and other.view == swing.view
                and not unfit(other)
            ):
                found.append(np.abs(seen_values(own, own.key_times) - matched_values(own, Aligned(other))))
                found_views.append(VIEWS.index(swing.view))
    gaps, views = np.array(found), np.array(found_views)
    errors = typical_gaps(gaps, views)
    # A comparison has over a hundred chances to be wrong, so the largest excess in each sets the scale.
    excess = np.nan_to_num(gaps / errors[views])
    for kind, quiet in ((_IS_ANGLE, _QUIET_ANGLES), (~_IS_ANGLE, _QUIET_PLACES)):
        errors[:, kind] *= np.percentile(excess[:, kind].max(axis=(1, 2)), quiet) / MARGINS["balanced"][0]
    blocks = []
    for view, table in zip(VIEWS, errors, strict=True):
        rows = (row.round(1 if angle else 3).tolist() for row, angle in zip(table, _IS_ANGLE, strict=True))
        lines = (
            f'  "{feature.name}": {json.dumps(row)}' for feature, row in zip(FEATURES, rows, strict=True)
        )
        blocks.append(f' "{view}": {{\n' + ",\n".join(lines) + "\n }")
    ERRORS_FILE.write_text("{\n" + ",\n".join(blocks) + "\n}\n")
    print(f"{ERRORS_FILE}: from {len(gaps)} copies")


if __name__ == "__main__":
    typer.run(main)
