"""The smooth learner's shortcuts, held against the textbook's formulas."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algui import Pool
from algui.learners.smooth import regression
from algui.learners.smooth.graph import graph_similarity
from algui.learners.smooth.kernel import CONSTANT, Kernel, KernelPart
from algui.learners.smooth.layout import layout_of
from algui.learners.smooth.model import Model
from algui.learners.smooth.posterior import last_checkpoint

ROWS = np.random.default_rng(0).normal(size=(150, 5))
POOL, TRUTH = Pool(ROWS), ROWS[:, :3].argmax(axis=1)
ONE_HOT = np.eye(3)[TRUTH] - 1 / 3


def textbook(kernel, answered):
    """The mean and the covariance of new answers at all the points."""
    places = kernel.layout.places
    prior = kernel.between(places, places).astype(float)
    noisy = prior[np.ix_(answered, answered)] + kernel.noise * np.eye(len(answered))
    gain = np.linalg.solve(noisy, prior[answered]).T
    return gain @ ONE_HOT[answered], prior - gain @ prior[answered] + kernel.noise * np.eye(150)


def every_part():
    weights = {part: 0.05 * part.value for part in KernelPart}
    return Kernel(layout_of(POOL), weights, np.arange(5, dtype=np.float32))


@pytest.mark.parametrize("count", [1, 7, 32, 39, 79])
def test_updates_since_a_checkpoint_are_exact(count):
    answered = np.random.default_rng(count).integers(150, size=count)  # Some come twice.
    posterior = Model(POOL, 3, None).posterior(tuple(zip(answered, TRUTH[answered], strict=True)))
    mean, covariance = textbook(posterior.checkpoint.kernel, answered)
    watched, few, many = posterior.watched, np.arange(10), np.arange(10, 150)
    np.testing.assert_allclose(watched.scores.mean.T, mean, atol=1e-3)
    assert watched.scores.variance == pytest.approx(covariance.diagonal(), abs=1e-3)
    assert watched.covariance(few, many) == pytest.approx(covariance[:10, 10:], abs=1e-3)
    np.testing.assert_allclose(posterior.at(many).scores.mean.T, mean[many], atol=1e-3)
    np.testing.assert_allclose(posterior.predictor.mean(layout_of(POOL).places).T, mean, atol=1e-3)


def test_checkpoints_stay_put_and_close_behind():
    for count in range(5000):
        checkpoint = last_checkpoint(count)
        assert last_checkpoint(checkpoint) == checkpoint <= last_checkpoint(count + 1)
        assert 0 <= count - checkpoint <= min(127, 1 + count // 4)


def test_held_out_scores_are_those_of_learning_without_the_answer():
    kernel, answered = every_part(), np.arange(25)
    held_out = regression.regress(kernel, None, kernel.layout.places[:25], TRUTH[:25], 3).held_out
    for point in answered:
        mean, covariance = textbook(kernel, np.delete(answered, point))
        assert held_out.mean[:, point] == pytest.approx(mean[point], abs=1e-3)
        assert held_out.variance[point] == pytest.approx(covariance[point, point], abs=1e-3)


def test_many_answers_are_all_learned_from_through_a_basis(monkeypatch):
    monkeypatch.setattr(regression, "MOST_EXACT", 20)
    kernel = every_part()
    places = kernel.layout.places
    found = regression.regress(kernel, None, places[:100], TRUTH[:100], 3)
    basis = found.predictor.basis
    across = kernel.between(basis, places).astype(float)
    prior = across.T @ np.linalg.solve(regression.covariance_of(kernel, basis), across)
    np.fill_diagonal(prior, kernel.variance(places))
    inverse = np.linalg.inv(prior[:100, :100])
    gain = prior[100:, :100] @ inverse
    scores, _ = found.at(places[100:])
    assert len(basis) == 20
    np.testing.assert_allclose(scores.mean.T, gain @ ONE_HOT[:100], atol=1e-3)
    left = prior[100:, 100:] - gain @ prior[:100, 100:]
    assert scores.variance == pytest.approx(left.diagonal(), abs=1e-3)
    held_out = ONE_HOT[:100] - inverse @ ONE_HOT[:100] / inverse.diagonal()[:, None]
    np.testing.assert_allclose(found.held_out.mean.T, held_out, atol=1e-3)


def test_the_plain_parts_of_a_kernel_follow_their_formulas():
    layout = layout_of(POOL)
    weights = dict.fromkeys([KernelPart.SMOOTHED, KernelPart.GRAPH, KernelPart.NOISE], 0.0)
    kernel = Kernel(layout, weights | {KernelPart.STRAIGHT: 2.0, KernelPart.CURVED: 3.0})
    scaled = (ROWS - ROWS.mean(axis=0)) / ROWS.std(axis=0) / np.sqrt(5)
    r = np.sqrt(3) * cdist(scaled, scaled)
    expected = CONSTANT + 2 * scaled @ scaled.T + 3 * (1 + r) * np.exp(-r)
    assert kernel.between(layout.places, layout.places) == pytest.approx(expected, abs=1e-4)


def test_the_graph_joins_a_ring_and_keeps_two_rings_apart():
    ring = np.arange(40)
    neighbours = np.column_stack([(ring + 1) % 40, (ring - 1) % 40])
    found = graph_similarity(np.ones((80, 2)), np.vstack([neighbours, neighbours + 40]))
    walk = (np.roll(np.eye(40), 1, axis=0) + np.roll(np.eye(40), -1, axis=0)) / 2
    expected = np.linalg.matrix_power(np.eye(40) - 0.97 * walk, -2)
    assert found == pytest.approx(np.kron(np.eye(2), expected / expected[0, 0]), abs=1e-3)


def test_a_position_next_to_a_landmark_gets_nearly_its_place():
    kernel = every_part()
    places, moved = kernel.layout.places, kernel.layout.locate(ROWS + 1e-4)
    assert kernel.between(moved, places) == pytest.approx(kernel.between(places, places), abs=1e-2)
