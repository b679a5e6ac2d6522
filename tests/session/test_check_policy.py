"""When a round of checks begins and is given up, and what it may risk."""

from types import SimpleNamespace

import numpy as np
import pytest

from algui.learners.base import Abilities
from algui.session import check_policy


def first_start(rows, error_after, earlier=()):
    """The number of answers at which a round for 95% begins; None if it never does."""

    def ready(answers):
        error = error_after(answers)
        learner = SimpleNamespace(
            can=Abilities(), classes=2, pool=range(rows), likely_error=lambda allowed: error
        )
        return check_policy.ready(learner, 0.95, answers, earlier)

    return next(filter(ready, range(min(rows, 50_000))), None)


def is_hopeless(population, answered, allowed, draws, every):
    round = SimpleNamespace(order=range(population), answered=answered)
    return check_policy.hopeless(round, np.arange(draws) % every == 0, allowed)


def test_the_better_the_learner_the_sooner_the_checks():
    starts = [first_start(100_000, lambda _, e=error: e) for error in (0, 0.01, 0.02, 0.03)]
    assert starts == sorted(set(starts))
    assert starts[0] < 20


def test_a_guess_that_is_stuck_too_high_is_put_to_the_test_in_a_large_pool():
    assert 1_000 < first_start(100_000, lambda _: 0.05) < 10_000


def test_a_small_pool_that_cannot_be_learned_spends_no_risk_early():
    assert first_start(1000, lambda answers: 0.3 * (1 - answers / 1000)) > 700


def test_a_failed_round_is_followed_by_more_learning():
    assert first_start(10_000, lambda _: 0, [SimpleNamespace(answered=100)]) > 150


def test_too_many_wrong_rows_end_a_round_only_if_checking_on_would_take_long():
    assert is_hopeless(100_000, 100, 5_000, draws=100, every=10)
    assert not is_hopeless(100_000, 100, 5_000, draws=100, every=40)
    assert not is_hopeless(500, 500, 50, draws=100, every=5)


@pytest.mark.parametrize("first", [[], [0.0425], [0.0425, 0.00375]])
def test_the_rounds_together_keep_to_the_level_also_after_those_of_an_older_file(first):
    spent = [SimpleNamespace(risk=risk) for risk in first]
    for _ in range(300):
        spent.append(SimpleNamespace(risk=check_policy.next_risk(spent)))
    assert spent[-1].risk > 0
    assert sum(past.risk for past in spent) < 1 - check_policy.LEVEL


def test_the_goal_leaves_room_for_skips_in_a_large_pool_or_after_earlier_ones():
    goals = [check_policy.goal(*case) for case in ((17, 0), (50, 2), (50, 30), (5_000, 0))]
    assert goals == [17, 48, 45, 4_950]
