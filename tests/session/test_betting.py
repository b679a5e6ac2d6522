"""The bet, held against every order in which a small pool can be drawn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui.session import betting
from algui.session.checks import most_wrong
from tests.session.draws import orders


def by_betting(draws, claimed, risk):
    return betting.refutes(draws, len(draws), claimed, risk)


def by_looking_after_each_draw(draws, claimed, risk):
    """Invalid: this bound holds only for a number of draws that is fixed beforehand."""
    bounds = (
        most_wrong(len(draws), n, int(draws[:n].sum()), 1 - risk) for n in range(1, len(draws))
    )
    return any(bound < claimed for bound in bounds)


def by_unfair_odds(draws, claimed, risk):
    """Invalid: it bets as if there were two more wrong rows than are claimed."""
    return betting.refutes(draws, len(draws), claimed + 2, risk)


def false_share(test, population, wrong, risk):
    return np.mean([test(draws, wrong, risk) for draws in orders(population, wrong)])


@pytest.mark.parametrize(("population", "wrong"), [(12, 1), (20, 2), (16, 3), (12, 5), (24, 2)])
@pytest.mark.parametrize("risk", [0.05, 0.2])
def test_a_true_claim_is_refuted_no_more_often_than_the_risk(population, wrong, risk):
    assert false_share(by_betting, population, wrong, risk) <= risk


@pytest.mark.parametrize("invalid", [by_looking_after_each_draw, by_unfair_odds])
def test_an_invalid_bound_fails_the_same_enumeration(invalid):
    assert false_share(invalid, 16, 3, 0.2) > 0.2


def test_a_false_claim_is_refuted_by_enough_right_draws():
    right = np.zeros(100, np.bool_)
    assert betting.refutes(right, 10**6, 50_001, 0.04)
    assert not betting.refutes(right[:58], 10**6, 50_001, 0.05)


@given(st.lists(st.booleans(), min_size=1, max_size=30), st.integers(1, 35), st.data())
def test_wealth_never_rises_with_a_lower_claim_or_a_draw_called_wrong(draws, claimed, data):
    def wealth(wrong, claimed):
        return betting.log_wealth(np.array(wrong), 40, claimed)

    worse = list(draws)
    worse[data.draw(st.integers(0, len(draws) - 1))] = True
    assert (wealth(draws, claimed - 1) <= wealth(draws, claimed) + 1e-9).all()
    assert (wealth(worse, claimed) <= wealth(draws, claimed) + 1e-9).all()


def test_the_stakes_are_a_fair_mixture():
    assert sum(betting.STAKES.values()) == pytest.approx(1)
    assert all(0 < stake < 1 for stake in betting.STAKES)
