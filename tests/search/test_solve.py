"""The exact searches, against known values and a search that prunes nothing."""

import inspect
import pickle
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui import InputError, Pool
from algui.errors import TooLargeError
from algui.lab.examples import example_pool
from algui.lab.generators import circle, square
from algui.pools.labelings import Table
from algui.search import branch, convex, effort, solve
from algui.search.analysis import analyse, whole_tree
from algui.search.bitsets import Bitsets
from algui.search.convex import ring_of
from algui.search.costs import Costs
from algui.search.effort import Effort, ExhaustedError
from algui.search.solve import Solver
from algui.spaces.build import version_space
from tests.search.reference import check_tree, expected_queries, tables

GOALS = ("optimal", "best", "worst")
CIRCLES = {
    4: (54, 54, 54),
    8: (348, 352, 352),
    10: (620, 622, 622),
    12: (978, 978, 988),
    16: (2008, 2032, 2032),
    20: (3468,),
    32: (10660,),
}
"""Sums of leaf depths, in the order of ``GOALS``."""


def table_of(pool, **settings):
    return version_space(pool, **settings).table()


def solutions(table):
    found = analyse(table, seconds=600)
    return dict(zip(GOALS, (found.optimal, found.best_ties, found.worst_ties), strict=True))


def depth_sums(table):
    found = solutions(table).values()
    assert all(solution.proven for solution in found)
    return tuple(check_tree(solution.tree, table) * len(table) for solution in found)


@pytest.fixture
def ticking(monkeypatch):
    """A clock that gains a millisecond each time it is read, and so measures work."""
    ticks = count()
    monkeypatch.setattr(effort, "monotonic", lambda: next(ticks) / 1000)
    return effort.monotonic


@pytest.mark.parametrize("m", CIRCLES)
def test_circles(m):
    assert depth_sums(table_of(circle(m)))[: len(CIRCLES[m])] == CIRCLES[m]


@pytest.mark.parametrize("m", range(4, 13))
def test_the_convex_recurrence_agrees_with_the_general_search(m, monkeypatch):
    along = np.random.default_rng(m).permutation(m)
    table = table_of(Pool(np.column_stack([along, along**2])))
    assert set(np.diff(along[ring_of(table)]) % m) in ({1}, {m - 1})
    quick = solutions(table)
    monkeypatch.setattr(convex, "ring_of", lambda table: None)
    for goal, general in solutions(table).items():
        found = check_tree(quick[goal].tree, table, greedy=goal != "optimal")
        assert found == general.tree.expected_queries


def test_only_equally_weighted_arcs_are_convex():
    ring = table_of(circle(6))
    swapped = ring.matrix.copy()
    swapped[np.argmax(swapped.sum(axis=1) == 3)] = [1, 0, 1, 0, 1, 0]
    assert ring_of(Table.uniform(swapped)) is None
    assert ring_of(replace(ring, weights=np.arange(len(ring)))) is None
    assert ring_of(table_of(Pool([*circle(5).points, (0.01, 0.02)]))) is None


def test_the_widest_known_gap_of_twelve_points():
    xs, ys = (8, 3, 11, 0, 10, 8, 3, 2, 0, 4, 11, 10), (11, 0, 10, 7, 7, 4, 9, 1, 3, 10, 8, 11)
    optimal, _, worst = depth_sums(table_of(Pool(np.column_stack([xs, ys]))))
    assert (worst, optimal) == (964, 922)


@pytest.mark.parametrize(
    ("example", "greedy", "optimal"),
    [
        ("claim2,m=8,d=2", "40/7", "40/7"),
        ("claim4,n=16,k=4", "9/2", "17/4"),
        ("claim4,n=256,k=8", "379/32", "75/8"),
        ("claim4,n=4096,k=16", "7041/256", "263/16"),
        ("claim5,n=4", "55/16", "21/8"),
        ("claim5,n=10", "6655/1024", "1407/512"),
    ],
)
def test_the_papers_constructions(example, greedy, optimal):
    solver = Solver(table_of(example_pool(example)), Effort())
    assert solver.greedy.expected_queries == Fraction(greedy)
    for goal in ("optimal", "best"):
        found = solver.solve(goal)
        assert found.proven
        assert found.tree.expected_queries == Fraction(optimal)


@given(tables())
def test_every_search_equals_the_unpruned_one(table):
    costs = Costs(table)
    for goal, found in solutions(table).items():
        truth = expected_queries(table, goal)
        quick = costs.optimal() if goal == "optimal" else costs.greedy(goal)
        assert found.proven
        assert check_tree(found.tree, table, greedy=goal != "optimal") == truth
        assert float(quick) == float(truth) == pytest.approx(float(found.lower_bound))
    optimal = expected_queries(table, "optimal")
    assert float(costs.optimal_below(optimal)) == float(optimal)
    assert costs.optimal_below(optimal - Fraction(1, 10**30)) is None


@pytest.mark.parametrize("seed", range(40))
def test_lopsided_uniform_tables_equal_the_unpruned_search(seed):
    """No query halves these, which is where the bound along the majority's path prunes."""
    cells = np.random.default_rng(seed).random((30, 9)) < 0.1 + seed / 200
    table = Table.uniform(np.unique(cells, axis=0))
    assert Costs(table).optimal() == expected_queries(table, "optimal")
    assert Costs(table).greedy("best") == expected_queries(table, "best")


