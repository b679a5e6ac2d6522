"""When random checks begin, how their sequential test is tuned, and when a round is given up.

These choices decide how many answers a certificate costs. It is valid whatever they are, as long as
the rounds' risks sum to at most ``1 - LEVEL`` and the stakes' weights to 1. Saved certificates are
worked out again when they are opened, so ``STAKES`` and ``risk`` are part of the file format.
"""

import math
from collections.abc import Sequence

from algui.arrays import Bools
from algui.learners.base import Learner
from algui.session.betting import log_wealth
from algui.session.round import Round

LEVEL = 0.95
STAKES = {0.93: 0.75, 0.65: 0.19, 0.35: 0.06}
"""Each stake and its weight. A stake s is the best one if the error is 1 - s of the allowed."""

_FIRST_SHARE = 0.85
_LEAST_ANSWERS = 16
_OPTIMISM = 1.3
"""The power of the estimated share of the allowed error. Low estimates tend to be too high."""
_DISTRUST = 1.25
"""Each round that failed shows that the estimate was too low."""
_TOO_CLOSE = 0.85
"""No round begins while the error is thought to be this share of the allowed one."""
_PATIENCE = 30
"""In a large pool, the estimate is halved after this many answers over the allowed error."""
_HOPELESS_LOG_WEALTH = -2.4


def risk(number: int) -> float:
    """The chance of a false certificate that this round may spend."""
    share = _FIRST_SHARE if number == 0 else (1 - _FIRST_SHARE) / (number * (number + 1))
    return (1 - LEVEL) * share


def ready(learner: Learner, accuracy: float, answered: int, earlier: Sequence[Round]) -> bool:
    """Whether to begin a round: one more answer is no longer likely to save a whole check."""
    if learner.can.prove:
        return False  # It needs few answers to finish.
    rows = len(learner.pool)
    left, allowed = max(1, rows - answered), 1 - accuracy
    if answered < max(_LEAST_ANSWERS, 2 * learner.classes):
        return False
    if earlier and answered < earlier[-1].answered + min(answered / 3, left / 4) + _LEAST_ANSWERS:
        return False
    share = max(0, 1 - learner.expected_accuracy) / allowed * _DISTRUST ** min(len(earlier), 3)
    share **= _OPTIMISM
    if answered < left / 4:
        # An estimate that is stuck too high must not put the checks off for ever.
        share /= 1 + (answered * allowed / _PATIENCE) ** 2
    if share >= _TOO_CLOSE:
        return False
    # The error falls about as 1 / answers, and faster as the unanswered rows run out.
    fall = 1 / answered + 1.2 / left
    return fall * _checks_saved(share, allowed * rows, left, risk(len(earlier))) <= 1


def _checks_saved(share: float, allowed_rows: float, left: int, risk: float) -> float:
    """How fast a round's length falls with the log of the error, at this share of the allowed.

    A round checks about 1 - exp(-x) of the rows that are left, where x is log(1 / risk) over the
    evidence that all of those rows together would give.
    """
    share = max(share, 1e-9)
    evidence = 1 - share + share * math.log(share)
    x = -math.log(risk) / (allowed_rows * evidence)
    return left * x * math.exp(-min(x, 1)) * -share * math.log(share) / evidence


def hopeless(wrong: Bools, population: int, claimed: int) -> bool:
    """Whether more learning is likely to be quicker than more checks against ``claimed``."""
    wealth = log_wealth(wrong, population, claimed, STAKES)
    return bool(len(wealth) and wealth[-1] < _HOPELESS_LOG_WEALTH)
