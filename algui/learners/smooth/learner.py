"""The learner of the smooth class: Gaussian-process regression on the answers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, frozen, label_type
from algui.errors import InputError
from algui.learners.base import Abilities, Learner, PointAnswer
from algui.pools.pool import Pool, per_pool
from algui.pools.scale import centre_and_spread

STRATEGIES = ("greedy", "random", "margin")


def smooth_learner(
    pool: Pool,
    *,
    classes: int,
    hints: Floats | None = None,
    strategy: str = "greedy",
    seed: int = 0,
) -> Learner:
    """The smooth class's learner before any answer."""
    if strategy not in STRATEGIES:
        raise InputError(
            f"The strategy {strategy} needs a line. The smooth class has: {', '.join(STRATEGIES)}."
        )
    return SmoothLearner(pool, classes, strategy, seed)


@per_pool
def _scale(pool: Pool) -> tuple[Floats, Floats]:
    centre, spread = centre_and_spread(pool.points)
    if getattr(pool, "encoding", None) is not None:
        spread = np.full_like(spread, np.sqrt(np.mean(spread**2)))
    return centre, spread * np.sqrt(2 * len(spread))


@dataclass(frozen=True, eq=False)
class SmoothLearner(Learner):
    """What some answers say about a pool, if nearby rows tend to share a class."""

    pool: Pool
    classes: int
    strategy: str
    seed: int
    answers: tuple[PointAnswer, ...] = ()

    @property
    def can(self) -> Abilities:
        return Abilities(many_classes=True)

    def given(self, answers: Iterable[PointAnswer]) -> Self:
        return replace(self, answers=tuple(answers))

    def query(self, askable: Bools) -> int:
        points = np.flatnonzero(askable)
        rng = np.random.default_rng([self.seed, len(self.answers)])
        if self.strategy == "random" or self.classes < 2 or not self.answers:
            return int(rng.choice(points))
        points = rng.permutation(points)[:5000]
        ranked = np.sort(self._scores(self.pool.points[points]), axis=1)
        return int(points[np.argmin(2 * ranked[:, -1] - ranked[:, -2])])

    @cached_property
    def guess(self) -> Labels:
        return frozen(self.predict(self.pool.points))

    @cached_property
    def confidences(self) -> Floats:
        return frozen(self.chances(np.arange(len(self.pool.points))).max(axis=1, initial=0))

    def chances(self, points: Indices) -> Floats:
        odds = np.exp(6 * self._scores(self.pool.points[points]))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def predict(self, coordinates: Floats) -> Labels:
        if not self.classes:
            return np.full(len(coordinates), UNKNOWN, label_type(0))
        return np.asarray(self._scores(coordinates).argmax(axis=1), label_type(self.classes))

    def misfit(self) -> Floats:
        inverse, targets = self._fit
        return np.asarray((inverse @ targets * targets).sum(axis=1) / np.sqrt(inverse.diagonal()))

    @property
    def expected_accuracy(self) -> float:
        if not len(self.pool.points):
            return 1.0
        count = len(self.answers)
        return float(self.confidences.mean() * count / (count + 0.2 * self.classes + 0.1))

    @property
    def default_confidence(self) -> float | None:
        return 0.98

    @cached_property
    def _asked(self) -> Floats:
        return self.pool.points[[point for point, _ in self.answers]]

    @cached_property
    def _fit(self) -> tuple[Floats, Floats]:
        inverse = np.linalg.inv(self._kernel(self._asked) + 0.05 * np.eye(len(self.answers)))
        return inverse, np.eye(self.classes)[[label for _, label in self.answers]]

    def _kernel(self, coordinates: Floats) -> Floats:
        centre, spread = _scale(self.pool)
        a, b = (coordinates - centre) / spread, (self._asked - centre) / spread
        squared = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
        distance = np.sqrt(6 * np.maximum(squared, 0))
        return np.asarray((1 + distance) * np.exp(-distance) + 0.1)

    def _scores(self, coordinates: Floats) -> Floats:
        weights = self._fit[0] @ self._fit[1]
        blocks = np.array_split(coordinates, 1 + len(coordinates) // 4096)
        return np.concatenate([self._kernel(block) @ weights for block in blocks])
