"""Builds whole query trees."""

from collections.abc import Callable

import numpy as np

from algui.arrays import Bools, Indices, Masses
from algui.errors import InputError, TooLargeError
from algui.geometry.halfspaces import most_points
from algui.pools.labelings import Table
from algui.progress import Progress, silent
from algui.search.tree import NONE, QueryTree
from algui.spaces.base import AnySpace, PointAnswers, tied_for_most

MAX_TREE_LABELINGS = 400_000
MAX_PLAYED_LABELINGS = 50_000
"""The limit for trees that need a version space at each node."""
_BATCH_CELLS = 2**18

Choose = Callable[[PointAnswers], int | None]
"""Given the answers so far: an open point, or None to go on greedily from there."""


def check_tree(
    space: AnySpace, limit: int = MAX_TREE_LABELINGS, purpose: str = "a whole tree"
) -> None:
    """Raise an ``InputError`` at once if the space has no tree, or its tree is too large."""
    if space.tolerant:
        raise InputError(f"Tolerant mode rules no labeling out, so it cannot serve {purpose}.")
    if space.empty:
        raise InputError("The answers conflict, so no labeling is left to build a tree for.")
    points, columns = space.pool.points.shape
    if space.size is None:
        what = f"points in {columns:,} columns for {purpose}"
        TooLargeError.check(points, most_points(columns), what, "Use fewer points or columns.")
    what, size = f"labelings for {purpose}", space.size or 0
    if not space.exact and size > limit:
        what, size = f"{what} (an estimate)", max(limit + 1, int(float(f"{size:.2g}")))
    TooLargeError.check(size, limit, what, "Use fewer points.")


def tree_table(
    space: AnySpace, limit: int = MAX_TREE_LABELINGS, purpose: str = "a whole tree"
) -> Table:
    """The table that a space's trees are built on, or an ``InputError`` that says why not."""
    check_tree(space, limit, purpose)
    return space.table()


def grow(table: Table, choose: Choose, progress: Progress = silent) -> QueryTree:
    """The tree that asks what ``choose`` says, one node at a time."""
    points: list[int] = []
    counts: list[int] = []
    order: list[int] = []
    waiting: list[tuple[PointAnswers, Indices]] = [((), np.arange(len(table)))]
    while waiting:
        progress(len(order) / len(table))
        answers, which = waiting.pop()
        point = choose(answers) if len(which) > 1 else None
        if point is None:
            rest = greedy_tree(table.take(which))
            points += rest.point.tolist()
            counts += rest.count.tolist()
            order += which[rest.order].tolist()
            continue
        positive = table.matrix[which, point]
        sides = {True: which[positive], False: which[~positive]}
        if not all(map(len, sides.values())):
            raise ValueError(f"The strategy asked about point {point}, which is not open.")
        points.append(point)
        counts.append(len(which))
        waiting += [((*answers, (point, label)), side) for label, side in sides.items()]
    return QueryTree(np.array(points), np.array(counts), np.array(order), table.weights)


def strategy_tree(
    space: AnySpace,
    strategy: Callable[[AnySpace, Bools], int],
    progress: Progress = silent,
    depth: int | None = None,
) -> QueryTree:
    """The tree of any strategy, from this space on: just what a run would ask.

    After ``depth`` queries, greedy finishes the tree.
    """
    path = [space]

    def choose(answers: PointAnswers) -> int | None:
        if len(answers) == depth:
            return None
        # A space is quicker to work out while the one before it is alive.
        path[len(answers) :] = [space.given(space.answers + answers)]
        return strategy(path[-1], path[-1].open)

    table = tree_table(space, MAX_PLAYED_LABELINGS, "this strategy's whole tree")
    return grow(table, choose, progress)


def is_uniform(table: Table) -> bool:
    """Whether all labelings have one positive weight."""
    return bool(table.weights[0] > 0 and (table.weights == table.weights[0]).all())


def greedy_tree(table: Table, progress: Progress = silent) -> QueryTree:
    """The tree of the greedy strategy, with ties going to the lowest point."""
    return _Greedy(table, progress).tree()


