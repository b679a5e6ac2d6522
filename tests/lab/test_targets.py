from collections import Counter

import numpy as np
import pytest

from algui import InputError, Pool, Status
from algui.lab.examples import example_pool
from algui.lab.hardest import hardest_targets
from algui.lab.targets import (
    Target,
    adversary,
    column_target,
    finish,
    labeling_target,
    line_target,
    play,
    random_target,
    step,
)
from algui.pools.items import Items
from algui.pools.labelings import Table
from algui.session import edits
from algui.session.settings import Settings
from algui.session.state import State


@pytest.mark.parametrize(
    "spec",
    [
        "circle,m=0",
        "circle,m=1",
        "grid,n=4",
        "line,m=9",
        "claim5",
        "sphere",
        "figure1",
        "line,m=3000",
    ],
)
def test_a_random_target_is_found_by_a_run(spec):
    start = State(example_pool(spec))
    for seed in range(3):
        target = random_target(start, seed)
        end = finish(start, target)
        assert end.outcome.status is Status.IDENTIFIED
        assert np.array_equal(end.outcome.labels, target.labels)


@pytest.mark.parametrize("spec", ["square,m=3000", "grid,n=50", "near-collinear,m=2000,noise=0"])
def test_a_large_pool_gets_seeded_separable_targets_with_both_classes(spec):
    start = State(example_pool(spec))
    target = random_target(start, 1)
    assert set(target.labels.tolist()) == {0, 1}
    assert np.array_equal(target.labels, random_target(start, 1).labels)
    assert not np.array_equal(target.labels, random_target(start, 2).labels)
    assert target.wrong(finish(start, target)) == 0


def test_random_targets_follow_the_prior():
    start = State(Pool.of_table(Table.merged([[0, 0], [0, 1], [1, 1]], [1, 0, 3])))
    drawn = Counter(tuple(random_target(start, seed).labels.tolist()) for seed in range(400))
    assert drawn.keys() == {(0, 0), (1, 1)}
    assert 270 < drawn[1, 1] < 330


def test_a_random_target_fits_the_answers_so_far():
    state = edits.answer(edits.answer(State(example_pool("circle")), 0, True), 1, False)
    assert {tuple(random_target(state, seed).labels[:2]) for seed in range(20)} == {(1, 0)}


def test_twins_share_a_label_and_unusable_rows_have_none():
    pool = Pool([[0, 0], [1, None], [2, 1], [0, 0]])
    assert labeling_target(pool, np.array([True, False])).labels.tolist() == [1, -1, 0, 1]


def test_a_drawn_line_decides_the_points_on_it_exactly():
    pool = Pool([[10.1, 10.3], [10.2, 10.6], [10.3, 10.9], [10.4, 11.2], [10, 11], [11, 10]])
    assert line_target(pool, (10.1, 10.3), (10.3, 10.9)).labels.tolist() == [1, 1, 1, 1, 1, 0]
    assert line_target(pool, (10.3, 10.9), (10.1, 10.3)).labels.tolist() == [1, 1, 1, 1, 0, 1]
    assert line_target(Pool([0, 1, 2]), (0.5, -1), (0.5, 1)).labels.tolist() == [1, 0, 0]
    with pytest.raises(InputError, match="two different points"):
        line_target(pool, (1, 1), (1, 1))


def test_a_row_without_a_label_is_skipped():
    start = State(example_pool("circle,m=4"))
    target = Target(np.array([-1, 0, 0, 0], np.int8))
    assert step(start, target).skips == {0}
    end = finish(start, target)
    assert end.outcome.status is Status.UNDETERMINED
    assert step(end, target) is end


def test_the_adversary_always_leaves_at_least_half():
    before = State(example_pool("square,m=25"), Settings(strategy="random", prior="volume"))
    for state in play(before, adversary):
        assert before.space.size <= 2 * state.space.size < 2 * before.space.size
        before = state
    assert before.space.size == 1


def test_the_adversary_never_contradicts_itself():
    end = finish(State(example_pool("grid,n=4")), adversary)
    assert [adversary(end, row) for row in range(16)] == (end.outcome.labels == 1).tolist()


@pytest.mark.parametrize("strategy", ["greedy", "random"])
def test_the_hardest_targets_cost_what_playing_them_costs(strategy):
    pool, settings = example_pool("circle-inner,m=5,inner=2"), Settings(strategy=strategy)
    start = State(pool, settings)
    costs = {
        labeling.tobytes(): len(finish(start, labeling_target(pool, labeling)).answers)
        for labeling in start.root.table().matrix
    }
    hardest = hardest_targets(pool, settings, 10)
    assert [hard.answers for hard in hardest] == sorted(costs.values(), reverse=True)[:10]
    assert all(costs[hard.labeling.tobytes()] == hard.answers for hard in hardest)


def test_a_column_answers_for_one_value_against_the_rest():
    rows = [("cat",), ("dog",), ("",), ("Cat",), ("cat",), ("eel",)]
    pool = Pool(np.arange(6), items=Items(header=("kind",), rows=rows, label_column=0))

    def labels(*classes):
        return column_target(State(pool, Settings(classes=classes))).labels.tolist()

    assert labels("not cat", "cat") == [1, 0, -1, 1, 1, 0]
    assert labels("dog", "cat") == [1, 0, -1, 1, 1, -1]
