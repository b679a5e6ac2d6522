"""When a round of checks begins. The certificate's validity does not depend on this."""

from types import SimpleNamespace

from algui.learners.base import Abilities
from algui.session import check_policy


def first_start(rows, error_after, earlier=()):
    """The number of answers at which a round for 95% begins; None if it never does."""

    def ready(answers):
        accuracy = 1 - error_after(answers)
        learner = SimpleNamespace(
            can=Abilities(), classes=2, pool=range(rows), expected_accuracy=accuracy
        )
        return check_policy.ready(learner, 0.95, answers, earlier)

    return next(filter(ready, range(min(rows, 5000))), None)


def test_the_better_the_learner_the_sooner_the_checks():
    starts = [first_start(100_000, lambda _, e=error: e) for error in (0, 0.01, 0.02, 0.03)]
    assert starts == sorted(set(starts))
    assert starts[0] < 20


def test_an_estimate_that_is_stuck_just_too_high_is_put_to_the_test_in_a_large_pool():
    assert 200 < first_start(100_000, lambda _: 0.07) < 1000


def test_a_small_pool_that_cannot_be_learned_spends_no_risk_early():
    assert first_start(1000, lambda answers: 0.3 * (1 - answers / 1000)) > 800


def test_a_failed_round_is_followed_by_more_learning():
    assert first_start(10_000, lambda _: 0, [SimpleNamespace(answered=100)]) > 150
