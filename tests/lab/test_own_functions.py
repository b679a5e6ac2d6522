from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import algui
from algui import InputError, Pool, Session
from algui.lab.moves import on_grid
from tests import brute

CIRCLE = algui.example_pool("circle,m=6")


def halving(view):
    return view.rows[np.abs(view.chances - 0.5).round(9).argmin()]


def by_chance(view):
    assert all((view.labelings()[:, row] == label).all() for row, label in view.answers.items())
    return view.rng.choice(view.rows)


@pytest.mark.parametrize("strategy", [halving, by_chance])
def test_a_tree_asks_what_the_runs_of_a_race_ask(strategy):
    pool = Pool([*CIRCLE.points[:2], *CIRCLE.points])
    tree = Session(pool, strategy=strategy, seed=4).tree()
    assert algui.race(pool, [strategy], seed=4).lanes[0].answers.tolist() == tree.depths.tolist()


def test_a_race_names_its_lanes():
    first, last = (lambda view: view.rows[0]), (lambda view: view.rows[-1])
    result = algui.race(CIRCLE, ["greedy", halving, first, last, first])
    assert [lane.strategy for lane in result] == ["greedy", "halving", "<lambda>", "<lambda> 2"]
    assert result["halving"].mean == result["greedy"].mean < result["<lambda>"].mean


@pytest.fixture
def clusters(tmp_path):
    rng, names = np.random.default_rng(0), ["ant", "bee", "cat"] * 30
    points = rng.normal(0, 0.3, (90, 2)) + np.tile([[0, 0], [9, 0], [0, 9]], (30, 1))
    rows = "".join(f"{x},{y},{name}\n" for (x, y), name in zip(points, names, strict=True))
    (tmp_path / "kinds.csv").write_text("x,y,kind\n" + rows)
    return algui.read_pool(tmp_path / "kinds.csv"), names


def test_a_race_of_many_classes_answers_from_an_oracle(clusters):
    pool, names = clusters

    def ants_only(view):
        assert view.chances.shape == (len(view.rows), 3)
        return next(row for row in view.rows if row % 3 == 0)

    for oracle in ("kind", names, np.arange(90) % 3):
        result = algui.race(pool, ["greedy", ants_only], oracle=oracle, budget=6, targets=1)
        assert result["greedy"].errors[-1] == 0
        assert result["ants_only"].errors[-1] >= 30
        assert (result["greedy"].worst, result["greedy"].left, result.labelings) == (6, None, None)


def test_a_row_that_the_oracle_does_not_know_costs_no_answer():
    result = algui.race(Pool([[0], [1], [2]]), [lambda v: v.rows[0]], oracle=[None, 0, 1])
    assert result.lanes[0].answers.tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": "greedy"}, "a list"),
        ({"strategies": [lambda view: 99]}, "<lambda> returned 99"),
        ({"hypotheses": "smooth"}, "needs the true classes"),
        ({"oracle": [0, 1]}, "6 rows, but the oracle 2"),
        ({"oracle": "kind"}, "no column 'kind'"),
        ({"oracle": list("abcabc"), "classes": ["a", "b"]}, "no class 'c'"),
        ({"oracle": list("abcabc"), "strategies": ["optimal"]}, "optimal needs a line"),
        ({"targets": 1.5}, "at least one target"),
    ],
)
def test_a_bad_race_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        algui.race(CIRCLE, **options)


def test_a_hunt_climbs_a_lambda_with_negative_values():
    find = algui.hunt(4, objective=lambda pool: -int(pool.coordinates.sum()), steps=600)
    assert -8 <= find.value == -sum(map(sum, find.points))
    assert "<lambda>" in find.pool.about.note


@pytest.mark.parametrize("value", [None, "1", float("nan"), float("inf")])
def test_an_objective_that_returns_no_number_is_named(value):
    with pytest.raises(InputError, match="objective <lambda> returned"):
        algui.hunt(4, objective=lambda pool: value, steps=2)


def test_an_objective_that_raises_or_cannot_travel_is_named():
    with pytest.raises(InputError, match="objective <lambda> raised ZeroDivisionError"):
        algui.hunt(4, objective=lambda pool: 1 / 0, steps=2)
    with ProcessPoolExecutor(1) as executor, pytest.raises(InputError, match="cannot be sent"):
        algui.hunt(4, objective=lambda pool: 1, executor=executor)


def test_a_hunt_keeps_its_start_and_grows_a_find():
    with ThreadPoolExecutor(1) as executor:
        find = algui.hunt(start=algui.example_pool("hard-8"), steps=6, executor=executor)
        assert find.value == Fraction(294, 286)
        larger = algui.hunt(9, start=find, steps=1, executor=executor)
    assert brute.labelings(larger.points[:8]) == brute.labelings(find.points)
    assert len(set(larger.points)) == 9


@pytest.mark.parametrize("name", ["circle,m=9", "square,m=8", "grid,n=3", "near-collinear,m=7"])
def test_a_start_keeps_its_labelings_on_the_grid(name):
    pool = algui.example_pool(name)
    assert brute.labelings(on_grid(pool)) == brute.labelings(pool.points)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs a number of points"),
        ({"start": [[0, 0]]}, "not list"),
        ({"start": CIRCLE, "points": 4}, "start has 6 points"),
        ({"start": Pool(np.eye(3))}, "two columns"),
    ],
)
def test_a_bad_start_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        algui.hunt(**options)
