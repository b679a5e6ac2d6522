from collections import Counter
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui import InputError, Pool, Session, read_pool
from algui.pools.encoders.pictures import picture_path
from algui.pools.encoding import coordinates_like, encoded_pool, joined
from algui.pools.items import Items

TABLE = {"age": [20, 30, 70, 30], "town": ["a", "b", "a", "b"]}
SMALL = st.lists(st.integers(0, 3), min_size=1, max_size=8)


def test_columns_are_found_by_name_and_nothing_is_fitted_again():
    pool = Pool.from_table(TABLE)
    other = Pool.from_table({"extra": [0, 1], "Town": ["a", "b"], "age": [70, 30]})
    assert np.array_equal(coordinates_like(pool, other), pool.coordinates[[2, 1]])
    with pytest.raises(InputError, match=r"lack columns .*: town\. They have: age"):
        coordinates_like(pool, Pool.from_table({"age": [1]}))


def test_raw_pools_go_by_name_and_arrays_by_position():
    pool = Pool([[1, 2]], ["a", "b"])
    assert coordinates_like(pool, Pool([[3, 4]], ["b", "a"])).tolist() == [[4, 3]]
    assert coordinates_like(pool, Pool([[3, 4]])).tolist() == [[3, 4]]
    assert coordinates_like(pool, Items(header=("b", "a"), rows=[("3", "4")])).tolist() == [[4, 3]]
    for other in (Pool([[3, 4]], ["a", "c"]), Pool([[3, 4, 5]])):
        with pytest.raises(InputError, match="lack columns"):
            coordinates_like(pool, other)


def test_a_list_of_texts_fits_the_one_text_column():
    pool = Pool.from_table({"message": ["good food here", "slow service"]}, encoder="words")
    grown = joined(pool, Pool.from_texts(["ok"], encoder="words"))
    assert list(grown.items.rows)[1:] == [("slow service",), ("ok",)]


@given(SMALL, SMALL, st.booleans())
def test_each_row_ends_as_often_as_in_the_pool_that_has_it_more(first, second, with_items):
    def make(values):
        return Pool.from_table({"v": values}) if with_items else Pool(values)

    pool = joined(make(first), make(second))
    values = pool.coordinates.ravel().tolist()
    assert values[: len(first)] == first
    assert Counter(values) == Counter(first) | Counter(second)
    assert joined(pool, make(second)) is pool
    assert not with_items or [row[0] for row in pool.items.rows] == values


def test_rows_that_differ_only_in_their_id_are_new_and_new_columns_are_kept():
    pool = Pool.from_table({"id": [1, 2], "v": [5, 6]})
    grown = joined(pool, Pool.from_table({"note": ["a", "b"], "v": [6, 6], "id": [2, 3]}))
    assert grown.items.header == ("id", "v", "note")
    assert list(grown.items.rows) == [(1, 5, ""), (2, 6, ""), (3, 6, "b")]


def test_an_array_joins_a_table():
    grown = joined(Pool.from_table({"id": [1], "a": [5], "b": [6]}), Pool([[5, 6], [7, 8]]))
    assert list(grown.items.rows) == [(1, 5, 6), ("", 7, 8)]


def test_another_decimal_mark_is_converted():
    pool = encoded_pool(Items(header=("v",), rows=[("1.5",)], features=(0,)))
    grown = joined(pool, Items(header=("v",), rows=[("1,5",), ("2,5",)], decimal_mark=","))
    assert list(grown.items.rows) == [("1.5",), ("2.5",)]
    assert grown.coordinates.tolist() == [[1.5], [2.5]]


def test_pictures_from_another_folder_are_still_found(tmp_path, noise):
    paths = [noise(name, seed) for seed, name in enumerate(["a/1.png", "a/2.png", "b/1.png"])]
    items = Items(header=("image",), rows=[("1.png",), ("2.png",)], folder=tmp_path / "a")
    pool = encoded_pool(replace(items, features=(0,)), encoder="pixels")
    more = replace(items, rows=[("1.png",), ("../a/2.png",)], folder=tmp_path / "b")
    grown = joined(pool, more)
    assert [picture_path(cell, grown.items.folder) for (cell,) in grown.items.rows] == paths
    assert joined(grown, more) is grown


def test_a_subfolder_that_is_there_already_adds_nothing(tmp_path, noise):
    noise("all/cats/1.png", 1), noise("all/dogs/1.png", 2)
    pool = read_pool(tmp_path / "all", encoder="pixels")
    assert joined(pool, read_pool(tmp_path / "all" / "cats", encoder="pixels")) is pool


def test_rows_that_a_spreadsheet_has_spelled_anew_are_not_doubled():
    pool = Pool.from_table({"ok": [True], "day": [datetime(2020, 1, 2)], "price": [1.5]})
    again = {"ok": ["TRUE", "TRUE"], "day": ["2020-01-02"] * 2, "price": ["1.50", "15.0"]}
    assert [row[2] for row in joined(pool, Pool.from_table(again)).items.rows] == [1.5, "15.0"]


def test_a_word_in_place_of_a_number_is_not_filled_silently():
    pool = Pool.from_table(TABLE)
    with pytest.warns(UserWarning, match="In age, 'old' .* could not be read as a number"):
        filled = coordinates_like(pool, Pool.from_table({"age": ["old"], "town": ["b"]}))
    assert np.array_equal(filled, pool.coordinates[[1]])


def test_a_session_adds_and_predicts_rows_under_the_first_encoding():
    texts = ["the food was good", "good food here", "the train is late", "a late night train"]
    session = Session(Pool.from_texts(texts, encoder="words"), classes=["food", "travel"])
    session.answer(0, "food")
    session.answer(2, "travel")
    more = Pool.from_texts(["my late train", "such good food", texts[0]], encoder="words")
    assert session.predict(more).tolist() == [1, 0, 0]
    before = session.pool.coordinates
    session.add_rows(more)
    assert (len(session.pool), session.labels[[0, 2]].tolist()) == (6, [0, 1])
    assert np.array_equal(session.pool.coordinates[:4], before)
    with pytest.raises(InputError, match="lack columns that were learned from: text"):
        session.add_rows(Pool.from_table(TABLE))
