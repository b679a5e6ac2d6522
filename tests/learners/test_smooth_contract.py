"""What the smooth learner promises, whatever the pool and the answers."""

import gc
import pickle
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algui import InputError, Pool
from algui.learners.smooth import STRATEGIES, layout, smooth_learner

VALUES = st.sampled_from([0, 1, 1, 2, -3.5, 1e-300, 1e300, -1e308, np.nan])


@st.composite
def learners(draw):
    """Tiny pools with equal rows, constant columns, gaps and wild values, and any answers."""
    width = draw(st.integers(1, 3))
    rows = draw(st.lists(st.lists(VALUES, min_size=width, max_size=width), min_size=1, max_size=14))
    pool, classes = Pool(rows), draw(st.sampled_from([0, 1, 2, 3, 200]))
    answers = []
    if classes and len(pool.points):
        answer = st.tuples(st.integers(0, len(pool.points) - 1), st.integers(0, classes - 1))
        answers = draw(st.lists(answer, max_size=draw(st.sampled_from([3, 30]))))
    strategy = draw(st.sampled_from(STRATEGIES))
    return smooth_learner(pool, classes=classes, strategy=strategy).given(answers)


@given(learners())
def test_any_pool_and_answers_give_sound_results(learner):
    points, classes = learner.pool.points, learner.classes
    chances = learner.chances(np.arange(len(points)))
    assert chances.shape == (len(points), classes)
    assert not learner.guess.flags.writeable
    assert np.array_equal(learner.predict(points), learner.guess)
    assert 0 <= learner.expected_accuracy <= 1
    assert 0 <= learner.likely_error(0.05) <= 1.001
    assert np.isfinite(learner.misfit()).sum() == len(learner.answers)
    if classes and len(points):
        assert chances.sum(axis=1) == pytest.approx(1)
        assert np.array_equal(chances.argmax(axis=1), learner.guess)
        assert np.array_equal(chances.max(axis=1), learner.confidences)
        assert 0 <= learner.predict(np.full((1, points.shape[1]), 1.7e308))[0] < classes
    else:
        assert (learner.guess == -1).all()
    if classes > 1:
        assert ((chances > 0) & (chances < 1)).all()
    for point in np.flatnonzero(learner.open)[-2:]:
        assert learner.query(np.arange(len(points)) == point) == point


@settings(max_examples=25)
@given(learners())
def test_a_point_with_one_answer_gets_that_class(learner):
    points = [point for point, _ in learner.answers]
    for point, label in learner.answers:
        assert points.count(point) > 1 or learner.guess[point] == label


def results(learner):
    arrays = learner.chances(np.arange(len(learner.pool.points))), learner.misfit()
    estimates = learner.expected_accuracy, learner.likely_error(0.05)
    return [a.tobytes() for a in arrays], learner.query(learner.open), estimates


@pytest.mark.parametrize("landmarks", [4096, 60])
def test_results_depend_on_the_answers_alone(monkeypatch, landmarks):
    monkeypatch.setattr(layout, "MOST_LANDMARKS", landmarks)
    monkeypatch.setattr(layout, "MOST_PROBES", 30)
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(200, 4))
    run = [(point, int(rows[point].argmax()) % 3) for point in range(40)]
    lists = [run[:count] for count in (0, 1, 15, 16, 17, 33, 35, 39)]
    lists += [[*run[:34], (34, label)] for label in range(3)] + [[*run[:33], *run[35:]]]

    def fresh():
        return smooth_learner(Pool(rows), classes=3, seed=5)

    expected = [results(fresh().given(answers)) for answers in lists]
    shared, order = fresh(), rng.permutation(2 * len(lists)) % len(lists)
    with ThreadPoolExecutor(3) as threads:
        found = list(threads.map(lambda number: results(shared.given(lists[number])), order))
    assert found == [expected[number] for number in order]
    assert results(pickle.loads(pickle.dumps(shared.given(lists[-1])))) == expected[-1]


def test_one_class_so_far_is_no_reason_to_stop():
    pool = Pool(np.random.default_rng(0).normal(size=(300, 2)))
    for classes in (1, 2):
        learner = smooth_learner(pool, classes=classes).given((point, 0) for point in range(20))
        assert learner.expected_accuracy < learner.default_confidence


def test_a_class_that_never_occurs_does_not_hold_up_the_run():
    truth = np.arange(300) % 2
    pool = Pool(truth + np.random.default_rng(0).normal(size=300) / 20)
    learner = smooth_learner(pool, classes=3).given(enumerate(truth[:35].tolist()))
    assert learner.expected_accuracy > learner.default_confidence


def test_a_strategy_that_needs_a_line_is_refused():
    with pytest.raises(InputError, match="needs a line"):
        smooth_learner(Pool([0, 1]), classes=2, strategy="optimal")


def test_nothing_keeps_a_pool_alive():
    pool = Pool([0, 1, 2])
    assert smooth_learner(pool, classes=2).given([(0, 1)]).guess[1] == 1
    watcher = weakref.ref(pool)
    del pool
    gc.collect()
    assert watcher() is None


def test_scikit_learn_is_loaded_only_to_learn():
    script = (
        "import sys, algui; algui.Session(algui.Pool([0, 1, 2]), classes=range(3)); "
        "print('sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
