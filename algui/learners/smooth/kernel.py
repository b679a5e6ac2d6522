"""How alike the classes of two points are expected to be: a sum of several similarities."""

from dataclasses import dataclass

import numpy as np

from algui.learners.smooth.layout import Layout, Places, Singles


@dataclass(frozen=True, eq=False)
class Kernel:
    """The covariance of a class's score at two points. Each field is the weight of one part."""

    layout: Layout
    straight: float = 0.2
    """Scores that rise along a straight line."""
    plain: float = 0.3
    smoothed: float = 0.3
    graph: float = 0.3
    constant: float = 0.1
    """Some classes are more common than others."""
    noise: float = 0.05
    """What an answer does not share with any other."""

    def between(self, few: Places, many: Places) -> Singles:
        """As (few, many), without the noise."""
        products = few.plain @ many.plain.T
        total = self.graph * self.layout.graph_between(few, many)
        total += self.straight * products + self.constant
        total += self.plain * _matern(products, few.lengths[0], many.lengths[0])
        products = few.smoothed @ many.smoothed.T
        total += self.smoothed * _matern(products, few.lengths[1], many.lengths[1])
        return total

    def variance(self, places: Places) -> Singles:
        """Of each point's score before any answer, with the noise."""
        rest = self.plain + self.smoothed + self.graph + self.constant + self.noise
        return self.straight * places.lengths[0] + rest


def _matern(products: Singles, rows: Singles, columns: Singles) -> Singles:
    """The Matérn-3/2 similarity, from dot products, which it overwrites, and squared lengths."""
    distance = products
    distance *= -6
    distance += 3 * rows[:, None]
    distance += 3 * columns
    np.sqrt(np.maximum(distance, 0, out=distance), out=distance)
    return np.asarray(np.exp(-distance) * (distance + 1))
