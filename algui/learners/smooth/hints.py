"""What the classes' names say about each point, before any answer."""

import numpy as np
from scipy.special import softmax

from algui.arrays import Floats
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.layout import Layout, Places

_SHARPNESS = 2.5


class Hints:
    """Scores from how near a text lies to each class's name. The answers decide their worth."""

    def __init__(self, layout: Layout, names: Floats) -> None:
        """``names`` has each name's coordinates, with NaN for those that it does not have."""
        known = ~np.isnan(names)
        # Names are no sentences, so only the ways in which they differ from each other count.
        filled = np.where(known, names, 0)
        directions = np.where(known, filled - filled.sum(axis=0) / known.sum(axis=0).clip(1), 0)
        nearness = directions @ self._positions(layout.places).T
        spread = nearness.std(axis=1)
        spread[spread == 0] = 1
        self._directions = (directions / spread[:, None]).astype(np.float32)
        self._usual = (nearness.mean(axis=1) / spread).astype(np.float32)

    def scores(self, places: Places) -> Singles:
        """As (classes, points), on the scale of a one-hot answer, and summing to 0 at a point."""
        nearness = self._directions @ self._positions(places).T - self._usual[:, None]
        return np.asarray(softmax(_SHARPNESS * nearness, axis=0) - 1 / len(nearness))

    @staticmethod
    def _positions(places: Places) -> Singles:
        return places.plain + places.smoothed
