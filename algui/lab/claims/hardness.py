"""Sections 1 to 4: how many queries a pool needs, whatever the strategy."""

import math
from fractions import Fraction

import numpy as np

from algui.arrays import Bools
from algui.lab.claims.claim import CaseResult, Claim, Instance, claim, format_queries
from algui.search.strategies import STRATEGIES
from algui.spaces.cover import smallest_cover


def figure1() -> Claim:
    def on(m: int) -> tuple[Instance, CaseResult]:
        line = Instance(f"figure1,m={m}")
        most, worst = math.ceil(math.log2(m + 1)), line.greedy.worst_queries
        return line, (
            f"{m + 1} labelings, at most {most} queries",
            f"{len(line.table)} labelings, at most {worst} queries",
            len(line.table) == m + 1 and worst <= most,
        )

    statement = "On thresholds, greedy is binary search: ⌈log₂(m + 1)⌉ queries find any of m + 1."
    return claim("Figure 1", statement, map(on, (15, 100)))


def claim1() -> Claim:
    def on(m: int) -> tuple[Instance, CaseResult]:
        circle = Instance(f"circle,m={m}")
        return circle, _unavoidable(circle, np.zeros(m, bool), m)

    statement = "On a circle, some labeling needs all m labels: the all-negative one does."
    return claim("Claim 1", statement, map(on, (8, 16)))


def figure2b(m: int = 8) -> Claim:
    sphere = Instance(f"sphere,m={m}")
    target = sphere.space.pool.points[:, 2] > 0
    bound, computed, holds = _unavoidable(sphere, target, m)
    share = np.average(target, weights=sphere.space.pool.multiplicity)
    finding = (
        f"{bound}, with 50% of the rows positive",
        f"{computed}, with {share:.0%} of the rows positive",
        holds and bool(share == 0.5),
    )
    statement = "In three dimensions, even a labeling with balanced classes needs m labels."
    return claim("Figure 2(b)", statement, [(sphere, finding)])


def circle_depths() -> Claim:
    def on(m: int) -> tuple[Instance, CaseResult]:
        circle = Instance(f"circle,m={m}")
        tree, positives = circle.tree("circle"), circle.table.matrix.sum(axis=1)
        arcs = np.minimum(positives, m - positives)
        k, depths = arcs[arcs > 0], tree.depth[tree.leaf_of][arcs > 0]
        bounds = 2 * (m / k + np.log2(k))
        tightest = np.argmax(depths / bounds)
        return circle, (
            f"depth at most {bounds[tightest]:.4g} where it is tightest, at k = {k[tightest]}",
            f"depth {depths[tightest]}, and Q = {float(tree.expected_queries):.4g}",
            bool((depths <= bounds).all()),
        )

    statement = (
        "The circle strategy finds a labeling whose shorter arc has k points "
        "within 2(m/k + log₂ k) queries."
    )
    return claim("The circle's depth bound", statement, map(on, (12, 32)))


def footnote2() -> Claim:
    def on(m: int, k: int) -> tuple[Instance, CaseResult]:
        circle = Instance(f"circle,m={m}")
        # No guess is within k of two labelings that lie more than 2k apart, so against the
        # all-negative target every labeling with more than 2k positives must be ruled out.
        far = circle.table.matrix[circle.table.matrix.sum(axis=1) > 2 * k]
        fewest, least = len(smallest_cover(list(far.T))), math.ceil(m / (2 * k + 1))
        space = circle.space
        while space.radius() > k:
            space = space.answer(STRATEGIES["greedy"](space, space.open), False)
        asked = len(space.answers)
        return circle, (
            f"at least {least} queries for k = {k}",
            f"any strategy needs {fewest}, greedy asks {asked}",
            least <= fewest <= asked,
        )

    statement = "To come within k rows of the truth on a circle can take m/(2k + 1) queries."
    return claim("Footnote 2", statement, [on(18, 1), on(24, 2)])


def claim2() -> Claim:
    def on(m: int, d: int) -> tuple[Instance, CaseResult]:
        subsets = Instance(f"claim2,m={m},d={d}")
        optimum, greedy = subsets.optimal.expected_queries, subsets.greedy.expected_queries
        return subsets, (
            f"Q at least {m / 8:g}",
            f"optimal Q {format_queries(optimum)}, greedy's {format_queries(greedy)}",
            Fraction(m, 8) <= optimum == greedy,
        )

    statement = "If exactly d of m points are positive, all trees have the same Q, at least m/8."
    return claim("Claim 2", statement, [on(8, 2), on(9, 4)])


def _unavoidable(instance: Instance, target: Bools, m: int) -> CaseResult:
    """Every tree must ask about a point whose single flip is realizable too."""
    flips = sum(
        instance.place(flip) is not None for flip in target ^ np.eye(len(target), dtype=bool)
    )
    tree, place = instance.greedy, instance.place(target)
    asked = 0 if place is None else int(tree.depth[tree.leaf_of[place]])
    return (
        f"at least {m} queries",
        f"any strategy needs {flips}, greedy asks {asked}",
        m <= flips <= asked,
    )
