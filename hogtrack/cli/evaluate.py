"""`hogtrack evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from hogtrack.cli.terminal import counted, reporting_errors, say
from hogtrack.errors import HogtrackError


def evaluate(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="The --out folder of `hogtrack track`.")],
    labels: Annotated[Path, typer.Option(metavar="DIR", help="A folder with a label file for each clip.")],
    split: Annotated[str | None, typer.Option(metavar="NAME", help='Only labels with this "split".')] = None,
    label_set: Annotated[
        str | None, typer.Option("--set", metavar="NAME", help='Only labels with this "set".')
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the percentages as JSON.")] = False,
) -> None:
    """Measure results against your own labels."""
    import json

    from hogtrack import evaluation
    from hogtrack.labels import read_label_folder

    with reporting_errors():
        chosen = [
            clip
            for clip in read_label_folder(labels)
            if split in (None, clip.split) and label_set in (None, clip.set)
        ]
        if not chosen:
            raise HogtrackError(f"{labels}: no labels of that split and set")
        pairs = [(evaluation.result_for(clip, results), clip) for clip in chosen]
        missing = [clip.clip for result, clip in pairs if result is None]
        if len(missing) == len(pairs):
            raise HogtrackError(
                f"{results}: no result for any labelled clip, such as {missing[0]}/result.json"
            )
    if missing:
        say(
            f"{counted(len(missing), 'clip')} without a result, such as {missing[0]}, counted as missed",
            error=True,
        )
    figures = evaluation.evaluate(pairs)
    if as_json:
        say(json.dumps({name: round(figure.percent, 1) for name, figure in figures.items()}))
        return
    for name, figure in figures.items():
        say(f"{name:<30}{figure.percent:6.1f}%  {figure.hits} of {figure.cases}")
