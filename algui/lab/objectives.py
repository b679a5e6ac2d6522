"""The ways in which a pool can be hard for greedy, and their exact values."""

from dataclasses import dataclass
from fractions import Fraction

from algui.errors import InputError
from algui.pools.labelings import Table
from algui.search.costs import Costs
from algui.search.effort import Effort, ExhaustedError
from algui.search.grow import greedy_tree
from algui.search.tree import Queries

PROOF_STEPS = 3_000_000
"""The search that one gap may take: a second or so, yet the same on every machine."""


@dataclass(frozen=True)
class Objective:
    """What a hunt maximises."""

    name: str
    title: str
    meaning: str
    max_points: int
    ties: str | None = None
    """For a gap, greedy's tie-breaks; None if the optimum plays no part."""

    def note(self, text: str, prior: str) -> str:
        """What a pool with this value says of itself. It stays true when the pool is edited."""
        return f"{self.title} when the hunt found it: {text}, under the {prior} prior."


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


def objective_named(name: str) -> Objective:
    if name not in OBJECTIVES:
        raise InputError(f"There is no objective {name!r}. Choose from: {', '.join(OBJECTIVES)}.")
    return OBJECTIVES[name]


def score(table: Table, objective: Objective, bar: float = 0) -> Score | None:
    """The exact score; None if it is a gap that cannot be proven within ``PROOF_STEPS``.

    Also None if it ranks below the bar, which is far quicker to show.
    """
    if objective.ties is None:
        tree = greedy_tree(table)
        q, depth = tree.expected_queries, tree.worst_queries
        if objective.name == "q":
            found = Score(q, _ratio(table, q, 1), float(q))
        else:
            found = Score(Fraction(depth), str(depth), depth + float(q) / (depth + 1))
        return found if found.rank >= bar else None
    costs = Costs(table, Effort(steps=PROOF_STEPS))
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
