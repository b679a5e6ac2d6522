"""The rules that pick the next query."""

from collections.abc import Callable

import numpy as np

from algui.arrays import Bools, Floats
from algui.errors import InputError
from algui.search.geometric import check_circle, check_margin, circle, margin
from algui.search.own_strategy import OwnStrategy, tree_strategy
from algui.search.plan import plan, plan_table
from algui.spaces.base import AnySpace, tied_for_most

Strategy = Callable[[AnySpace, Bools], int]
"""Picks a point from a mask of askable ones, which are all open and at least one.

A strategy is a pure function: it reads the pool from ``space.pool``, and takes any random numbers
from ``space.rng``. On a space that ``check_strategy`` refuses, it raises the same error.
"""

COMMITTEE = 16
DIAMETER_DRAWS = 512
DIAMETER_CELLS = 1_000_000
"""The diameter strategy draws labelings if their table would be larger than this."""

_RANDOM, _COMMITTEE, _DIAMETER = 201, 202, 203


def greedy(space: AnySpace, askable: Bools) -> int:
    """The point that splits the mass most evenly; of equally good ones, the lowest row."""
    best = space.split.best(askable)
    # A sampled split may hold only skipped points.
    return int(best[0] if len(best) else np.argmax(askable))


def optimal(space: AnySpace, askable: Bools) -> int:
    """The next query of the best tree that a fixed amount of search finds.

    After an answer that the tree did not ask for, each query is searched for afresh. If that query
    was skipped, greedy chooses.
    """
    tree = plan(space.given(())).tree
    node = tree.follow(space.answers)
    point = plan(space).tree.point[0] if node is None else tree.point[node]
    return int(point) if askable[point] else greedy(space, askable)


def random(space: AnySpace, askable: Bools) -> int:
    """Any open point, each as likely as the next."""
    return int(space.rng(_RANDOM).choice(np.flatnonzero(askable)))


def committee(space: AnySpace, askable: Bools) -> int:
    """A point on which a few labelings, drawn by mass, are most evenly divided.

    Where they all agree, greedy chooses.
    """
    rng, points = space.rng(_COMMITTEE), space.split.points
    votes = space.draw(COMMITTEE, rng).sum(axis=0)
    dissent = np.minimum(votes, COMMITTEE - votes) * askable[points]
    if not dissent.any():
        return greedy(space, askable)
    return int(rng.choice(points[dissent == dissent.max()]))


def diameter(space: AnySpace, askable: Bools) -> int:
    """The point whose answer leaves the least mean Hamming diameter, in expectation.

    That diameter is the number of rows on which two labelings drawn by mass differ: twice the sum
    of the rows' variances. Asking x takes cov(x, y)² / var(x) from the variance of each row y.
    Where no askable point lowers any variance, greedy chooses.
    """
    points = space.split.points
    cells, shares = _weighted_labelings(space)
    # Measured from one labeling, so that a point on which all agree has no variance at all.
    differs = cells != cells[shares.argmax()]
    spread = np.sqrt(shares)[:, None] * (differs - shares @ differs)
    products = np.linalg.multi_dot([spread * space.pool.multiplicity[points], spread.T, spread])
    variances = (spread**2).sum(axis=0)
    gains = (spread * products).sum(axis=0) / np.where(variances > 0, variances, 1)
    gains *= askable[points]
    if not gains.any():
        return greedy(space, askable)
    return int(points[tied_for_most(gains).argmax()])


def _weighted_labelings(space: AnySpace) -> tuple[Bools, Floats]:
    """The labelings of ``split.points`` with their shares of the mass, or a sample of them."""
    if space.exact and (space.size or 0) * len(space.pool.points) <= DIAMETER_CELLS:
        table = space.table()
        if table.weights.any():
            shares = np.asarray(table.weights / table.weights.sum(), np.float64)
            return table.cells(points=space.split.points), shares
    drawn = space.draw(DIAMETER_DRAWS, space.rng(_DIAMETER))
    return drawn, np.full(DIAMETER_DRAWS, 1 / DIAMETER_DRAWS)


STRATEGIES: dict[str, Strategy] = {
    strategy.__name__: strategy
    for strategy in (greedy, optimal, random, margin, committee, circle, diameter)
}

_CHECKS: dict[str, Callable[[AnySpace], object]] = {
    "optimal": plan_table,
    "margin": check_margin,
    "circle": check_circle,
}


def check_strategy(name: str | OwnStrategy, space: AnySpace) -> None:
    """Raise an ``InputError`` if the strategy does not suit this pool and these settings."""
    if not isinstance(name, str):
        return
    if name not in STRATEGIES:
        raise InputError(f"There is no strategy {name!r}. Choose from: {', '.join(STRATEGIES)}.")
    if name in _CHECKS:
        _CHECKS[name](space.given(()))


def strategy_function(strategy: str | OwnStrategy, space: AnySpace) -> Strategy:
    """The function behind a name or a user's strategy, once it is known to suit the space."""
    check_strategy(strategy, space)
    return STRATEGIES[strategy] if isinstance(strategy, str) else tree_strategy(strategy)
