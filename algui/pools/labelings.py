"""Lists of labelings, and the explicit table that the solvers work on."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational

import numpy as np
from numpy.typing import ArrayLike

from algui.arrays import Bools, Indices, Masses, frozen, rectangular
from algui.errors import InputError, TooLargeError

MAX_TABLE_CELLS = 200_000_000

Weight = int | float | Fraction


class Labelings(ABC):
    """An ordered list of distinct labelings of a pool's points, written out only on request."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def cells(self, which: Indices | None = None, points: Indices | None = None) -> Bools:
        """The (labelings, points) matrix of the given labelings and points; None means all."""

    def __getitem__(self, index: int) -> Bools:
        labeling: Bools = self.cells(np.array([index]))[0]
        return labeling

    def mistakes(self, answers: Sequence[tuple[int, bool]]) -> Indices:
        """For each labeling, how many of the (point, positive) answers it disagrees with."""
        total = np.zeros(len(self), np.intp)
        for point, positive in answers:
            total += self.cells(points=np.array([point]))[:, 0] != positive
        return total


@dataclass(frozen=True, eq=False)
class Table(Labelings):
    """Distinct labelings as a (labelings, points) matrix. Weights need not sum to one."""

    matrix: Bools
    weights: Masses
    names: tuple[str, ...] | None = None
    exact: bool = True
    """False if the weights come from sampling."""

    def __post_init__(self) -> None:
        frozen(self.matrix)
        frozen(self.weights)

    def __len__(self) -> int:
        return len(self.matrix)

    def cells(self, which: Indices | None = None, points: Indices | None = None) -> Bools:
        chosen = self.matrix if which is None else self.matrix[which]
        return chosen if points is None else chosen[:, points]

    def take(self, which: Indices) -> "Table":
        """The table of just these labelings."""
        names = self.names and tuple(self.names[index] for index in which)
        return Table(self.matrix[which], self.weights[which], names, self.exact)

    @classmethod
    def uniform(cls, matrix: Bools) -> "Table":
        """Equal weights on labelings that are known to be distinct."""
        return cls(matrix, np.ones(len(matrix), np.int64))

    @classmethod
    def merged(
        cls,
        matrix: ArrayLike,
        weights: Iterable[Weight] | None = None,
        names: Sequence[str] | None = None,
    ) -> "Table":
        """Check a user's 0/1 matrix. Identical hypotheses merge, and add their weights."""
        cells = _zeros_and_ones(matrix)
        given = exact_weights([1] * len(cells) if weights is None else weights, len(cells))
        groups: dict[bytes, list[int]] = {}
        for index, labeling in enumerate(cells):
            groups.setdefault(labeling.tobytes(), []).append(index)
        members = list(groups.values())
        return cls(
            cells[[group[0] for group in members]],
            np.array([given[group].sum() for group in members], given.dtype),
            None if names is None else tuple(" = ".join(names[i] for i in g) for g in members),
        )


def check_table_size(labelings: int, points: int) -> None:
    """Refuse a table that is too large, before any of it is built."""
    TooLargeError.check(
        labelings * points,
        MAX_TABLE_CELLS,
        f"cells in a table of {labelings:,} labelings by {points:,} points",
        "Use fewer points.",
    )


def exact_weights(weights: Iterable[Weight], count: int) -> Masses:
    """The smallest integers in the same proportions. A float means the decimal that it prints."""
    fractions = []
    for index, weight in enumerate(weights):
        try:
            fraction = Fraction(weight if isinstance(weight, Rational) else str(weight))
        except (ValueError, ZeroDivisionError):
            raise InputError(f"Weight {index} is {weight!r}, not a finite number.") from None
        if fraction < 0:
            raise InputError(f"Weight {index} is {weight}; weights cannot be negative.")
        fractions.append(fraction)
    if len(fractions) != count:
        raise InputError(f"There are {count:,} labelings but {len(fractions):,} weights.")
    if not any(fractions):
        raise InputError("Every weight is zero; at least one must be positive.")
    scale = math.lcm(*(fraction.denominator for fraction in fractions))
    whole = [int(fraction.numerator) * (scale // fraction.denominator) for fraction in fractions]
    common = math.gcd(*whole)
    return as_masses([weight // common for weight in whole])


def as_masses(weights: Sequence[float]) -> Masses:
    """Floats as they are, and whole weights in the quickest type that keeps them exact."""
    total = sum(weights)
    # The head room lets a sum of masses times depths stay within int64.
    dtype = np.float64 if isinstance(total, float) else np.int64 if total < 2**44 else object
    return np.array(weights, dtype)


def _zeros_and_ones(matrix: ArrayLike) -> Bools:
    cells = rectangular(matrix)
    if cells.ndim != 2 or not len(cells):
        raise InputError("A table needs a row for each hypothesis and a column for each query.")
    check_table_size(*cells.shape)
    ones: Bools = cells == 1
    other = np.argwhere(~ones & (cells != 0))
    if len(other):
        row, column = other[0]
        raise InputError(
            f"Hypothesis {row}, query {column} is {cells[row, column]}; a table holds only 0 and 1."
        )
    return ones
