"""Exact trees for points in convex position under the uniform prior.

The labelings are then the arcs of a ring. While one class has been seen, only the lengths of the
gaps between the answers matter, and not their order. Once both have been seen, the two ends of the
arc are independent, and halving each is both optimal and what greedy does.
"""

from collections.abc import Iterator

import numpy as np

from algui.arrays import Indices
from algui.pools.labelings import Table
from algui.search.bounds import balanced_cost
from algui.search.effort import MAX_MEMO_BYTES, Effort, ExhaustedError, RecursiveCall, run_recursion
from algui.search.grow import grow, is_uniform
from algui.search.tree import QueryTree
from algui.spaces.base import PointAnswers

MAX_OPTIMAL_POINTS = 64
"""The search for the optimum visits every partition of this number, which is 1.7 million."""
_ENTRY_BYTES = 150


def ring_of(table: Table) -> Indices | None:
    """The points in order round their hull; None unless all are on it and weights are equal."""
    matrix = table.matrix
    size, width = matrix.shape
    if width < 4 or size != width * (width - 1) + 2 or not is_uniform(table):
        return None
    pairs = matrix[np.count_nonzero(matrix, axis=1) == 2]
    if (pairs.sum(axis=0) != 2).any():
        return None
    ring, left = [0], set(range(1, width))
    while left:
        beside = left.intersection(np.nonzero(pairs[pairs[:, ring[-1]]])[1].tolist())
        if not beside:
            return None
        ring.append(min(beside))
        left.remove(ring[-1])
    for block in np.array_split(matrix, width):
        turned = block[:, ring]
        if (np.count_nonzero(turned != np.roll(turned, 1, axis=1), axis=1) > 2).any():
            return None
    return np.array(ring)


class ConvexSearch:
    """The search over multisets of gaps, each packed into an integer with a digit per length.

    ``goal`` is "optimal", or greedy's "best" or "worst" ties.
    """

    def __init__(self, ring: Indices, goal: str, effort: Effort) -> None:
        self._ring, self._goal, self._effort = ring, goal, effort
        self._bits = len(ring).bit_length()
        self._unit = [0, *(1 << self._bits * length for length in range(len(ring) - 1))]
        self._costs = {0: 0}
        self._capacity = MAX_MEMO_BYTES // (_ENTRY_BYTES + len(ring) * self._bits // 8)
        self._pick = max if goal == "worst" else min
        self._queries = [[*self._queries_in(length)] for length in range(len(ring))]

    @classmethod
    def of(cls, table: Table, goal: str, effort: Effort) -> "ConvexSearch | None":
        """The search, if it suits this table."""
        if goal == "optimal" and table.matrix.shape[1] > MAX_OPTIMAL_POINTS:
            return None
        ring = ring_of(table)
        return None if ring is None else cls(ring, goal, effort)

    def cost(self) -> int:
        """The sum of the leaves' depths. The first answer leaves one gap, whichever it is."""
        half = 1 + len(self._ring) * (len(self._ring) - 1) // 2
        return 2 * half + 2 * run_recursion(self._solve(self._unit[-1], half))

    def tree(self, table: Table) -> QueryTree:
        """The tree that has this cost."""
        count = 1 + len(self._ring) * (len(self._ring) - 1) // 2
        gaps, asked = self._unit[-1], [0, len(self._ring)]
        self.cost()
        while gaps:
            change, arcs, _, length, before = next(
                query
                for query in self._allowed(gaps, count)
                if count + query[2] + self._costs[gaps + query[0]] == self._costs[gaps]
            )
            ends = sorted(asked)
            asked.append(ends[np.diff(ends).tolist().index(length + 1)] + before + 1)
            gaps, count = gaps + change, count - arcs
        spine = self._ring[[0, *asked[2:]]].tolist()

        def choose(answers: PointAnswers) -> int | None:
            return spine[len(answers)] if len({label for _, label in answers}) < 2 else None

        return grow(table, choose, self._effort.watch)

    def _queries_in(self, length: int) -> Iterator[tuple[int, int, int, int, int]]:
        """Each query's change to the gaps, the arcs through it, their cost, and where it is."""
        for before in range((length + 1) // 2):
            starts, ends = before + 1, length - before
            change = self._unit[before] + self._unit[ends - 1] - self._unit[length]
            cost = starts * balanced_cost(ends) + ends * balanced_cost(starts)
            yield change, starts * ends, cost, length, before

    def _allowed(self, gaps: int, count: int) -> list[tuple[int, int, int, int, int]]:
        queries = []
        while gaps:
            length = (gaps.bit_length() - 1) // self._bits + 1
            queries += self._queries[length]
            gaps &= self._unit[length] - 1
        self._effort.spend(len(queries) // 2)
        if self._goal == "optimal":
            return queries
        evenest = min(abs(2 * query[1] - count) for query in queries)
        return [query for query in queries if abs(2 * query[1] - count) == evenest]

    def _solve(self, gaps: int, count: int) -> RecursiveCall:
        """The cost of the ``count`` labelings that are left: the arcs in the gaps, and no arc."""
        if len(self._costs) > self._capacity:
            raise ExhaustedError
        costs = []
        for change, arcs, cost, _, _ in self._allowed(gaps, count):
            rest = self._costs.get(gaps + change)
            if rest is None:
                rest = yield self._solve(gaps + change, count - arcs)
            costs.append(cost + rest)
        self._costs[gaps] = count + self._pick(costs)
        return self._costs[gaps]
