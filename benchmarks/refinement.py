"""`python -m benchmarks.refinement RESULTS`: how much of a simulated fault does pose refinement undo?

RESULTS is the output of `hogtrack track --no-refine`. Its poses count as clean.
"""

import copy
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, get_args

import numpy as np
import typer

from hogtrack.arrays import Floats
from hogtrack.model_files import load_models
from hogtrack.options import Fill
from hogtrack.pose.frames import joints_array, joints_from_array
from hogtrack.pose.refined_swing import refine_swing
from hogtrack.pose.refinement import distinct_frames
from hogtrack.result import JOINTS, Swing, load
from training.faults import with_spikes, with_swaps

Fault = Callable[[Floats, np.random.Generator], Floats]
FAULTS: dict[str, Fault] = {
    "spikes": with_spikes,
    "swaps": with_swaps,
    "both": lambda poses, rng: with_spikes(with_swaps(poses, rng), rng),
}
_REAL_TIME_DOWNSWING = 20  # frames at most
_ARMS = slice(JOINTS.index("left_elbow"), JOINTS.index("right_wrist") + 1)


@dataclass
class Case:
    """A swing, and its clean poses in golfer heights."""

    swing: Swing
    size: tuple[int, int]
    clean: Floats

    @property
    def downswing(self) -> np.ndarray:
        top, impact = self.swing.events["top"], self.swing.events["impact"]
        return np.array(
            [bool(top and impact and top.frame < f.frame <= impact.frame) for f in self.swing.frames]
        )

    def with_fault(self, fault: Fault, rng: np.random.Generator) -> Floats:
        fresh = distinct_frames(self.clean)  # a repeated frame repeats its faults
        return fault(self.clean[fresh], rng)[fresh.cumsum() - 1]

    def refined(self, poses: Floats, fill: Fill = "linear") -> Floats:
        swing, axes = copy.copy(self.swing), poses.shape[2]
        swing.frames = [copy.copy(frame) for frame in swing.frames]
        values = np.full((*poses.shape[:2], 4), np.nan)
        values[..., :axes], values[..., 3] = poses * swing.golfer_height, 1
        for frame, joints in zip(swing.frames, joints_from_array(values), strict=True):
            frame.joints = joints
        refine_swing(swing, self.size, load_models()["outliers"][0], fill)
        return joints_array(swing)[..., :axes] / swing.golfer_height


def read_cases(results: Path, axes: int) -> list[Case]:
    return [
        Case(
            swing,
            (result.video.width, result.video.height),
            joints_array(swing)[..., :axes] / swing.golfer_height,
        )
        for result in map(load, sorted(results.glob("*/result.json")))
        for swing in result.swings
    ]


def distance(first: Floats, second: Floats) -> float:
    """The mean over the joints that both have, in percent of the golfer's height."""
    return 100 * float(np.nanmean(np.linalg.norm(first - second, axis=-1)))


def errors(cases: list[Case], fault: Fault, trials: int, fill: Fill = "linear") -> Floats:
    """The error added, and what is left of it: against the clean poses, and against those refined."""
    rng, rows = np.random.default_rng(0), []
    for case in cases:
        untouched = case.refined(case.clean, fill)
        for _ in range(trials):
            faulty = case.with_fault(fault, rng)
            refined = case.refined(faulty, fill)
            refined = np.where(np.isnan(refined), faulty, refined)  # dropping a joint repairs nothing
            rows.append(
                [distance(faulty, case.clean), distance(refined, case.clean), distance(refined, untouched)]
            )
    return np.mean(rows, axis=0)


def _print_removed(name: str, cases: list[Case], fault: Fault, trials: int) -> None:
    added, *left = errors(cases, fault, trials)
    strict, paired = 100 - 100 * np.array(left) / added
    print(f"  {name:24} adds {added:.3f}%; removed {strict:.1f}% (against refined clean poses {paired:.1f}%)")


def _print_clean(cases: list[Case]) -> None:
    pairs = [(case.clean, case.refined(case.clean)) for case in cases]
    dropped = np.mean([np.mean(np.isnan(after) & ~np.isnan(before)) for before, after in pairs])
    moved = np.mean([distance(*pair) for pair in pairs])
    print(
        f"Clean poses move by {moved:.3f}% of the golfer's height; {100 * dropped:.2f}% of joints are dropped"
    )
    moves = np.concatenate(
        [
            np.linalg.norm(after - before, axis=2)[case.downswing, _ARMS]
            for case, (before, after) in zip(cases, pairs, strict=True)
            if case.downswing.sum() <= _REAL_TIME_DOWNSWING
        ]
    )
    print(f"Elbows and wrists of real-time downswings: {(moves > 0).sum()} of {moves.size} are changed")


def _print_time(cases: list[Case]) -> None:
    swings, detector = [copy.deepcopy(case.swing) for case in cases], load_models()["outliers"][0]
    started = time.process_time()
    for swing, case in zip(swings, cases, strict=True):
        refine_swing(swing, case.size, detector)
    spent, frames = time.process_time() - started, sum(len(swing.frames) for swing in swings)
    print(f"{len(swings)} swings, {frames} frames: {1000 * spent / frames:.3f} ms a frame")


def main(
    results: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    axes: Annotated[int, typer.Option(min=2, max=3, help="3 takes the depth of imported poses too.")] = 2,
    trials: Annotated[int, typer.Option(min=1, help="Of each fault on each swing.")] = 10,
) -> None:
    cases = read_cases(results, axes)
    _print_time(cases)
    _print_clean(cases)
    print("Mean joint error, as a share of the golfer's height:")
    for name, fault in FAULTS.items():
        _print_removed(name, cases, fault, trials)
    for name, slow in (("both, real time", False), ("both, slow motion", True)):
        if some := [case for case in cases if (case.downswing.sum() > _REAL_TIME_DOWNSWING) == slow]:
            _print_removed(f"{name} ({len(some)})", some, FAULTS["both"], trials)
    print("The error that each way of filling leaves of both faults:")
    for fill in get_args(Fill):
        print(f"  {fill:24} {errors(cases, FAULTS['both'], trials, fill)[1]:.3f}%")


if __name__ == "__main__":
    typer.run(main)
