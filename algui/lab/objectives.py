"""The ways in which a pool can be hard for greedy, and their exact values."""

import reprlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational, Real
from typing import cast

from algui.errors import InputError
from algui.pools.labelings import Table
from algui.pools.pool import Pool
from algui.search.costs import Costs
from algui.search.effort import Effort, ExhaustedError
from algui.search.grow import greedy_tree
from algui.search.own_strategy import describe_raised, strategy_name
from algui.search.tree import Queries

PROOF_STEPS = 3_000_000
"""The search that one gap may take: a second or so, yet the same on every machine."""

OwnObjective = Callable[[Pool], object]
"""A user's function, which returns the number to make large."""


@dataclass(frozen=True)
class Objective:
    """What a hunt maximises."""

    name: str
    title: str
    meaning: str
    max_points: int
    ties: str | None = None
    """For a gap, greedy's tie-breaks; None if the optimum plays no part."""
    function: OwnObjective | None = None
    """The user's own function, if the objective is one."""


def found_note(title: str, text: str, prior: str) -> str:
    """The note of a found pool, worded to stay true when the pool is edited."""
    return f"{title} when the hunt found it: {text}, under the {prior} prior."


OBJECTIVES = {
    objective.name: objective
    for objective in (
        Objective("gap", "Gap", "Q of greedy with its worst ties, over the optimal Q", 24, "worst"),
        Objective(
            "gap-best",
            "Gap, best ties",
            "Q of greedy with its best ties, over the optimal Q",
            24,
            "best",
        ),
        Objective("q", "Q", "The expected number of answers that greedy needs", 100),
        Objective("depth", "Worst depth", "The most answers that greedy can need", 100),
    )
}


@dataclass(frozen=True)
class Score:
    """An objective's value on one pool."""

    value: Queries
    text: str
    """Under the uniform prior, sums of leaf depths: a gap reads "350/342"."""
    rank: float
    """What a search climbs. It orders as the value does, and Q decides among equal depths."""


def objective_of(given: str | OwnObjective) -> Objective:
    """The built-in objective of a name, or the objective that a user's function defines."""
    if callable(given):
        name = strategy_name(given)
        return Objective(name, name, f"The value of {name}(pool)", 100, function=given)
    if not isinstance(given, str) or given not in OBJECTIVES:
        raise InputError(f"There is no objective {given!r}. Choose from: {', '.join(OBJECTIVES)}.")
    return OBJECTIVES[given]


def own_score(pool: Pool, objective: Objective) -> Score:
    """The value of a user's function; an ``InputError`` that names it if it fails."""
    assert objective.function is not None
    try:
        value = objective.function(pool)
    except Exception as error:
        raise InputError(f"The objective {objective.name} {describe_raised(error)}") from error
    if not isinstance(value, Real) or not abs(cast(float, value)) <= sys.float_info.max:
        raise InputError(
            f"The objective {objective.name} returned {reprlib.repr(value)}, "
            "which is not a finite number."
        )
    if isinstance(value, Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
        return Score(exact, str(exact), float(exact))
    return Score(float(value), f"{float(value):.6g}", float(value))


def score(
    table: Table, objective: Objective, bar: float = 0, first_queries: Sequence[int] = ()
) -> Score | None:
    """The exact score; None if it is a gap that cannot be proven within ``PROOF_STEPS``.

    Also None if its rank is below ``bar``, which is far quicker to show than the exact value.
    For ``first_queries``, see ``Costs``.
    """
    if objective.ties is None:
        tree = greedy_tree(table)
        q, depth = tree.expected_queries, tree.worst_queries
        if objective.name == "q":
            found = Score(q, _ratio(table, q, 1), float(q))
        else:
            found = Score(Fraction(depth), str(depth), depth + float(q) / (depth + 1))
        return found if found.rank >= bar else None
    costs = Costs(table, Effort(steps=PROOF_STEPS), first_queries)
    try:
        greedy = costs.greedy(objective.ties)
        optimal = costs.optimal() if bar <= 1 else costs.optimal_below(greedy / Fraction(bar))
    except ExhaustedError:
        return None
    if optimal is None:
        return None
    gap = greedy / optimal if optimal else Fraction(1)
    return Score(gap, _ratio(table, greedy, optimal), float(gap))


def _ratio(table: Table, above: Queries, below: Queries | int) -> str:
    if table.weights.dtype.kind == "f":
        return f"{above:.4f}" if below == 1 else f"{above:.4f}/{below:.4f}"
    total = int(table.weights.sum())
    return f"{above * total}/{below * total}"
