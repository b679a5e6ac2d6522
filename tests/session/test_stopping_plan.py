"""The planned test, held against enumeration and against a draw-by-draw sum of its chances."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui.session.checks import most_wrong
from algui.session.stopping_plan import draws_needed, proven_bound
from tests.session.draws import orders


def chance_of_a_false_claim(needed, population, goal, wrong):
    """Follows the chance of each number found, one draw at a time."""
    found = np.arange(wrong - goal)  # With more found, the claim is true.
    going_on, stopped = (found == 0).astype(float), 0.0
    stops = {draws: k for k, draws in enumerate(needed[: len(found)].tolist())}
    for drawn in range(max(stops, default=0)):
        finds = going_on * (wrong - found) / (population - drawn)
        going_on = going_on - finds + np.append(0, finds[:-1])
        if (most := stops.get(drawn + 1)) is not None:
            stopped += going_on[: most + 1].sum()
            going_on[: most + 1] = 0
    return stopped


@pytest.mark.parametrize(
    ("population", "goal"), [(30, 0), (60, 20), (330, 17), (400, 44), (2_000, 100), (10**6, 50_000)]
)
@pytest.mark.parametrize("risk", [0.045, 0.002])
def test_no_number_of_wrong_rows_gives_a_false_claim_more_often_than_the_risk(
    population, goal, risk
):
    needed = draws_needed(population, goal, risk, 64)
    assert (np.diff(needed) > 0).all()
    counts = [goal + 1 + k for k in (0, 1, 2, 3, 8, 20, 63, 100) if goal + k < population]
    chances = [chance_of_a_false_claim(needed, population, goal, wrong) for wrong in counts]
    assert max(chances) <= risk * (1 + 1e-6)
    assert max(chances) > 0.75 * risk or goal == 0


def test_the_longest_plan_keeps_to_the_risk():
    needed = draws_needed(8_000, 1_000, 0.045, 1_024)
    assert 0.04 < chance_of_a_false_claim(needed, 8_000, 1_000, 1_001 + 1_023) <= 0.045


@pytest.mark.parametrize(("population", "goal"), [(330, 17), (400, 44)])
def test_a_plan_that_ignores_its_earlier_stops_fails_the_same_sum(population, goal):
    def enough(drawn, found):
        return most_wrong(population, drawn, found, 0.955) <= goal + found

    needed = [next(n for n in range(k + 1, population) if enough(n, k)) for k in range(6)]
    assert chance_of_a_false_claim(np.array(needed), population, goal, goal + 6) > 0.06


@pytest.mark.parametrize(("population", "wrong", "goal"), [(20, 3, 2), (16, 4, 2), (18, 5, 3)])
@pytest.mark.parametrize("risk", [0.05, 0.2])
def test_the_bound_is_rarely_too_low_even_if_the_first_row_was_seen_to_be_right(
    population, wrong, goal, risk
):
    runs = [draws for draws in orders(population, wrong) if not draws[0]]
    bounds = [proven_bound(draws, population, goal, risk) for draws in runs]
    assert 0 < np.mean([bound is not None and bound < wrong for bound in bounds]) <= risk


@given(st.lists(st.booleans(), min_size=1, max_size=40), st.integers(0, 30), st.data())
def test_the_bound_never_falls_if_a_draw_is_called_wrong_or_the_draws_end_sooner(draws, goal, data):
    def bound(wrong):
        proven = proven_bound(np.array(wrong, np.bool_), 40, goal, 0.2)
        return np.inf if proven is None else proven

    place = data.draw(st.integers(0, len(draws) - 1))
    assert bound([*draws[:place], True, *draws[place + 1 :]]) >= bound(draws)
    assert bound(draws[:place]) in (bound(draws), np.inf)


def test_saved_certificates_keep_their_plan():
    """If this fails, the file format has changed."""
    assert draws_needed(2_000, 100, 0.04, 4).tolist() == [67, 119, 162, 193]
    assert draws_needed(10**6, 50_000, 0.04, 4).tolist() == [78, 117, 165, 211]
