"""`python -m swingnet`: cache the features, train and measure."""

import sys
from pathlib import Path
from typing import Annotated

import torch
import typer
from hogtrack import HogtrackError

from swingnet import files, measuring, training
from swingnet.features import Example, examples_of, read_examples, training_clips, write_examples
from swingnet.mobilenet import PRETRAINED, download_pretrained
from swingnet.network import SwingNet

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.command()
def features(corpus: Path, copies: Annotated[int, typer.Option(min=1)] = 10) -> None:
    """Track the corpus's training split, and cache the backbone's features of varied copies."""
    clips, network = training_clips(corpus), _pretrained()
    examples: dict[str, Example] = {}
    for video, labels in clips:
        made = list(examples_of(video, labels, network, copies))
        examples |= {f"{labels.clip}/{copy}": example for copy, example in enumerate(made)}
        print(labels.clip if made else f"{labels.clip}: left out, its swing was not found", flush=True)
    if not examples:
        raise HogtrackError(f"{corpus}: no labelled swing was found")
    write_examples(examples)
    print(f"{len(examples) // copies} of {len(clips)} swings are in {files.features_file()}")


@app.command()
def train(steps: Annotated[int, typer.Option(min=1)] = 1000) -> None:
    """Train the LSTM on the cached features, and save it with the backbone."""
    torch.manual_seed(0)
    examples, network = list(read_examples().values()), _pretrained()
    for step, loss in enumerate(training.train(network.sequencer, examples, steps), 1):
        if step % 100 == 0:
            print(f"step {step} of {steps}: loss {loss:.3f}", flush=True)
    files.write(files.weights_file(), network.state_dict())
    print(f"The weights are in {files.weights_file()}")


@app.command()
def measure(corpus: Path, out: Path = Path("hogtrack-out/swingnet")) -> None:
    """Track the corpus's validation split with the plugin, and evaluate each set."""
    measuring.measure(corpus, out)


def _pretrained() -> SwingNet:
    network = SwingNet()
    try:
        published = download_pretrained()
    except OSError as error:
        raise HogtrackError(f"cannot download {PRETRAINED}: {error}") from error
    network.backbone.load_pretrained(published)
    return network


if __name__ == "__main__":
    try:
        app()
    except HogtrackError as error:
        sys.exit(str(error))
