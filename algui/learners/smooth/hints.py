"""What the classes' names say about each point, before any answer."""

import numpy as np
from scipy.special import softmax

from algui.arrays import Floats
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.layout import Places, PoolLayout

_SHARPNESS = 1.8
_GATHERING_SHARPNESS = 2.5
_GATHERING_ROUNDS = 3


class Hints:
    """Scores from how near a text lies to each class's name. The answers decide their worth."""

    def __init__(self, layout: PoolLayout, names: Floats) -> None:
        """``names`` has each name's coordinates, with NaN for those that it does not have."""
        known = ~np.isnan(names)
        # Names are no sentences, so only the ways in which they differ from each other count.
        filled = np.where(known, names, 0)
        usual = filled.sum(axis=0) / known.sum(axis=0).clip(1)
        meanings = _unit(np.where(known, filled - usual, 0).astype(np.float32))
        self._aim(meanings, layout.places)
        for _ in range(_GATHERING_ROUNDS):
            # The texts that a name gathers say more about its class than the name alone.
            shares = softmax(_GATHERING_SHARPNESS * self._nearness(layout.places), axis=0)
            gathered = np.where(known, _unit(shares @ layout.places.plain), 0)
            self._aim(meanings + gathered, layout.places)

    def scores(self, places: Places) -> Singles:
        """As (classes, points), on the scale of a one-hot answer, and summing to 0 at a point."""
        shares = softmax(_SHARPNESS * self._nearness(places), axis=0)
        return np.asarray(shares - 1 / len(shares), np.float32)

    def _aim(self, directions: Singles, pool: Places) -> None:
        nearness = directions @ (pool.plain + pool.smoothed).T
        spread = nearness.std(axis=1, keepdims=True) + 1e-9
        self._directions: Singles = np.asarray(directions / spread, np.float32)
        self._usual: Singles = np.asarray(nearness.mean(axis=1, keepdims=True) / spread, np.float32)

    def _nearness(self, places: Places) -> Singles:
        """To each class, in standard deviations of the pool's."""
        return np.asarray(self._directions @ (places.plain + places.smoothed).T - self._usual)


def _unit(rows: Singles) -> Singles:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-12))
