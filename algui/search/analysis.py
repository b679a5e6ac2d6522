"""The whole tree of any strategy, and greedy measured against the optimum."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from algui.arrays import Indices
from algui.errors import InputError
from algui.pools.labelings import Table
from algui.progress import Progress, silent
from algui.search.bounds import Bounds, as_queries, guarantee
from algui.search.effort import Effort
from algui.search.fixed_depth import check_depth, cut_off, least_wrong, strategy_to_depth
from algui.search.grow import grow, strategy_tree, tree_table
from algui.search.own_strategy import OwnStrategy, strategy_name
from algui.search.plan import plan
from algui.search.solve import TIES, Solution, Solver
from algui.search.strategies import strategy_function
from algui.search.tree import Queries, QueryTree, mean_depth
from algui.spaces.base import AnySpace, PointAnswers

DEFAULT_SECONDS = 30
_ROUNDS = (0.01, 0.1)
"""The shares of the time after which ``on_round`` is given the results so far."""


@dataclass(frozen=True, eq=False)
class WholeTree:
    """A strategy's tree, and what is proven about it."""

    tree: QueryTree
    lower_bound: Queries
    """No tree of any strategy has a smaller Q."""
    proven_optimal: bool
    ties_proven: bool
    """False if the search for the best or the worst ties was cut short."""
    greedy_queries: Queries
    """The Q of greedy, with its first ties."""
    bounds: Bounds
    guarantee: float
    """Theorem 3's bound on greedy's Q over the optimal Q."""
    exact: bool
    """False if the masses come from sampling, so that all of this holds only for the sample."""
    depth: int | None
    """If given, only so many levels count, and "optimal" means the fewest wrong rows."""
    expected_wrong: Queries
    """The mean number of wrong rows at the leaves."""

    @property
    def depths(self) -> Indices:
        """How many queries each labeling needs."""
        depths = self.tree.depth[self.tree.leaf_of]
        return depths if self.depth is None else depths.clip(max=min(self.depth, len(depths)))

    @property
    def expected_queries(self) -> Queries:
        """Q, of the levels that count."""
        return mean_depth(self.tree.weights, self.depths)


def whole_tree(
    space: AnySpace,
    strategy: str | OwnStrategy = "greedy",
    *,
    ties: str = "first",
    seconds: float | None = None,
    depth: int | None = None,
    progress: Progress = silent,
) -> WholeTree:
    """The tree of a strategy, from this space on.

    ``seconds`` limits the search for the optimum or the ties. Without it the optimal strategy
    gives the tree that a run follows, and the ties get ``DEFAULT_SECONDS``. With a ``depth``, the
    optimal strategy is the one that leaves the fewest rows wrong after so many queries.
    """
    if ties not in TIES:
        raise InputError(f"There are no {ties!r} ties. Choose from: {', '.join(TIES)}.")
    if ties != "first" and strategy != "greedy":
        name = strategy_name(strategy)
        raise InputError(f"Only the greedy strategy has {ties} ties, not the {name} strategy.")
    limit = DEFAULT_SECONDS if seconds is None else seconds
    effort = Effort(seconds=limit, progress=progress)
    if depth is not None:
        return _to_depth(space, strategy, ties, limit, check_depth(depth), progress)
    tree = None
    if strategy not in ("greedy", "optimal"):
        tree = strategy_tree(space, strategy_function(strategy, space), progress)
    table = tree_table(space)
    searches = ties != "first" or (strategy == "optimal" and seconds is not None)
    solver = Solver(table, effort if searches else Effort(seconds=0, progress=progress))
    tied = solver.solve(ties) if ties != "first" else None
    if strategy != "optimal":
        found = solver.judge(tied.tree if tied else tree or solver.greedy)
    else:
        found = solver.solve("optimal") if searches else _planned_tree(space, solver, progress)
    return WholeTree(
        found.tree,
        found.lower_bound,
        found.proven,
        ties_proven=tied is None or tied.proven,
        greedy_queries=solver.greedy.expected_queries,
        bounds=solver.bounds,
        guarantee=guarantee(table),
        exact=table.exact,
        depth=None,
        expected_wrong=as_queries(table, 0, 1),
    )


