"""The query tree: a strategy written out for every target."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from algui.arrays import Floats, Indices, Masses, frozen
from algui.spaces.base import PointAnswer

Queries = Fraction | float
"""An expected number of queries: a fraction if the weights are exact."""

NONE = -1
"""The point of a leaf, the labeling of an inner node, and the parent of the root."""


def mean_depth(weights: Masses, depths: Indices) -> Queries:
    """The weighted mean of the labelings' depths; a fraction if the weights are exact."""
    total, cost = weights.sum() or 1, weights @ depths.astype(weights.dtype)
    return float(cost / total) if weights.dtype.kind == "f" else Fraction(int(cost), int(total))


@dataclass(frozen=True, eq=False)
class QueryTree:
    """A full binary tree with one leaf for each labeling of a table, weightless ones included.

    Arrays are per node and read-only. Nodes are in preorder, the negative answer first, so the
    root is 0 and the subtree of a node is the ``2 * count - 1`` nodes that start with it.
    """

    point: Indices
    """The point that is asked; ``NONE`` at a leaf."""
    count: Indices
    """How many labelings reach the node."""
    order: Indices
    """Per leaf, from left to right: its labeling's place in the table."""
    weights: Masses
    """Per labeling, as in the table."""

    def __post_init__(self) -> None:
        for array in (self.point, self.count, self.order):
            frozen(array)

    def __len__(self) -> int:
        return len(self.point)

    @cached_property
    def leaves(self) -> Indices:
        """The nodes that are leaves, from left to right."""
        return frozen(np.flatnonzero(self.count == 1))

    @cached_property
    def inner(self) -> Indices:
        """The nodes that ask a query, in preorder."""
        return frozen(np.flatnonzero(self.count > 1))

    @cached_property
    def children(self) -> Indices:
        """Shape (nodes, 2): where a negative and a positive answer lead; ``NONE`` at a leaf."""
        children = np.full((len(self), 2), NONE, np.intp)
        children[self.inner, 0] = self.inner + 1
        children[self.inner, 1] = self.inner + 2 * self.count[self.inner + 1]
        return frozen(children)

    @cached_property
    def parent(self) -> Indices:
        parent = np.full(len(self), NONE, np.intp)
        parent[self.children[self.inner]] = self.inner[:, None]
        return frozen(parent)

    @cached_property
    def depth(self) -> Indices:
        """How many answers lead to the node."""
        ends = np.arange(len(self)) + 2 * self.count - 1
        closed = np.cumsum(np.bincount(ends))[:-1]
        return frozen(np.arange(len(self)) - closed)

    @cached_property
    def labeling(self) -> Indices:
        """A leaf's labeling, as its place in the table; ``NONE`` at an inner node."""
        labeling = np.full(len(self), NONE, np.intp)
        labeling[self.leaves] = self.order
        return frozen(labeling)

    @cached_property
    def leaf_of(self) -> Indices:
        """Per labeling: its leaf. So ``depth[leaf_of]`` is what each target costs."""
        return frozen(self.leaves[np.argsort(self.order)])

    def labelings(self, node: int) -> Indices:
        """The places in the table of the labelings that reach a node."""
        first = int(np.searchsorted(self.leaves, node))
        return self.order[first : first + self.count[node]]

    @cached_property
    def weight(self) -> Masses:
        """The total weight that reaches the node, in the table's unit."""
        totals = self.weights[self.labeling].tolist()
        for node, negative, positive in self._upwards():
            totals[node] = totals[negative] + totals[positive]
        return frozen(np.array(totals, self.weights.dtype))

    @cached_property
    def mass(self) -> Floats:
        """The share of the root's weight that reaches the node."""
        return frozen(np.asarray(self.weight / (self.weight[0] or 1), np.float64))

    @cached_property
    def chance(self) -> Floats:
        """The chance of a positive answer; by count where there is no weight, and 0 at a leaf."""
        weight, positive = self.weight[self.inner], self.children[self.inner, 1]
        weightless = weight == 0
        chance = np.zeros(len(self))
        chance[self.inner] = np.where(
            weightless,
            self.count[positive] / self.count[self.inner],
            self.weight[positive] / (weight + weightless),
        )
        return frozen(chance)

    @cached_property
    def shrinkage(self) -> Floats:
        """The mass that the node's query is expected to rule out: 2 π(S+) π(S−) / π(S)."""
        return frozen(2 * self.mass * self.chance * (1 - self.chance))

    @cached_property
    def collision(self) -> Floats:
        """The chance that two labelings drawn at the node, by weight, are the same."""
        chances, collision = self.chance.tolist(), [1.0] * len(self)
        for node, negative, positive in self._upwards():
            p = chances[node]
            collision[node] = p**2 * collision[positive] + (1 - p) ** 2 * collision[negative]
        return frozen(np.array(collision))

    @cached_property
    def expected_queries(self) -> Queries:
        """Q: the mean depth of a leaf under the weights; 0 if there is no weight at all."""
        return mean_depth(self.weights, self.depth[self.leaf_of])

    @property
    def worst_queries(self) -> int:
        """The depth of the deepest leaf."""
        return int(self.depth.max())

    @cached_property
    def depth_counts(self) -> Indices:
        """Per depth from 0: how many labelings need that many queries."""
        return frozen(np.bincount(self.depth[self.leaves]))

    @cached_property
    def depth_masses(self) -> Floats:
        """Per depth from 0: the share of the weight that needs that many queries."""
        masses = np.bincount(self.depth[self.leaves], self.mass[self.leaves])
        return frozen(masses.astype(np.float64))

    def path(self, node: int) -> tuple[PointAnswer, ...]:
        """The (point, positive) answers that lead from the root to a node."""
        answers = []
        while (parent := int(self.parent[node])) != NONE:
            answers.append((int(self.point[parent]), bool(node != parent + 1)))
            node = parent
        return tuple(reversed(answers))

    def follow(self, answers: Iterable[PointAnswer]) -> int | None:
        """The node that answers lead to; None if one of them is not to the query of its turn."""
        node = 0
        for point, positive in answers:
            if point != self.point[node]:
                return None
            node = int(self.children[node, int(positive)])
        return node

    def _upwards(self) -> Iterable[tuple[int, int, int]]:
        """Each inner node with its two children, in an order in which children come first."""
        nodes = self.inner[::-1]
        return zip(nodes.tolist(), *self.children[nodes].T.tolist(), strict=True)
