"""Plane points as exact integers, with float approximations that decide the easy signs.

A coordinate stands for the shortest decimal that prints it. Each axis is shifted and scaled to
integers on its own, which changes no labeling.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Floats, Indices

Vector = tuple[int, int, int]
"""A point as (x, y, 1), or a line (a, b, c) that is positive where ax + by + c > 0."""

ROUNDOFF = 2.0**-53
_BLOCK_CELLS = 2**17
_DIRECTIONS = 8
_MANY_DOUBTS = 256


class Axis:
    """One coordinate of every point: ``approx`` is within ``error`` of the integer / ``unit``.

    The approximations lie between -1 and 1, whatever the size of the coordinates.
    """

    def __init__(self, values: Floats) -> None:
        self._values = values
        self._whole = _short_integers(values)
        source = values if self._whole is None else self._whole.astype(np.float64)
        sizes = np.abs(source)
        largest = float(sizes.max(initial=0))
        exponent = math.frexp(largest)[1]
        self.approx: Floats = np.ldexp(source, -exponent)
        self._scale = 1
        self.error = 0.0
        if self._whole is None:
            smallest = sizes.min() or sizes[sizes > 0].min()
            self._scale = 10 ** max(0, 17 - math.floor(math.log10(smallest)))
            self.error = math.ldexp(math.ulp(largest), -exponent)
        self.unit = self._scale * Fraction(2) ** exponent

    def integers(self, points: Indices) -> list[int]:
        """The exact coordinates of these points."""
        if self._whole is not None:
            whole: list[int] = self._whole[points].tolist()
            return whole
        ratios = (Decimal(repr(v)).as_integer_ratio() for v in self._values[points].tolist())
        return [above * self._scale // below for above, below in ratios]


class ExactPoints:
    """Points of one or two columns. With one, they lie on the x axis."""

    def __init__(self, points: Floats) -> None:
        self.x = Axis(np.ascontiguousarray(points[:, 0]))
        self.y = Axis(points[:, 1].copy() if points.shape[1] > 1 else np.zeros(len(points)))

    def vectors(self, points: Indices) -> list[Vector]:
        """These points, exactly."""
        xs, ys = self.x.integers(points), self.y.integers(points)
        return [(x, y, 1) for x, y in zip(xs, ys, strict=True)]

    def approximations(self, points: Indices) -> Floats:
        """These points' approximations as a (3, points) array whose last row is ones."""
        approximations = np.ones((3, len(points)))
        self.x.approx.take(points, out=approximations[0], mode="clip")
        self.y.approx.take(points, out=approximations[1], mode="clip")
        return approximations

    def signs(
        self, lines: Sequence[Vector], points: Indices
    ) -> Iterator[tuple[slice, NDArray[np.int8]]]:
        """The exact sign of each line at each point, as (lines, points[block]) matrices."""
        floats = np.array([self._approx_line(line) for line in lines]).reshape(-1, 4)
        coefficients, errors = floats[:, :3].copy(), floats[:, 3:]
        inexact, exact_lines = errors > 0, np.array(lines, object)
        step = 1 + _BLOCK_CELLS // max(1, len(lines))
        for start in range(0, len(points), step):
            block = slice(start, start + step)
            values = coefficients @ self.approximations(points[block])
            signs = (values > errors).view(np.int8) - (values < -errors).view(np.int8)
            doubtful = np.flatnonzero((signs == 0) & inexact)
            if len(doubtful) > max(_MANY_DOUBTS, signs.size // 4):
                signs = np.where(signs, signs, self._signs_near_chord(lines, points[block]))
                doubtful = np.flatnonzero((signs == 0) & inexact)
            if len(doubtful):
                line, place = np.unravel_index(doubtful, signs.shape)
                some, back = np.unique(place, return_inverse=True)
                vectors = np.array(self.vectors(points[block][some]), object)[back]
                signs[line, place] = np.sign((exact_lines[line] * vectors).sum(axis=1))
            yield block, signs

    def outermost(self, points: Indices) -> Indices:
        """Some corners of these points' hull: the farthest in each of a few directions."""
        angles = np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS
        width, height = (np.ptp(axis.approx[points[:4096]]) or 1 for axis in (self.x, self.y))
        directions = np.column_stack([np.cos(angles) * height, np.sin(angles) * width])
        step = _BLOCK_CELLS // _DIRECTIONS
        while len(points) > 2 * _DIRECTIONS:
            winners = []
            for start in range(0, len(points), step):
                some = points[start : start + step]
                reach = directions @ self.approximations(some)[:2]
                winners += [some[reach.argmax(axis=1)], some[reach.argmin(axis=1)]]
            points = np.concatenate(winners)
        return points

    @cached_property
    def _chord(self) -> tuple[Vector, Floats]:
        """The line through the leftmost and rightmost points, and a cache of heights above it."""
        ends = np.array([self.x.approx.argmin(), self.x.approx.argmax()])
        (x, y, _), (far_x, far_y, _) = self.vectors(ends)
        line = (y - far_y, far_x - x, x * far_y - far_x * y) if far_x > x else (0, 1, 0)
        return line, np.full(len(self.x.approx), np.nan)

    def _signs_near_chord(self, lines: Sequence[Vector], points: Indices) -> NDArray[np.int8]:
        """Signs, or 0 where in doubt, for columns that are collinear up to rounding.

        The approximations cannot tell such points' sides. Their heights above the chord can, and
        need integers only once for each point.
        """
        (p, q, r), heights = self._chord
        fresh = points[np.isnan(heights[points])]
        above, below = self.y.unit.denominator, q * self.y.unit.numerator
        heights[fresh] = [(p * x + q * y + r) * above / below for x, y, _ in self.vectors(fresh)]
        sheared = [(a * q - b * p, b * q, c * q - b * r) for a, b, c in lines]
        coefficients = np.array([self._approx_line(line)[:3] for line in sheared])
        approximations = self.approximations(points)
        approximations[1] = heights[points]
        errors = 8 * ROUNDOFF * (np.abs(coefficients) @ np.abs(approximations))
        errors += np.abs(coefficients[:, :1]) * self.x.error + 2.0**-1000
        values = coefficients @ approximations
        signs: NDArray[np.int8] = (values > errors).view(np.int8) - (values < -errors).view(np.int8)
        return signs

    def _approx_line(self, line: Vector) -> tuple[float, float, float, float]:
        """A line's coefficients for the approximations, and the most that its value can be off."""
        x, y = self.x.unit, self.y.unit
        terms = (
            line[0] * x.numerator * y.denominator,
            line[1] * y.numerator * x.denominator,
            line[2] * x.denominator * y.denominator,
        )
        size = sum(map(abs, terms))
        scale = 1 << size.bit_length()
        rounded = (line[0] and self.x.error) or (line[1] and self.y.error) or size >= 2**53
        a, b, c = (term / scale for term in terms)
        error = abs(a) * self.x.error + abs(b) * self.y.error + 8 * ROUNDOFF
        return a, b, c, error if rounded else 0.0


def _short_integers(values: Floats) -> NDArray[np.int64] | None:
    """The values as the smallest integers with the same spacing, if all are short decimals.

    No two decimals of up to 15 digits share a float, so one that rounds to a value is its own.
    """
    if not len(values) or values.min() == values.max():
        return np.zeros(len(values), np.int64)
    places = min(22, 14 - math.floor(math.log10(max(-values.min(), values.max()))))
    if places < 0:
        return None
    power = float(10**places)
    for some in (values[:16], values):  # Most columns of long floats fail on the first few.
        scaled = np.rint(some * power)
        if not np.array_equal(scaled / power, some):
            return None
    whole = (scaled - scaled.min()).astype(np.int64)
    reduced: NDArray[np.int64] = whole // np.gcd.reduce(whole)
    return reduced
