"""Gaussian-process regression on one-hot answers. All classes share one covariance."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from algui.arrays import Floats, Indices
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.hints import Hints
from algui.learners.smooth.kernel import Kernel
from algui.learners.smooth.layout import Places, blocks

MOST_EXACT = 1_536
"""With more answers, this many of them carry the others, and time grows only in proportion."""
_USUAL_TRUST, _TRUST_SPREAD = 0.6, 0.4


@dataclass(frozen=True, eq=False)
class ClassScores:
    """Each class's score at some points."""

    mean: Singles
    """As (classes, points)."""
    variance: Singles
    """For each point, with the noise of an answer."""


@dataclass(frozen=True, eq=False)
class Predictor:
    """The mean score anywhere: the hints, plus a weighted sum of similarities to some answers."""

    kernel: Kernel
    hints: Hints | None
    trust: float
    """The weight of the hints."""
    basis: Places
    weights: Singles
    """As (classes, basis)."""

    def mean(self, places: Places, similarity: Singles | None = None) -> Singles:
        """As (classes, points). ``similarity`` is that of the basis to the places, if known."""
        if similarity is None:
            similarity = self.kernel.between(self.basis, places)
        mean = self.weights @ similarity
        return mean + self.trust * self.hints.scores(places) if self.hints else mean


@dataclass(frozen=True, eq=False)
class Regression:
    """What some answers say."""

    predictor: Predictor
    root: Singles
    """The answers take ``(root @ k(basis, a)) . (root @ k(basis, b))`` off a and b's covariance."""
    held_out: ClassScores
    """At each answer, from the other answers."""

    def at(self, places: Places) -> tuple[ClassScores, Singles]:
        """The scores at some places, and ``root @ k(basis, place)`` as (places, basis)."""
        kernel = self.predictor.kernel
        similarity = kernel.between(self.predictor.basis, places)
        explained = similarity.T @ self.root.T
        variance = kernel.variance(places) - np.einsum("ij,ij->i", explained, explained)
        mean = self.predictor.mean(places, similarity)
        return ClassScores(mean, np.maximum(variance, kernel.noise)), explained


def lead(mean: Singles) -> Singles:
    """How far the best class leads the next, at each point of some (classes, points) scores."""
    first, second = mean[0], np.full_like(mean[0], -np.inf)
    for scores in mean[1:]:
        first, second = np.maximum(first, scores), np.maximum(second, np.minimum(first, scores))
    return np.asarray(first - second)


def targets_of(labels: Indices, classes: int) -> Floats:
    """One-hot answers less their mean, as (answers, classes)."""
    return np.asarray((labels[:, None] == np.arange(classes)) - 1 / classes)


def inverse_root(covariance: Floats) -> Floats:
    """The lower triangular R for which R.T @ R is the inverse."""
    if not len(covariance):
        return covariance
    return np.asarray(lapack.dtrtri(np.linalg.cholesky(covariance), lower=True)[0])


def covariance_of(kernel: Kernel, places: Places) -> Floats:
    """The covariance of answers at these places, with the noise."""
    covariance = kernel.between(places, places).astype(np.float64)
    np.fill_diagonal(covariance, kernel.variance(places))
    return covariance


def regress(
    kernel: Kernel, hints: Hints | None, places: Places, labels: Indices, classes: int
) -> Regression:
    """Learn from answers at these places."""
    # The hints' scores are regressed beside the answers, so that any share can be taken off later.
    targets = targets_of(labels, classes)
    both = np.hstack([targets, hints.scores(places).T]) if hints else targets
    if len(labels) <= MOST_EXACT:
        basis, root = places, inverse_root(covariance_of(kernel, places))
        weights = solved = root.T @ (root @ both)
        precision = np.einsum("ij,ij->j", root, root)
    else:
        basis = places[_spread_over_classes(labels)]
        root, weights, solved, precision = _through_basis(kernel, basis, places, both)
    trust = 0.0
    if hints:
        trust = _trust(targets, both[:, classes:], solved[:, classes:])
        weights, solved = (w[:, :classes] - trust * w[:, classes:] for w in (weights, solved))
    held_out = ClassScores(_single(targets.T - solved.T / precision), _single(1 / precision))
    predictor = Predictor(kernel, hints, trust, basis, _single(weights.T))
    return Regression(predictor, _single(root), held_out)


def _trust(targets: Floats, hinted: Floats, solved_hints: Floats) -> float:
    """The weight of the hints that fits the answers best. Misleading names get none."""
    prior = _TRUST_SPREAD**-2 / targets.shape[1] ** 0.5
    agreement, size = np.vdot(targets, solved_hints), np.vdot(hinted, solved_hints)
    return max(0.0, float((agreement + prior * _USUAL_TRUST) / (size + prior)))


def _spread_over_classes(labels: Indices) -> Indices:
    """``MOST_EXACT`` of the answers: random ones, but more than their share from a rare class."""
    draws = np.random.default_rng(0).random(len(labels)) * np.sqrt(np.bincount(labels))[labels]
    return np.argsort(draws)[:MOST_EXACT]


def _through_basis(
    kernel: Kernel, basis: Places, places: Places, targets: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Regression in which what the basis cannot explain of an answer counts as its own noise.

    This is Snelson and Ghahramani's approximation (2006). The results are the root, the basis's
    weights, and of the answers' inverse covariance its product with the targets and its diagonal.
    """
    whiten = inverse_root(covariance_of(kernel, basis))
    identity = np.eye(len(basis))

    def features_and_noise(some: slice) -> tuple[Singles, Singles]:
        features = _single(whiten) @ kernel.between(basis, places[some])
        rest = kernel.variance(places[some]) - np.einsum("ij,ij->j", features, features)
        return features, np.maximum(rest, kernel.noise)

    information, pull = identity.copy(), np.zeros((len(basis), targets.shape[1]))
    for some in blocks(len(places), len(basis)):
        features, noise = features_and_noise(some)
        scaled = (features / np.sqrt(noise)).astype(np.float64)
        information += scaled @ scaled.T
        pull += scaled @ (targets[some] / np.sqrt(noise)[:, None])
    left = inverse_root(information)
    slopes = left.T @ (left @ pull)

    solved, precision = np.empty_like(targets), np.empty(len(places))
    for some in blocks(len(places), len(basis)):
        features, noise = features_and_noise(some)
        solved[some] = (targets[some] - features.T @ slopes) / noise[:, None]
        leverage = np.square(_single(left) @ features).sum(axis=0) / noise
        precision[some] = np.maximum(1 - leverage, 1e-4) / noise
    root = np.linalg.cholesky((1 + 1e-9) * identity - left.T @ left).T @ whiten
    return root, whiten.T @ slopes, solved, precision


def _single(values: Floats) -> Singles:
    return np.ascontiguousarray(values, np.float32)
