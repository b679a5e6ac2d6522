import math

import numpy as np
import pytest
from hypothesis import given

from algui.errors import InputError
from algui.pools.items import Items
from algui.pools.pool import About, Pool, Shape
from algui.session import edits, pool_edits
from algui.session.shapes import Grain, can_reshape, place, reshape, shape_of
from algui.session.state import State
from tests import brute


def convex(state):
    m = len(state.pool.points)
    return state.root.size == m * (m - 1) + 2


def test_placed_coordinates_are_as_short_as_the_zoom_allows():
    position = np.array([0.123456789, 45678.9])
    assert place(Pool([]), position, Grain((0.004, 30))).tolist() == [0.123, 45680]
    assert place(Pool([]), position, Grain((2e-6, 0.5))).tolist() == [0.123457, 45678.9]
    assert place(Pool([]), position).tolist() == position.tolist()


def test_snapping_gives_the_decimal_of_the_grid_line():
    grain = Grain((0.001, 0.001), grid=(0.1, 0.05))
    assert place(Pool([]), np.array([0.31, -0.36]), grain).tolist() == [0.3, -0.35]


def test_a_line_holds_its_points():
    position, grain = np.array([2.26, 5]), Grain((0.1, 0.1))
    assert place(Pool([], about=About(shape=Shape.LINE)), position, grain).tolist() == [2.3, 0]
    assert place(Pool([1, 2]), position, grain).tolist() == [2.3]


def test_points_heaped_on_one_spot_of_the_circle_stay_in_convex_position():
    state = reshape(State(Pool([])), Shape.CIRCLE)
    for _ in range(40):
        state = pool_edits.add_rows(state, [place(state.pool, np.array([-3.0, 0.001]))])
    assert len(state.pool.points) == 40
    assert np.hypot(*state.pool.points.T) == pytest.approx(1)
    assert state.pool.points[:, 0].max() < -0.999
    assert convex(state)


def test_a_moving_point_does_not_push_itself_away():
    pool = Pool([[1, 0], [0, 1]], about=About(shape=Shape.CIRCLE))
    assert place(pool, np.array([2.0, 0]), moving=0).tolist() == [1, 0]
    assert place(pool, np.array([2.0, 0]), moving=1).tolist() != [1, 0]
    assert place(pool, np.array([-1, 0.05]), Grain((0.01,) * 2, (0.2,) * 2)).tolist() == [-1, 0]


def test_a_full_circle_says_so():
    angles = np.linspace(0, math.tau, 3000)
    pool = Pool(np.c_[np.cos(angles), np.sin(angles)], about=About(shape=Shape.CIRCLE))
    with pytest.raises(InputError, match="full"):
        place(pool, np.array([1.0, 1.0]))


@given(brute.awkward_pools(min_size=1))
def test_switching_shape_keeps_points_apart_and_keeps_the_answers(rows):
    state = edits.answer(State(Pool([*rows, (None, 1)])), 0, True)
    for shape in (Shape.CIRCLE, Shape.LINE, Shape.CIRCLE, Shape.PLANE):
        before, state = state, reshape(state, shape)
        assert shape_of(state.pool) is shape
        assert state.answers == before.answers
        assert state.pool.point_of_row.tolist() == before.pool.point_of_row.tolist()
        assert state.root.size == 2 * len(state.pool.points) if shape == "line" else convex(state)


def test_thresholds_become_lines_in_the_plane():
    state = reshape(State(Pool([3, 1, 2], about=About(hypotheses="thresholds"))), Shape.PLANE)
    assert state.pool.points.tolist() == [[3, 0], [1, 0], [2, 0]]
    assert state.root.size == 6


def test_measurements_cannot_be_reshaped():
    pool = Pool([[1, 2]], items=Items(header=("a", "b"), rows=[("1", "2")], features=(0, 1)))
    assert not can_reshape(pool)
    with pytest.raises(InputError, match="drawn on the canvas"):
        reshape(State(pool), Shape.CIRCLE)
