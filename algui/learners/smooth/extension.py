"""Scores at positions outside a pool's core, such as most rows of a large pool, and new rows."""

import numpy as np

from algui.arrays import Floats, Indices
from algui.learners.smooth.graph import Singles, mixer
from algui.learners.smooth.layout import Nearest, blocks
from algui.learners.smooth.posterior import Posterior
from algui.learners.smooth.regression import lead

_AFFORDABLE_SIMILARITIES = 2e7
_LEAST_EXACT_SHARE = 0.05


class Extension:
    """Scores that are exact where it matters.

    Exact scores cost a similarity for each row and each answer. Where that is too much, a row first
    gets a rough score: a plane through the landmarks' scores, corrected by its nearest landmarks.
    Only the closest calls are then made exact, and the surroundings of answers that the rough
    scores get wrong, such as those of a class too rare to be among the landmarks.
    """

    def __init__(self, posterior: Posterior, answered: Indices, labels: Indices) -> None:
        self._predictor = posterior.predictor
        self._layout = layout = posterior.checkpoint.layout
        count, scores = len(layout.landmarks), posterior.watched.scores
        self._close_call = np.inf
        share = _AFFORDABLE_SIMILARITIES / len(layout.points) / max(1, len(self._predictor.basis))
        if layout.is_whole or share >= 1:
            return
        self._slopes = layout.plane_fitter @ scores.mean[:, :count].T
        self._off_plane = scores.mean[:, :count].T - layout.places.plain[:count] @ self._slopes
        probes = layout.places[count:]
        rough = self._rough(probes.plain, (probes.near, probes.shares))
        self._close_call = float(np.quantile(lead(rough), max(share, _LEAST_EXACT_SHARE)))

        near, shares = layout.nearest_of_points(answered)
        rough = self._rough(layout.plain(layout.points[answered]), (near, shares))
        exact_too = self._exact(layout.points[answered], (near, shares)).argmax(axis=0) == labels
        self._misleading = np.zeros(count, np.bool_)
        self._misleading[near[exact_too & (rough.argmax(axis=0) != labels), :3]] = True

    def scores(self, coordinates: Floats, nearest: Nearest) -> Singles:
        """As (classes, positions), given their nearest landmarks."""
        near, shares = nearest
        if self._close_call == np.inf:
            return self._exact(coordinates, nearest)
        mean = self._rough(self._layout.plain(coordinates), nearest)
        close = (lead(mean) <= self._close_call) | self._misleading[near[:, 0]]
        mean[:, close] = self._exact(coordinates[close], (near[close], shares[close]))
        return mean

    def _rough(self, plain: Singles, nearest: Nearest) -> Singles:
        corrections = mixer(*nearest, len(self._off_plane)) @ self._off_plane
        return np.ascontiguousarray((plain @ self._slopes + corrections).T)

    def _exact(self, coordinates: Floats, nearest: Nearest) -> Singles:
        predictor, (near, shares) = self._predictor, nearest
        mean = np.empty((len(predictor.weights), len(coordinates)), np.float32)
        for some in blocks(len(coordinates), len(predictor.basis) + coordinates.shape[1]):
            places = self._layout.place(coordinates[some], (near[some], shares[some]))
            mean[:, some] = predictor.mean(places)
        return mean
