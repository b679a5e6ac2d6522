"""When a round of random checks begins, what it may risk, and when it is given up.

These choices decide how many answers a certificate costs. It is valid whatever they are, as long as
the rounds' risks sum to at most ``1 - LEVEL``. The constants were fitted to simulated runs on the
tuning pools of docs/benchmarks.md.
"""

import math
from collections.abc import Sequence

from algui.arrays import Bools
from algui.learners.base import Learner
from algui.session.round import Round

LEVEL = 0.95

_FIRST_SHARE = 0.93
_LEAST_ANSWERS = 16
_DISTRUST = 1.25
"""Each round that failed shows that the learner's guess at its error was too low."""
_TOO_CLOSE = 1.5
"""Checks take too long unless the allowed error is this many times the true one."""
_RESTART_COST = 4
"""Giving up is expected to cost this many times the answers that the round began with."""


def next_risk(spent: Sequence[Round]) -> float:
    """The chance of a false certificate that the next round may spend. Some is always left."""
    left = 1 - LEVEL - sum(past.risk for past in spent)
    return left / (len(spent) + 1) if spent else left * _FIRST_SHARE


def goal(allowed: int, skipped: int) -> int:
    """The most wrong rows that a round plans to prove.

    In a large pool, or after skips, it is below the allowed number, to leave room for more skips.
    """
    return allowed - min(allowed // 100 + skipped, allowed // 10)


def ready(learner: Learner, accuracy: float, answered: int, earlier: Sequence[Round]) -> bool:
    """Whether to begin a round: the error seems so low that more learning would save little."""
    if learner.can.prove:
        return False  # It needs few answers to finish.
    rows = len(learner.pool)
    left, allowed = max(1, rows - answered), 1 - accuracy
    if answered < max(_LEAST_ANSWERS, 2 * learner.classes):
        return False
    if earlier and answered < earlier[-1].answered + min(answered / 2, left / 10) + _LEAST_ANSWERS:
        return False
    error = learner.likely_error(allowed) * _DISTRUST ** min(len(earlier), 3)
    return error <= allowed * _share_to_begin_at(allowed, answered, rows, left)


def _share_to_begin_at(allowed: float, answered: int, rows: int, left: int) -> float:
    """The share of the allowed error that the learner should reach before it is checked."""
    # Each answer teaches less than the one before it.
    slower_learning = (answered * allowed) ** (1 / 3)
    # Checks cost less among fewer rows, since they correct a larger share of them.
    fewer_left = (rows / left) ** 0.6
    # In a small pool, each wrong row that an answer finds is a large part of those allowed.
    small_pool = (allowed * rows / (allowed * rows + 100)) ** 0.2
    return float(0.14 * slower_learning * fewer_left * small_pool)


def hopeless(round: Round, wrong: Bools, allowed: int) -> bool:
    """Whether more learning is likely to be quicker than more checks. ``wrong`` has the draws."""
    found, population = int(wrong.sum()), len(round.order)
    if found < 2:
        return False
    at_least = (found - math.sqrt(found)) / len(wrong) * population
    # The checks must correct wrong rows until those that are left are well under the allowed.
    to_check = population * (1 - allowed / (_TOO_CLOSE * at_least)) - len(wrong)
    return to_check > _RESTART_COST * round.answered
