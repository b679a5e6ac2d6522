"""Whole trees, what their nodes tell, and the bounds."""

import heapq
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui import Pool, Session
from algui.pools.labelings import Table
from algui.search import grow
from algui.search.bounds import balanced_cost, guarantee, huffman_cost, lower_bounds
from algui.search.grow import greedy_tree, strategy_tree
from algui.spaces.build import version_space
from tests.brute import awkward_pools
from tests.search.reference import check_tree, expected_queries, prior, splits, tables


@given(tables(), st.sampled_from([0, 20, 2**18]))
def test_greedy_takes_its_first_ties_however_the_work_is_batched(table, cells):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grow, "_BATCH_CELLS", cells)
        tree = greedy_tree(table)
    assert check_tree(tree, table, greedy=True) == expected_queries(table, "first")
    assert tree.expected_queries == pytest.approx(expected_queries(table, "first"))
    assert np.array_equal(tree.point, greedy_tree(table).point)


@given(awkward_pools(min_size=1, max_size=7), st.data())
def test_a_session_walks_down_the_greedy_tree(rows, data):
    pool = Pool(rows)
    table = version_space(pool).table()
    tree, target = greedy_tree(table), data.draw(st.integers(0, len(table) - 1))
    session = Session(pool)
    for point, positive in tree.path(tree.leaf_of[target]):
        assert session.next_query() == pool.first_row[point]
        session.answer(session.next_query(), positive)
    assert session.status == "identified"
    assert session.labels.tolist() == table.matrix[target, pool.point_of_row].tolist()


@given(tables())
def test_nodes_tell_their_mass_shrinkage_and_collision(table):
    tree, masses = greedy_tree(table), prior(table)
    for node in range(len(tree)):
        path = tree.path(node)
        members = [h for h, row in enumerate(table.matrix) if all(row[p] == y for p, y in path)]
        mass = sum(masses[h] for h in members)
        assert sorted(tree.labelings(node)) == members
        assert (tree.follow(path), tree.depth[node]) == (node, len(path))
        assert tree.mass[node] == pytest.approx(float(mass))
        if mass:
            collision = sum((masses[h] / mass) ** 2 for h in members)
            positive = sum(masses[h] for h in members if table.matrix[h, tree.point[node]])
            shrinkage = 2 * positive * (mass - positive) / mass
            assert tree.collision[node] == pytest.approx(float(collision))
            assert tree.shrinkage[node] == pytest.approx(float(shrinkage))
    depths = np.arange(tree.worst_queries + 1)
    assert tree.depth_counts.sum() == len(table)
    assert tree.depth_masses @ depths == pytest.approx(float(check_tree(tree, table)))


@given(tables())
def test_bounds_follow_their_formulas_and_enclose_the_truth(table):
    bounds, masses = lower_bounds(table), prior(table)
    optimal = float(expected_queries(table, "optimal"))
    sides = [sum(masses[h] for h in side) for _, side, _ in splits(table, range(len(table)))]
    shrinkage = max((2 * side * (1 - side) for side in sides), default=0)
    lemma7 = shrinkage and (1 - sum(mass**2 for mass in masses)) / shrinkage
    assert float(bounds.lemma7) == pytest.approx(float(lemma7))
    assert bounds.entropy == pytest.approx(-sum(p * math.log2(p) for p in masses if p))
    assert bounds.entropy - 1e-9 <= bounds.huffman <= bounds.best <= optimal + 1e-9
    if min(masses):
        assert guarantee(table) == pytest.approx(-4 * math.log(min(masses)))
        assert expected_queries(table, "worst") <= guarantee(table) * optimal
    else:
        assert guarantee(table) == math.inf


@given(st.lists(st.integers(0, 50), min_size=1, max_size=30))
def test_huffman_costs(weights):
    heap, cost = sorted(weights), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        cost += merged
    assert huffman_cost(weights) == cost
    assert balanced_cost(len(weights)) == huffman_cost([1] * len(weights))


def test_a_tree_may_be_far_deeper_than_the_stack():
    size = 1_200
    tree = greedy_tree(Table.uniform(np.eye(size, dtype=bool)))
    assert tree.worst_queries == size - 1
    assert tree.expected_queries == Fraction(size + 1, 2) - Fraction(1, size)
    assert tree.collision[0] == pytest.approx(1 / size)


def test_a_strategy_that_asks_a_forced_point_is_caught():
    with pytest.raises(ValueError, match="point 0, which is not open"):
        strategy_tree(version_space(Pool([0, 1, 2])), lambda space, askable: 0)
