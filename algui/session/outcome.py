"""What follows from a state: its status, its query and its labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algui.arrays import UNKNOWN, Bools, Floats, Labels, frozen
from algui.learners.base import Learner
from algui.pools.pool import Pool, by_row
from algui.search.own_strategy import own_query
from algui.session import check_policy
from algui.session.answer import Answer
from algui.session.certificate import Audit, Certificate, allowed_wrong
from algui.session.round import Round
from algui.session.settings import Settings

MOST_CONFIDENT = 0.9999
"""A prediction is never certain, although floats may round its chance up to 1."""


class Status(StrEnum):
    """Where a run stands. Each member equals its name in lower case.

    Attributes
    ----------
    ASKING
        There is a next query.
    IDENTIFIED
        Every point was asked, or its label follows from the answers.
    STOPPED
        The accuracy is certified, or another stopping rule is met.
    UNDETERMINED
        Only skipped rows could settle the rest.
    CONFLICT
        Nothing in the hypothesis class fits all the answers.
    """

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    """Each property is computed on first use. Arrays are per row and read-only, unless stated.

    The fields are the ``State``'s members of the same names.
    """

    learner: Learner
    settings: Settings
    answers: tuple[Answer, ...]
    learned: tuple[Answer, ...]
    said: Mapping[int, int]
    skips: frozenset[int]
    labeled_rows: int
    audit_in_force: Audit | None
    spent: tuple[Round, ...]

    @property
    def pool(self) -> Pool:
        return self.learner.pool

    @cached_property
    def open(self) -> Bools:
        """For each *point*, whether its label is still wanted."""
        # An exception labels only its own row, so its point stays open while it has other rows.
        exceptions = [answer for answer in self.answers if answer.exception]
        return _without(self.learner.open, _fully_answered(self.pool, exceptions))

    @cached_property
    def askable(self) -> Bools:
        """For each *point*, whether it may be the query: it is wanted, and not skipped."""
        wanted, greedy = self.open, self.settings.strategy == "greedy"
        if self.settings.accuracy is not None and greedy and self.learner.can.ask_equal_rows:
            # A certificate counts every row, so a point is wanted until all its rows are answered.
            every_point = frozen(np.ones_like(wanted))
            wanted = _without(every_point, _fully_answered(self.pool, self.answers))
        return _without(wanted, self.pool.point_of_row[list(self.skips)].tolist())

    @cached_property
    def status(self) -> Status:
        if self.learner.in_conflict:
            return Status.CONFLICT
        if self.settings.accuracy is None and not self.open.any():
            return Status.IDENTIFIED
        if self.stopped_by:
            return Status.STOPPED
        asking = self.checks.next_row is not None if self.checks else self.askable.any()
        return Status.ASKING if asking else Status.UNDETERMINED

    @cached_property
    def stopped_by(self) -> str | None:
        """The stopping rule that is met, if any: "accuracy", "budget", "within" or "confidence"."""
        settings, learner = self.settings, self.learner
        budget, within, confidence = settings.budget, settings.within, settings.confidence
        if (budget, within, confidence, settings.accuracy) == (None,) * 4:
            confidence = learner.default_confidence
        if self.certificate:
            return "accuracy"
        if budget is not None and len(self.answers) >= budget:
            return "budget"
        if within is not None and learner.space.radius() <= within:
            return "within"
        if confidence is not None and learner.expected_accuracy >= confidence:
            return "confidence"
        return None

    @cached_property
    def query(self) -> int | None:
        """The row to ask next; None unless the status is ``ASKING``."""
        if self.status is not Status.ASKING:
            return None
        if self.checks:
            return self.checks.next_row
        strategy, seed = self.settings.strategy, self.settings.seed
        if isinstance(strategy, str):
            point = self.learner.query(self.askable)
        else:
            point = own_query(strategy, self.learner, self.askable, seed)
        row = int(self.pool.first_row[point])
        if row not in self.said:
            return row
        answered = {answer.row for answer in self.answers}
        twins = np.flatnonzero(self.pool.point_of_row == point).tolist()
        return int(next(twin for twin in twins if twin not in answered))

    @cached_property
    def checks(self) -> Audit | None:
        """The round of random checks that is under way, has passed, or is about to begin."""
        accuracy, learner, answered = self.settings.accuracy, self.learner, len(self.answers)
        if self.audit_in_force:
            return self.audit_in_force
        if accuracy is None or learner.in_conflict or not learner.classes:
            return None
        earlier = [past for past in self.spent if past.answered < answered]
        if self.askable.any() and not check_policy.ready(learner, accuracy, answered, earlier):
            return None
        predictions = by_row(self.pool, learner.guess, UNKNOWN)
        predictions[[answer.row for answer in self.answers]] = UNKNOWN
        allowed = allowed_wrong(accuracy, self.labeled_rows)
        new = Round(
            number=len(self.spent),
            seed=self.settings.seed,
            answered=answered,
            risk=check_policy.next_risk(self.spent),
            goal=check_policy.goal(allowed, len(self.skips)),
            frozen=Round.pack(predictions),
        )
        # After an undo, the same predictions meet the same sample again.
        same = (
            past for past in self.spent if (past.answered, past.frozen) == (answered, new.frozen)
        )
        return Audit(next(same, new), self.said, self.skips, allowed)

    @cached_property
    def certificate(self) -> Certificate | None:
        """The proof that the accuracy of the settings is reached, once it is."""
        accuracy, rows, audit = self.settings.accuracy, self.labeled_rows, self.audit_in_force
        if accuracy is None:
            return None
        wrong, checked = rows - len(self.said), list[int]()
        if audit and audit.passed:
            wrong = min(wrong, audit.most_wrong())
            checked = [row for row in audit.drawn if row in self.said]
        if wrong > allowed_wrong(accuracy, rows):
            return None
        return Certificate(
            accuracy=(rows - wrong) / rows if rows else 1.0,
            level=check_policy.LEVEL,
            checked=tuple(checked),
            rows=rows,
            most_wrong=wrong,
        )

    @cached_property
    def conflict(self) -> tuple[int, ...]:
        """A smallest set of answered rows that nothing fits, ascending."""
        return tuple(sorted(self.learned[place].row for place in self.learner.conflict()))

    @cached_property
    def labels(self) -> Labels:
        labels = by_row(self.pool, self.learner.proven, UNKNOWN)
        labels[list(self.said)] = list(self.said.values())
        return frozen(labels)

    @cached_property
    def predictions(self) -> Labels:
        if not (self.sources == Source.PREDICTED).any():
            return self.labels
        if self.audit_in_force:
            guess = self.audit_in_force.round.predictions.astype(self.labels.dtype)
        else:
            guess = by_row(self.pool, self.learner.guess, UNKNOWN)
        return frozen(np.where(self.labels == UNKNOWN, guess, self.labels))

    @cached_property
    def confidences(self) -> Floats:
        """An estimate of the chance that each prediction is right; NaN where there is none."""
        learner, known = self.learner, self.labels != UNKNOWN
        right = by_row(self.pool, np.minimum(learner.confidences, MOST_CONFIDENT), np.nan)
        if self.settings.error_rate or learner.in_conflict:
            # Answers may be slips here, and the other answers may speak against one.
            against = self.predictions != by_row(self.pool, learner.guess, UNKNOWN)
            right[against] = 1 - right[against]
            known &= np.isnan(right)
        right[known] = 1
        return frozen(right)

    @cached_property
    def sources(self) -> NDArray[np.int8]:
        """A ``Source`` for each row."""
        sources = np.full(len(self.pool), Source.PREDICTED, np.int8)
        sources[self.labels != UNKNOWN] = Source.INFERRED
        sources[self.pool.unusable_rows] = Source.UNUSABLE
        sources[list(self.said)] = Source.ASKED
        return frozen(sources)

    def count(self, source: Source) -> int:
        """How many rows have this source."""
        return int(np.count_nonzero(self.sources == source))

    @cached_property
    def doubtful_rows(self) -> tuple[int, ...]:
        """The rows that were learned from, the likeliest slip first."""
        if not self.learned:
            return ()
        order = np.argsort(-self.learner.misfit(), kind="stable")
        return tuple(self.learned[place].row for place in order.tolist())

    @cached_property
    def essential_rows(self) -> tuple[int, ...]:
        """The answered rows that pin a finished linear result, ascending; otherwise none."""
        can = self.learner.can
        finished = Status.IDENTIFIED if can.prove else Status.STOPPED
        if self.settings.error_rate or self.settings.accuracy or not can.draw_line:
            return ()
        if self.status not in (Status.IDENTIFIED, finished):
            return ()
        points = set(self.learner.space.essential())
        return tuple(sorted(a.row for a in self.learned if self.pool.point_of_row[a.row] in points))


def _fully_answered(pool: Pool, answers: Iterable[Answer]) -> list[int]:
    """The points whose rows are all among these answers."""
    points = pool.point_of_row[[answer.row for answer in answers]]
    points, answered = np.unique(points[points >= 0], return_counts=True)
    return list(points[answered == pool.multiplicity[points]].tolist()) if len(points) else []


def _without(points: Bools, dropped: list[int]) -> Bools:
    if not dropped:
        return points
    rest = points.copy()
    rest[dropped] = False
    return frozen(rest)
