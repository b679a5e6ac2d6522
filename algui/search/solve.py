"""Searches for a tree within a limit, and says how much of the result is proven."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from algui.arrays import Indices
from algui.pools.labelings import Table
from algui.search.bitsets import Bitsets
from algui.search.bounds import as_queries, cost_of, huffman_cost, lower_bounds, whole_weights
from algui.search.branch import LeastCost, WorstTies
from algui.search.convex import ConvexSearch
from algui.search.effort import Effort
from algui.search.grow import greedy_tree, is_uniform
from algui.search.tree import NONE, Queries, QueryTree

TIES = ("first", "best", "worst")
MAX_SEARCHED_CELLS = 20_000_000
"""In a larger table only subtrees are searched, since one step would be too slow to cancel."""

_WEIGHTED_CELLS = 10
"""How much more a cell counts under unequal weights."""
_SMALLEST_SUBTREE = 16
_RAISES = 8


@dataclass(frozen=True, eq=False)
class Solution:
    """The best tree that a search found: the optimum, or greedy with its best or worst ties."""

    tree: QueryTree
    lower_bound: Queries
    """The Q that the search looked for is proven to be at least this."""
    proven: bool
    """Whether the tree is proven to have that Q."""


class Solver:
    """Searches for the trees of one table, all within one limit on the effort.

    The greedy tree and the bounds count towards the limit, but are always finished.
    A *goal* is "optimal", or greedy's "best" or "worst" ties.
    """

    def __init__(self, table: Table, effort: Effort) -> None:
        self._table, self._effort = replace(table, names=None), effort
        self.greedy = greedy_tree(table, effort.watch)
        self.bounds = lower_bounds(table, effort.watch)
        self._weights = whole_weights(table)
        self._total = sum(self._weights)
        self._lower_bound = huffman_cost(self._weights)
        if isinstance(self.bounds.lemma7, Fraction):
            self._lower_bound = max(self._lower_bound, math.ceil(self.bounds.lemma7 * self._total))

    def judge(self, tree: QueryTree) -> Solution:
        """What the lower bounds alone prove about a tree, without a search."""
        return self._solution(tree, self._lower_bound)

    def solve(self, goal: str, start: QueryTree | None = None, part: float = 1) -> Solution:
        """Improve on greedy's tree, or on ``start``, with at most this part of the effort left."""
        effort, tree, floor = self._effort, start or self.greedy, self._lower_bound
        if len(self._table) < 3 or (goal != "worst" and self._cost(tree) <= floor):
            return self._proven(tree)
        with effort.share(part):
            effort.spend(0)
            if arcs := ConvexSearch.of(self._table, goal, effort):
                with effort.share(0.9):
                    return self._proven(arcs.tree(self._table))
            with effort.share(0.5):
                tree = (max if goal == "worst" else min)(tree, self._last_ties, key=self._cost)
            whole = _searchable(self._table)
            with effort.share(0.5 if whole else 1):
                leaves = _SMALLEST_SUBTREE
                while leaves < len(self._table) // 4 and not effort.exhausted:
                    tree = self._with_subtrees_solved(tree, goal, leaves)
                    leaves *= 2
            effort.spend(0)
            if whole and goal == "worst":
                return self._proven(WorstTies(Bitsets(self._table), effort).tree())
            if whole:
                least = LeastCost(Bitsets(self._table), effort, greedy=goal == "best")
                cost = self._cost(tree)
                # Low limits are quick to refute, and each one that is refuted raises the bound.
                longest = (cost - floor) // _RAISES + 1
                step = longest // _RAISES + 1
                while floor < cost:
                    limit = min(cost, floor + step)
                    step = min(longest, 2 * step)
                    floor = least.below(limit)
                    if floor < limit:
                        return self._proven(least.tree())
        if goal == "worst":
            return Solution(tree, tree.expected_queries, proven=False)
        return self._solution(tree, floor)

    def _cost(self, tree: QueryTree) -> int:
        return cost_of(self._weights, tree.depth[tree.leaf_of])

    def _proven(self, tree: QueryTree) -> Solution:
        return Solution(tree, tree.expected_queries, proven=True)

    def _solution(self, tree: QueryTree, floor: int) -> Solution:
        if self._cost(tree) <= floor:
            return self._proven(tree)
        bound = max(as_queries(self._table, floor, self._total), self.bounds.best)
        return Solution(tree, min(bound, tree.expected_queries), proven=False)

    @cached_property
    def _last_ties(self) -> QueryTree:
        """The greedy tree whose ties go to the highest point. On Claim 5 it is far better."""
        matrix = self._table.matrix
        tree = greedy_tree(replace(self._table, matrix=matrix[:, ::-1]), self._effort.check)
        point = np.where(tree.point == NONE, NONE, matrix.shape[1] - 1 - tree.point)
        return replace(tree, point=point)

    def _with_subtrees_solved(self, tree: QueryTree, goal: str, leaves: int) -> QueryTree:
        """The tree with its largest subtrees of at most this many leaves solved, if in time."""
        effort, least = self._effort, leaves // 2 if leaves > _SMALLEST_SUBTREE else 2
        largest = (tree.count <= leaves) & (tree.count[tree.parent] > leaves)
        nodes = np.flatnonzero(largest & (tree.count > least)).tolist()
        point, count, order = tree.point.copy(), tree.count.copy(), tree.order.copy()
        for done, node in enumerate(nodes):
            if effort.exhausted:
                break
            # No hard subtree may take all the time from those behind it.
            with effort.share(min(0.25, 8 / (len(nodes) - done))):
                which = tree.labelings(node)
                depths = tree.depth[tree.leaf_of[which]] - tree.depth[node]
                better = _better(self._table.take(which), depths, goal, effort)
                if better is not None:
                    first = np.searchsorted(tree.leaves, node)
                    point[node : node + len(better)] = better.point
                    count[node : node + len(better)] = better.count
                    order[first : first + len(which)] = which[better.order]
        return QueryTree(point, count, order, tree.weights)


def _searchable(table: Table) -> bool:
    return table.matrix.size * (1 if is_uniform(table) else _WEIGHTED_CELLS) <= MAX_SEARCHED_CELLS


def _better(table: Table, depths: Indices, goal: str, effort: Effort) -> QueryTree | None:
    """A tree that is nearer to the goal than leaves at these depths; None if none is found."""
    weights = whole_weights(table)
    cost = cost_of(weights, depths)
    effort.spend(50 + len(table))
    if not _searchable(table) or (goal != "worst" and cost == huffman_cost(weights)):
        return None
    if goal == "worst":
        worst = WorstTies(Bitsets(table), effort)
        return worst.tree() if worst.cost() > cost else None
    least = LeastCost(Bitsets(table), effort, greedy=goal == "best")
    return least.tree() if least.below(cost) < cost else None
