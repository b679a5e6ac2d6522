"""Checks on a finished result: the double-check, and blind spot checks."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from algui.arrays import Bools
from algui.session.outcome import Status
from algui.session.state import State

SPOT_LEVEL = 0.95
SPOT_CHECKS_A_ROUND = 20
MOST_SLIPS = 20

_SPOT_STREAM = 0x5907
_TOO_FEW_TO_RANK = 4


@dataclass(frozen=True)
class SpotReport:
    """What the spot checks say of the rows that nobody has looked at.

    Attributes
    ----------
    checked, disagreed : int
        How many rows were spot-checked, and how many of those differ from the result.
    unchecked : int
        How many rows were neither asked nor checked.
    most_wrong : int
        At most this many of the unchecked rows are wrong.
    level : float
        The confidence of that bound.
    """

    checked: int
    disagreed: int
    unchecked: int
    most_wrong: int
    level: float


def likely_slips(state: State) -> tuple[int, ...]:
    """The answers that fit the others worst: a tenth of them, and at most ``MOST_SLIPS``."""
    rows = state.outcome.doubtful_rows
    return rows[: min(MOST_SLIPS, math.ceil(len(rows) / 10))]


def rows_to_double_check(state: State) -> tuple[int, ...]:
    """The answers that are worth asking again once a run has ended, the likeliest slip first.

    Under a line these are the essential rows: if the truth is linear and differs from the result,
    it differs on one of them. The smooth class has no such rows, and offers its likely slips.
    """
    outcome = state.outcome
    if not state.learner.can.split_labelings:
        return () if outcome.status is Status.ASKING else likely_slips(state)
    essential = outcome.essential_rows
    if len(essential) <= _TOO_FEW_TO_RANK:
        return essential
    return tuple(filter(set(essential).__contains__, outcome.doubtful_rows))


def unconfirmed_rows(state: State) -> tuple[int, ...]:
    """The rows that the double-check has still to ask again.

    An answer is confirmed once it has been given twice in a row, so a correction is checked too.
    Corrections come last, so that the same question is not asked twice running.
    """
    wanted = rows_to_double_check(state)
    answers = {answer.row: answer for answer in state.answers} if wanted else {}
    waiting = (row for row in wanted if not answers[row].confirmed)
    return tuple(sorted(waiting, key=lambda row: answers[row].corrected * answers[row].time))


def double_checked(state: State) -> bool:
    """Whether there is a result to check, and every answer that is worth checking is confirmed."""
    confirmed = any(answer.confirmed for answer in state.answers)
    return confirmed and bool(rows_to_double_check(state)) and not unconfirmed_rows(state)


def next_spot_check(state: State) -> int | None:
    """A row drawn at random from those that were neither asked nor checked; None if none is left.

    The draws follow one seeded order of the rows, which no answer can influence.
    """
    waiting = _unasked(state)
    waiting[[check.row for check in state.spot_checks]] = False
    order = np.random.default_rng([state.settings.seed, _SPOT_STREAM]).permutation(len(waiting))
    return int(order[waiting[order].argmax()]) if waiting.any() else None


def spot_report(state: State, level: float = SPOT_LEVEL) -> SpotReport:
    """Hold the spot checks against the labels that the answers alone lead to."""
    checks = state.spot_checks
    disagreed = 0
    if checks:
        guess, point_of_row = state.learner.guess, state.pool.point_of_row
        disagreed = sum(int(guess[point_of_row[c.row]]) != c.label for c in checks)
    population = int(_unasked(state).sum())
    bound = most_wrong(population, len(checks), disagreed, level)
    return SpotReport(len(checks), disagreed, population - len(checks), bound - disagreed, level)


def most_wrong(population: int, drawn: int, found: int, level: float) -> int:
    """The hypergeometric upper confidence bound on the wrong rows in a population."""
    draws = math.comb(population, drawn)

    def refuted(wrong: int) -> bool:
        as_few = sum(
            math.comb(wrong, seen) * math.comb(population - wrong, drawn - seen)
            for seen in range(found + 1)
        )
        return as_few / draws <= 1 - level

    return bisect_left(range(population + 1), True, lo=found, key=refuted) - 1


def _unasked(state: State) -> Bools:
    rows: Bools = state.pool.point_of_row >= 0
    rows[[answer.row for answer in state.answers]] = False
    return rows
