"""`hogtrack explain`."""

from pathlib import Path
from typing import Annotated

import typer

from hogtrack.cli.startup import quick_imports
from hogtrack.cli.terminal import reporting_errors, say
from hogtrack.cli.track import GolferOption, ModelsOption, RotateOption
from hogtrack.errors import naming


def explain(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", readable=False)],
    frame: Annotated[int, typer.Option(min=0, metavar="N", help="The frame, counted from 0.")],
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="Where the sheet goes.")] = Path(
        "hogtrack-out"
    ),
    golfer: GolferOption = None,
    rotate: RotateOption = None,
    models: ModelsOption = None,
) -> None:
    """Draw one sheet of what the tracker saw in a frame."""
    with quick_imports():
        from hogtrack.atomic import write_atomically
        from hogtrack.explain.sheet import draw_sheet
        from hogtrack.explain.sighting import sight
        from hogtrack.model_files import load_models
        from hogtrack.options import Options
        from hogtrack.video import VideoFile

    with reporting_errors(), VideoFile(video, rotate or 0) as opened:
        seen = sight(opened, frame, Options(models=models, golfer=golfer))
        sheet = out / f"{video.stem}-frame-{frame}.png"
        with naming(out):
            out.mkdir(parents=True, exist_ok=True)
        write_atomically(sheet, draw_sheet(seen, load_models(models), opened.bgr_matrix))
    say(str(sheet))
