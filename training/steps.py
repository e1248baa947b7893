"""The steps of training, and a run through them."""

import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from hogtrack.cli.terminal import say
from hogtrack.errors import HogtrackError, naming
from hogtrack.model_files import write_model
from training.clip import Clip
from training.finders import train_finders, train_judges
from training.golfer import train_golfer
from training.job import Job, part_names
from training.needs import shortfalls
from training.outliers import train_outliers
from training.paper import train_paper
from training.pose import train_pose
from training.progress import with_progress
from training.sequences import train_sequences
from training.staging import staged_models
from training.stances import needs_placing, placed


class Step(NamedTuple):
    train: Callable[[Job], dict[str, list]]
    models: tuple[str, ...]


# In order: `judges` learn from what the finders find, and `sequences` from both.
STEPS = {
    "golfer": Step(train_golfer, ("golfer",)),
    "finders": Step(train_finders, ("hands", "head")),
    "judges": Step(train_judges, ("arms", "club")),
    "sequences": Step(train_sequences, ("phases", "view", "events")),
    "paper": Step(train_paper, ("paper",)),
    "pose": Step(train_pose, ("pose",)),
    "outliers": Step(train_outliers, ("outliers",)),
}


def train(clips: list[Clip], out: Path, steps: Collection[str], quick: bool = False, seed: int = 0) -> None:
    """Make `out` a whole models folder, and say which models stay as shipped."""
    renewed, trained = [model for name in STEPS if name in steps for model in STEPS[name].models], []
    with staged_models(out, renewed) as folder:
        clips = _with_golfers(clips)
        lacking = shortfalls(clips)
        _say_kept(renewed, lacking)
        for number, (name, step) in enumerate(STEPS.items()):
            job = Job(clips, folder, np.random.default_rng([seed, number]), quick, dict(lacking))
            wanted = [model for model in step.models if name in steps and not job.keeps(model)]
            if not wanted:
                continue
            started, made = time.monotonic(), step.train(job)
            _say_kept(wanted, {part: why for part, why in job.kept.items() if part not in lacking})
            for model in wanted:
                if not job.keeps(model):
                    with naming(out):
                        write_model(folder, model, made[model])
                    trained.append(model)
            say(f"{name}: {time.monotonic() - started:.0f} s")
    say(f"Trained {', '.join(trained) or 'no model'}. To use the folder: hogtrack track --models {out} VIDEO")


def _with_golfers(clips: list[Clip]) -> list[Clip]:
    """The clips with every golfer placed, less the swings in which none is found."""
    waiting = [clip for clip in clips if needs_placing(clip)]
    done = Parallel(n_jobs=-1, prefer="threads", return_as="generator")(map(delayed(placed), waiting))
    results = iter(list(with_progress(done, "Placing golfers", len(waiting))))
    found = [next(results) if needs_placing(clip) else clip for clip in clips]
    lost = [
        f'{clip.path}: no golfer found where the labels say; give them a "body"'
        for clip, result in zip(clips, found, strict=True)
        if result is None
    ]
    if lost and not any(clip and clip.is_swing for clip in found):
        raise HogtrackError(lost[0])
    for line in lost:
        say(f"left out {line}")
    return [clip for clip in found if clip]


def _say_kept(models: list[str], reasons: dict[str, str]) -> None:
    for model in models:
        for name in [model] if model in reasons else part_names(model):
            if name in reasons:
                say(f"{name}: kept the shipped model: {reasons[name]}")
