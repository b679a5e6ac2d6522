"""What every strategy promises on every kind of space, and each one's own rule."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

from algui import InputError, Pool, Session
from algui.geometry.separator import widest_margin
from algui.lab.generators import circle, square
from algui.pools.labelings import Table
from algui.search import strategies
from algui.search.analysis import whole_tree
from algui.search.grow import strategy_tree
from algui.search.strategies import STRATEGIES, check_strategy
from algui.spaces.build import version_space
from algui.spaces.frame import Frame
from algui.spaces.plane import PlaneFamily, PlaneSpace
from tests.brute import awkward_pools
from tests.search.reference import check_tree, expected_queries, prior, splits, tables


def cloud(rows, columns):
    return Pool(np.random.default_rng(rows).random((rows, columns)))


def weighted_table():
    cells = np.random.default_rng(0).random((20, 8)) < 0.4
    return Pool.of_table(Table.merged(cells, [place % 4 for place in range(20)]))


KINDS = {
    "plane": lambda: version_space(cloud(12, 2)),
    "one column": lambda: version_space(cloud(12, 1)),
    "sampled plane": lambda: PlaneSpace(PlaneFamily(cloud(350, 2), exact_points=20)),
    "by volume": lambda: version_space(cloud(7, 2), prior="volume"),
    "by margin": lambda: version_space(cloud(7, 2), prior="margin"),
    "half-spaces": lambda: version_space(cloud(7, 3), prior="uniform"),
    "thresholds": lambda: version_space(cloud(20, 1), hypotheses="thresholds"),
    "table": lambda: version_space(weighted_table()),
    "estimated": lambda: version_space(cloud(80, 4)),
    "tolerant plane": lambda: version_space(cloud(12, 2), error_rate=0.1),
    "tolerant table": lambda: version_space(weighted_table(), error_rate=0.1),
    "tolerant estimated": lambda: version_space(cloud(80, 4), error_rate=0.1),
}
TOLERANT = {kind for kind in KINDS if kind.startswith("tolerant")}
REFUSED = {
    "optimal": {"sampled plane", "estimated", *TOLERANT},
    "margin": {"table", *TOLERANT},
    "circle": KINDS.keys() - {"plane", "sampled plane", "by volume", "by margin", "tolerant plane"},
}


def truth_of(space):
    pool = space.pool
    return pool.points.mean(axis=1) > 0.5 if pool.table is None else pool.table.matrix[1]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", STRATEGIES)
def test_the_contract(name, kind):
    """It refuses up front, or asks only what may be asked, as a pure function, to the end."""
    space, strategy = KINDS[kind](), STRATEGIES[name]
    if kind in REFUSED.get(name, ()):
        with pytest.raises(InputError) as refusal:
            check_strategy(name, space)
        with pytest.raises(InputError) as again:
            strategy(space, space.open)
        assert str(again.value) == str(refusal.value)
        return
    check_strategy(name, space)
    truth = truth_of(space)
    while space.open.any() and len(space.answers) < (20 if space.infers else 6):
        point = strategy(space, space.open)
        assert type(point) is int
        assert space.open[point]
        if len(space.answers) == 2:
            fresh = KINDS[kind]().given(space.answers)
            assert strategy(fresh, fresh.open) == point
            skipping = space.open.copy()
            for _ in range(min(3, skipping.sum())):
                other = strategy(space, skipping)
                assert skipping[other]
                skipping[other] = False
            last = np.flatnonzero(space.open)[-1]
            assert strategy(space, np.arange(len(truth)) == last) == last
        space = space.answer(point, truth[point])
    assert not space.infers or space.forced.tolist() == truth.tolist()


@pytest.mark.parametrize("name", STRATEGIES)
@settings(max_examples=20)
@given(rows=awkward_pools(max_size=6))
def test_any_pool_and_one_class_only(name, rows):
    session = Session(Pool(np.reshape(rows, (-1, 2))), strategy=name)
    while (row := session.next_query()) is not None:
        assert row not in session.answers
        session.answer(row, False)
    assert session.labels.tolist() == [0] * len(rows)


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize("weights", ["uniform", "volume"])
def test_a_whole_tree_is_what_a_session_asks(name, weights):
    pool = square(6, 3)
    space = version_space(pool, prior=weights)
    whole = whole_tree(space, name)
    assert whole.lower_bound <= check_tree(whole.tree, space.table()) + 1e-12
    for leaf in whole.tree.leaves[::5]:
        session = Session(pool, strategy=name, prior=weights)
        for point, positive in whole.tree.path(leaf):
            assert session.next_query() == point
            session.answer(point, positive)
        assert session.next_query() is None


def test_optimal_stays_optimal_after_an_answer_that_it_did_not_ask_for():
    root = version_space(circle(8))
    space = root.answer((strategies.optimal(root, root.open) + 1) % 8, True)
    tree, table = strategy_tree(space, strategies.optimal), space.table()
    assert check_tree(tree, table) == expected_queries(table, "optimal")
    assert check_tree(tree, table) < expected_queries(table, "best")


def test_random_follows_its_seed_and_favours_no_point():
    spaces = [version_space(square(4, 0), seed=seed) for seed in range(400)]
    counts = np.bincount([strategies.random(space, space.open) for space in spaces], minlength=4)
    assert (np.abs(counts - 100) < 30).all()


def test_a_committee_asks_near_the_middle_of_a_line():
    pool = Pool(range(100))
    spaces = [version_space(pool, hypotheses="thresholds", seed=seed) for seed in range(50)]
    asked = np.array([strategies.committee(space, space.open) for space in spaces])
    # The median of 16 draws is off by about 10 on average, and a random point by 25.
    assert 5 < np.abs(asked - 50).mean() < 15


def test_margin_asks_nearest_to_the_widest_separator():
    pool = cloud(200, 2)
    space = version_space(pool).answer(0, True)
    lifted = Frame(pool.points).lift(pool.points)
    lifted /= np.linalg.norm(lifted, axis=1, keepdims=True)
    for positive in (False, True, False, True):
        signed = np.array([lifted[point] * (1 if y else -1) for point, y in space.answers])
        line = widest_margin(np.vstack([signed, -signed]), np.repeat([1, 0], len(signed)))
        point = STRATEGIES["margin"](space, space.open)
        assert point == np.where(space.open, np.abs(lifted @ line.normal), np.inf).argmin()
        space = space.answer(point, positive)


@pytest.mark.parametrize("m", [3, 7, 16, 21])
def test_the_circle_strategy_meets_the_papers_depth_bound(m):
    space = version_space(Pool(np.random.default_rng(m).permutation(circle(m).points)))
    tree = whole_tree(space, "circle").tree
    for labeling, depth in zip(space.table().matrix, tree.depth[tree.leaf_of], strict=True):
        arc = min(labeling.sum(), m - labeling.sum())
        assert depth <= 2 * (m / arc + math.log2(arc)) if arc else depth == m


def mean_diameter(table, members, masses):
    """The mass of some labelings times the mean distance between two that are drawn from them."""
    pairs = sum(
        masses[g] * masses[h] * int((table.matrix[g] != table.matrix[h]).sum())
        for g in members
        for h in members
    )
    return Fraction(pairs) / (sum(masses[h] for h in members) or 1)


@given(tables(max_size=10).filter(lambda table: len(table) > 1))
def test_diameter_leaves_the_least_mean_diameter(table):
    weights = tuple(prior(table))
    space = version_space(Pool.of_table(table), prior=weights)
    left = {
        point: sum(mean_diameter(table, side, weights) for side in sides)
        for point, *sides in splits(table, range(len(table)))
    }
    chosen = strategies.diameter(space, space.open)
    assert float(left[chosen]) == pytest.approx(float(min(left.values())))


@pytest.mark.parametrize("cells", [0, 1_000], ids=["drawn", "listed"])
def test_diameter_counts_rows_where_greedy_counts_labelings(cells, monkeypatch):
    monkeypatch.setattr(strategies, "DIAMETER_CELLS", cells)
    space = version_space(Pool([*range(9), *[7] * 50]), hypotheses="thresholds")
    assert strategies.greedy(space, space.open) == 4
    assert strategies.diameter(space, space.open) == 7
