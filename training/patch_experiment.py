"""`python -m training.patch_experiment CORPUS PICTURE`: the paper's precision and recall on patches."""

from pathlib import Path

import numpy as np
import typer
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit

from hogtrack.arrays import Floats, Ints
from hogtrack.evaluation import POINT_TOLERANCE
from hogtrack.features.hog import descriptor, hog
from hogtrack.golfers.stage import GOLFER_HEIGHT
from hogtrack.picture import Region
from hogtrack.tracking.paper import BLOCK
from training.boosting import Recipe, Samples, boost_each, table_places, transposed
from training.corpus import read_corpus
from training.paper import NEGATIVES, TARGETS
from training.sampling import Collector
from training.takes import Plan, Take, over_takes

_RECIPE = Recipe(1024, shrinkage=0.5, samples_per_tree=8000, most_weight=1e4)
_CELLS = {"hands": 9, "club": 8}  # the paper's, in pixels


def _patches(take: Take) -> tuple[str, dict[str, Samples]]:
    """Descriptors at the paper's sizes, of patches that cover as much of the golfer as the tracker's do."""
    shots, found = [(index, shot.placement.cell_height) for index, shot in take.shots()], {}
    for name, (part, target) in TARGETS.items():
        collector, cells = Collector(table_places(len(target.places))), target.blocks + 1
        labelled = [(index, unit) for index, unit in shots if not np.isnan(take.points[index, part, 0])]
        previous = None
        for index, unit in labelled:
            picture, truth, side = take.picture(index), take.points[index, part], cells * unit
            others = truth + take.rng.uniform(-target.search, target.search, (8 * NEGATIVES, 2)) * unit
            inside = ((others >= 0) & (others < (picture.width, picture.height))).all(axis=1)
            others = others[inside & (np.hypot(*(others - truth).T) > POINT_TOLERANCE * GOLFER_HEIGHT * unit)]
            centres = np.vstack([truth, others[:NEGATIVES]])
            patches = [
                picture.luma(Region(x, y, side, side), (cells * _CELLS[name],) * 2)
                for x, y in centres - side / 2
            ]
            offsets = (centres - take.points[labelled[0][0], part]) / unit
            if previous is not None:
                rows = np.array(
                    [
                        descriptor(hog(now, _CELLS[name]), hog(previous, _CELLS[name]), offset)
                        for now, offset in zip(patches, offsets, strict=True)
                    ]
                )
                rows[:, :-2] *= 127
                values = (rows + 128.5).clip(0, 255).astype(np.uint8)
                collector.add(values[:1], True, 1)
                collector.add(values[1:], False, 1)
            previous = patches[0]
        found[name] = collector.samples()
    return take.clip.group, found


def _curves(samples: Samples, hog_size: int, train: Ints, test: Ints) -> list[tuple[Floats, Floats]]:
    """Precision and recall for HOG alone, then for the whole descriptor."""
    table, positive, weights = samples
    learned, judged = table.take(train, axis=1), table.take(test, axis=1)
    problems = [
        (Samples(learned[:size], positive[train], weights[train]), table_places(size))
        for size in (hog_size, len(table))
    ]
    models = boost_each(problems, _RECIPE, np.random.default_rng(0), "patches")
    return [precision_recall_curve(positive[test], model.log_odds(judged, len(test)))[:2] for model in models]


def main(corpus: Path, picture: Path) -> None:
    """Train on 80% of the training split's patches, test on the rest, and draw the curves."""
    plan = Plan({"clips": 1}, varied=False)
    takes = over_takes(_patches, read_corpus(corpus), plan, np.random.default_rng(0), "Patches")
    figure = Figure(figsize=(11, 5), layout="constrained")
    for axes, (name, (_, target)) in zip(figure.subplots(1, 2), TARGETS.items(), strict=True):
        samples = transposed([found[name] for _, found in takes])
        groups = np.concatenate([[group] * len(found[name].positive) for group, found in takes])
        print(f"{name}: {samples.positive.sum()} positives, {(~samples.positive).sum()} negatives")
        splits = {
            "at random": ShuffleSplit(1, test_size=0.2, random_state=0).split(groups),
            "by group": GroupShuffleSplit(1, test_size=0.2, random_state=0).split(groups, groups=groups),
        }
        for (split, indices), style in zip(splits.items(), ("-", "--"), strict=True):
            curves = _curves(samples, target.blocks**2 * BLOCK, *map(np.sort, next(indices)))
            for (precision, recall), features, colour in zip(
                curves, ("HOG", "descriptor"), ("C0", "C3"), strict=True
            ):
                label = f"{features}, split {split}: {np.minimum(precision, recall).max():.1%}"
                print(f"  {label}")
                axes.plot(recall, precision, style, color=colour, label=label)
        axes.set(title=name, xlabel="recall", ylabel="precision", xlim=(0.6, 1), ylim=(0.6, 1.005))
        axes.legend(title="where precision equals recall", loc="lower left")
    picture.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    typer.run(main)
