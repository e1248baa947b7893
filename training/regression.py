"""Gradient-boosted regression trees for a cascade of shapes (after Kazemi and Sullivan, 2014)."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.result import JOINTS
from hogtrack.shapes import OUTPUTS, ShapeStage, fit_shapes, shape_table
from training.progress import with_progress

_CUTS = 12  # thresholds tried for each test
_CHAINS = (("shoulder", "elbow", "wrist"), ("shoulder", "hip", "knee", "ankle"))
_NAMED_LIMBS = [
    *(
        (f"{side}_{a}", f"{side}_{b}")
        for side in ("left", "right")
        for chain in _CHAINS
        for a, b in pairwise(chain)
    ),
    *(("head", other) for other in ("head", "left_shoulder", "right_shoulder")),
    *((f"left_{joint}", f"right_{joint}") for joint in ("shoulder", "hip")),
]
LIMBS = [(JOINTS.index(a), JOINTS.index(b)) for a, b in _NAMED_LIMBS]


class Examples(NamedTuple):
    """Shapes to be moved onto their targets. Shape i lies in `planes[i]`."""

    planes: Bytes
    shapes: Floats
    known: Bytes
    targets: Floats


class StageRecipe(NamedTuple):
    trees: int
    reach: float  # how far from the points the probes lie, in cells
    probes: int = 600
    depth: int = 5
    shrinkage: float = 0.1
    tests: int = 64  # tried at each node
    samples: int = 12_000  # for each tree


def fit_stages(
    examples: Examples,
    earlier: list[ShapeStage],
    recipes: list[StageRecipe],
    limbs: list[tuple[int, int]],
    rng: np.random.Generator,
) -> list[ShapeStage]:
    """Further stages, for the errors that the earlier ones leave on these examples."""
    planes, shapes, known, _ = examples
    shapes, stages = fit_shapes(planes, shapes, known, earlier), []
    for recipe in with_progress(recipes, "Boosting shapes"):
        stages.append(_fit_stage(examples._replace(shapes=shapes), recipe, limbs, rng))
        shapes = stages[-1].apply(planes, shapes, known)
    return stages


def _fit_stage(
    examples: Examples, recipe: StageRecipe, limbs: list[tuple[int, int]], rng: np.random.Generator
) -> ShapeStage:
    """One stage, with its probes scattered along `limbs`: pairs of points, which may be the same."""
    planes, shapes, known, targets = examples
    # Probes come in twos on one plane and one limb, so that their difference means something.
    twos = recipe.probes // 2
    where = np.column_stack([rng.integers(planes.shape[1], size=twos), rng.choice(limbs, twos)]).repeat(
        2, axis=0
    )
    along = rng.uniform(-0.3, 1.3, twos).clip(0, 1).repeat(2)
    probes = np.column_stack([where, along, rng.normal(0, recipe.reach, (2 * twos, 2))]).astype(np.float32)
    table = np.ascontiguousarray(shape_table(planes, shapes, probes, known).T)
    residuals = np.zeros((len(shapes), OUTPUTS), np.float32)
    residuals[:, : shapes[0].size] = (targets - shapes).reshape(len(shapes), -1)
    # Far-off residuals are mostly wrong labels, so each tree sees them clipped.
    limit = 2.5 * float(np.sqrt((residuals[:, : shapes[0].size] ** 2).mean()))
    scale = np.array([recipe.shrinkage * limit / 127], np.float32)

    inner = 2**recipe.depth - 1
    nodes = np.zeros((recipe.trees, inner, 3), np.int16)
    leaves = np.zeros((recipe.trees, inner + 1, OUTPUTS), np.int8)
    draw_tests = _test_drawer(len(probes), len(table), rng)
    for tree in range(recipe.trees):
        drawn = np.flatnonzero(rng.random(len(shapes)) < recipe.samples / len(shapes))
        tests = draw_tests((recipe.depth, recipe.tests))
        nodes[tree] = _grow(table, residuals[drawn].clip(-limit, limit), drawn, tests)
        leaves[tree] = _fit_leaves(table, nodes[tree], residuals, limit, scale[0])
    return ShapeStage(probes, nodes, leaves, scale)


def _test_drawer(probes: int, columns: int, rng: np.random.Generator) -> Callable[[tuple[int, int]], Ints]:
    zero = columns - 1

    def draw(shape: tuple[int, int]) -> Ints:
        """Pairs of columns: twin probes, a probe alone, or something known, alone or less another."""
        kind, probe = rng.random(shape), rng.integers(probes, size=shape)
        known = rng.integers(probes, zero, size=(2, *shape))
        first = np.where(kind < 0.8, probe, known[0])
        second = np.select([kind < 0.45, kind < 0.9], [probe ^ 1, zero], known[1])
        return np.stack([first, second], axis=-1)

    return draw


@njit(cache=True, nogil=True, fastmath=True)
def _grow(table: Bytes, residuals: Floats, drawn: Ints, tests: Ints) -> Ints:
    """At each node, the test and the threshold that explain most of the residuals."""
    depth, tried = tests.shape[:2]
    nodes = np.zeros((2**depth - 1, 3), np.int16)
    at = np.zeros(len(drawn), np.int64)
    for level in range(depth):
        width = 1 << level
        gains, cuts = np.zeros((width, tried)), np.full((width, tried), 255, np.int16)
        for test in range(tried):
            _search_cuts(
                table[tests[level, test, 0]],
                table[tests[level, test, 1]],
                residuals,
                drawn,
                at,
                gains[:, test],
                cuts[:, test],
            )
        for node in range(width):
            best = gains[node].argmax()
            nodes[width - 1 + node, :2], nodes[width - 1 + node, 2] = tests[level, best], cuts[node, best]
        for i in range(len(drawn)):
            first, second, cut = nodes[width - 1 + at[i]]
            at[i] = 2 * at[i] + (np.int16(table[first, drawn[i]]) - np.int16(table[second, drawn[i]]) > cut)
    return nodes


@njit(cache=True, nogil=True, fastmath=True)
def _search_cuts(
    a: Bytes, b: Bytes, residuals: Floats, drawn: Ints, at: Ints, gains: Floats, cuts: Ints
) -> None:
    """Fill in each node's best gain from a - b, and its threshold, among quantiles of the first samples."""
    first = drawn[:: max(len(drawn) // 96, 1)]
    ordered = np.sort(a[first].astype(np.int16) - b[first].astype(np.int16))
    edges = ordered[np.arange(1, _CUTS + 1) * len(ordered) // (_CUTS + 1)]
    bins = np.searchsorted(edges.astype(np.int64), np.arange(-256, 256))
    sums = np.zeros((len(gains), _CUTS + 1, OUTPUTS), np.float32)
    sizes = np.zeros((len(gains), _CUTS + 1), np.float32)
    for i in range(len(drawn)):
        node, bin = at[i], bins[256 + np.int64(a[drawn[i]]) - np.int64(b[drawn[i]])]
        sizes[node, bin] += 1
        row, residual = sums[node, bin], residuals[i]
        for k in range(OUTPUTS):
            row[k] += residual[k]
    for node in range(len(gains)):
        for bin in range(1, _CUTS + 1):
            sizes[node, bin] += sizes[node, bin - 1]
            for k in range(OUTPUTS):
                sums[node, bin, k] += sums[node, bin - 1, k]
        for bin in range(_CUTS):
            low = high = np.float32(0)
            for k in range(OUTPUTS):
                low += sums[node, bin, k] ** 2
                high += (sums[node, _CUTS, k] - sums[node, bin, k]) ** 2
            gain = low / (sizes[node, bin] + 10) + high / (sizes[node, _CUTS] - sizes[node, bin] + 10)
            if gain > gains[node]:
                gains[node], cuts[node] = gain, edges[bin]


@njit(cache=True, nogil=True, fastmath=True)
def _fit_leaves(table: Bytes, nodes: Ints, residuals: Floats, limit: float, scale: float) -> Ints:
    """The leaves in units of `scale`. What they explain is taken out of the residuals."""
    inner, bound = len(nodes), np.float32(limit)
    reached = np.empty(len(residuals), np.int64)
    sums, sizes = np.zeros((inner + 1, OUTPUTS), np.float32), np.full((inner + 1, 1), 20.0)
    for i in range(len(residuals)):
        node = 0
        while node < inner:
            node = (
                2 * node
                + 1
                + (np.int16(table[nodes[node, 0], i]) - np.int16(table[nodes[node, 1], i]) > nodes[node, 2])
            )
        reached[i] = node - inner
        sizes[node - inner] += 1
        for k in range(OUTPUTS):
            sums[node - inner, k] += min(max(residuals[i, k], -bound), bound)
    leaves = np.rint(sums / sizes * 127 / limit).astype(np.int8)
    moves = (leaves * scale).astype(np.float32)
    for i in range(len(residuals)):
        for k in range(OUTPUTS):
            residuals[i, k] -= moves[reached[i], k]
    return leaves