@given(tables(max_size=40), st.integers(0, 3_000), st.sampled_from(GOALS))
def test_a_search_that_is_cut_short_tells_the_truth(table, steps, goal):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solve, "_SMALLEST_SUBTREE", 4)
        patch.setattr(effort, "_STEPS_PER_CHECK", 1)
        found = Solver(table, Effort(steps=steps)).solve(goal)
    q, truth = (
        check_tree(found.tree, table, greedy=goal != "optimal"),
        expected_queries(table, goal),
    )
    assert found.lower_bound <= truth + 1e-12
    assert q <= truth if goal == "worst" else q >= truth
    assert q == truth or not found.proven


def test_more_effort_narrows_the_bracket_from_both_sides():
    table = table_of(square(14, 0), prior="volume")
    none, some = (Solver(table, Effort(steps=steps)).solve("optimal") for steps in (0, 200_000))
    assert not some.proven
    assert none.lower_bound < some.lower_bound < check_tree(some.tree, table)
    assert some.tree.expected_queries < none.tree.expected_queries


@pytest.mark.parametrize("pool", [square(40, 0), circle(50)], ids=["square", "circle"])
def test_the_time_limit_holds(pool, ticking):
    table, start = table_of(pool), ticking()
    found = analyse(table, seconds=3)
    assert 3 <= ticking() - start < 3.1
    assert not found.optimal.proven
    assert 1 <= found.ratio[0] < found.ratio[1] < found.guarantee


@pytest.mark.parametrize("reports", [0, 3, 100])
def test_cancelling_ends_the_search_at_the_next_report(reports, ticking):
    seen = []

    def progress(done):
        seen.append((ticking(), done))
        if len(seen) > reports:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyse(table_of(square(40, 0)), seconds=600, progress=progress)
    times, shares = np.transpose(seen)
    assert len(seen) == reports + 1
    assert (np.diff(times) < 0.02).all()
    assert (np.diff([0, *shares, 1]) >= 0).all()


@pytest.mark.parametrize("goal", GOALS)
def test_a_full_memory_forgets_and_still_gets_the_same(goal, monkeypatch):
    table, used = table_of(square(13, 1)), []
    roomy = Solver(table, Effort()).solve(goal)
    forget = branch._Search._forget
    monkeypatch.setattr(branch, "MAX_MEMO_BYTES", 40_000)
    monkeypatch.setattr(branch._Search, "_forget", lambda s: (used.append(s._used()), forget(s)))
    tight = Solver(table, Effort()).solve(goal)
    assert tight.proven
    assert check_tree(tight.tree, table) == roomy.tree.expected_queries
    assert 200 < max(used) < 300


def test_without_any_memory_the_search_gives_up(monkeypatch):
    for module in (branch, convex):
        monkeypatch.setattr(module, "MAX_MEMO_BYTES", 0)
    table = table_of(circle(12))
    found = Solver(table, Effort()).solve("optimal")
    assert not found.proven
    assert found.lower_bound < Fraction(978, 134) <= check_tree(found.tree, table)
    with pytest.raises(ExhaustedError):
        Costs(table).optimal()


def test_searches_do_not_use_the_stack():
    size, limit = 150, sys.getrecursionlimit()
    weights = np.array([3**place for place in range(size)], object)
    sets = Bitsets(Table(np.eye(size, dtype=bool), weights))
    sys.setrecursionlimit(len(inspect.stack(0)) + 50)
    try:
        trees = [search(sets, Effort()).tree() for search in (branch.LeastCost, branch.WorstTies)]
    finally:
        sys.setrecursionlimit(limit)
    assert [tree.worst_queries for tree in trees] == [size - 1] * 2


@pytest.mark.parametrize("points", [0, 1])
def test_the_smallest_pools(points):
    found = pickle.loads(pickle.dumps(analyse(table_of(square(points, 0)), seconds=0)))
    assert (found.labelings, found.greedy.expected_queries) == (points + 1, points)
    assert found.ratio == (1, 1)
    assert all(s.proven for s in (found.optimal, found.best_ties, found.worst_ties))


def test_whole_trees_claim_only_what_is_proven():
    space = version_space(circle(12))
    optimal, worst = whole_tree(space, "optimal"), whole_tree(space, ties="worst")
    assert (optimal.lower_bound, optimal.proven_optimal) == (Fraction(978, 134), True)
    assert (worst.tree.expected_queries, worst.ties_proven) == (Fraction(988, 134), True)
    assert worst.lower_bound < optimal.lower_bound
    assert not worst.proven_optimal
    assert not whole_tree(space, ties="worst", seconds=0).ties_proven
    assert not whole_tree(space, "optimal", seconds=0).proven_optimal
    assert whole_tree(version_space(Pool(range(7)), hypotheses="thresholds")).proven_optimal


@pytest.mark.parametrize(
    ("space", "options", "error", "message"),
    [
        (version_space(square(700, 0)), {}, TooLargeError, "489,302, and the limit is 400,000"),
        (version_space(square(20_000, 0)), {}, TooLargeError, "an estimate.*400,000"),
        (version_space(square(300, 0)), {"strategy": "random"}, TooLargeError, "89,702.*50,000"),
        (version_space(circle(5), error_rate=0.1), {}, InputError, "Tolerant"),
        (version_space(circle(5)).given([(0, True), (0, False)]), {}, InputError, "conflict"),
        (version_space(circle(5)), {"strategy": "best"}, InputError, "no strategy 'best'"),
        (version_space(circle(5)), {"ties": "last"}, InputError, "no 'last' ties"),
        (version_space(circle(5)), {"strategy": "random", "ties": "best"}, InputError, "Only"),
        (version_space(circle(5)), {"seconds": float("nan")}, InputError, "time limit"),
    ],
)
def test_refusals_name_the_cause(space, options, error, message):
    with pytest.raises(error, match=message):
        whole_tree(space, **options)
