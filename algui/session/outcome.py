"""What follows from a state: its status, its query and its labels."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, frozen
from algui.pools.pool import Pool, by_row
from algui.search.strategies import STRATEGIES
from algui.session.answer import Answer
from algui.session.settings import Settings
from algui.spaces.base import AnySpace
from algui.spaces.build import version_space

FALLBACK_ERROR_RATE = 0.1
"""Answers that conflict still get a best guess: that of tolerant mode at this rate."""


class Status(StrEnum):
    """Where a run stands."""

    ASKING = "asking"
    IDENTIFIED = "identified"
    STOPPED = "stopped"
    UNDETERMINED = "undetermined"
    CONFLICT = "conflict"


class Source(IntEnum):
    """Where a row's prediction comes from."""

    UNUSABLE = 0
    ASKED = 1
    INFERRED = 2
    PREDICTED = 3


@dataclass(frozen=True, eq=False)
class Outcome:
    """Each property is computed on first use. Arrays are per row and read-only, unless stated."""

    space: AnySpace
    settings: Settings
    answers: tuple[Answer, ...]
    skips: frozenset[int]
    spot_checks: tuple[Answer, ...]

    @property
    def pool(self) -> Pool:
        return self.space.pool

    @cached_property
    def open(self) -> Bools:
        """For each *point*, whether its label is still wanted."""
        if self.space.empty:
            return np.zeros(len(self.pool.points), np.bool_)
        return self._without(self.space.open, [a.row for a in self.answers if a.exception])

    @cached_property
    def askable(self) -> Bools:
        """For each *point*, whether it is open and not skipped."""
        return self._without(self.open, list(self.skips))

    @cached_property
    def status(self) -> Status:
        if self.space.empty:
            return Status.CONFLICT
        if not self.open.any():
            return Status.IDENTIFIED
        if self.stopped_by:
            return Status.STOPPED
        return Status.ASKING if self.askable.any() else Status.UNDETERMINED

    @cached_property
    def stopped_by(self) -> str | None:
        """The stopping rule that is met, if any: "budget", "within" or "confidence"."""
        budget, within = self.settings.budget, self.settings.within
        confidence = self.settings.confidence
        if budget is None and within is None and confidence is None:
            confidence = self.space.default_confidence
        if budget is not None and len(self.answers) >= budget:
            return "budget"
        if within is not None and self.space.radius() <= within:
            return "within"
        if confidence is not None and self.space.agreement >= confidence:
            return "confidence"
        return None

    @cached_property
    def query(self) -> int | None:
        """The row to ask next; None unless the status is ``ASKING``."""
        if self.status is not Status.ASKING:
            return None
        point = STRATEGIES[self.settings.strategy](self.space, self.askable)
        return int(self.pool.first_row[point])

    @cached_property
    def conflict(self) -> tuple[int, ...]:
        """A smallest set of answered rows that nothing fits, ascending."""
        if not self.space.empty:
            return ()
        binding = [answer.row for answer in self.answers if not answer.exception]
        return tuple(sorted(binding[place] for place in self.space.conflict()))

    @cached_property
    def labels(self) -> Labels:
        if self.space.empty:
            labels = np.full(len(self.pool), UNKNOWN, np.int8)
        else:
            labels = by_row(self.pool, self.space.forced, UNKNOWN)
        for answer in (*self.spot_checks, *self.answers):
            labels[answer.row] = answer.positive
        return frozen(labels)

    @cached_property
    def model(self) -> AnySpace:
        """The space that guesses come from: the version space, unless that is empty."""
        if not self.space.empty:
            return self.space
        tolerant = version_space(
            self.pool,
            hypotheses=self.settings.hypotheses,
            prior=self.settings.prior,
            error_rate=FALLBACK_ERROR_RATE,
            seed=self.settings.seed,
        )
        return tolerant.given(self.space.answers)

    @cached_property
    def predictions(self) -> Labels:
        if not (self.sources == Source.PREDICTED).any():
            return self.labels
        guess = by_row(self.pool, self.model.guess.astype(np.int8), UNKNOWN)
        return frozen(np.where(self.labels == UNKNOWN, guess, self.labels))

    @cached_property
    def confidences(self) -> Floats:
        """The chance, under the prior, that each prediction is right; NaN for unusable rows."""
        positive = by_row(self.pool, self.model.chances, np.nan)
        right = np.where(self.predictions == 1, positive, 1 - positive)
        if not self.model.tolerant:
            right[self.labels != UNKNOWN] = 1
        return frozen(right)

    @cached_property
    def sources(self) -> NDArray[np.int8]:
        """A ``Source`` for each row."""
        sources = np.full(len(self.pool), Source.PREDICTED, np.int8)
        sources[self.labels != UNKNOWN] = Source.INFERRED
        sources[[answer.row for answer in (*self.answers, *self.spot_checks)]] = Source.ASKED
        sources[self.pool.unusable_rows] = Source.UNUSABLE
        return frozen(sources)

    def count(self, source: Source) -> int:
        """How many rows have this source."""
        return int(np.count_nonzero(self.sources == source))

    @cached_property
    def essential_rows(self) -> tuple[int, ...]:
        """The answered rows that pin a finished linear result, ascending; otherwise none."""
        space = self.space
        finished = Status.IDENTIFIED if space.infers else Status.STOPPED
        if space.tolerant or not space.linear or self.status not in (Status.IDENTIFIED, finished):
            return ()
        points = set(space.essential())
        rows = (answer.row for answer in self.answers if not answer.exception)
        return tuple(sorted(row for row in rows if self.pool.point_of_row[row] in points))

    def _without(self, points: Bools, rows: list[int]) -> Bools:
        if not rows:
            return points
        dropped: Indices = self.pool.point_of_row[rows]
        rest = points.copy()
        rest[dropped] = False
        return frozen(rest)
