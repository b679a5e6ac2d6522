"""The version space of lines in the plane under the uniform prior, at any size.

It holds only the points and the answers. Inference is always exact. The masses are exact up to
``EXACT_POINTS`` open points, and come from a seeded sample of them above that.
"""

from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, frozen
from algui.errors import TooLargeError
from algui.geometry.cone import Cone, Labeled, cone_of, smallest_conflict
from algui.geometry.exact import ExactPoints, Vector
from algui.geometry.sweep import Sweep
from algui.pools.labelings import Labelings, Table, check_table_size
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.spaces.base import Family, PointAnswers, Split, VersionSpace
from algui.spaces.swept import AnsweredSweep, SweptLabelings, Totals

EXACT_POINTS = 1_000
SAMPLE_POINTS = 300
MAX_LISTED_POINTS = 2_000
MAX_COUNTED_POINTS = 30_000
MAX_TOLERANT_ANSWERS = 2_000
"""Tolerant mode learns from a seeded sample of this many answers if there are more."""

_FEW_LINES = 12
_VOTERS = 127
_SAMPLE, _ANSWERS, _VOTE = 101, 102, 103


class PlaneFamily(Family):
    def __init__(
        self,
        pool: Pool,
        *,
        error_rate: float = 0.0,
        seed: int = 0,
        exact_points: int = EXACT_POINTS,
    ) -> None:
        super().__init__(pool, error_rate=error_rate, seed=seed)
        self.exact_points = exact_points

    @cached_property
    def geometry(self) -> ExactPoints:
        return ExactPoints(self.pool.points)


