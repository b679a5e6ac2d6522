import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import algui
from algui import InputError, Pool, Session


def wrong_at(labelings):
    """The weight times rows that a leaf of these (labels of all rows, weight) pairs gets wrong."""
    rows = range(len(labelings[0][0])) if labelings else ()
    return sum(
        min(sum(w for h, w in labelings if h[row] == label) for label in (0, 1)) for row in rows
    )


def unpruned(labelings, depth):
    """Tries every row at every node, with no memo and no bound."""
    if depth == 0 or not labelings:
        return wrong_at(labelings)
    return min(
        sum(unpruned([(h, w) for h, w in labelings if h[row] == v], depth - 1) for v in (0, 1))
        for row in range(len(labelings[0][0]))
    )


def walked(node, labelings, depth):
    assert node.labelings == len(labelings)
    if node.row is None:
        assert node.child(True) is None
        assert depth == 0 or len(labelings) == 1
        return wrong_at(labelings)
    assert depth > 0
    return sum(
        walked(node.child(v), [(h, w) for h, w in labelings if h[node.row] == v], depth - 1)
        for v in (0, 1)
    )


@settings(max_examples=40)
@given(
    rows=st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=7),
    depth=st.integers(0, 3),
    seed=st.none() | st.integers(0, 99),
)
def test_the_optimum_equals_an_unpruned_search_and_each_tree_tells_its_own_error(rows, depth, seed):
    matrix = Session(Pool(rows)).labelings().tolist()
    weights = [1] * len(matrix)
    if seed is not None:
        weights = [1, *np.random.default_rng(seed).choice([0, 1, 2, 30], len(matrix) - 1).tolist()]
    labelings = list(zip(matrix, weights, strict=True))
    least = Fraction(unpruned(labelings, depth), sum(weights))
    for strategy in ("greedy", "diameter", lambda view: view.rows[-1], "optimal"):
        tree = Session(Pool(rows), strategy=strategy, prior=weights).tree(depth=depth)
        assert tree.expected_wrong == Fraction(walked(tree.root, labelings, depth), sum(weights))
        assert tree.expected_wrong >= least
        assert tree.worst_queries <= depth
    assert tree.expected_wrong == least
    assert tree.proven_optimal


def test_the_optimum_beats_greedy_on_a_circle_and_starts_from_the_answers():
    pool = algui.example_pool("circle,m=10")
    session, greedy = Session(pool, strategy="optimal"), Session(pool)
    assert session.tree(depth=3).expected_wrong < greedy.tree(depth=3).expected_wrong
    session.answer(4, True)
    left = [(h, 1) for h in session.labelings().tolist()]
    assert session.tree(depth=2).expected_wrong == Fraction(unpruned(left, 2), len(left))
    assert session.tree(depth=10**30).expected_wrong == greedy.tree().expected_wrong == 0


def test_a_search_without_time_claims_nothing():
    tree = Session(algui.example_pool("circle,m=12"), strategy="optimal").tree(depth=3, seconds=0)
    assert tree.expected_wrong > 0
    assert not tree.proven_optimal


@pytest.mark.parametrize("depth", [-1, 1.5, True, "2"])
def test_a_bad_depth_is_refused(depth):
    with pytest.raises(InputError, match="depth must be a whole number"):
        Session(Pool([[0], [1]])).tree(depth=depth)


def test_a_tree_is_priced_under_other_priors():
    pool = algui.example_pool("square,m=6")
    session = Session(pool)
    tree, weights = session.tree(), list(range(len(session.labelings())))
    assert tree.expected_under("uniform") == tree.expected_queries
    assert tree.expected_under(weights) == Fraction(int(tree.depths @ weights), sum(weights))
    margin = Session(pool, prior="margin").tree()
    assert margin.expected_under("margin") == pytest.approx(margin.expected_queries)
    assert margin.expected_under("uniform") == Fraction(int(margin.depths.sum()), len(weights))
    kept = session.labelings()[:, 2] == 1
    session.answer(2, True)
    later = session.tree()
    assert later.expected_under(weights) == later.expected_under(np.array(weights)[kept])
    for bad, message in (([1, 2], "labelings but 2 weights"), ("flat", "no prior"), (3, "a list")):
        with pytest.raises(InputError, match=message):
            later.expected_under(bad)
    with pytest.raises(InputError, match="no weight"):
        later.expected_under((~kept).astype(int).tolist())


def test_the_command_compares_three_strategies_and_writes_the_cut_tree(tmp_path):
    from click.testing import CliRunner

    from algui.cli.program import algui as program

    out = tmp_path / "tree.json"
    line = ["tree", "example:circle,m=9", "--depth", "2", "--strategy", "optimal", "--json"]
    data = json.loads(CliRunner().invoke(program, [*line, "--out", str(out)]).stdout)
    for name, key in (("optimal", "expected"), ("greedy", "greedy"), ("diameter", "diameter")):
        tree = Session(algui.example_pool("circle,m=9"), strategy=name).tree(depth=2)
        assert data[f"{key}_wrong"] == float(tree.expected_wrong)
    nodes = json.loads(out.read_text())["nodes"]
    assert len(nodes) == 7
    for node in filter(lambda node: "row" in node, nodes):
        assert (
            sum(nodes[node[s]]["labelings"] for s in ("negative", "positive")) == node["labelings"]
        )
