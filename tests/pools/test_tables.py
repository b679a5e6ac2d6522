import datetime
import json
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from algui import InputError, Pool
from algui.pools.dates import date_formats, seconds
from algui.pools.encoders.fitted import Encoding
from algui.pools.encoding import coordinates_like, name_vectors
from algui.pools.kinds import kind_of

SENTENCES = [f"the {a} {b} was here" for a in ("red", "old", "wet") for b in ("cat", "dog", "bus")]


def mixed(rows=60):
    rng = np.random.default_rng(0)
    return {
        "year": rng.integers(1900, 2020, rows),
        "price": np.where(np.arange(rows) % 10, rng.random(rows), np.nan),
        "size": rng.normal(size=rows) * 1e6,
        "town": rng.choice(["Oslo", "Lima", "Pune"], rows),
        "day": pd.date_range("2020-01-01", periods=rows, freq="17h"),
        "vector": list(rng.normal(size=(rows, 20)) * 100),
        "text": [f"{SENTENCES[row % 9]} {row}" for row in range(rows)],
    }


@pytest.mark.parametrize(
    ("cells", "name", "kind"),
    [
        (["1,5", "", "NA", "$3"], "", "number"),
        (["Yes", "no", ""], "", "boolean"),
        ([True, False], "", "boolean"),
        (["N", "F", "N"], "near or far", "category"),
        (["https://example.org/1.jpg", "https://example.org/2.jpg"], "", "id"),
        (["9:00-10:30", "9:00-10:30"], "", "category"),
        (["M", "F", "F"], "", "category"),
        (["not at all likely"] * 20 + ["very likely"] * 20, "", "category"),
        (["2020-01-31", "2021-02-03T10:00:00Z"], "", "date"),
        (["31/01/2020 10:15", "01/02/2020 9:00"], "", "date"),
        ([datetime.date(2020, 1, 1)], "", "date"),
        (SENTENCES, "", "text"),
        (["这家餐厅的菜很好吃", "服务太慢了不会再来"], "", "text"),
        (["a/b.JPG", "c.png"], "image_id", "picture"),
        (["[1, 2.5]", "[3e-2 4]"], "", "vector"),
        (["1", "2", "3"], "PassengerId", "id"),
        (["1", "2", "3"], "paid", "number"),
        (["A-17", "B-203", "C-9"], "ticket", "id"),
        (["", "NA"], "", "empty"),
    ],
)
def test_the_kind_of_a_column(cells, name, kind):
    assert kind_of(cells, name) == kind


def test_numbers_alone_stay_as_they_are():
    pool = Pool.from_table({"a": [1, 2], "b": [10.5, 0]})
    assert pool.encoding is None
    assert pool.coordinates.tolist() == [[1, 10.5], [2, 0]]
    with pytest.warns(UserWarning, match="1 of 2 rows"):
        assert Pool.from_table({"a": [1, None]}).unusable_rows.tolist() == [1]


def test_a_gap_gets_the_median_and_a_flag():
    pool = Pool.from_table({"a": [1, 2, 9, None]}, missing="fill")
    assert pool.columns == ("a", "a is missing")
    assert pool.coordinates[3, 0] == pool.coordinates[1, 0]
    assert pool.coordinates[:, 1].tolist() == [0, 0, 0, 1]
    with pytest.raises(InputError, match="cannot be moved"):
        pool.check_movable()


def test_skip_leaves_out_the_rows_with_any_gap():
    with pytest.warns(UserWarning, match="2 of 4 rows"):
        pool = Pool.from_table({"a": [1, None, 3, 4], "b": ["x", "y", None, "x"]}, missing="skip")
    assert pool.unusable_rows.tolist() == [1, 2]


def test_a_stray_word_among_numbers_is_noted():
    pool = Pool.from_table({"a": [*map(str, range(40)), "ten"]}, missing="fill")
    assert pool.notes == ("In a, 'ten' (row 40) could not be read as a number.",)


def test_spellings_of_a_category_agree_and_rare_values_are_grouped():
    cells = ["Red", "red ", "blue", "blue"] * 10 + list("abcdefghijkl")
    pool = Pool.from_table({"c": cells})
    assert pool.columns == ("c=blue", "c=red")
    assert len(pool.points) == 3


