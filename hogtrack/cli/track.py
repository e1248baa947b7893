"""`hogtrack track`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hogtrack.batch.settings import parse_height, parse_pixel, parse_rotation, parse_slowmo, parse_time
from hogtrack.cli.startup import quick_imports
from hogtrack.cli.terminal import INPUT_FAILED, WRONG_USAGE, reporting_errors, resumable, say, warn


def _parsed_option(parse: Callable[[str], object], metavar: str, help: str) -> Any:
    def parser(text: str) -> object:
        try:
            return parse(text)
        except ValueError as error:
            raise typer.BadParameter(f"{text!r} {error}") from None

    return typer.Option(parser=parser, metavar=metavar, help=help)


GolferOption = Annotated[Any, _parsed_option(parse_pixel, "X,Y", "Follow the golfer nearest this pixel.")]
RotateOption = Annotated[
    int | None, _parsed_option(parse_rotation, "90|180|270", "Turn the picture clockwise.")
]
ModelsOption = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of your own models.")]


def track(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT", readable=False, help="Videos, or folders to search.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Where each clip gets its folder.")
    ] = Path("hogtrack-out"),
    data_only: Annotated[bool, typer.Option("--data-only", help="Draw no pictures.")] = False,
    video: Annotated[bool, typer.Option("--video", help="Also write an overlay video.")] = False,
    view: Annotated[
        Literal["face-on", "down-the-line", "other"] | None,
        typer.Option(help="The camera's view, if it is found wrongly."),
    ] = None,
    handedness: Annotated[
        Literal["right", "left"] | None, typer.Option(help="Likewise, the golfer's hand.")
    ] = None,
    golfer: GolferOption = None,
    height: Annotated[
        float | None, _parsed_option(parse_height, "HEIGHT", "The golfer's height: 1.80, 180cm or 5ft11.")
    ] = None,
    slowmo: Annotated[
        float | None, _parsed_option(parse_slowmo, "FACTOR", "How many times slower than life it plays.")
    ] = None,
    rotate: RotateOption = None,
    start: Annotated[float | None, _parsed_option(parse_time, "TIME", "Begin here: 90.5 or 1:30.")] = None,
    end: Annotated[float | None, _parsed_option(parse_time, "TIME", "Stop here.")] = None,
    fix: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Points that the track of one video must pass through."),
    ] = None,
    clips: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Golfers, clubs and settings for each clip or folder.")
    ] = None,
    method: Annotated[
        Literal["default", "paper"], typer.Option(help="paper is the tracker as published.")
    ] = "default",
    models: ModelsOption = None,
    keypoints: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            exists=True,
            help="Take the pose from a COCO or MediaPipe file, or a folder of them.",
        ),
    ] = None,
    refine: Annotated[bool, typer.Option(help="Correct the pose's inversions and outliers.")] = True,
    fill: Annotated[
        Literal["linear", "cubic", "nearest", "previous", "next"],
        typer.Option(help="How gaps in the pose are filled."),
    ] = "linear",
    pose: Annotated[
        str | None, typer.Option(metavar="NAME", help="The pose plugin.  [default: trees, or keypoints]")
    ] = None,
    events: Annotated[str, typer.Option(metavar="NAME", help="The events plugin.")] = "boosted",
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Clips at once.  [default: the cores available]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
    redo: Annotated[bool, typer.Option("--redo", help="Track again even what is up to date.")] = False,
) -> None:
    """Find and track every swing in videos. Run it again to carry on where it stopped."""
    if data_only and video:
        raise typer.BadParameter("--data-only and --video exclude each other")
    if pose == ("trees" if keypoints else "keypoints"):
        raise typer.BadParameter("--pose keypoints needs --keypoints, and --pose trees takes none")
    if end is not None and end <= (start or 0):
        raise typer.BadParameter("--end must come after --start")

    with quick_imports():
        from hogtrack.batch.cliplist import apply_clip_list
        from hogtrack.batch.clips import Clip, find_clips
        from hogtrack.batch.job import Request
        from hogtrack.batch.run import run_batch
        from hogtrack.batch.summary import write_summary
        from hogtrack.cli.batchlog import BatchLog
        from hogtrack.model_files import fingerprint
        from hogtrack.options import Options
        from hogtrack.swings.finishing import chosen_plugins

    options = Options(
        method=method,
        models=models,
        view=view,
        handedness=handedness,
        golfer=golfer,
        height=height,
        slowmo=slowmo,
        pose=pose,
        events=events,
        keypoints=keypoints,
        refine=refine,
        fill=fill,
    )
    with reporting_errors(WRONG_USAGE):
        chosen_plugins(options)
    found, failures = find_clips(inputs, Clip(Path(), options, rotate or 0, start or 0.0, end, fix))
    if fix and len(found) > 1:
        raise typer.BadParameter("--fix is for one video; in a batch, put <stem>.fix.json beside each")
    if keypoints and not keypoints.is_dir() and len(found) > 1:
        raise typer.BadParameter("a --keypoints file is for one video; give a folder of <stem>.json or .csv")
    if clips:
        with reporting_errors(WRONG_USAGE):
            found, warnings = apply_clip_list(clips, found)
        warn(warnings)

    with reporting_errors():
        request = Request(models=fingerprint(models), stills=not data_only, overlay=video, redo=redo)
        with resumable(), BatchLog(found, failures) as log:
            for outcome in run_batch(
                found, out, request, processes=jobs, scheduler=scheduler, progress=log.show_share
            ):
                log.add(outcome)
        log.print_closing()
        if log.done:
            say(f"Summary: {write_summary(out)}")
    if log.failures:
        raise typer.Exit(INPUT_FAILED)
