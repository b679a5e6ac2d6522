"""A sequential test of how many rows are wrong, which holds for any claim, whenever it is stopped.

Rows are drawn without replacement. To refute "at least K of the N rows are wrong", a gambler starts
with 1 and, before each draw, stakes a fixed share of it on the row being right, at the odds that
would be fair if exactly K were wrong. If K or more are, the wealth is not expected to grow, so by
Ville's inequality it ever reaches 1 / risk with a chance of at most that risk. The wealth of
several gamblers with different stakes is averaged, since the best stake depends on the true error.

Saved certificates are worked out again on opening, so ``STAKES`` is part of the file format.
"""

import numpy as np

from algui.arrays import Bools, Floats

STAKES = {0.93: 0.75, 0.65: 0.19, 0.35: 0.06}
"""Each stake and its weight. A stake s is the best one if the error is 1 - s of the claimed."""

_ALMOST_ONE = 1 - 1e-12


def log_wealth(wrong: Bools, population: int, claimed: int) -> Floats:
    """The logarithm of the wealth after each draw, betting against ``claimed`` wrong rows.

    ``wrong`` tells which draws were. The wealth never rises if ``claimed`` is lowered, or if a
    right draw is called wrong: so a bound follows by bisection, and a skipped row may safely count
    as wrong.
    """
    found = wrong.cumsum(dtype=np.intp) - wrong.astype(np.intp)
    chance = np.clip((claimed - found) / (population - np.arange(len(wrong))), 0, _ALMOST_ONE)
    gain = np.where(wrong, -1, chance / (1 - chance))
    # A round's first question is on screen before its predictions are final, so it wins nothing.
    gain[np.flatnonzero(~wrong)[:1]] = 0
    shares, weights = np.array(list(STAKES.items())).T
    each = np.log1p(shares[:, None] * gain).cumsum(axis=1) + np.log(weights)[:, None]
    return np.asarray(np.logaddexp.reduce(each, axis=0))


def refutes(wrong: Bools, population: int, claimed: int, risk: float) -> bool:
    """Whether the draws show, at this risk, that fewer than ``claimed`` rows were wrong."""
    return bool((log_wealth(wrong, population, claimed) >= -np.log(risk)).any())
