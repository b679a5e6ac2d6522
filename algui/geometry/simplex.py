"""Whether a vector is a positive sum of others, by the simplex method in exact integers."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Bools, Floats, Indices

Integers = NDArray[np.object_]


def integer_vector(point: Floats) -> list[int]:
    """A positive multiple of a point's shortest decimals with a 1 appended.

    >>> integer_vector(np.array([0.1, -2.5]))
    [1, -25, 10]
    """
    ratios = [Decimal(repr(value)).as_integer_ratio() for value in point.tolist()]
    common = math.lcm(*(below for _, below in ratios))
    return [*(above * (common // below) for above, below in ratios), common]


@dataclass(frozen=True, eq=False)
class ConeTest:
    """Whether one vector lies in a cone. The same evidence often decides other vectors too."""

    support: Indices | None
    """The edges that it is a positive sum of, each of them needed; None if it is outside."""
    _tests: Integers

    def covers(self, vectors: Integers) -> Bools:
        """Which of these vectors the same evidence applies to."""
        passing = np.arange(len(vectors))
        for test in self._tests:
            products = vectors[passing] @ test
            passing = passing[products > 0 if self.support is None else products >= 0]
        return np.isin(np.arange(len(vectors)), passing)


def estimated_cost(edges: Integers) -> int:
    """Roughly the nanoseconds that ``decide`` takes."""
    count, width = edges.shape
    pivots = min(count, 2 * width)
    words = min(count, width) * int(np.abs(edges).max(initial=0)).bit_length() // 30
    return int(pivots * width * (count + width) * (100 + words**2))


def decide(edges: Integers, vector: Integers) -> ConeTest:
    """Whether the vector is a positive sum of the edges.

    It starts from the axes as a basis, and pivots edges in until no axis is needed any more.
    Each entry of the tableau is a minor, so every division is exact.
    """
    count, width = edges.shape
    signs = np.where(vector < 0, -1, 1).astype(object)
    tableau = np.column_stack(
        [(edges * signs).T, vector * signs, np.eye(width, dtype=int).astype(object)]
    )
    basis, divisor = np.full(width, -1), 1
    while (gains := tableau[basis < 0].sum(axis=0))[count]:
        if gains[:count].max(initial=0) <= 0:
            return ConeTest(None, gains[None, count + 1 :] * signs)
        entering = int(gains[:count].argmax())
        column = tableau[:, entering]
        leaving = _leaving(column, tableau[:, count:])
        pivot = tableau[leaving]
        tableau = (tableau * pivot[entering] - np.outer(column, pivot)) // divisor
        tableau[leaving], basis[leaving], divisor = pivot, entering, pivot[entering]
    inverse = tableau[:, count + 1 :] * signs
    # A vector is covered if it needs no edge negatively, and no axis at all.
    tests = np.vstack([inverse, -inverse[basis < 0]])
    return ConeTest(np.sort(basis[tableau[:, count] > 0]), tests)


def _leaving(column: Integers, rest: Integers) -> int:
    """The row with the least ratio. Later columns break ties, which rules out cycles."""
    rows: list[int] = np.flatnonzero(column > 0).tolist()
    for values in rest.T:
        ratios = [Fraction(values[row], column[row]) for row in rows]
        least = min(ratios)
        rows = [row for row, ratio in zip(rows, ratios, strict=True) if ratio == least]
        if len(rows) == 1:
            break
    return rows[0]
