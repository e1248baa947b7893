"""`python -m training CORPUS`: rebuild the models."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from hogtrack.model_files import SHIPPED, Models, write_model
from training.corpus import FOLDS, Clip, hold_out, read_corpus
from training.finders import train_finders, train_judges
from training.golfer import train_golfer
from training.outliers import train_outliers
from training.paper import train_paper
from training.pose import train_pose
from training.sequences import train_sequences

Trainer = Callable[[list[Clip], Path, np.random.Generator], dict[str, list]]

# In order: `judges` learn from what the finders find, and `sequences` from both.
STEPS: dict[str, Trainer] = {
    "golfer": lambda clips, _, rng: {"golfer": train_golfer(clips, rng)},
    "finders": lambda clips, _, rng: train_finders(clips, rng),
    "judges": lambda clips, folder, rng: train_judges(clips, Models(folder), rng),
    "sequences": train_sequences,
    "paper": lambda clips, _, rng: {"paper": train_paper(clips, rng)},
    "pose": lambda clips, _, rng: {"pose": train_pose(clips, rng)},
    "outliers": lambda clips, _, rng: {"outliers": train_outliers(clips, rng)},
}


def main(
    corpus: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="A folder of labelled footage.")
    ],
    out: Annotated[Path, typer.Option(help="Where the models go.")] = SHIPPED,
    step: Annotated[list[str] | None, typer.Option(help=f"Only these steps: {', '.join(STEPS)}.")] = None,
    fold: Annotated[
        int | None, typer.Option(min=0, max=FOLDS - 1, help="Leave out this fold of groups.")
    ] = None,
    seed: int = 0,
) -> None:
    """Train on the corpus's `train` split."""
    if unknown := set(step or ()) - set(STEPS):
        raise typer.BadParameter(f"no step is called {unknown.pop()}")
    clips = read_corpus(corpus)
    if fold is not None:
        clips, _ = hold_out(clips, fold)
    for number, (name, train) in enumerate(STEPS.items()):
        if not step or name in step:
            started = time.monotonic()
            for model, parts in train(clips, out, np.random.default_rng([seed, number])).items():
                write_model(out, model, parts)
            print(f"{name}: {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    app()
