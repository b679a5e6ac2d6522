"""A whole round, with its plan and its bet, held against every order of a small pool."""

import numpy as np
import pytest

from algui.session import certificate
from algui.session.certificate import Audit, refutes
from algui.session.round import Round
from tests.session.draws import orders

RISK = 0.2


def round_of(population, goal, risk=RISK):
    frozen = Round.pack(np.zeros(population))
    return Round(number=0, seed=0, answered=0, risk=risk, goal=goal, frozen=frozen)


def after(round, draws, allowed, skipped=()):
    """The audit of these draws, of which those at the ``skipped`` places were not answered."""
    rows = round.order.tolist()
    labels = {rows[n]: int(wrong) for n, wrong in enumerate(draws) if n not in skipped}
    return Audit(round, labels, {rows[n] for n in skipped if n < len(draws)}, allowed)


def share_refuted(population, wrong, goal):
    """How often the true number is refuted, at any time and with any accuracy asked."""
    round = round_of(population, goal)
    runs = (draws for draws in orders(population, wrong) if not draws[0])
    return np.mean([refutes(round, draws, wrong) for draws in runs])


@pytest.mark.parametrize("goal", [None, 0, 1, 2, 3, 6])
@pytest.mark.parametrize(("population", "wrong"), [(24, 2), (16, 3), (13, 5)])
def test_the_true_number_is_rarely_refuted_whatever_the_goal(population, wrong, goal):
    assert share_refuted(population, wrong, goal) <= RISK


def test_a_plan_with_more_than_its_share_of_the_risk_fails_the_same_enumeration(monkeypatch):
    plan = certificate.stopping_plan.proven_bound
    monkeypatch.setattr(
        certificate.stopping_plan, "proven_bound", lambda *given: plan(*given[:3], 2 * RISK)
    )
    assert share_refuted(16, 3, 1) > RISK


@pytest.mark.parametrize("skipping", ["none", "some", "the wrong ones"])
@pytest.mark.parametrize(("population", "wrong", "allowed"), [(20, 2, 0), (14, 3, 1), (12, 4, 3)])
def test_a_round_rarely_proves_less_than_is_still_wrong(population, wrong, allowed, skipping):
    """Checks correct their rows, skips do not, and the person may stop at any draw."""
    round = round_of(population, allowed)

    def ever_false(draws):
        skipped = {"none": [], "some": [2, 7], "the wrong ones": np.flatnonzero(draws)}[skipping]
        audits = (after(round, draws[:n], allowed, skipped) for n in range(1, population + 1))
        return any(a.passed and a.most_wrong() < wrong - sum(a.labels.values()) for a in audits)

    assert np.mean([*map(ever_false, orders(population, wrong))]) <= RISK


def test_the_plan_needs_fewer_checks_than_the_bet_where_wrong_rows_keep_turning_up():
    def checks(goal):
        draws, round = np.arange(400) % 12 == 11, round_of(400, goal, 0.045)
        return next(n for n in range(400) if after(round, draws[:n], 44).passed)

    assert checks(44) < 0.8 * checks(None)


@pytest.mark.parametrize("skipped", [(), (3,)])
@pytest.mark.parametrize("allowed", [20, 50, 100])
def test_the_checks_left_are_those_that_pass_even_after_a_skip_or_a_new_accuracy(allowed, skipped):
    round, draws = round_of(1_000, 50, 0.045), np.arange(1_000) == 5
    last = 10 + after(round, draws[:10], allowed, skipped).checks_left()
    assert last < 400
    assert after(round, draws[:last], allowed, skipped).passed
    assert not after(round, draws[: last - 1], allowed, skipped).passed
