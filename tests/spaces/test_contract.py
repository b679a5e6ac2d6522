"""What every kind of version space promises."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui import Pool
from algui.errors import TooLargeError
from algui.pools.labelings import Table
from algui.search.strategies import greedy
from algui.spaces.build import version_space


def cloud(rows, columns):
    return Pool(np.random.default_rng(rows).random((rows, columns)))


KINDS = {
    "plane": lambda **options: version_space(cloud(30, 2), **options),
    "sampled plane": lambda **options: version_space(cloud(2500, 2), **options),
    "table by volume": lambda **options: version_space(cloud(12, 2), prior="volume", **options),
    "half-spaces": lambda **options: version_space(cloud(9, 3), prior="uniform", **options),
    "thresholds": lambda **options: version_space(cloud(20, 1), hypotheses="thresholds", **options),
    "estimated": lambda **options: version_space(cloud(80, 4), **options),
}


@pytest.fixture(params=KINDS)
def make(request):
    return KINDS[request.param]


def truth_of(space):
    return space.pool.points.mean(axis=1) > 0.5


def played(space, count):
    for _ in range(count):
        point = greedy(space, space.open)
        space = space.answer(point, truth_of(space)[point])
    return space


@pytest.mark.parametrize("error_rate", [0, 0.1])
def test_figures_are_consistent(make, error_rate):
    root = make(error_rate=error_rate)
    space = played(root, 3)
    split, known = space.split, space.forced >= 0
    assert not space.empty
    assert (space.forced[known] == truth_of(space)[known]).all()
    assert not (error_rate and known.any())
    assert space.open[split.points].all()
    assert not space.open[[point for point, _ in space.answers]].any()
    assert not space.exact or split.points.tolist() == np.flatnonzero(space.open).tolist()
    assert (split.smaller >= 0).all()
    assert ((space.chances >= 0) & (space.chances <= 1)).all()
    assert (space.guess[known] == space.forced[known]).all()
    some = [space.answers[0][0], *split.points[:2], *np.flatnonzero(space.open)[-2:]]
    assert list(map(space.chance, some)) == pytest.approx(space.chances[some], abs=0.15)
    assert 0.5 <= space.agreement <= 1
    assert 0 < space.mass < root.mass == pytest.approx(1)
    drawn = space.draw(400, np.random.default_rng(0))
    assert np.abs(drawn.mean(axis=0) - split.chances).max() < 0.15


def test_a_pure_function_of_the_answers(make):
    stepped = played(make(), 3)
    fresh = make().given(stepped.answers)
    assert fresh is not stepped
    assert fresh.size == stepped.size
    assert np.array_equal(fresh.forced, stepped.forced)
    assert np.array_equal(fresh.split.positive, stepped.split.positive)
    assert np.array_equal(fresh.guess, stepped.guess)


def test_two_answers_at_one_point_conflict_unless_tolerant(make):
    answers = [(0, True), (1, True), (0, False)]
    space = make().given(answers)
    assert space.empty
    assert sorted(space.conflict()) == [0, 2]
    assert not make(error_rate=0.1).given(answers).empty


def test_lists_its_labelings_or_refuses(make):
    space = played(make(), 1)
    if not space.exact:
        with pytest.raises(TooLargeError):
            space.table()
        return
    table = space.table()
    assert space.size == space.count() == len(np.unique(table.matrix, axis=0))
    assert np.array_equal(space.labelings().cells(), table.matrix)
    assert not space.labelings().mistakes(space.answers).any()
    assert space.split.positive == pytest.approx(
        table.weights @ table.matrix[:, space.split.points]
    )


def test_identical_hypotheses_merge_and_add_their_weights():
    table = Table.merged([[0, 1], [1, 1], [0, 1]], [0.1, 0.5, 0.2], ["a", "b", "c"])
    assert (table.weights.tolist(), table.names) == ([3, 5], ("a = c", "b"))


@given(st.lists(st.lists(st.booleans(), min_size=6, max_size=6), min_size=1, max_size=20))
def test_a_tables_conflict_is_smallest(matrix):
    answers = [(point, True) for point in range(6)]
    root = version_space(
        Pool.of_table(Table.merged([[*h[:5], h[5] and not all(h)] for h in matrix]))
    )
    conflict = [answers[place] for place in root.given(answers).conflict()]
    assert root.given(conflict).empty
    assert not any(root.given(fewer).empty for fewer in combinations(answers, len(conflict) - 1))
