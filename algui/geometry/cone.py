"""The cone of lines that separate the answered points, in exact integers.

Its edges are the lines that touch two answers: the hulls' inner tangents, and the hull edges that
face the other class. A point is forced exactly when it lies on one side of all of them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from algui.geometry.exact import Vector

_MOST_FOR_TRIPLES = 1_000

Labeled = tuple[Vector, bool]


@dataclass(frozen=True, slots=True)
class Cone:
    """Sums of positive multiples of ``edges`` and any multiples of ``free``.

    ``free`` is empty once three answers span the plane. Neighbouring edges share an answer.
    """

    edges: tuple[Vector, ...] = ()
    free: tuple[Vector, ...] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))

    @property
    def generators(self) -> list[Vector]:
        """Lines whose positive multiples add up to the whole cone."""
        return [*self.edges, *self.free, *map(_negated, self.free)]

    def cut(self, point: Vector, positive: bool) -> "Cone | None":
        """The lines that also give this answer; None if there are none."""
        x, y, w = point if positive else _negated(point)

        def value(line: Vector) -> int:
            return line[0] * x + line[1] * y + line[2] * w

        for place, line in enumerate(self.free):
            if value(line):
                edge = line if value(line) > 0 else _negated(line)
                others = (*self.edges, *self.free[:place], *self.free[place + 1 :])
                flat = [_crossing(edge, value(edge), other, value(other)) for other in others]
                return Cone((*flat[: len(self.edges)], edge), tuple(flat[len(self.edges) :]))

        values = [value(edge) for edge in self.edges]
        if max(values) <= 0:
            return None
        if min(values) >= 0:
            return self
        kept = []
        for place, (edge, here) in enumerate(zip(self.edges, values, strict=True)):
            previous, before = self.edges[place - 1], values[place - 1]
            if before < 0 < here:
                kept.append(_crossing(edge, here, previous, before))
            elif here < 0 < before:
                kept.append(_crossing(previous, before, edge, here))
            if here >= 0:
                kept.append(edge)
        return Cone(tuple(dict.fromkeys(kept)), self.free)


def cone_of(answers: Sequence[Labeled]) -> Cone | None:
    """The lines that give all these answers; None if there are none."""
    cone, fitted = _fit(answers)
    return cone if fitted == len(answers) else None


def smallest_conflict(answers: Sequence[Labeled]) -> tuple[int, ...]:
    """Given answers that no line fits, the indices of two to four that already conflict.

    Among more than 1,000 answers, a set of four may be returned although one of three exists.
    """
    place_of = {answer: place for place, answer in enumerate(answers)}
    for (point, positive), place in place_of.items():
        if (point, not positive) in place_of:
            return place, place_of[point, not positive]
    if len(answers) <= _MOST_FOR_TRIPLES and (triple := _between(answers)):
        return triple
    # The first answer that breaks the fit belongs to a conflict; put it in front and go again.
    culprits: list[int] = []
    while True:
        order = [*culprits, *range(len(answers))]
        fitted = _fit([answers[place] for place in order])[1]
        if fitted < len(culprits):
            return tuple(culprits)
        culprits.append(order[fitted])


def _between(answers: Sequence[Labeled]) -> tuple[int, int, int] | None:
    """An answer that lies on the segment between two of the other class."""
    for middle, ((x, y, _), positive) in enumerate(answers):
        directions: dict[tuple[int, int], int] = {}
        for place, (point, label) in enumerate(answers):
            if label != positive:
                dx, dy = point[0] - x, point[1] - y
                common = math.gcd(dx, dy)
                dx, dy = dx // common, dy // common
                if (-dx, -dy) in directions:
                    return directions[-dx, -dy], middle, place
                directions[dx, dy] = place
    return None


def _fit(answers: Sequence[Labeled]) -> tuple[Cone, int]:
    """The cone of the longest prefix that some line fits, and that prefix's length."""
    cone = Cone()
    for place, (point, positive) in enumerate(answers):
        smaller = cone.cut(point, positive)
        if smaller is None:
            return cone, place
        cone = smaller
    return cone, len(answers)


def _crossing(inside: Vector, above: int, other: Vector, value: int) -> Vector:
    """The combination of two lines that passes through the point where they have these values."""
    a, b, c = (above * o - value * i for i, o in zip(inside, other, strict=True))
    common = math.gcd(a, b, c)
    return a // common, b // common, c // common


def _negated(vector: Vector) -> Vector:
    return -vector[0], -vector[1], -vector[2]
