"""What a round of random checks has found, and the accuracy that it proves."""

import math
from bisect import bisect_left
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from algui.arrays import UNKNOWN, Bools
from algui.session import betting, check_policy, stopping_plan
from algui.session.round import Round


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """A measured lower bound on the share of labels that are right.

    It takes the answers as the truth, and assumes nothing about the data or the learner.

    Attributes
    ----------
    accuracy : float
        At least this share of the labels is right. It is never below the accuracy that was asked.
    level : float
        The confidence, 0.95: at most one run in twenty ends with a false certificate.
    checked : tuple of int
        The rows that were drawn at random and asked, in order. It is empty if so many rows were
        answered that the rest do not matter.
    rows : int
        How many rows have a label. An unusable row has none unless it was answered.
    most_wrong : int
        At most this many of the labels are wrong.
    """

    accuracy: float
    level: float
    checked: tuple[int, ...]
    rows: int
    most_wrong: int


def allowed_wrong(accuracy: float, rows: int) -> int:
    """The most wrong rows that still leave this accuracy."""
    return math.floor((1 - Fraction(repr(accuracy))) * rows)


def refutes(round: Round, wrong: Bools, claimed: int) -> bool:
    """Whether a round's draws show that fewer than ``claimed`` of its predictions were wrong.

    Each possible number of wrong rows is tested at the round's risk. Above the goal, the plan does
    that with most of the risk, and a bet has the rest: it serves after skips, or if the accuracy
    is changed. Up to the goal, the plan claims nothing, so the bet has all of it.
    """
    population, goal, risk = len(round.order), round.goal, round.risk
    if goal is None:
        return betting.refutes(wrong, population, claimed, risk)
    if claimed <= goal:
        beyond_goal = refutes(round, wrong, goal + 1)
        return beyond_goal and betting.refutes(wrong, population, claimed, risk)
    bound = stopping_plan.proven_bound(wrong, population, goal, risk)
    if bound is not None and bound < claimed:
        return True
    # Of the numbers that the plan has not refuted, the greatest leaves the least risk to the bet.
    used = stopping_plan.used_share(goal, population if bound is None else bound - goal - 1)
    return betting.refutes(wrong, population, claimed, (1 - used) * risk)


@dataclass(frozen=True, eq=False)
class Audit:
    """A round's frozen predictions, held against the answers.

    The round's rows are taken in their order, up to the first that is neither answered nor skipped.
    A row that the person chose to answer earlier counts only once its turn comes, so no choice can
    tilt the sample. Every answer corrects its own row, whether or not its turn has come.
    """

    round: Round
    labels: Mapping[int, int]
    """The class of each answered row."""
    skips: Collection[int]
    allowed: int
    """How many rows may be wrong in the end."""

    @cached_property
    def drawn(self) -> tuple[int, ...]:
        """The rows whose turn has come, and that were answered or skipped."""
        rows = self.round.order[: len(self.labels) + len(self.skips)].tolist()
        waiting = (n for n, r in enumerate(rows) if r not in self.labels and r not in self.skips)
        return tuple(rows[: next(waiting, len(rows))])

    @property
    def next_row(self) -> int | None:
        """The row to check next; None if all have been drawn."""
        rest = self.round.order[len(self.drawn) :]
        return int(rest[0]) if len(rest) else None

    @cached_property
    def wrong(self) -> Bools:
        """For each drawn row, whether its prediction was wrong. A skipped row counts as wrong."""
        said = [self.labels.get(row, UNKNOWN) for row in self.drawn]
        return np.asarray(self.round.predictions[list(self.drawn)] != said)

    @cached_property
    def passed(self) -> bool:
        return self._proves(self.allowed) and not self._contradicted

    @cached_property
    def failed(self) -> bool:
        """Whether the round should be given up."""
        if self._contradicted:
            return True
        return not self.passed and check_policy.hopeless(self.round, self.wrong, self.allowed)

    def most_wrong(self) -> int:
        """Of a round that has passed: the least bound that it proves on the rows still wrong."""
        return bisect_left(range(self.allowed), True, key=self._proves)

    def checks_left(self) -> int:
        """How many more checks the round needs if all of them agree."""
        population, claimed = len(self.round.order), self._too_many(self.allowed)
        most = min(population - len(self.drawn), 30 * population // claimed + 1)

        def is_enough(more: int) -> bool:
            return refutes(self.round, np.append(self.wrong, np.zeros(more, np.bool_)), claimed)

        return bisect_left(range(most), True, key=is_enough)

    def _proves(self, most_wrong: int) -> bool:
        return refutes(self.round, self.wrong, self._too_many(most_wrong))

    @cached_property
    def _contradicted(self) -> bool:
        """Whether more predictions have been corrected than the checks allow to be wrong.

        The sample was unlucky, or the person now judges otherwise. Either way it proves nothing.
        """
        return self._corrected > 0 and self._proves(-1)

    def _too_many(self, most_wrong: int) -> int:
        """The fewest wrong predictions that would leave more than this many after correction."""
        return most_wrong + self._corrected + 1

    @cached_property
    def _corrected(self) -> int:
        predicted = self.round.predictions[list(self.labels)]
        differs = predicted != list(self.labels.values())
        return int(np.count_nonzero(differs & (predicted != UNKNOWN)))
