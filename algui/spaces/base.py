"""The version space: the labelings that still fit the answers, and their weights."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, Self, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, Masses, frozen
from algui.pools.labelings import Labelings, Table
from algui.pools.pool import Pool
from algui.progress import Progress, silent

FLOAT_TIE = 1e-9
"""Two float masses count as equal if they differ by less than this share."""
TOLERANT_CONFIDENCE = 0.99

PointAnswer = tuple[int, bool]
"""An answer as a version space sees it: (point, positive)."""
PointAnswers = tuple[PointAnswer, ...]


def tied_for_most(scores: Masses) -> Bools:
    """Along the first axis, which scores tie with the greatest."""
    top = scores.max(axis=0)
    return np.asarray(scores >= (top * (1 - FLOAT_TIE) if scores.dtype.kind == "f" else top))


@dataclass(frozen=True, eq=False)
class Split:
    """How open points would divide a version space. Masses share one arbitrary unit."""

    points: Indices
    """Ascending. Every open point, or a sample of them in a space that is not ``exact``."""
    positive: Masses
    negative: Masses
    positive_count: Indices | None
    """Labelings that call each point positive, out of the space's ``size``."""
    exact: bool

    @cached_property
    def smaller(self) -> Masses:
        """Each point's lesser mass, which the greedy rule maximises."""
        return np.minimum(self.positive, self.negative)

    @cached_property
    def chances(self) -> Floats:
        """Each point's positive share of the mass; a half where no mass is left."""
        total = self.positive + self.negative
        weightless = total == 0
        return np.asarray((self.positive + weightless) / (total + 2 * weightless), np.float64)

    def best(self, askable: Bools | None = None) -> Indices:
        """The points that split most evenly, ascending; ``askable`` is a mask over all points."""
        keep = slice(None) if askable is None else askable[self.points]
        points, scores = self.points[keep], self.smaller[keep]
        return points[tied_for_most(scores)] if len(points) else points


class Family:
    """The pool, settings and caches that all the version spaces of one run share."""

    def __init__(self, pool: Pool, *, error_rate: float = 0.0, seed: int = 0) -> None:
        self.pool = pool
        self.error_rate = error_rate
        self.seed = seed
        self.alive: WeakValueDictionary[PointAnswers, Any] = WeakValueDictionary()
        """The spaces that something still refers to, by their answers, so that they are reused."""

    def mistake_weights(self, mistakes: Indices) -> Floats:
        """In tolerant mode, the weight of a labeling for each number of answers it gets wrong."""
        return np.power(self.error_rate / (1 - self.error_rate), mistakes, dtype=np.float64)


_Family = TypeVar("_Family", bound=Family, covariant=True)


