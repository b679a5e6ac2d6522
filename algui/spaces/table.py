"""The version space that holds its labelings as an explicit table."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, Masses, frozen
from algui.pools.labelings import Table
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.spaces.base import Family, Split, VersionSpace
from algui.spaces.cover import smallest_cover

_BLOCK_CELLS = 2**20


class TableFamily(Family):
    def __init__(
        self,
        pool: Pool,
        table: Table,
        *,
        linear: bool = False,
        error_rate: float = 0.0,
        seed: int = 0,
    ) -> None:
        super().__init__(pool, error_rate=error_rate, seed=seed)
        self.table = table
        self.linear = linear


class TableSpace(VersionSpace[TableFamily]):
    """Any class under any prior, as long as its table fits in memory."""

    @cached_property
    def _mistakes(self) -> Indices:
        return self.family.table.mistakes(self.answers)

    @cached_property
    def _left(self) -> Table:
        whole = self.family.table
        if not self.answers:
            return whole
        if not self.tolerant:
            return whole.take(np.flatnonzero(self._mistakes == 0))
        # Relative to the best labeling, so that the weights cannot all underflow.
        penalty = self.family.mistake_weights(self._mistakes - self._mistakes.min())
        return Table(whole.matrix, _shares(whole.weights) * penalty, whole.names, whole.exact)

    @cached_property
    def _split_of_all(self) -> Split:
        """The split of every point, open or not."""
        matrix, weights = self._left.matrix, self._left.weights
        positive, negative = np.zeros((2, matrix.shape[1]), weights.dtype)
        step = 1 + _BLOCK_CELLS // max(1, matrix.shape[1])
        for start in range(0, len(matrix), step):
            block = slice(start, start + step)
            positive += weights[block] @ matrix[block]
            negative += weights[block] @ ~matrix[block]
        points = np.arange(matrix.shape[1])
        return Split(points, positive, negative, matrix.sum(axis=0), self._left.exact)

    @property
    def empty(self) -> bool:
        return not self.tolerant and bool(self._mistakes.all())

    @property
    def linear(self) -> bool:
        return self.family.linear

    @property
    def size(self) -> int:
        return len(self._left)

    @property
    def mass(self) -> Fraction | float:
        whole = self.family.table.weights
        if self.tolerant:
            return float(_shares(whole) @ self.family.mistake_weights(self._mistakes))
        if whole.dtype.kind == "f":
            return float(self._left.weights.sum() / whole.sum())
        return Fraction(int(self._left.weights.sum()), int(whole.sum()))

    @cached_property
    def forced(self) -> Labels:
        labels = np.full(len(self.pool.points), UNKNOWN, np.int8)
        if not self.tolerant:
            labels[self._left.matrix.all(axis=0)] = 1
            labels[~self._left.matrix.any(axis=0)] = 0
        return frozen(labels)

    @cached_property
    def split(self) -> Split:
        points, every = np.flatnonzero(self.open), self._split_of_all
        assert every.positive_count is not None
        return Split(
            points,
            every.positive[points],
            every.negative[points],
            every.positive_count[points],
            every.exact,
        )

    @cached_property
    def chances(self) -> Floats:
        return frozen(np.where(self.forced == UNKNOWN, self._split_of_all.chances, self.forced))

    def conflict(self) -> tuple[int, ...]:
        matrix = self.family.table.matrix
        return smallest_cover([matrix[:, point] != positive for point, positive in self.answers])

    def labelings(self, progress: Progress = silent) -> Table:
        return self._left

    def table(self) -> Table:
        return self._left

    def draw(self, count: int, rng: np.random.Generator) -> Bools:
        which = rng.choice(self.size, count, p=_shares(self._left.weights))
        return self._left.cells(which, self.split.points)

    def radius(self) -> int:
        differs = self._left.matrix != self.guess
        return int(np.einsum("hp,p->h", differs, self.pool.multiplicity).max())


def _shares(weights: Masses) -> Floats:
    """Weights as floats that sum to one; equal ones if there is no weight at all."""
    if not weights.any():
        return np.full(len(weights), 1 / len(weights))
    return np.asarray(weights / weights.sum(), np.float64)