class PlaneSpace(VersionSpace[PlaneFamily]):
    """Lines over a pool of one or two columns."""

    @property
    def empty(self) -> bool:
        return not self.tolerant and self._cone is None

    @property
    def exact(self) -> bool:
        few_answers = not self.tolerant or len(self.answers) <= MAX_TOLERANT_ANSWERS
        return few_answers and len(self._open_points) <= self.family.exact_points

    @cached_property
    def forced(self) -> Labels:
        parent = self._parent_with("forced")
        labels = np.full(len(self.pool.points), UNKNOWN, np.int8)
        if self.tolerant or not self.answers or self._cone is None:
            return frozen(labels)
        if parent is not None:
            labels[:] = parent.forced
        points, positive = np.array(self.answers).T
        labels[points] = positive
        disputed = np.flatnonzero(labels == UNKNOWN)
        lines = self._cone.generators
        if parent is not None and parent._cone is not None and len(lines) > _FEW_LINES:
            disputed = self._maybe_forced(disputed, parent._cone.generators, lines)
        for block, signs in self.family.geometry.signs(lines, disputed):
            never_below, never_above = signs.min(axis=0) >= 0, signs.max(axis=0) <= 0
            labels[disputed[block]] = 2 * never_below.view(np.int8) + never_above + UNKNOWN
        return frozen(labels)

    @cached_property
    def split(self) -> Split:
        totals, places = self._totals, self._answered_sweep.places(self._scored)
        positive = totals.positive[places]
        if self.tolerant:
            counts = np.full(len(places), self.size // 2)
            return Split(self._scored, positive, totals.total - positive, counts, self.exact)
        whole = positive.astype(np.int64)
        counts = whole if self.exact else (self.size / totals.total * positive).astype(np.int64)
        return Split(self._scored, whole, int(totals.total) - whole, counts, self.exact)

    @cached_property
    def size(self) -> int:
        if self.empty:
            return 0
        totals, swept = self._totals, len(self._answered_sweep.sweep)
        found = totals.everything if self.tolerant else int(totals.total)
        if self.exact:
            return found
        growth = len(self._open_points) / len(self._scored) if len(self._scored) else 1
        if self.tolerant:
            growth = len(self.pool.points) / swept
        collinear = totals.everything == 2 * swept
        return round(found * (growth if collinear else growth**2))

    @property
    def mass(self) -> Fraction | float:
        totals, root = self._totals, self.given(())
        if self.tolerant:
            scale = self.family.mistake_weights(np.array(totals.fewest_mistakes))
            return float(scale * totals.total / totals.everything)
        return Fraction(self.size, root.size) if root.exact else min(1, self.size / root.size)

    @cached_property
    def chances(self) -> Floats:
        chances = self.forced.astype(np.float64)
        if not self.exact:
            disputed = np.flatnonzero(self.forced == UNKNOWN)
            chances[disputed] = self._votes(disputed)
        elif self.tolerant:
            chances[self._answered_sweep.sweep.points] = self._totals.positive / self._totals.total
        else:
            chances[self.split.points] = self.split.chances
        return frozen(chances)

    @cached_property
    def agreement(self) -> float:
        if self.exact or not len(self._scored):
            return super().agreement
        rows, split = self.pool.multiplicity, self.split
        doubt = np.average(np.minimum(split.chances, 1 - split.chances), weights=rows[split.points])
        return float(1 - doubt * rows[self._open_points].sum() / rows.sum())

    @cached_property
    def _positive_share(self) -> float:
        if self.exact or not len(self._scored):
            return super()._positive_share
        rows = self.pool.multiplicity[self.split.points]
        return float(np.average(self.split.chances > 0.5, weights=rows))

    def conflict(self) -> tuple[int, ...]:
        return smallest_conflict(self._labeled(self.answers))

    def essential(self) -> tuple[int, ...]:
        return tuple(point for point, _ in self._relevant_answers)

    def count(self, progress: Progress = silent) -> int:
        if self.exact or self.empty:
            return self.size
        totals = self._whole_sweep(MAX_COUNTED_POINTS, "count").totals(progress)
        return totals.everything if self.tolerant else int(totals.total)

    def labelings(self, progress: Progress = silent) -> Labelings:
        if not len(self.pool.points):
            return Table.uniform(np.zeros((1, 0), np.bool_))
        answered_sweep = self._whole_sweep(MAX_LISTED_POINTS, "list")
        return SweptLabelings(
            answered_sweep, self.forced, tolerant=self.tolerant, progress=progress
        )

    def table(self) -> Table:
        labelings = self.labelings()
        check_table_size(len(labelings), len(self.pool.points))
        if not self.tolerant:
            return Table.uniform(labelings.cells())
        mistakes = labelings.mistakes(self.answers)
        return Table(labelings.cells(), self.family.mistake_weights(mistakes - mistakes.min()))

    def draw(self, count: int, rng: np.random.Generator) -> Bools:
        if not len(self._scored):
            return np.zeros((count, 0), np.bool_)
        labelings, which = self._drawn(count, rng)
        return labelings.cells(which, self._scored)

    def radius(self) -> int:
        if not self.exact:
            return super().radius()
        return self._answered_sweep.radius(self.guess, self.pool.multiplicity)

    def _parent_with(self, known: str) -> Self | None:
        """The space before the last answer, if it has already computed the property ``known``."""
        parent: Self | None = self.family.alive.get(self.answers[:-1]) if self.answers else None
        return parent if parent is not None and known in vars(parent) else None

    def _maybe_forced(self, points: Indices, before: list[Vector], after: list[Vector]) -> Indices:
        """A small subset of these open points that includes all that the last answer forced.

        At such a point, a line that the answer removed disagrees with every line that is left.
        Testing only these keeps answers quick where the hull has hundreds of corners.
        """
        gone, left = list(set(before) - set(after)), [after[0], *set(after) - set(before)]
        affected = np.zeros(len(points), np.bool_)
        for block, signs in self.family.geometry.signs([*gone, *left], points):
            old, new = signs[: len(gone)], signs[len(gone) :]
            affected[block] = (old < 0).any(axis=0) & (new.min(axis=0) >= 0)
            affected[block] |= (old > 0).any(axis=0) & (new.max(axis=0) <= 0)
        return points[affected]

    def _labeled(self, answers: PointAnswers) -> list[Labeled]:
        vectors = self.family.geometry.vectors(np.array([point for point, _ in answers], np.intp))
        return [(vector, positive) for vector, (_, positive) in zip(vectors, answers, strict=True)]

    @cached_property
    def _cone(self) -> Cone | None:
        parent = self._parent_with("_cone")
        if parent is None:
            return cone_of(self._labeled(self.answers))
        return parent._cone and parent._cone.cut(*self._labeled(self.answers[-1:])[0])

    @cached_property
    def _open_points(self) -> Indices:
        return np.flatnonzero(self.open)

    @cached_property
    def _relevant_answers(self) -> PointAnswers:
        """The answers that the masses depend on: all if tolerant, else those not implied."""
        if self.tolerant:
            if len(self.answers) <= MAX_TOLERANT_ANSWERS:
                return self.answers
            kept = self.rng(_ANSWERS).choice(len(self.answers), MAX_TOLERANT_ANSWERS, replace=False)
            return tuple(self.answers[place] for place in kept)
        answers = tuple(dict.fromkeys(self.answers))
        if not answers or self._cone is None:
            return answers
        points, touched = np.array([point for point, _ in answers]), np.zeros(len(answers), np.intp)
        for block, signs in self.family.geometry.signs(self._cone.edges, points):
            touched[block] = (signs == 0).sum(axis=0)
        # An answer that matters is a whole face of the cone.
        return tuple(answers[at] for at in np.flatnonzero(touched >= 2 - len(self._cone.free)))

    @cached_property
    def _scored(self) -> Indices:
        """The open points that the sweep covers."""
        points = self._open_points
        if len(points) <= self.family.exact_points:
            return points
        sample = self.rng(_SAMPLE).choice(points, min(SAMPLE_POINTS, len(points)), replace=False)
        if not self.answers:
            sample[0] = points[0]  # Every first query ties, and ties go to the lowest row.
        elif len({positive for _, positive in self.answers}) == 1:
            # A rare class holds a corner of the hull, which a sample would miss.
            return np.union1d(sample, self.family.geometry.outermost(points))
        return np.unique(sample)

    def _sweep_of(self, points: Indices) -> AnsweredSweep:
        answered = np.array([point for point, _ in self._relevant_answers], np.intp)
        return AnsweredSweep(
            Sweep(self.family.geometry, np.union1d(points, answered)), self._relevant_answers
        )

    @cached_property
    def _answered_sweep(self) -> AnsweredSweep:
        return self._sweep_of(self._scored)

    def _whole_sweep(self, limit: int, verb: str) -> AnsweredSweep:
        points = np.flatnonzero(self.forced == UNKNOWN)
        TooLargeError.check(len(points), limit, f"open points to {verb} their labelings")
        return self._answered_sweep if self.exact else self._sweep_of(points)

    @cached_property
    def _totals(self) -> Totals:
        if not len(self.pool.points):
            return Totals(1, 1, np.zeros(0))
        if self.tolerant:
            return self._answered_sweep.tolerant_totals(self.family.mistake_weights)
        return self._answered_sweep.totals()

    def _drawn(self, count: int, rng: np.random.Generator) -> tuple[SweptLabelings, Indices]:
        labelings = SweptLabelings(self._answered_sweep, self.forced, tolerant=self.tolerant)
        weights = self.family.mistake_weights(
            (labelings.errors - labelings.errors.min()).astype(np.intp)
        )
        return labelings, rng.choice(len(labelings), count, p=weights / weights.sum())

    def _votes(self, points: Indices) -> Floats:
        """The share of lines, drawn from the sample's labelings, that call each point positive."""
        geometry = self.family.geometry
        labelings, which = self._drawn(_VOTERS, self.rng(_VOTE))
        lines = labelings.lines(which, geometry.approximations(self._answered_sweep.sweep.points))
        blocks = np.array_split(points, 1 + len(points) // 1024)
        votes = np.concatenate(
            [(lines @ geometry.approximations(some) > 0).sum(axis=0) for some in blocks]
        )
        return np.asarray((votes + 0.5) / (_VOTERS + 1), np.float64)
