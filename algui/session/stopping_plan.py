"""An exact sequential test: how many checks are enough, for each number of wrong ones among them.

Rows are drawn without replacement, and a check corrects its own row. The test stops at the first
``found`` for which ``needed[found]`` draws hold no more than ``found`` wrong rows. It then claims
that at most ``goal`` wrong rows are left.

If ``goal + 1 + k`` rows were wrong at the start, that claim is false only on stopping with at most
``k`` found. ``needed[k]`` is the least number of draws that keeps the chance of this within the
risk. Only one ``k`` is the true one, so the risk need not be divided among them. This test needs
fewer draws than the one in ``betting``, but serves only the goal that was fixed before the draws.

Saved certificates are worked out again on opening, so the constants are part of the file format.
"""

from bisect import bisect_left
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from algui.arrays import Bools, Floats, Indices, frozen

_MOST_FOUND = 1_024
"""The plan has no stop for this many wrong draws or more, since it would be slow to work out."""
_PLANNED_SHARE = 0.96
"""The most that the plan uses of the risk. The rest is left to other tests."""
_HELD_BACK, _LARGE_GOAL = 0.5, 150
"""The first stop leaves up to this share of the risk to later ones: half of it at this goal."""


def proven_bound(wrong: Bools, population: int, goal: int, risk: float) -> int | None:
    """The most rows that were wrong before any was corrected; None if the test has not stopped.

    ``wrong`` tells which draws were. The bound never falls if a right draw is called wrong.
    """
    # A round's first question is on screen before its predictions are final, so it proves nothing.
    wrong = np.delete(wrong, np.flatnonzero(~wrong)[:1])
    # Plans are cached at a few lengths, and a longer one begins like a shorter one.
    length = min(_MOST_FOUND, 1 << int(wrong.sum()).bit_length())
    needed = draws_needed(population, goal, risk, length)
    needed = needed[needed <= len(wrong)]
    enough = np.flatnonzero(wrong.cumsum()[needed - 1] <= np.arange(len(needed)))
    return goal + int(enough[0]) if len(enough) else None


@lru_cache(maxsize=32)
def draws_needed(population: int, goal: int, risk: float, length: int) -> Indices:
    """For each number found, from 0, the draws at which the test stops.

    There are ``length`` entries, or fewer if the rows run out.
    """
    needed = np.zeros(length, np.intp)
    not_stopped = np.zeros(length)  # The chance of no earlier stop, if needed[k] draws hold k.

    def stops_early(found: int, rows: int, wrong: int) -> float:
        """The chance of a stop with fewer than ``found``, among rows of which some are wrong."""
        return float(not_stopped[:found] @ _chance(np.arange(found), needed[:found], rows, wrong))

    drawn = 0
    for found in range(length):
        if population - drawn <= goal:
            break
        wrong = goal + 1 + found
        spare = risk * used_share(goal, found) - stops_early(found, population, wrong)
        arrives = _chance(found, drawn, population, wrong) * (1 - stops_early(found, drawn, found))
        drawn += _right_draws_needed(float(arrives), spare, population - drawn, goal + 1)
        needed[found], not_stopped[found] = drawn, 1 - stops_early(found, drawn, found)
    return frozen(needed[needed > 0])


def used_share(goal: int, found: int) -> float:
    """The share of the risk that all stops up to this number found may use. It only rises.

    A stop with few found gets less likely with each further wrong row, which frees its risk for
    later stops. With a large goal that happens slowly, so some risk is held back for them.
    """
    return _PLANNED_SHARE * (1 - _HELD_BACK * goal / (goal + _LARGE_GOAL) / (1 + found))


def _right_draws_needed(chance: float, spare: float, rows: int, wrong: int) -> int:
    """How many right draws in a row bring a chance down to ``spare``. It is at least one."""

    def is_enough(draws: int) -> bool:
        return bool(chance * _chance(0, draws, rows, wrong) <= spare)

    return bisect_left(range(rows), True, lo=1, key=is_enough)


def _chance(found: ArrayLike, drawn: ArrayLike, rows: int, wrong: int) -> Floats:
    """The hypergeometric chance that so many draws hold so many wrong rows."""
    ways = _log_ways(wrong, found) + _log_ways(rows - wrong, np.subtract(drawn, found))
    return np.asarray(np.exp(ways - _log_ways(rows, drawn)))


def _log_ways(count: int, chosen: ArrayLike) -> Floats:
    """The logarithm of the binomial coefficient, which is minus infinity where that is 0."""
    from scipy.special import gammaln

    rest = np.subtract(count, chosen)
    return np.asarray(gammaln(count + 1) - gammaln(np.add(chosen, 1)) - gammaln(rest + 1))
