"""The version space of thresholds under the uniform prior, at any size.

Threshold t calls the points of rank t and above positive, so t runs from 0 to their number.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, Masses, frozen
from algui.errors import InputError
from algui.pools.labelings import Labelings, Table, check_table_size
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.spaces.base import Family, Split, VersionSpace


class ThresholdFamily(Family):
    def __init__(self, pool: Pool, *, error_rate: float = 0.0, seed: int = 0) -> None:
        super().__init__(pool, error_rate=error_rate, seed=seed)
        varying = np.flatnonzero((pool.points != pool.points[:1]).any(axis=0))
        if len(varying) > 1:
            raise InputError(
                f"Thresholds need points on one axis, but {len(varying)} columns vary. Choose one."
            )
        self.ascending = pool.points[:, varying.sum()].argsort()
        self.rank = np.empty_like(self.ascending)
        self.rank[self.ascending] = np.arange(len(self.rank))


@dataclass(frozen=True, eq=False)
class _ThresholdLabelings(Labelings):
    thresholds: Indices
    rank: Indices

    def __len__(self) -> int:
        return len(self.thresholds)

    def cells(self, which: Indices | None = None, points: Indices | None = None) -> Bools:
        thresholds = self.thresholds if which is None else self.thresholds[which]
        return (self.rank if points is None else self.rank[points]) >= thresholds[:, None]


class ThresholdSpace(VersionSpace[ThresholdFamily]):
    """Positive at and above a threshold. Everything is exact, and linear in the pool."""

    @property
    def empty(self) -> bool:
        return not self.size

    @property
    def size(self) -> int:
        return len(self._left)

    @property
    def mass(self) -> Fraction | float:
        if self.tolerant:
            return float(self.family.mistake_weights(self._mistakes()).mean())
        return Fraction(self.size, len(self.pool.points) + 1)

    @cached_property
    def forced(self) -> Labels:
        labels = np.full(len(self.pool.points), UNKNOWN, np.int8)
        labels[self.family.ascending[: self._left.start]] = 0
        labels[self.family.ascending[self._left.stop - 1 :]] = 1
        return frozen(labels)

    @cached_property
    def split(self) -> Split:
        points = np.flatnonzero(self.open)
        places, weights = self.family.rank[points] - self._left.start, self._weights()
        above = np.cumsum(weights[::-1])[::-1]
        return Split(points, np.cumsum(weights)[places], above[places + 1], places + 1, exact=True)

    @cached_property
    def chances(self) -> Floats:
        below = np.cumsum(np.r_[0, self._weights()])
        shares = (below / below[-1]).take(self.family.rank - self._left.start + 1, mode="clip")
        return frozen(np.asarray(shares, np.float64))

    def conflict(self) -> tuple[int, ...]:
        ranks, positive = self._ranked
        lowest = np.flatnonzero(positive)[ranks[positive].argmin()]
        highest = np.flatnonzero(~positive)[ranks[~positive].argmax()]
        return tuple(sorted((int(lowest), int(highest))))

    def essential(self) -> tuple[int, ...]:
        nearest = (self._left.start - 1, self._left.stop - 1)
        return tuple(point for point in dict(self.answers) if self.family.rank[point] in nearest)

    def labelings(self, progress: Progress = silent) -> Labelings:
        return _ThresholdLabelings(np.arange(self._left.start, self._left.stop), self.family.rank)

    def table(self) -> Table:
        check_table_size(self.size, len(self.pool.points))
        return Table(self.labelings().cells(), self._weights())

    def draw(self, count: int, rng: np.random.Generator) -> Bools:
        weights = self._weights()
        which = rng.choice(self.size, count, p=weights / weights.sum())
        return self.labelings().cells(which, self.split.points)

    def radius(self) -> int:
        rows = self.pool.multiplicity[self.open]
        positive = self.guess[self.open]
        return int(max(rows[positive].sum(), rows[~positive].sum()))

    @cached_property
    def _ranked(self) -> tuple[Indices, Bools]:
        points, positive = np.array(self.answers, np.intp).reshape(-1, 2).T
        return self.family.rank[points], positive == 1

    @cached_property
    def _left(self) -> range:
        (ranks, positive), count = self._ranked, len(self.pool.points)
        if self.tolerant:
            return range(count + 1)
        return range(ranks[~positive].max(initial=-1) + 1, ranks[positive].min(initial=count) + 1)

    def _mistakes(self) -> Indices:
        """How many answers each threshold gets wrong."""
        ranks, positive = self._ranked
        steps = np.zeros(len(self.pool.points) + 1, np.intp)
        steps[0] = np.count_nonzero(~positive)
        np.add.at(steps, ranks + 1, np.where(positive, 1, -1))
        return np.cumsum(steps)

    def _weights(self) -> Masses:
        if not self.tolerant:
            return np.ones(self.size, np.int64)
        mistakes = self._mistakes()
        return self.family.mistake_weights(mistakes - mistakes.min())
