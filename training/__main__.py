"""`python -m training CORPUS`: build a models folder."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from hogtrack.cli.terminal import reporting_errors
from hogtrack.model_files import SHIPPED
from training.corpus import FOLDS, hold_out, read_corpus
from training.steps import STEPS, train

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def main(
    corpus: Annotated[Path, typer.Argument(help="A folder of labelled footage: see docs/training.md.")],
    out: Annotated[
        Path, typer.Option(help="Where the models go.  [default: over the shipped ones]", show_default=False)
    ] = SHIPPED,
    quick: Annotated[bool, typer.Option("--quick", help="A quarter of the takes and trees.")] = False,
    sparse: Annotated[
        bool,
        typer.Option("--sparse", help="Use only what one labels by eye: see docs/training.md."),
    ] = False,
    step: Annotated[list[str] | None, typer.Option(help=f"Only these steps: {', '.join(STEPS)}.")] = None,
    fold: Annotated[
        int | None, typer.Option(min=0, max=FOLDS - 1, help="Leave out this fold of groups.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Fixes every random choice.")] = 0,
) -> None:
    """Train on the corpus's `train` split. A model that it has too few labels for stays as shipped."""
    if unknown := set(step or ()) - set(STEPS):
        raise typer.BadParameter(f"no step is called {unknown.pop()}")
    with reporting_errors():
        clips = read_corpus(corpus, sparse=sparse)
        if fold is not None:
            clips, _ = hold_out(clips, fold)
        train(clips, out, step or STEPS, quick, seed)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the unfinished models are removed
    app(prog_name="python -m training")
