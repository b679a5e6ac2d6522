"""Trees of at most k queries, and the rows that they get wrong: the paper's section 7.

Each leaf guesses each row's likelier label. A tree of fixed depth is held as the top k levels of a
whole tree, so that everything that reads whole trees can read it.
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from algui.arrays import Indices
from algui.errors import InputError
from algui.pools.labelings import Table
from algui.progress import Progress, silent
from algui.search.bitsets import Bitsets, by_evenness
from algui.search.bounds import as_queries, whole_weights
from algui.search.effort import MAX_MEMO_BYTES, Effort, ExhaustedError, RecursiveCall, run_recursion
from algui.search.grow import MAX_PLAYED_LABELINGS, greedy_tree, grow, strategy_tree, tree_table
from algui.search.own_strategy import OwnStrategy
from algui.search.strategies import strategy_function
from algui.search.tree import Queries, QueryTree
from algui.spaces.base import AnySpace, PointAnswers

_ENTRY_BYTES = 250


@dataclass(frozen=True, eq=False)
class FixedDepthTree:
    """A tree that stops after a fixed number of queries."""

    tree: QueryTree
    """Only its top levels count."""
    expected_wrong: Queries
    proven_least: bool
    """Whether no tree of this depth gets fewer rows wrong."""


def check_depth(depth: object) -> int:
    """The depth as an integer, or an ``InputError``."""
    if isinstance(depth, bool) or not isinstance(depth, Integral) or int(depth) < 0:
        raise InputError(f"The depth must be a whole number, 0 or more, not {depth!r}.")
    return int(depth)


def cut_off(tree: QueryTree, space: AnySpace, depth: int) -> FixedDepthTree:
    """The top levels of one of the space's trees, and the mean number of rows they get wrong."""
    table, rows = space.table(), space.pool.multiplicity.astype(object)
    weights = whole_weights(table)
    exact = np.array(weights, np.int64 if sum(weights) < 2**62 else object)
    wrong = 0
    for node in np.flatnonzero((tree.depth == depth) & (tree.count > 1)).tolist():
        which = tree.labelings(node)
        positive = exact[which] @ table.matrix[which]
        wrong += int(np.minimum(positive, exact[which].sum() - positive).astype(object) @ rows)
    return FixedDepthTree(tree, as_queries(table, wrong, sum(weights)), wrong == 0)


def strategy_to_depth(
    space: AnySpace, strategy: str | OwnStrategy, depth: int, progress: Progress = silent
) -> FixedDepthTree:
    """The first ``depth`` queries of a strategy, which is asked nothing below that."""
    if strategy == "greedy":
        return cut_off(greedy_tree(tree_table(space), progress), space, depth)
    tree = strategy_tree(space, strategy_function(strategy, space), progress, depth)
    return cut_off(tree, space, depth)


def least_wrong(
    space: AnySpace, depth: int, seconds: float, progress: Progress = silent
) -> FixedDepthTree:
    """The tree of this depth with the fewest wrong rows, or the best found in the time."""
    effort = Effort(seconds=seconds, progress=progress)
    greedy = strategy_to_depth(space, "greedy", depth, effort.watch)
    if greedy.proven_least:
        return greedy
    table = tree_table(space, MAX_PLAYED_LABELINGS, "the optimal tree of a fixed depth")
    search = _LeastWrong(table, space.pool.multiplicity, effort)
    try:
        search.solve(depth)
    except ExhaustedError:
        diameter = strategy_to_depth(space, "diameter", depth, effort.watch)
        return min(greedy, diameter, key=lambda found: found.expected_wrong)
    tree = grow(table, lambda answers: search.query(answers, depth), effort.watch)
    return FixedDepthTree(tree, cut_off(tree, space, depth).expected_wrong, True)


class _LeastWrong:
    """Dynamic programming over (set of labelings, queries left). Costs are mass times rows."""

    def __init__(self, table: Table, multiplicity: Indices, effort: Effort) -> None:
        self._sets, self._effort = Bitsets(table), effort
        points = self._sets.points.tolist()
        self._column_of = dict(zip(points, self._sets.columns, strict=True))
        self._rows = multiplicity[points].tolist()
        self._capacity = MAX_MEMO_BYTES // (_ENTRY_BYTES + len(table) // 3)
        self._solved: dict[tuple[int, int], tuple[int, int]] = {}
        """The least cost, and one side of the query that reaches it (0 if any will do)."""

    def solve(self, depth: int) -> None:
        """Fill in every choice of the best tree; ``ExhaustedError`` if time or memory ends."""
        columns = list(zip(self._sets.columns, self._rows, strict=True))
        run_recursion(self._least(self._sets.everything, self._sets.total, columns, depth))

    def query(self, answers: PointAnswers, depth: int) -> int | None:
        """The point to ask after these answers; None where it makes no difference."""
        members = self._sets.everything
        for point, positive in answers:
            members &= self._column_of[point] if positive else ~self._column_of[point]
        _, side = self._solved.get((members, depth - len(answers)), (0, 0))
        if not side:
            return None
        sides = (side, side ^ members)
        return next(p for p, column in self._column_of.items() if column & members in sides)

    def _least(
        self, members: int, total: int, columns: list[tuple[int, int]], left: int
    ) -> RecursiveCall:
        if known := self._solved.get((members, left)):
            return known[0]
        if len(self._solved) > self._capacity:
            raise ExhaustedError
        sets = self._sets
        self._effort.spend(len(columns))
        columns = [(s, rows) for c, rows in columns if 0 != (s := c & members) != members]
        best, chosen = 0, 0
        if left == 0:
            for side, rows in columns:
                mass = sets.mass(side)
                best += rows * min(mass, total - mass)
        elif total and left < min(len(columns), members.bit_count() - 1):
            best, floor = -1, self._lower_bound(members, left)
            for light, mass in by_evenness(sets.cuts(members, total, (s for s, _ in columns))):
                cost = yield self._least(light ^ members, total - mass, columns, left - 1)
                if chosen and cost + self._lower_bound(light, left - 1) >= best:
                    continue
                cost += yield self._least(light, mass, columns, left - 1)
                if not chosen or cost < best:
                    best, chosen = cost, light
                if best == floor:
                    break
        self._solved[sets.mirror(members), left] = best, sets.mirror(chosen)
        self._solved[members, left] = best, chosen
        return best

    def _lower_bound(self, members: int, left: int) -> int:
        """A lower bound: each leaf guesses only one labeling wholly right."""
        missed = max(0, members.bit_count() - (1 << left))
        return missed if self._sets.uniform else sum(sorted(self._sets.weights(members))[:missed])