def test_the_day_comes_first_if_any_date_says_so():
    pool = Pool.from_table({"d": ["01/02/2020", "02/01/2020", "13/01/2020"]})
    assert pool.coordinates[:, 0].argsort().tolist() == [1, 2, 0]
    assert "month first" in Pool.from_table({"d": ["01/02/2020", "02/01/2020"]}).notes[0]


@pytest.mark.parametrize(
    "cell",
    [
        "2020-06-01T18:05:00Z",
        "2020-06-01 18:05:00 UTC",
        "2020-06-01 10:05:00 -0800",
        "2020-6-1 6:05 PM",
        "Mon, 01 Jun 2020 23:35:00 +0530",
        "1.6.2020 18:05",
        "June 1, 2020, 6:05pm",
    ],
)
def test_spellings_of_one_moment(cell):
    moment = datetime.datetime(2020, 6, 1, 18, 5, tzinfo=datetime.UTC)
    assert seconds(cell, date_formats([cell])[0]) == moment.timestamp()


def test_a_data_frames_decimal_commas_are_read():
    frame = pd.DataFrame({"a": ["4,1", "7", "1.234,5"], "b": [0.5, 1, 2]})
    assert Pool.from_table(frame).coordinates.tolist() == [[4.1, 0.5], [7, 1], [1234.5, 2]]


@pytest.mark.parametrize("column", [np.array([np.inf, 1]), [10**400, 1]])
def test_an_endless_number_is_a_gap_with_a_note(column):
    assert "(row 0) could not be read" in Pool.from_table({"a": column}, missing="fill").notes[0]


def test_nested_dicts_become_dotted_columns():
    pool = Pool.from_table([{"user": {"age": 30}, "n": 1}, {"n": 2, "user": {"age": 40}}])
    assert (pool.columns, pool.coordinates.tolist()) == (("user.age", "n"), [[30, 1], [40, 2]])


def test_names_of_absent_pictures_do_not_spoil_a_table():
    pool = Pool.from_table({"file": ["absent1.png", "absent2.png"], "area": [3, 4]})
    assert pool.columns == ("area",)
    assert "pictures were not found: file" in pool.notes[0]
    with pytest.raises(InputError, match="No picture could be read"):
        Pool.from_table({"file": ["absent1.png", "absent2.png"]}, encoder="pixels")


def test_vectors_keep_their_scale_up_to_the_limit():
    vectors = np.random.default_rng(0).normal(size=(3, 4096))
    pool = Pool.from_table({"v": [*vectors, None]})
    assert np.array_equal(pool.coordinates[:3], vectors)
    assert np.allclose(pool.coordinates[3], vectors.mean(axis=0))


def test_a_vector_that_never_varies_is_not_blown_up():
    pool = Pool.from_table({"v": [[0.1, 0.7]] * 7, "n": range(7)})
    assert np.abs(pool.coordinates).max() < 2


def test_each_text_column_gets_an_equal_share():
    table = {"subject": SENTENCES, "body": [f"{text} {text[::-1]} " * 30 for text in SENTENCES]}
    pool = Pool.from_table(table, encoder="words")
    variances = pool.coordinates.var(axis=0)
    shares = [variances[[c.startswith(name) for c in pool.columns]].sum() for name in table]
    assert shares == pytest.approx([1, 1])
    assert pool.items.text_column == 1


def test_no_kind_drowns_the_others():
    pool = Pool.from_table(mixed(), encoder="words")
    variances = pool.coordinates.var(axis=0)
    groups = ("year", "price", "size", "day"), ("town",), ("vector",), ("text",)
    shares = [variances[[c.startswith(group) for c in pool.columns]].sum() for group in groups]
    assert sum(shares) == pytest.approx(variances.sum())
    assert max(shares) < 4 * min(shares)


