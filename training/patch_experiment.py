"""`python -m training.patch_experiment CORPUS PICTURE`: the paper's precision and recall on patches."""

from pathlib import Path

import numpy as np
import typer
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit

from hogtrack.arrays import Floats, Ints
from hogtrack.tracking.paper import BLOCK
from training.boosting import Recipe, Samples, boost_each, table_places, transposed
from training.corpus import read_corpus
from training.paper import TARGETS, patches
from training.takes import Plan, Take, over_takes

_RECIPE = Recipe(1536, shrinkage=0.5, samples_per_tree=8000, most_weight=1e4)


def _grouped_patches(take: Take) -> tuple[str, dict[str, Samples]]:
    return take.clip.group, patches(len(take.frames), [], take)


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
    takes = over_takes(_grouped_patches, read_corpus(corpus), plan, np.random.default_rng(0), "Patches")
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
