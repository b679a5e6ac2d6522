"""A checked result, and the instances that results are checked on."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from numpy.typing import ArrayLike

from algui.lab.examples import example_pool
from algui.search.effort import Effort
from algui.search.grow import strategy_tree
from algui.search.solve import Solver
from algui.search.strategies import STRATEGIES
from algui.search.tree import Queries, QueryTree
from algui.spaces.build import version_space


@dataclass(frozen=True)
class Case:
    """One result of the paper, checked on one pool.

    Attributes
    ----------
    instance : str
        The example that it was checked on.
    bound : str
        What the paper promises there.
    computed : str
        What was computed.
    holds : bool
        Whether the computed value keeps the promise.
    """

    instance: str
    bound: str
    computed: str
    holds: bool


@dataclass(frozen=True)
class Claim:
    """One result of the paper, and how it fared.

    Attributes
    ----------
    name : str
        As in the paper, such as "Theorem 3".
    statement : str
        The result in one sentence.
    cases : tuple of Case
        The pools that it was checked on.
    holds : bool
        Whether it holds in every case.
    """

    name: str
    statement: str
    cases: tuple[Case, ...]
    holds: bool


CaseResult = tuple[str, str, bool]
"""On one instance: the paper's bound, the computed value, and whether it keeps the bound."""


class Instance:
    """An example pool under a prior, with its trees."""

    def __init__(self, spec: str, prior: str | None = None) -> None:
        self.title = spec if prior is None else f"{spec} ({prior} prior)"
        self.space = version_space(example_pool(spec), prior=prior)
        self.table = self.space.table()

    def tree(self, strategy: str) -> QueryTree:
        """The tree of the strategy that sessions use, so that a fault in it fails a claim."""
        return strategy_tree(self.space, STRATEGIES[strategy])

    @cached_property
    def greedy(self) -> QueryTree:
        return self.tree("greedy")

    @cached_property
    def optimal(self) -> QueryTree:
        """The optimal tree. The search has no limit, so it is proven."""
        return Solver(self.table, Effort()).solve("optimal").tree

    def place(self, labeling: ArrayLike) -> int | None:
        """Where a labeling of the points stands in the table; None if it is not realizable."""
        same = (self.table.matrix == labeling).all(axis=1)
        return int(same.argmax()) if same.any() else None


def claim(name: str, statement: str, findings: Iterable[tuple[Instance, CaseResult]]) -> Claim:
    """Gather what was found on each instance."""
    cases = tuple(Case(instance.title, *finding) for instance, finding in findings)
    return Claim(name, statement, cases, all(case.holds for case in cases))


def format_queries(queries: Queries) -> str:
    """A Q as text, such as "40/7 = 5.714"."""
    exact = isinstance(queries, Fraction) and 1 < queries.denominator < 10_000
    return f"{queries} = {float(queries):.4g}" if exact else f"{float(queries):.4g}"
