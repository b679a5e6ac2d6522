"""How alike the classes of two points are expected to be: a weighted sum of similarities."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from algui.learners.smooth.graph import Singles
from algui.learners.smooth.layout import Places, PoolLayout

CONSTANT = 0.1
"""The similarity of any two points: some classes are more common than others."""
_STRAIGHT_SHARE = 0.35
"""The share of a straight line in the whitened part and in the relevant part."""


class KernelPart(Enum):
    """The parts of a kernel. The usual variance of each is 1."""

    STRAIGHT = auto()
    """Scores that rise along a straight line."""
    CURVED = auto()
    FINE = auto()
    """Like ``CURVED``, over shorter distances."""
    SMOOTHED = auto()
    GRAPH = auto()
    WHITENED = auto()
    RELEVANT = auto()
    """The plain view, with each column weighed by how much it seems to matter."""
    NOISE = auto()
    """What an answer shares with no other."""


@dataclass(frozen=True, eq=False)
class Kernel:
    """The covariance of a class's score at two points."""

    layout: PoolLayout
    weights: Mapping[KernelPart, float]
    """Parts that are left out cost nothing."""
    relevance: Singles | None = None
    """For ``KernelPart.RELEVANT``: the factor on each column's squared differences."""

    @property
    def noise(self) -> float:
        return self.weights[KernelPart.NOISE]

    def between(self, few: Places, many: Places) -> Singles:
        """The covariance of two sets of points, as a (few, many) array, without the noise."""
        total = np.full((len(few), len(many)), CONSTANT, np.float32)
        for part, similarity in self.parts(few, many):
            similarity *= self.weights[part]
            total += similarity
        return total

    def parts(self, few: Places, many: Places) -> Iterator[tuple[KernelPart, Singles]]:
        """Each part's own similarities, apart from the noise. The caller may overwrite them."""
        products = few.plain @ many.plain.T
        distances = _distances(products, few.lengths[0], many.lengths[0])
        yield KernelPart.CURVED, _matern(distances, 3)
        if KernelPart.FINE in self.weights:
            yield KernelPart.FINE, _matern(distances, 15)
        yield KernelPart.STRAIGHT, products
        products = few.smoothed @ many.smoothed.T
        yield KernelPart.SMOOTHED, _matern(_distances(products, few.lengths[2], many.lengths[2]), 3)
        yield KernelPart.GRAPH, self.layout.graph_between(few, many)
        if KernelPart.WHITENED in self.weights:
            products = few.whitened @ many.whitened.T
            yield (
                KernelPart.WHITENED,
                _curved_and_straight(products, few.lengths[1], many.lengths[1]),
            )
        if self.relevance is not None:
            yield KernelPart.RELEVANT, relevant_similarity(few, many, self.relevance)

    def variance(self, places: Places) -> Singles:
        """The variance of each point's score before any answer, with the noise."""
        beyond_usual = self.weights[KernelPart.STRAIGHT] * (places.lengths[0] - 1)
        if weight := self.weights.get(KernelPart.WHITENED):
            beyond_usual += weight * _STRAIGHT_SHARE * (places.lengths[1] - 1)
        if self.relevance is not None:
            lengths = np.square(places.plain) @ self.relevance
            beyond_usual += self.weights[KernelPart.RELEVANT] * _STRAIGHT_SHARE * (lengths - 1)
        return beyond_usual + (CONSTANT + sum(self.weights.values()))


def relevant_similarity(few: Places, many: Places, relevance: Singles) -> Singles:
    """``KernelPart.RELEVANT`` alone."""
    products = (few.plain * relevance) @ many.plain.T
    return _curved_and_straight(products, *(np.square(p.plain) @ relevance for p in (few, many)))


def _curved_and_straight(products: Singles, rows: Singles, columns: Singles) -> Singles:
    curved = _matern(_distances(products, rows, columns), 3)
    return curved + _STRAIGHT_SHARE * (products - curved)


def _distances(products: Singles, rows: Singles, columns: Singles) -> Singles:
    """The distances between points, from their dot products and squared lengths."""
    squared = products * -2
    squared += rows[:, None]
    squared += columns
    return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)


def _matern(distances: Singles, steepness: float) -> Singles:
    """The Matérn-3/2 similarity (1 + r) exp(-r), where r² is steepness x distance²."""
    minus_r = distances * -(steepness**0.5)
    similarity: Singles = np.exp(np.maximum(minus_r, -30, out=minus_r))
    similarity *= np.subtract(1, minus_r, out=minus_r)
    return similarity
