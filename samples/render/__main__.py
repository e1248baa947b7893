"""The renderer's command line."""

import argparse
from pathlib import Path

from .clip import HANDEDNESS, VIEWS, Options
from .files import write_clip, write_corpus


def main(arguments: list[str] | None = None) -> None:
    default = Options()
    parser = argparse.ArgumentParser(
        prog="python -m samples.render",
        description="Render a golf swing with exact labels. The defaults give samples/swing.mp4.",
    )
    add = parser.add_argument
    add("out", type=Path, help="an .mp4 file, whose labels go beside it as .json; with --count, a folder")
    add("--count", type=int, help="write this many varied swings to OUT/clips and OUT/labels")
    add("--view", choices=VIEWS, help=f"default: {default.view}; with --count, both")
    add("--handedness", choices=HANDEDNESS, help=f"default: {default.handedness}; with --count, both")
    add("--size", type=int, nargs=2, default=default.size, metavar=("WIDTH", "HEIGHT"))
    add("--fps", type=int, default=default.fps)
    add("--slow-motion", type=float, default=default.slow_motion, metavar="FACTOR")
    add("--seed", type=int, default=default.seed, help="varies clothes, build, scene, camera and swing")
    args = parser.parse_args(arguments)
    views = (args.view,) if args.view else VIEWS
    handedness = (args.handedness,) if args.handedness else HANDEDNESS
    if args.count is None and args.out.suffix != ".mp4":
        parser.error("OUT must end in .mp4 unless --count is given")
    if args.count is not None and args.count < 1:
        parser.error("--count must be at least 1")
    try:
        options = Options(views[0], handedness[0], tuple(args.size), args.fps, args.slow_motion, args.seed)
    except ValueError as error:
        parser.error(str(error))
    try:
        if args.count is None:
            write_clip(options, args.out, args.out.with_suffix(".json"))
        else:
            write_corpus(args.out, args.count, options, views, handedness)
    except OSError as error:
        parser.exit(1, f"{args.out}: {error.strerror}\n")


if __name__ == "__main__":
    main()