class VersionSpace(ABC, Generic[_Family]):
    """The labelings that fit some answers, weighted by a prior.

    Immutable, lazy, and a pure function of the pool, the settings, the seed and the answers.
    In tolerant mode no labeling is ruled out, and each disagreement lowers its weight instead.
    If the space is ``empty``, use only ``size``, ``conflict``, ``given`` and ``answer``.
    """

    def __init__(self, family: _Family, answers: PointAnswers = ()) -> None:
        self.family = family
        self.answers = answers
        family.alive[answers] = self

    @property
    def pool(self) -> Pool:
        return self.family.pool

    @property
    def tolerant(self) -> bool:
        return self.family.error_rate > 0

    def given(self, answers: Iterable[PointAnswer]) -> Self:
        """The space of the same family that has exactly these answers."""
        answers = tuple(answers)
        known: Self | None = self.family.alive.get(answers)
        return known or type(self)(self.family, answers)

    def answer(self, point: int, positive: bool) -> Self:
        """The space after one more answer."""
        return self.given((*self.answers, (int(point), bool(positive))))

    def rng(self, purpose: int = 0) -> np.random.Generator:
        """Random numbers that depend only on the seed, the answers and the purpose."""
        path = [2 * point + positive for point, positive in self.answers[-64:]]
        return np.random.default_rng([self.family.seed, purpose, len(self.answers), *path])

    @property
    @abstractmethod
    def empty(self) -> bool:
        """Whether the answers contradict each other. Never so in tolerant mode."""

    @property
    @abstractmethod
    def forced(self) -> Labels:
        """For each point, the label that all labelings are proven to agree on, or ``UNKNOWN``."""

    @property
    @abstractmethod
    def split(self) -> Split:
        """The masses on each side of the open points."""

    @property
    @abstractmethod
    def size(self) -> int | None:
        """How many labelings are left; an estimate unless ``exact``, and None if unknown."""

    @property
    @abstractmethod
    def mass(self) -> Fraction | float:
        """The share of the prior that is left, times the tolerant weights."""

    @property
    def exact(self) -> bool:
        """Whether ``size`` is exact and ``split`` covers every open point."""
        return True

    @property
    def linear(self) -> bool:
        """Whether labelings come from separators, so that the essential answers imply the rest."""
        return True

    @property
    def infers(self) -> bool:
        """Whether ``forced`` holds every point that the answers force."""
        return not self.tolerant

    @property
    def default_confidence(self) -> float | None:
        """The agreement at which a run ends if no rule is set; None to go on until identified."""
        return self._tolerant_confidence(TOLERANT_CONFIDENCE) if self.tolerant else None

    def _tolerant_confidence(self, usual: float) -> float:
        """The agreement at which a tolerant run ends: ``usual``, or more if one class is rare.

        The usual share of wrong rows could hold all of a rare class. But no row is asked twice,
        so that share cannot fall far below the share that is expected to be answered wrongly.
        """
        rare = min(self._positive_share, 1 - self._positive_share)
        slips = self.family.error_rate * len(self.answers) / max(1, len(self.pool))
        return max(usual, 1 - max(rare / 10, (1 - usual) / 10, slips))

    @cached_property
    def _positive_share(self) -> float:
        """About the share of the rows that ``guess`` calls positive."""
        rows = self.pool.multiplicity
        return float(rows[self.guess].sum() / max(1, rows.sum()))

    @abstractmethod
    def conflict(self) -> tuple[int, ...]:
        """For an empty space, the indices in ``answers`` of a smallest set that nothing fits."""

    @abstractmethod
    def labelings(self, progress: Progress = silent) -> Labelings:
        """The labelings that are left, in a fixed order. Raises ``TooLargeError`` past a limit."""

    @abstractmethod
    def table(self) -> Table:
        """``labelings`` with their weights, written out. Raises ``TooLargeError`` past a limit."""

    @abstractmethod
    def draw(self, count: int, rng: np.random.Generator) -> Bools:
        """Labelings drawn by mass, with replacement, as a (count, ``split.points``) matrix."""

    def count(self, progress: Progress = silent) -> int:
        """The exact size, even where that takes long. Raises ``TooLargeError`` past a limit."""
        return len(self.labelings(progress))

    def radius(self) -> int:
        """A proven bound on the rows in which a labeling that is left differs from ``guess``."""
        return int(self.pool.multiplicity[self.open].sum())

    @cached_property
    def open(self) -> Bools:
        """For each point, whether it is unanswered and the labelings disagree on it."""
        disputed: Bools = self.forced == UNKNOWN
        disputed[[point for point, _ in self.answers]] = False
        return frozen(disputed)

    @property
    @abstractmethod
    def chances(self) -> Floats:
        """For every point, its positive share of the mass; estimated unless ``split.exact``."""

    def chance(self, point: int) -> float:
        """Roughly ``chances[point]``. For a point in ``split`` it costs no more work."""
        places = np.flatnonzero(self.split.points == point)
        return float(self.split.chances[places[0]] if len(places) else self._chance(point))

    def _chance(self, point: int) -> float:
        return float(self.chances[point])

    @cached_property
    def guess(self) -> Bools:
        """For each point, its likelier label."""
        return frozen(self.chances > 0.5)

    @cached_property
    def agreement(self) -> float:
        """The expected share of rows that ``guess`` gets right, under the prior."""
        if not len(self.pool.points):
            return 1.0
        right = np.maximum(self.chances, 1 - self.chances)
        return float(np.average(right, weights=self.pool.multiplicity))

    def essential(self) -> tuple[int, ...]:
        """The answered points that could be flipped, each alone, without a contradiction."""
        answers = dict(self.answers)
        return tuple(
            point
            for point, positive in answers.items()
            if not self.given((answers | {point: not positive}).items()).empty
        )


AnySpace = VersionSpace[Family]
