"""The learner of the smooth class."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, frozen, label_type
from algui.errors import InputError
from algui.learners.base import Abilities, Learner, PointAnswer
from algui.learners.smooth.calibration import misfit_of
from algui.learners.smooth.extension import Extension
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.layout import blocks
from algui.learners.smooth.model import Model
from algui.learners.smooth.posterior import Posterior, split
from algui.learners.smooth.query import division, most_telling
from algui.learners.smooth.regression import regress
from algui.learners.smooth.twins import doubt_with_twins
from algui.pools.duplicates import first_equal_row
from algui.pools.pool import Pool

STRATEGIES = ("greedy", "random", "margin")

_MOST_UNWATCHED_OPTIONS = 1_024
_ANSWER_WEIGHT = 2
"""At its own point, an answer outweighs what the scores say by this factor."""
_WEIGHT_OF_CHANGE = 0.3
_LEAST_CHANGE = 0.03
"""This share of the allowed error is added to the change, since steady guesses can be wrong too."""
_EMBEDDING_FACTOR = 0.75
"""In an embedding, the scores show more doubt for the same error."""


def smooth_learner(
    pool: Pool,
    *,
    classes: int,
    hints: Floats | None = None,
    strategy: str = "greedy",
    seed: int = 0,
) -> Learner:
    """The smooth class's learner before any answer.

    ``hints`` has the coordinates of each class's name, with NaN for those that it does not have.
    """
    if strategy not in STRATEGIES:
        raise InputError(
            f"The strategy {strategy} needs a line. The smooth class has: {', '.join(STRATEGIES)}."
        )
    return SmoothLearner(pool, classes, strategy, seed, Model(pool, classes, hints))


@dataclass(frozen=True, eq=False)
class SmoothLearner(Learner):
    """What some answers say about a pool, if nearby rows tend to share a class."""

    pool: Pool
    classes: int
    strategy: str
    seed: int
    model: Model
    """Shared by all the learners that ``given`` makes."""
    answers: tuple[PointAnswer, ...] = ()

    @property
    def can(self) -> Abilities:
        return Abilities(many_classes=True, ask_equal_rows=True)

    def given(self, answers: Iterable[PointAnswer]) -> Self:
        return replace(self, answers=tuple(answers))

    def query(self, askable: Bools) -> int:
        rng = np.random.default_rng([self.seed, len(self.answers)])
        if self.strategy == "random":
            return int(rng.choice(np.flatnonzero(askable)))
        layout, forecast = self.model.layout, self._posterior.watched
        allowed, rows = askable[forecast.points], np.zeros(len(forecast.points))
        rows[: len(layout.core)] = layout.rows
        if not layout.is_whole:  # Asking them would leave a sample that is easier than the pool.
            allowed[len(layout.landmarks) : len(layout.core)] = False
        if not allowed.any():
            points = rng.permutation(np.flatnonzero(askable))[:_MOST_UNWATCHED_OPTIONS]
            forecast, allowed = self._posterior.at(points), askable[points]
            rows = self.pool.multiplicity[points].astype(np.float64)
        answered, labels = split(self.answers)
        doubt = division(forecast.scores, labels)
        if self.strategy == "margin":
            options = rng.permutation(np.flatnonzero(allowed))
            return int(forecast.points[options[doubt[options].argmax()]])
        is_open, own_rows = self.open[forecast.points], self._unanswered(forecast.points)
        if (twins := allowed & ~is_open).any():
            doubt = doubt_with_twins(doubt, forecast, answered, labels)
            # A further answer at a point settles its own row, and little of the others there.
            shared = 1 - forecast.checkpoint.kernel.noise / forecast.scores.variance[twins]
            own_rows[twins] = 1 + (own_rows[twins] - 1) * shared**2
        best = most_telling(forecast, doubt, len(labels), allowed, own_rows, rows * is_open, rng)
        return int(forecast.points[best])

    @property
    def guess(self) -> Labels:
        return self._best[0]

    @property
    def confidences(self) -> Floats:
        return self._best[1]

    def chances(self, points: Indices) -> Floats:
        chances = np.empty((len(points), self.classes))
        for some, block in self._chances_in_blocks(points):
            chances[some] = block
        return chances

    def predict(self, coordinates: Floats) -> Labels:
        labels = np.full(len(coordinates), 0 if self.classes else UNKNOWN, label_type(self.classes))
        if self.classes < 2 or not len(self.pool.points):
            return labels
        layout = self.model.layout
        known = np.union1d(layout.core, split(self.answers)[0])
        for some in blocks(len(coordinates), self.classes + coordinates.shape[1]):
            # A row that is in the pool gets the class that it has there.
            block = coordinates[some] + 0.0
            twins = first_equal_row(np.vstack([layout.points[known], block]))[len(known) :]
            inside = twins < len(known)
            labels[some][inside] = self.chances(known[twins[inside]]).argmax(axis=1)
            scores = self._extension.scores(block[~inside], layout.nearest(block[~inside]))
            labels[some][~inside] = self._chances_of(scores).argmax(axis=1)
        return labels

    def misfit(self) -> Floats:
        if self.classes < 2 or not self.answers:
            return np.zeros(len(self.answers))
        points, labels = split(self.answers)
        places, kernel = self.model.layout.of_points(points), self._posterior.checkpoint.kernel
        return misfit_of(
            regress(kernel, self.model.hints, places, labels, self.classes).held_out, labels
        )

    @cached_property
    def expected_accuracy(self) -> float:
        if not self.open.any():
            return 1.0
        if not self.answers:
            return 0.0  # Not even hints are believed unchecked.
        layout, rows = self.model.layout, self.pool.multiplicity
        weights = layout.rows * self.open[layout.core] + 1e-9
        doubt = np.average(self._posterior.watched.doubt[: len(weights)], weights=weights)
        return float(1 - max(doubt, self._unseen_share) * rows.sum(where=self.open) / rows.sum())

    def likely_error(self, allowed: float) -> float:
        """A blend of the doubt and the share of guesses that the later half of the answers changed.

        Either is often off by a factor of two, and the blend somewhat less.
        """
        doubt = super().likely_error(allowed)
        if not self.answers:
            return doubt
        layout, forecast, core = self.model.layout, self._posterior.watched, self.model.layout.core
        is_open, each = self.open[core], layout.rows / layout.rows.sum()
        twins = each * ~is_open * self._unanswered(core) / self.pool.multiplicity[core]
        if twins.any():
            doubts = doubt_with_twins(forecast.doubt, forecast, *split(self.answers))
            doubt += twins @ doubts[: len(core)]
        now = forecast.scores.mean[:, : len(core)].argmax(axis=0)
        share = each @ (is_open & (now != forecast.checkpoint.halfway_guess))
        share += _LEAST_CHANGE * allowed
        error = float(doubt ** (1 - _WEIGHT_OF_CHANGE) * share**_WEIGHT_OF_CHANGE)
        return error * _EMBEDDING_FACTOR if layout.is_embedding else error

    @property
    def default_confidence(self) -> float | None:
        return 0.98

    def _unanswered(self, points: Indices) -> Floats:
        """How many of each point's rows have no answer."""
        answered = np.sort(split(self.answers)[0])
        answers = answered.searchsorted(points, "right") - answered.searchsorted(points)
        return np.maximum(self.pool.multiplicity[points] - answers, 0.0)

    @property
    def _unseen_share(self) -> float:
        """A guess at the share of rows in classes that have no answer yet."""
        classes, count = max(2, self.classes), len(self.answers)
        seen = len({label for _, label in self.answers})
        share = (classes - seen) / (count + classes)
        # The queries look for such a class, so it may well be empty. The only other class is not.
        return share * min(1, 3 * classes / count) if seen > 1 else share

    @property
    def _posterior(self) -> Posterior:
        return self.model.posterior(self.answers)

    @property
    def _extension(self) -> Extension:
        return self.model.extension(self.answers)

    @cached_property
    def _best(self) -> tuple[Labels, Floats]:
        count = len(self.pool.points)
        guess, confidences = np.full(count, UNKNOWN, label_type(self.classes)), np.zeros(count)
        for some, chances in self._chances_in_blocks(np.arange(count)):
            guess[some], confidences[some] = chances.argmax(axis=1), chances.max(axis=1)
        return frozen(guess), frozen(confidences)

    def _chances_in_blocks(self, points: Indices) -> Iterator[tuple[slice, Floats]]:
        if not self.classes or not len(points):
            return
        answered, labels = split(self.answers)
        shape = len(self.pool.points), self.classes
        votes = sparse.csr_array((np.full(len(labels), _ANSWER_WEIGHT), (answered, labels)), shape)
        for some in blocks(len(points), 4 * self.classes + len(self.pool.columns)):
            chances = self._chances_of(self._scores_of(points[some]))
            said = np.flatnonzero(~self.open[points[some]])
            chances[said] += votes[points[some][said]].toarray()
            yield some, chances / chances.sum(axis=1, keepdims=True)

    def _scores_of(self, points: Indices) -> Singles:
        layout = self.model.layout
        numbers = layout.number_of[points]
        scores = self._posterior.watched.scores.mean.take(numbers, axis=1)
        if len(others := np.flatnonzero(numbers < 0)):
            nearest = layout.nearest_of_points(points[others])
            scores[:, others] = self._extension.scores(layout.points[points[others]], nearest)
        return scores

    def _chances_of(self, scores: Singles) -> Floats:
        """As (points, classes)."""
        chances = self._posterior.checkpoint.calibration.chances(scores)
        return np.asarray(chances[: self.classes].T, np.float64)
