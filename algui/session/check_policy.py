"""When random checks begin, how boldly they bet, and when a round is given up.

These choices decide how many answers a certificate costs. It is valid whatever they are, as long as
the rounds' risks sum to at most ``1 - LEVEL`` and the stakes' weights to 1.
"""

from collections.abc import Sequence

from algui.arrays import Bools
from algui.learners.base import Learner
from algui.session.betting import log_wealth
from algui.session.round import Round

LEVEL = 0.95
STAKES = {0.97: 0.45, 0.8: 0.3, 0.55: 0.25}
"""Each stake and its weight. A stake s is the best one if the error is 1 - s of the allowed."""

_FIRST_SHARE = 0.7
_START_BELOW = 0.4
_LEAST_ANSWERS = 10
_HOPELESS_LOG_WEALTH = -2.0


def risk(number: int) -> float:
    """The chance of a false certificate that this round may spend."""
    share = _FIRST_SHARE if number == 0 else (1 - _FIRST_SHARE) / (number * (number + 1))
    return (1 - LEVEL) * share


def ready(learner: Learner, accuracy: float, answered: int, earlier: Sequence[Round]) -> bool:
    """Whether to begin a round, although the learner has more to ask."""
    if learner.can.prove:
        return False  # It needs few answers to finish.
    if answered < max(_LEAST_ANSWERS, 2 * learner.classes):
        return False
    if earlier and answered < 1.5 * earlier[-1].answered + 2 * _LEAST_ANSWERS:
        return False
    return 1 - learner.expected_accuracy <= _START_BELOW * (1 - accuracy) / (1 + len(earlier))


def hopeless(wrong: Bools, population: int, claimed: int) -> bool:
    """Whether more learning is likely to be quicker than more checks against ``claimed``."""
    wealth = log_wealth(wrong, population, claimed, STAKES)
    return bool(len(wealth) and wealth[-1] < _HOPELESS_LOG_WEALTH)
