"""Theorem 3, Claims 4 and 5, and Lemma 9: greedy against the optimum."""

import math
from collections.abc import Iterator

import numpy as np

from algui.lab.claims.claim import CaseResult, Claim, Instance, claim, format_queries
from algui.pools.labelings import Table
from algui.search.bounds import guarantee
from algui.search.grow import greedy_tree, grow
from algui.search.tree import QueryTree
from algui.spaces.base import PointAnswers


def theorem3() -> Claim:
    def on(instance: Instance) -> tuple[Instance, CaseResult]:
        ratio = instance.greedy.expected_queries / instance.optimal.expected_queries
        factor = guarantee(instance.table)
        return instance, (f"at most {factor:.4g}", f"{float(ratio):.4g}", 1 <= ratio <= factor)

    statement = "Greedy's Q over the optimal Q is at most 4 ln(1 / least prior)."
    return claim("Theorem 3", statement, map(on, _varied_instances()))


def claim4() -> Claim:
    def on(n: int, k: int) -> tuple[Instance, CaseResult]:
        grid = Instance(f"claim4,n={n},k={k}")
        columns_first = _columns_first(grid.table, k).expected_queries
        # One version space for each node is slow on a table this large.
        greedy = (grid.greedy if n < 1_000 else greedy_tree(grid.table)).expected_queries
        least = k * math.log2(n / k**2) / (4 * math.log2(k / 2)) + k / 2
        most = (k + 1) / 2 + math.log2(n / k) + 1
        return grid, (
            f"greedy at least {least:.4g}, optimum at most {most:.4g}",
            f"greedy {format_queries(greedy)}, columns first {format_queries(columns_first)}",
            least <= greedy and columns_first <= most and columns_first < greedy,
        )

    statement = (
        "With unlucky ties, greedy can be worse than the optimum by a factor that grows "
        "as log n / log log n, even under equal weights."
    )
    return claim("Claim 4", statement, [on(16, 4), on(256, 8), on(4096, 16)])


def claim5() -> Claim:
    def on(n: int) -> tuple[Instance, CaseResult]:
        levels = Instance(f"claim5,n={n}")
        greedy, optimum = levels.greedy.expected_queries, levels.optimal.expected_queries
        return levels, (
            f"greedy at least {n / 2:g}, optimum below 3",
            f"greedy {format_queries(greedy)}, optimum {format_queries(optimum)}",
            2 * greedy >= n and optimum < 3,
        )

    statement = "With unlucky ties and unequal weights, greedy needs n/2 queries where 3 suffice."
    return claim("Claim 5", statement, map(on, (4, 10)))


def lemma9() -> Claim:
    def on(instance: Instance) -> tuple[Instance, CaseResult]:
        greedy, optimal = instance.greedy, instance.optimal
        sides = []
        for node in greedy.inner.tolist():
            left = greedy.labelings(node)
            weights = instance.table.weights[left].astype(float)
            own = np.average(greedy.depth[greedy.leaf_of[left]], weights=weights)
            best = np.average(optimal.depth[optimal.leaf_of[left]], weights=weights)
            bound = 4 * best * math.log(weights.sum() / weights.min())
            sides.append((own - greedy.depth[node], bound))
        queries, bound = max(sides, key=lambda pair: pair[0] / pair[1])
        return instance, (
            f"Q at most {bound:.4g} where it is tightest",
            f"Q = {queries:.4g} there; {len(sides)} subtrees checked",
            bool(queries <= bound),
        )

    statement = (
        "Each subtree of greedy, over labelings S, has a Q of at most "
        "4 Q(optimal tree on S) ln(mass of S / least prior in S)."
    )
    return claim("Lemma 9", statement, map(on, _varied_instances()))


def _varied_instances() -> Iterator[Instance]:
    yield Instance("circle,m=12")
    yield Instance("square,m=8,seed=0", "volume")
    yield Instance("claim5,n=10")
    # Long enough that asking the points one by one would break the bound.
    yield Instance("figure1,m=511")


def _columns_first(table: Table, k: int) -> QueryTree:
    """Claim 4's good tree: find the column, inside which greedy is binary search."""
    intervals = len(table) // k - 1

    def choose(answers: PointAnswers) -> int | None:
        found = len(answers) == k - 1 or any(positive for _, positive in answers)
        return None if found else intervals + len(answers)

    return grow(table, choose)
