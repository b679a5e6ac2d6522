import doctest
from decimal import Decimal
from fractions import Fraction
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from algui import InputError, Pool

VALUES = st.sampled_from([0.0, -0.0, 1.0, -1.0, 2.0, 0.5, None])


@given(st.lists(st.tuples(VALUES, VALUES), max_size=25))
def test_rows_at_one_position_are_one_point(rows):
    pool = Pool(rows)
    positions = list(dict.fromkeys(row for row in rows if None not in row))
    assert list(map(tuple, pool.points.tolist())) == positions
    assert pool.point_of_row.tolist() == [-1 if None in r else positions.index(r) for r in rows]
    assert pool.first_row.tolist() == [rows.index(position) for position in positions]
    assert pool.multiplicity.tolist() == [rows.count(position) for position in positions]
    assert pool.unusable_rows.tolist() == [n for n, row in enumerate(rows) if None in row]


def test_a_masked_value_is_missing():
    assert Pool(np.ma.masked_equal([[1, 2], [3, -99]], -99)).unusable_rows.tolist() == [1]


def test_a_data_frames_missing_value_is_missing():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"a": [1, 2], "b": pandas.array([1, None], dtype="Int64")})
    assert Pool(frame).unusable_rows.tolist() == [1]


def test_a_pool_is_its_own_copy():
    rows = np.zeros((2, 2))
    pool = Pool(rows)
    rows[0, 0] = 9
    assert pool.coordinates[0, 0] == 0
    with pytest.raises(ValueError, match="read-only"):
        pool.coordinates[0, 0] = 1


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 1], [2, "tall"]], "Row 1, column 2 is 'tall'"),
        ([[0, 1], [np.inf, 1]], "Row 1, column 1 is infinite"),
        ([[0, 1], [2]], "2 in row 0, 1 in row 1"),
        ([[0, 1], [2, [3]]], "flat list"),
        (csr_array(np.eye(2)), "toarray"),
        ([[1j, 2]], "real numbers"),
        (np.zeros((2, 2, 2)), r"shape is \(2, 2, 2\)"),
        (np.broadcast_to(0.0, (10**9, 2)), "Too many rows"),
        (np.zeros((1, 4097)), "Too many feature columns"),
    ],
)
def test_bad_points_name_the_place_and_cause(rows, message):
    with pytest.raises(InputError, match=message):
        Pool(rows)


def test_a_copy_shares_the_coordinates_and_their_grouping():
    pool = Pool([[0, 0], [0, 0]], ["a", "b"], notes=["seen"])
    grouping, twin = pool.point_of_row, pool.replace(columns=["c", "d"])
    assert twin.coordinates is pool.coordinates
    assert twin.point_of_row is grouping
    assert (pool.columns, twin.columns, twin.notes) == (("a", "b"), ("c", "d"), ("seen",))


@pytest.mark.parametrize("value", [Fraction(1, 3), 2**53 + 1, Decimal("0." + "1" * 30)])
def test_rounding_an_exact_number_warns(value):
    with pytest.warns(UserWarning, match="Row 1, column 1: .* was rounded"):
        Pool([[0, 0], [value, 1]])
    with pytest.warns(UserWarning, match="Row 1, column 2: .* was rounded") as caught:
        Pool.from_table({"x": [0, 1], "y": [0, value]})
    assert caught[0].filename == __file__
    assert len(Pool([[Fraction(1, 4), Decimal("0.1")], [2**60, None]])) == 2


def test_points_that_were_on_a_line_before_rounding_warn():
    with pytest.warns(UserWarning, match="1/3 was rounded") as caught:
        Pool([[0, 0], [Fraction(1, 3), Fraction(1, 7)], [7, 3]])
    assert caught[0].filename == __file__


@pytest.mark.parametrize("name", ["cells", "dates", "joining", "kinds", "rows", "scale"])
def test_the_examples_in_docstrings(name):
    results = doctest.testmod(import_module(f"algui.pools.{name}"))
    assert results.attempted
    assert not results.failed
