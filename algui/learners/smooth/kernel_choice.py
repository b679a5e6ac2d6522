"""Chooses the kernel: a blend of a few candidates, by how well each predicts held-out answers."""

from collections import defaultdict

import numpy as np
from scipy.special import softmax

from algui.arrays import Bools, Floats, Indices
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.kernel import CONSTANT, Kernel, KernelPart, relevant_similarity
from algui.learners.smooth.layout import Places, PoolLayout
from algui.learners.smooth.regression import inverse_root, targets_of

Recipe = dict[KernelPart, float]

_USUAL: Recipe = {
    KernelPart.STRAIGHT: 0.15,
    KernelPart.CURVED: 0.15,
    KernelPart.FINE: 0.1,
    KernelPart.SMOOTHED: 0.25,
    KernelPart.GRAPH: 0.6,
    KernelPart.NOISE: 0.05,
}
_FAINT: Recipe = {part: 0.4 * weight for part, weight in _USUAL.items()} | {KernelPart.NOISE: 0.05}
_CLUSTERS = _USUAL | {
    KernelPart.STRAIGHT: 0.03,
    KernelPart.CURVED: 0.02,
    KernelPart.SMOOTHED: 0.1,
    KernelPart.GRAPH: 1.0,
}
_PLANE = _FAINT | {KernelPart.STRAIGHT: 0.6, KernelPart.CURVED: 0.4, KernelPart.GRAPH: 0.05}
_BLURRED_PLANE = _PLANE | {KernelPart.NOISE: 0.3}
_OVERLAP = _FAINT | {
    KernelPart.STRAIGHT: 0.3,
    KernelPart.SMOOTHED: 0.3,
    KernelPart.GRAPH: 0.15,
    KernelPart.NOISE: 0.5,
}
_WHITENED = _FAINT | {KernelPart.WHITENED: 1.0}
_FEW_COLUMNS = _FAINT | {KernelPart.RELEVANT: 1.2}

_FEWEST_ANSWERS, _MOST_ANSWERS = 10, 320
_FOLDS = 5
_SHARPNESSES = np.array([1, 2, 4, 8])
_DECISIVENESS = 1.5
_LEAST_SHARE = 0.1


def choose_kernel(layout: PoolLayout, places: Places, labels: Indices, classes: int) -> Kernel:
    """The kernel for answers at these places."""
    recipes = _recipes(layout)
    if len(labels) < _FEWEST_ANSWERS or np.ptp(labels) == 0:
        return Kernel(layout, recipes[0][1])
    some = np.sort(np.random.default_rng(0).permutation(len(labels))[:_MOST_ANSWERS])
    trial = _Trial(layout, places[some], labels[some], classes)
    shares = softmax([np.log(prior) + _DECISIVENESS * trial.fit(r) for prior, r in recipes])
    shares[shares < _LEAST_SHARE] = 0
    blend: Recipe = defaultdict(float)
    for share, (_, recipe) in zip(shares / shares.sum(), recipes, strict=True):
        for part, weight in recipe.items() if share else ():
            blend[part] += float(share) * weight
    everything = np.ones(len(some), np.bool_)
    return Kernel(
        layout, dict(blend), trial.relevance(everything) if KernelPart.RELEVANT in blend else None
    )


def _recipes(layout: PoolLayout) -> list[tuple[float, Recipe]]:
    """The recipes that may suit a pool, each with its prior weight. The first one begins a run."""
    # Beside numbers, each combination of categories makes a cluster, whatever the classes are.
    if 0.1 < layout.share_of_categories < 0.9:
        recipes = [(1.5, _PLANE), (3, _BLURRED_PLANE), (1, _USUAL)]
    else:
        recipes = [(1, _USUAL), (0.3, _PLANE)]
    recipes += [(0.5, _CLUSTERS), (0.3, _OVERLAP)]
    if not layout.is_embedding:
        recipes += [(0.2, _WHITENED), (0.1, _FEW_COLUMNS)]
    return recipes


class _Trial:
    """Cross-validation on some answers."""

    def __init__(self, layout: PoolLayout, places: Places, labels: Indices, classes: int) -> None:
        self._places, self._labels = places, labels
        self._targets = targets_of(labels, classes)
        self._variances = layout.variances
        parts = Kernel(layout, _USUAL | {KernelPart.WHITENED: 1}).parts(places, places)
        self._parts = {part: similarity.astype(np.float64) for part, similarity in parts}
        self._parts[KernelPart.NOISE] = np.eye(len(labels))
        np.fill_diagonal(self._parts[KernelPart.GRAPH], 1)

    def fit(self, recipe: Recipe) -> float:
        """The log of the chance that a recipe gives to the held-out answers."""
        count = len(self._labels)
        weighted = (w * self._parts[p] for p, w in recipe.items() if p in self._parts)
        fixed = sum(weighted, np.full((count, count), CONSTANT))
        scores = np.empty_like(self._targets)
        for fold in range(_FOLDS):
            held = slice(fold, None, _FOLDS)
            if weight := recipe.get(
                KernelPart.RELEVANT
            ):  # Nor may the held answers choose the columns.
                relevance = self.relevance(np.arange(count) % _FOLDS != fold)
                similarity = relevant_similarity(self._places, self._places, relevance)
                inverse = _inverse(fixed + weight * similarity)
            elif not fold:
                inverse = _inverse(fixed)
            left = np.linalg.inv(inverse[held, held])
            mean = self._targets[held] - left @ (inverse[held] @ self._targets)
            scores[held] = mean / np.sqrt(left.diagonal())[:, None]
        chances = softmax(_SHARPNESSES[:, None, None] * scores, axis=2)
        given = 0.98 * chances[:, np.arange(count), self._labels] + 0.02 / scores.shape[1]
        return float(np.logaddexp.reduce(np.log(given).sum(axis=1)))

    def relevance(self, used: Bools) -> Singles:
        """A weight for each column, from its slopes in a simple fit to some of the answers."""
        simple = self._parts[KernelPart.STRAIGHT] + self._parts[KernelPart.CURVED] + CONSTANT
        covariance = simple[np.ix_(used, used)] + 0.3 * np.eye(used.sum())
        slopes = self._places.plain[used].T @ np.linalg.solve(covariance, self._targets[used])
        weights = np.square(slopes).sum(axis=1) ** 1.5
        weights += 1e-4 * weights.max() + 1e-30
        return np.asarray(weights / (np.dot(weights, self._variances) or 1), np.float32)


def _inverse(covariance: Floats) -> Floats:
    root = inverse_root(covariance)
    return root.T @ root
