"""What a step of training works with, and the shipped parts that stand in for what it cannot learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from hogtrack.arrays import Ints
from hogtrack.model_files import load_models
from hogtrack.result import EVENTS
from hogtrack.swings.spotting import PHASES
from hogtrack.trees import CASCADE_STEP, Classifier
from training.boosting import Recipe, Samples, boost, boost_each
from training.clip import Clip
from training.takes import Plan, Take, over_takes

T = TypeVar("T")

NO_SAMPLES = "the labelled frames gave no samples to learn from"
_QUICK = 4  # times fewer takes and trees
_PARTS = {"paper": ("hands", "club"), "events": EVENTS, "phases": ("idle", *map(str, range(1, PHASES)))}


def part_name(model: str, number: int) -> str:
    """One classifier of a model, such as "events (finish)"."""
    return f"{model} ({_PARTS[model][number]})" if model in _PARTS else model


def part_names(model: str) -> list[str]:
    return [part_name(model, number) for number in range(len(_PARTS.get(model, [model])))]


@dataclass
class Job:
    """One step's clips, random numbers and effort."""

    clips: list[Clip]
    folder: Path  # a whole models folder, with what the earlier steps made
    rng: np.random.Generator
    quick: bool = False
    kept: dict[str, str] = field(default_factory=dict)  # models and parts that stay as shipped, and why

    def keeps(self, model: str, number: int | None = None) -> bool:
        """Whether that part of a model stays as shipped; with no `number`, whether every part does."""
        parts = part_names(model) if number is None else [part_name(model, number)]
        return model in self.kept or all(part in self.kept for part in parts)

    def keep(self, *models: str) -> dict[str, list]:
        """Give up on models, for want of samples."""
        self.kept = dict.fromkeys(models, NO_SAMPLES) | self.kept
        return {model: load_models()[model] for model in models}

    def fewer(self, count: int) -> int:
        """So many takes or trees, or a share of them in a quick job."""
        return max(count // _QUICK, 1) if self.quick else count

    def over_takes(
        self, work: Callable[[Take], T], plan: Plan, name: str, only: Callable[[Clip], bool] | None = None
    ) -> list[T]:
        """Do the work on fresh takes. `only` chooses among the swings."""
        clips = [clip for clip in self.clips if not (only and clip.is_swing) or only(clip)]
        copies = {kind: self.fewer(count) for kind, count in plan.copies.items()}
        return over_takes(work, clips, plan._replace(copies=copies), self.rng, name)

    def boost(self, model: str, samples: Samples, places: Ints, recipe: Recipe) -> Classifier:
        """Fit a model of one part."""
        return self._stand_in(model, 0, samples) or boost(
            samples, places, self._eased(recipe), self.rng, model
        )

    def boost_each(
        self, models: Sequence[str], problems: Sequence[tuple[Samples, Ints]], recipe: Recipe
    ) -> list[Classifier]:
        """Fit every part of these models at once. There is a problem for each part, in order."""
        parts = [(model, number) for model in models for number in range(len(part_names(model)))]
        shipped = [self._stand_in(*part, samples) for part, (samples, _) in zip(parts, problems, strict=True)]
        open_problems = [problem for problem, part in zip(problems, shipped, strict=True) if part is None]
        fitted = iter(boost_each(open_problems, self._eased(recipe), self.rng, " and ".join(models)))
        return [part or next(fitted) for part in shipped]

    def _eased(self, recipe: Recipe) -> Recipe:
        return recipe._replace(trees=-(-self.fewer(recipe.trees) // CASCADE_STEP) * CASCADE_STEP)

    def _stand_in(self, model: str, number: int, samples: Samples) -> Classifier | None:
        counted = samples.positive[samples.weights > 0]
        if counted.all() or not counted.any():
            self.kept.setdefault(part_name(model, number), NO_SAMPLES)
        return load_models()[model][number] if self.keeps(model, number) else None