def test_every_dtype_of_pandas():
    frame = pd.DataFrame(
        {
            "int": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "grade": pd.Categorical([1, 2, None]),
            "when": pd.to_datetime(["2020-01-01", None, "2020-01-03"]).tz_localize("Asia/Tokyo"),
            "took": pd.to_timedelta([1, None, 5], unit="h"),
            "month": pd.period_range("2020-01", periods=3, freq="M"),
            "band": pd.cut([1, 1, 9], 2).astype(str),
            "word": pd.array(["a", None, "a"], "string"),
            "money": [Decimal("1.5"), None, Decimal(2)],
            7: np.array([1, 2, 3], np.float16),
        },
        index=[5, 5, 9],
    )
    pool = Pool.from_table(frame)
    kinds = {name: str(part.kind) for part in pool.encoding.parts for name in part.columns}
    kinds.pop("band")
    assert kinds == {
        **dict.fromkeys(["int", "money", "7"], "number"),
        **dict.fromkeys(["when", "took", "month"], "date"),
        **dict.fromkeys(["grade", "word"], "category"),
        "flag": "boolean",
    }
    assert (len(pool.points), pool.notes) == (3, ())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Pool.from_texts("one text"), "list of texts"),
        (lambda: Pool.from_texts([]), "no rows"),
        (lambda: Pool.from_texts(["", None], encoder="words"), "all its cells are blank"),
        (lambda: Pool.from_texts(["a"], encoder="pixels"), "cannot encode texts"),
        (lambda: Pool.from_texts(["a"], encoder="wrods"), "'wrods' is not words"),
        (lambda: Pool.from_texts(["a"], encoder=3), "a name, a folder or a function"),
        (lambda: Pool.from_texts(["a", "b"], encoder=lambda t: [[1]]), "one vector for each"),
        (lambda: Pool.from_texts(["a"], missing="drop"), "fill or skip"),
        (lambda: Pool.from_images([np.zeros((2, 2))]), "item 0 is a ndarray"),
        (lambda: Pool.from_images(["absent.png"], encoder="pixels"), "No picture could be read"),
        (lambda: Pool.from_table({"a": [1], "b": [1, 2]}), "differ in length"),
        (lambda: Pool.from_table({"a": [1]}, ["b"]), "no column 'b'"),
        (lambda: Pool.from_table({"id": [1, 2]}), "no column to learn from"),
        (lambda: Pool.from_table({"v": [[1, 2], [1, 2, 3]]}), "row 1 has 3"),
        (lambda: Pool.from_table({"v": [np.zeros(4097)]}), "the limit is 4,096"),
        (lambda: Pool.from_table([1, 2]), "data frame"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_saved_encoding_repeats_the_coordinates():
    pool = Pool.from_table(mixed(), encoder="words")
    fields, arrays = pool.encoding.to_plain()
    assert all(array.dtype != object for array in arrays.values())
    opened = pool.replace(encoding=Encoding.from_plain(json.loads(json.dumps(fields)), arrays))
    assert np.array_equal(coordinates_like(opened, pool.items), pool.coordinates)
    with pytest.raises(InputError, match="newer"):
        Encoding.from_plain(fields | {"version": 2}, arrays)
    with pytest.raises(InputError, match="damaged"):
        Encoding.from_plain(fields, {})


def test_a_function_must_be_given_again_and_be_the_same():
    def counts(texts):
        return [[len(text), text.count("a")] for text in texts]

    pool = Pool.from_texts(["a cat", "banana"], encoder=counts)
    more = Pool.from_texts(["aa"], encoder=counts)
    assert coordinates_like(pool, more.items).tolist() == [[2, 2]]
    opened = pickle.loads(pickle.dumps(pool))
    assert coordinates_like(opened, more).tolist() == [[2, 2]]
    with pytest.raises(InputError, match="Python function"):
        coordinates_like(opened, more.items)
    with pytest.raises(InputError, match="other vectors"):
        coordinates_like(opened, more.items, encoder=lambda texts: np.ones((len(texts), 2)))


def test_another_function_is_noticed_among_gaps_and_stray_words():
    table = {"n": ["many", *range(28)], "text": [None] * 20 + SENTENCES}
    pool = Pool.from_table(table, encoder=lambda some: [[t.count("d"), 1] for t in some])
    with pytest.raises(InputError, match="other vectors"):
        coordinates_like(pool, pool.items, encoder=lambda some: [[t.count("e"), 1] for t in some])


@pytest.mark.parametrize(
    "texts",
    [
        ["das Essen war sehr gut", "gutes Essen", "der Zug hat Verspätung"],
        ["这家餐厅很好吃", "餐厅的菜好吃", "火车晚点了"],
        ["🙂🙂", "🙂 \ud800", "🚂"],
    ],
)
def test_words_suits_any_language(texts):
    pool = Pool.from_texts(texts, encoder="words")
    first, similar, other = pool.coordinates
    assert first @ similar > first @ other + 0.05
    assert name_vectors(pool, ["food"]) is None
