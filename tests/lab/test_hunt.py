import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algui import InputError, Pool
from algui.lab import climb, moves, objectives
from algui.lab.hunt import hunt
from algui.lab.objectives import OBJECTIVES, score
from algui.session.state import State
from tests import brute


@pytest.fixture
def thread():
    with ThreadPoolExecutor(1) as executor:
        yield executor


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("prior", ["uniform", "volume", "margin"])
def test_a_find_has_small_whole_coordinates_and_its_true_value(objective, prior, thread):
    find = hunt(5, objective=objective, prior=prior, steps=8, executor=thread)
    assert len(set(find.points)) == 5
    assert all(type(n) is int and 0 <= n <= 20 for point in find.points for n in point)
    again = score(State(find.pool).root.table(), OBJECTIVES[objective])
    assert float(again.value) == pytest.approx(float(find.value), rel=1e-6)
    assert find.steps == 8


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 2), min_size=3, max_size=7, unique=True))
def test_a_climb_lists_the_same_labelings_as_brute_force(points):
    listed = moves.line_labelings(np.array(points)).matrix.tolist()
    assert sorted(map(tuple, listed)) == sorted(map(tuple, brute.labelings(points)))


@pytest.mark.parametrize("objective", ["gap", "gap-best"])
@pytest.mark.parametrize("symmetry", ["MIRROR", "HALF_TURN", "THIRD_TURN", "TWO_MIRRORS"])
def test_trying_one_first_query_of_each_orbit_changes_no_score(symmetry, objective):
    goal, group = OBJECTIVES[objective], getattr(moves, symmetry)
    for size in range(6, 11):
        points, _ = moves.random_pool(size, group, 5, np.random.default_rng(size))
        table, firsts = moves.line_labelings(points), moves.distinct_under(group, points)
        assert len(firsts) < size or (symmetry, size) == ("THIRD_TURN", 8)
        full = score(State(Pool(points)).root.table(), goal)
        assert score(table, goal, 0, firsts) == full
        assert score(table, goal, full.rank - 1e-9, firsts) == full
        assert score(table, goal, full.rank + 1e-6, firsts) is None


def test_steps_repeat_on_any_executor_and_own_processes_end(thread):
    alone = hunt(7, steps=120, seed=3, executor=thread, workers=1)
    assert hunt(7, steps=120, seed=3, workers=2) == alone
    assert not multiprocessing.active_children()
    assert hunt(7, steps=120, seed=4, executor=thread).points != alone.points
    assert thread.submit(int).result() == 0


def test_the_hunt_climbs_to_the_largest_gap_of_eight_points_in_general_position(thread):
    seen = []

    def watch(find):
        seen.append(find.value)
        if find.value >= Fraction(350, 342):
            raise KeyboardInterrupt

    find = hunt(8, steps=4_800, executor=thread, workers=1, on_best=watch)
    assert seen == sorted(set(seen))
    assert find.value == seen[-1] >= Fraction(350, 342)


def test_the_worst_depth_reaches_every_point(thread):
    assert hunt(5, objective="depth", steps=60, executor=thread).value == 5


def test_a_hunt_in_seconds_ends_with_a_find_however_short(thread):
    done = []
    assert hunt(6, seconds=1e-3, executor=thread, progress=done.append).steps >= 1
    assert done[-1] == 1


def test_a_gap_that_takes_too_long_to_prove_is_never_reported(thread, monkeypatch):
    monkeypatch.setattr(objectives, "PROOF_STEPS", 1)
    with pytest.raises(InputError, match="could not prove"):
        hunt(12, steps=2, executor=thread)


def test_a_climb_whose_first_pool_is_too_slow_to_prove_starts_elsewhere(monkeypatch):
    tried = []
    monkeypatch.setattr(climb, "Pool", lambda points: tried.append(points) or Pool(points))
    monkeypatch.setattr(climb, "score", lambda *_: None)
    climb.Climb(8, OBJECTIVES["gap"], "margin", seed=0, number=0, length=3).advance(60)
    first, *later = (np.diff(points, axis=0) for points in tried)
    assert [np.any(first != other, axis=1).sum() > 4 for other in later] == [True, True]


def test_progress_cancels(thread):
    def cancel(done):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        hunt(6, seconds=600, executor=thread, progress=cancel)


@pytest.mark.skipif(os.name != "posix", reason="reads the pipe that the workers inherit")
def test_killing_the_owner_ends_its_workers():
    script = "from algui.lab.hunt import hunt; hunt(6, seconds=30, workers=1, on_best=print)"
    with subprocess.Popen(
        [sys.executable, "-uc", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as owner:
        assert owner.stdout.readline().startswith(b"Find")
        owner.kill()
        # The output ends only when every process that inherited it is gone.
        owner.communicate(timeout=20)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"points": 2}, "points must be a whole number, 3 or more"),
        ({"points": 8.5}, "points must be a whole number"),
        ({"points": 500}, "Too many points for the objective gap: 500"),
        ({"objective": "luck"}, "no objective 'luck'. Choose from: gap"),
        ({"prior": "flat"}, "no prior 'flat'"),
        ({"prior": [1, 2]}, "prior by name"),
        ({"seconds": 1, "steps": 1}, "only one"),
        ({"seconds": float("nan")}, "seconds must be a number above 0"),
        ({"steps": 0}, "steps must be a whole number, 1 or more"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "workers must be"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message):
    with pytest.raises(InputError, match=message):
        hunt(**{"points": 8} | options)
