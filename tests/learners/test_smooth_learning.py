"""The smooth learner learns what it is meant to learn."""

import numpy as np
import pytest
from sklearn.datasets import make_moons

from algui import Pool
from algui.learners.smooth import extension, layout, regression, smooth_learner
from algui.learners.smooth.kernel import KernelPart


def after(count, rows, truth, **options):
    """The learner after its own queries."""
    learner = smooth_learner(Pool(rows), classes=int(truth.max()) + 1, **options)
    for _ in range(count):
        point = learner.query(learner.open)
        learner = learner.given([*learner.answers, (point, int(truth[point]))])
    return learner


def told(count, rows, truth, **options):
    """The learner of the first rows' classes."""
    return after(0, rows, truth, **options).given(enumerate(truth[:count].tolist()))


def clouds(count, classes, apart, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=count)
    return apart * np.eye(classes)[truth] + rng.normal(size=(count, classes)), truth


def test_a_curved_boundary_is_learned_from_few_answers_and_carries_over_to_new_rows():
    rows, truth = make_moons(900, noise=0.1, random_state=1)
    learner = after(14, rows[:600], truth[:600])
    assert np.mean(learner.guess == truth[:600]) > 0.98
    assert np.mean(learner.predict(rows[600:]) == truth[600:]) > 0.98


def test_each_cluster_is_visited_before_any_is_visited_twice():
    rows, truth = clouds(400, 8, apart=12)
    assert np.array_equal(after(8, rows, truth).guess, truth)


def test_the_columns_that_matter_are_found():
    rows = np.random.default_rng(0).normal(size=(500, 40))
    truth = (rows[:, 7] > 0).astype(int)
    learner = told(64, rows, truth)
    kernel = learner.model.posterior(learner.answers).checkpoint.kernel
    assert kernel.weights[KernelPart.RELEVANT] > 1
    assert kernel.relevance.argmax() == 7
    assert np.mean(learner.guess == truth) > 0.93


@pytest.mark.parametrize("apart", [0, 1.5, 3])
def test_chances_are_as_bold_as_the_classes_are_apart(apart):
    rows, truth = clouds(800, 3, apart)
    learner = told(256, rows, truth)
    right = np.mean(learner.guess[256:] == truth[256:])
    assert learner.confidences[256:].mean() == pytest.approx(right, abs=0.08)


def test_slips_fit_worst():
    rows, truth = clouds(200, 4, apart=6)
    truth[[3, 30, 50]] = (truth[[3, 30, 50]] + 1) % 4
    assert set(np.argsort(told(61, rows, truth).misfit())[-3:]) == {3, 30, 50}


def test_true_names_help_at_once_and_misleading_ones_are_soon_ignored():
    rows, truth = clouds(600, 12, apart=4)
    names = np.eye(12) + 5

    def right(count, hints):
        return np.mean(told(count, rows, truth, hints=hints).guess == truth)

    assert right(0, names) > 0.9
    assert right(12, names) > right(12, None) + 0.1
    assert right(24, np.roll(names, 1, axis=0)) > right(24, None) - 0.02
    names[0], names[:, 1] = np.nan, np.nan  # A class without a name, and a column without text.
    assert right(0, names) > 0.7


@pytest.fixture
def small_limits(monkeypatch):
    """Makes a few thousand rows a large pool, and a few hundred answers many."""
    monkeypatch.setattr(layout, "MOST_LANDMARKS", 200)
    monkeypatch.setattr(layout, "MOST_PROBES", 100)
    monkeypatch.setattr(regression, "MOST_EXACT", 80)
    monkeypatch.setattr(extension, "_AFFORDABLE_SIMILARITIES", 20_000)


@pytest.mark.usefixtures("small_limits")
class TestALargePool:
    def test_it_is_learned_and_asked_beyond_its_landmarks(self):
        rows, truth = make_moons(4000, noise=0.1, random_state=1)
        learner = after(40, rows, truth)
        assert np.mean(learner.guess == truth) > 0.99
        assert np.array_equal(learner.predict(rows), learner.guess)
        assert (learner.model.layout.number_of[[p for p, _ in learner.answers]] < 0).any()

    def test_any_point_can_be_asked(self):
        learner = told(5, *clouds(3000, 2, apart=3))
        for point in range(5, 25):
            assert learner.query(np.arange(3000) == point) == point

    def test_many_answers_make_it_nearly_as_good_as_possible(self):
        rows, truth = clouds(4000, 3, apart=2)
        best = np.mean(rows.argmax(axis=1)[2000:] == truth[2000:])
        assert np.mean(told(2000, rows, truth).guess[2000:] == truth[2000:]) > best - 0.015

    def test_a_class_that_no_landmark_has_is_learned_from_its_answers(self):
        rows, truth = clouds(3000, 2, apart=6)
        rare = np.setdiff1d(np.arange(3000), layout.PoolLayout(Pool(rows)).core)[:12]
        rows[rare], truth[rare] = rows[rare] / 20 + [12, -6], 2
        learner = smooth_learner(Pool(rows), classes=3)
        learner = learner.given((point, truth[point]) for point in [*rare[:3], *range(100, 130)])
        assert np.array_equal(learner.guess == 2, truth == 2)
