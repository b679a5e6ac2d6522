"""The angular sweep, which names every labeling that a line can realize exactly once.

Number the points from the bottom up, and from left to right at equal heights. Turn a line half a
turn about each *pivot*, starting level. Each time its upper ray meets points, it *stops*. A stop
names a labeling: positive is everything strictly to the left, and on the line the pivot and all
below it. Thus a higher point is positive until the line has met it, and a lower one from then on.
The stops and their complements are all the labelings. The top point's one stop is the constant one.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Bools, Floats, Indices
from algui.geometry.exact import ExactPoints
from algui.progress import Progress, silent

_BLOCK_CELLS = 2**15


@dataclass(frozen=True, eq=False)
class HalfTurns:
    """The half turns about some consecutive pivots; each matrix has a row for each pivot."""

    pivots: Indices
    order: Indices
    """The pivot, and then the other points as the line meets them."""
    change: NDArray[np.int8]
    """Along ``order``: +1 where meeting the point makes it positive, -1 where negative."""
    stops: Bools
    """Along ``order``: where the line has met all the points of a stop."""

    def sums(self, values: NDArray[np.int32]) -> NDArray[np.int32]:
        """At each place along ``order``, the sum of the values of the positive points."""
        steps = values.take(self.order)
        steps *= self.change
        higher = values.sum() - np.cumsum(values)
        steps[:, 0] += higher[self.pivots]
        return np.cumsum(steps, axis=1, out=steps)

    def positive_mass(self, named: NDArray[np.generic], complement: NDArray[np.generic]) -> Floats:
        """For each point, the weight of the labelings that call it positive.

        The arguments weigh each stop's labeling and its complement, and are zero off the stops.
        """
        count = self.order.shape[1]
        lead = np.subtract(named, complement, dtype=np.float64)
        np.cumsum(lead, axis=1, out=lead)
        # A point's label changes when it is met, so only the stops before its own count here.
        lead[:, :-1] *= self.change[:, 1:]
        lead[:, -1] = 0
        met_next = np.roll(self.order, -1)
        higher = np.arange(count) > self.pivots[:, None]
        whole = complement.sum(axis=1) @ higher + named.sum(axis=1) @ ~higher
        mass: Floats = whole - np.bincount(met_next.ravel(), lead.ravel(), count)
        return mass


class Sweep:
    """The sweep over some distinct points of a pool, in O(m² log m) time and small blocks."""

    def __init__(self, pool: ExactPoints, points: Indices) -> None:
        vectors = pool.vectors(points)
        upwards = sorted(range(len(points)), key=lambda at: vectors[at][1::-1])
        self.points: Indices = points[upwards]
        """For each point of the sweep, its index in the pool."""
        self._x = _reduced([vectors[at][0] for at in upwards])
        self._y = _reduced([vectors[at][1] for at in upwards])
        self._index_bits = len(points).bit_length()
        width, height = self._x.max(initial=0), self._y.max(initial=0)
        # Directions between small integers differ by more than a sort key's resolution.
        self._small = (width + height) ** 2 < 2 ** (49 - self._index_bits)
        if height and not self._small:
            # A shear changes no order, and lets floats resolve points that nearly share a line.
            upright = _reduced(list(self._x * height - self._y * (self._x[-1] - self._x[0])))
            if upright.max() < width * height >> 20:
                self._x, width = upright, upright.max()
        self._precision = 2 * int(width + height).bit_length() + 1
        self._floats = np.array(
            [self._x, self._y]
            if self._small
            else [self._x / (width or 1), self._y / (height or 1)],
            np.float64,
        )

    def __len__(self) -> int:
        return len(self.points)

    def half_turns(self, progress: Progress = silent) -> Iterator[HalfTurns]:
        """The half turns about all the pivots, in order and in batches."""
        count = len(self)
        step = 1 + _BLOCK_CELLS // max(1, count)
        for start in range(0, count, step):
            progress(start / count)
            pivots = np.arange(start, min(start + step, count))
            order, last = self._sorted(pivots)
            higher = order > pivots[:, None]
            # Points on one line are sorted by number, so the last is higher if any is.
            stops = last & higher
            if pivots[-1] == count - 1:
                stops[-1, -1] = True
            yield HalfTurns(pivots, order, 1 - 2 * higher.view(np.int8), stops)

    def _sorted(self, pivots: Indices) -> tuple[Indices, Bools]:
        """The order in which each pivot's line meets the points, and the last of each group."""
        x, y = self._floats
        numbers, rows = np.arange(len(self)), np.arange(len(pivots))
        turn = x[pivots, None] - x
        length = np.abs(y[pivots, None] - y)
        length += np.abs(turn)
        length[rows, pivots] = 1
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            turn /= length
            # Rounding the coordinates moves a key by under 4 / length of its last places.
            slack = 0 if self._small else 16 / length.min(axis=1) + 2 ** (self._index_bits + 2)
        np.negative(turn, out=turn, where=numbers < pivots[:, None])
        # Floats from 2 to 4 are evenly spaced and sort as integers do. Their last bits can carry
        # the point's number, and sorting is much quicker than an argsort.
        turn += 3
        turn[rows, pivots] = 1
        keys, low = turn.view(np.int64), (1 << self._index_bits) - 1
        keys &= ~low
        keys |= numbers
        keys.sort(axis=1)
        order = keys & low
        keys -= order
        gaps = keys[:, 1:] - keys[:, :-1]
        last = np.ones(order.shape, np.bool_)
        if self._small:
            np.greater(gaps, 0, out=last[:, :-1])
        else:
            for row in np.flatnonzero(gaps.min(axis=1, initial=2**62) <= slack):
                order[row], last[row, :-1] = self._sorted_exactly(int(pivots[row]))
        return order, last

    def _sorted_exactly(self, pivot: int) -> tuple[Indices, Bools]:
        turn = self._x[pivot] - self._x
        length = np.abs(turn) + np.abs(self._y[pivot] - self._y)
        length[pivot] = 1
        turn[:pivot] *= -1
        keys = (turn << self._precision) // length
        keys[pivot] = -2 << self._precision
        order = np.array(sorted(range(len(keys)), key=keys.tolist().__getitem__))
        return order, keys[order[1:]] != keys[order[:-1]]


def _reduced(values: list[int]) -> NDArray[np.object_]:
    """The smallest integers from 0 with the same spacing, as Python integers."""
    least = min(values, default=0)
    common = math.gcd(*(value - least for value in values)) or 1
    return np.array([(value - least) // common for value in values], object)