def _to_depth(
    space: AnySpace,
    strategy: str | OwnStrategy,
    ties: str,
    seconds: float,
    depth: int,
    progress: Progress,
) -> WholeTree:
    """The tree of at most ``depth`` queries, with the bounds of the whole tree."""
    greedy = whole_tree(space, ties=ties, seconds=seconds, progress=progress)
    if strategy == "greedy":
        found = cut_off(greedy.tree, space, depth)
    elif strategy == "optimal":
        found = least_wrong(space, depth, seconds, progress)
    else:
        found = strategy_to_depth(space, strategy, depth, progress)
    return replace(
        greedy,
        tree=found.tree,
        depth=depth,
        expected_wrong=found.expected_wrong,
        proven_optimal=found.proven_least,
    )


def _planned_tree(space: AnySpace, solver: Solver, progress: Progress) -> Solution:
    """The tree that a run of the optimal strategy follows from this space on."""
    first = plan(space.given(()), progress)
    if not space.answers:
        return first
    if first.tree.follow(space.answers) is None:
        return plan(space, progress)

    def choose(answers: PointAnswers) -> int:
        return int(first.tree.point[first.tree.follow(space.answers + answers)])

    rest = grow(space.table(), choose, progress)
    # Every subtree of an optimal tree is optimal.
    return Solution(rest, rest.expected_queries, True) if first.proven else solver.judge(rest)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Greedy on one table, beside the bounds and the optimum."""

    greedy: QueryTree
    """With its first ties."""
    best_ties: Solution
    worst_ties: Solution
    optimal: Solution
    bounds: Bounds
    guarantee: float
    """Theorem 3's bound on the ratio."""
    exact: bool
    """False if the masses come from sampling."""

    @property
    def labelings(self) -> int:
        return int(self.greedy.count[0])

    @property
    def proven(self) -> bool:
        """Whether no search could add anything."""
        return self.optimal.proven and self.best_ties.proven and self.worst_ties.proven

    @property
    def ratio(self) -> tuple[float, float]:
        """Greedy's Q over the optimal Q, at least and at most. They are equal once it is proven."""
        greedy, optimal = self.greedy.expected_queries, self.optimal
        if not greedy:
            return 1.0, 1.0
        return float(greedy / optimal.tree.expected_queries), float(greedy / optimal.lower_bound)


def analyse(
    table: Table,
    *,
    seconds: float = DEFAULT_SECONDS,
    start: Analysis | None = None,
    on_round: Callable[[Analysis], object] | None = None,
    progress: Progress = silent,
) -> Analysis:
    """Search for at most so long. With no time at all, this is the greedy tree and the bounds.

    The result is no worse than ``start``, an earlier analysis of this table. ``on_round`` is given
    the results of shorter searches first, so that a long limit delays nothing that is quick.
    """
    effort = Effort(seconds=seconds, progress=progress)
    solver = Solver(table, effort)
    if start is None:
        greedy = solver.greedy
        least, most = solver.judge(greedy), Solution(greedy, greedy.expected_queries, proven=False)
        start = Analysis(greedy, least, most, least, solver.bounds, guarantee(table), table.exact)
    if on_round:
        for part in _ROUNDS:
            with effort.share(part):
                start = _improved(start, solver)
            on_round(start)
    return _improved(start, solver)


def _improved(analysis: Analysis, solver: Solver) -> Analysis:
    """One round of all three searches, within the solver's effort."""

    def further(goal: str, known: Solution, part: float) -> Solution:
        if known.proven:
            return known
        found = solver.solve(goal, known.tree, part)
        return found if goal == "worst" else _with_bound(found, known.lower_bound)

    worst = further("worst", analysis.worst_ties, 0.2)
    best = further("best", analysis.best_ties, 0.2)
    optimal = further("optimal", _with_tree(analysis.optimal, best.tree), 1)
    # The ties get whatever time the optimum has left.
    best = _with_bound(best, optimal.lower_bound)
    best = further("best", best, 1 if worst.proven else 0.5)
    worst = further("worst", worst, 1)
    return replace(
        analysis, best_ties=best, worst_ties=worst, optimal=_with_tree(optimal, best.tree)
    )


def _with_bound(solution: Solution, bound: Queries) -> Solution:
    """The solution, updated with another lower bound on its Q."""
    if solution.proven:
        return solution
    queries = solution.tree.expected_queries
    return Solution(solution.tree, min(max(solution.lower_bound, bound), queries), queries <= bound)


def _with_tree(optimal: Solution, tree: QueryTree) -> Solution:
    """The solution, with this tree in place of its own if this one is better."""
    if optimal.proven or optimal.tree.expected_queries <= tree.expected_queries:
        return optimal
    return _with_bound(Solution(tree, optimal.lower_bound, proven=False), optimal.lower_bound)
