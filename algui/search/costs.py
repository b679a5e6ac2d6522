"""Exact values of Q without their trees, for callers who score many small tables."""

import math
from collections.abc import Sequence
from fractions import Fraction

from algui.pools.labelings import Table
from algui.search.bitsets import Bitsets
from algui.search.bounds import as_queries
from algui.search.branch import LeastCost, WorstTies
from algui.search.convex import ConvexSearch
from algui.search.effort import Effort
from algui.search.tree import Queries


class Costs:
    """The Q of greedy and of the optimal tree, for one table.

    Each method raises ``ExhaustedError`` if the effort or the memory runs out first.

    ``first_queries`` is for a symmetric pool, under lines and the uniform prior. It lists one
    point from each set of points that the symmetry exchanges, and only those are tried first.
    """

    def __init__(
        self, table: Table, effort: Effort | None = None, first_queries: Sequence[int] = ()
    ) -> None:
        self._table, self._sets = table, Bitsets(table)
        self._halves = [self._sets.columns[point] for point in first_queries]
        self._effort = effort or Effort()
        self._ceiling = self._sets.total * len(table) + 1
        """More than any tree costs."""

    def greedy(self, ties: str) -> Queries:
        """Greedy's Q with its "best" or its "worst" ties."""
        cost = self._cost(ties, self._ceiling)
        return as_queries(self._table, cost, self._sets.total)

    def optimal(self) -> Queries:
        """The least Q of any tree."""
        return as_queries(self._table, self._cost("optimal", self._ceiling), self._sets.total)

    def optimal_below(self, most: Queries) -> Queries | None:
        """The least Q if it is at most this; otherwise None, which is far quicker to show."""
        limit = math.floor(Fraction(most) * self._sets.total) + 1
        cost = self._cost("optimal", min(limit, self._ceiling))
        return as_queries(self._table, cost, self._sets.total) if cost < limit else None

    def _cost(self, goal: str, limit: int) -> int:
        if arcs := ConvexSearch.of(self._table, goal, self._effort):
            return arcs.cost()
        if goal == "worst":
            worst = WorstTies(self._sets, self._effort)
            return worst.cost_by_halves(self._halves) if self._halves else worst.cost()
        least = LeastCost(self._sets, self._effort, greedy=goal == "best")
        return least.below_by_halves(limit, self._halves) if self._halves else least.below(limit)