def point_totals(
    table: Table, which: Indices, tick: Callable[[], None], *, uniform: bool
) -> Masses:
    """Over these labelings, each point's positive count, positive mass and negative mass.

    If ``uniform``, each labeling weighs one.
    """
    width = table.matrix.shape[1]
    sums = np.zeros((3, width), np.intp if uniform else table.weights.dtype)
    step = 1 + _batch_cells(table) // max(1, width)
    for start in range(0, len(which), step):
        tick()
        some = which[start : start + step]
        block, weights = table.matrix[some], table.weights[some]
        positives = block.sum(axis=0, dtype=np.int32)
        if uniform:
            sums += positives, positives, len(some) - positives
        else:
            sums += positives, weights @ block, weights @ ~block
    return sums


class _Greedy:
    """Splits large nodes one at a time, and the nodes of a small subtree many at once."""

    def __init__(self, table: Table, progress: Progress) -> None:
        self._table, self._progress, self._uniform = table, progress, is_uniform(table)
        self._small = _batch_cells(table)
        self._point = np.full(2 * len(table) - 1, NONE, np.intp)
        self._count = np.ones_like(self._point)
        self._count[0] = len(table)
        self._reached = np.zeros(len(table), np.intp)
        self._done = 0

    def tree(self) -> QueryTree:
        matrix, everything = self._table.matrix, np.arange(len(self._table))
        waiting = [(0, everything, self._totals(everything))] if len(everything) > 1 else []
        while waiting:
            node, which, sums = waiting.pop()
            points = np.flatnonzero((sums[0] > 0) & (sums[0] < len(which)))
            if len(which) * len(points) <= self._small:
                self._finish(node, which, points)
                continue
            point = self._point[node] = points[tied_for_most(sums[1:, points].min(axis=0)).argmax()]
            self._done += 1
            positive = matrix[which, point]
            sides = {node + 1: which[~positive], node + 2 * int((~positive).sum()): which[positive]}
            fewer, more = sorted(sides, key=lambda child: len(sides[child]))
            totals = {fewer: self._totals(sides[fewer])}
            # Subtracting makes a lopsided split cheap, but floats would lose their small masses.
            rounded = sums.dtype.kind == "f"
            totals[more] = self._totals(sides[more]) if rounded else sums - totals[fewer]
            for child in (more, fewer):
                self._count[child], self._reached[sides[child]] = len(sides[child]), child
                if len(sides[child]) > 1:
                    waiting.append((child, sides[child], totals[child]))
        return QueryTree(self._point, self._count, np.argsort(self._reached), self._table.weights)

    def _tick(self) -> None:
        self._progress(self._done / len(self._table))

    def _totals(self, which: Indices) -> Masses:
        return point_totals(self._table, which, self._tick, uniform=self._uniform)

    def _finish(self, node: int, which: Indices, points: Indices) -> None:
        """Grow a subtree level by level. Each level keeps its labelings sorted by node."""
        count, nodes = self._count, np.array([node])
        cells = self._table.matrix.T[np.ix_(points, which)]
        while len(nodes):
            self._tick()
            sizes = count[nodes]
            starts = np.cumsum(sizes) - sizes
            positives = np.add.reduceat(cells, starts, axis=1, dtype=np.int32)
            scores = fewer = np.minimum(positives, sizes - positives)
            if not self._uniform:
                weights = self._table.weights[which]
                masses = (np.add.reduceat(s * weights, starts, axis=1) for s in (cells, ~cells))
                scores = np.where(fewer > 0, np.minimum(*masses), -1)
            best = tied_for_most(scores).argmax(axis=0)
            self._point[nodes] = points[best]
            self._done += len(nodes)

            places = np.arange(len(nodes))
            negatives = sizes - positives[best, places]
            children = np.column_stack([nodes + 1, nodes + 2 * negatives])
            count[children] = np.column_stack([negatives, sizes - negatives])
            positive = cells[np.repeat(best, sizes), np.arange(len(which))]
            child = children[np.repeat(places, sizes), positive.view(np.int8)]
            self._reached[which] = child

            nodes = children[count[children] > 1]
            kept = np.argsort(child, kind="stable")
            kept = kept[count[child[kept]] > 1]
            disputed = fewer.any(axis=1)
            which, points, cells = which[kept], points[disputed], cells[disputed].take(kept, 1)


def _batch_cells(table: Table) -> int:
    """How many cells one array operation takes. Python's integers are far slower than numpy's."""
    return _BATCH_CELLS // (64 if table.weights.dtype == object else 1)
