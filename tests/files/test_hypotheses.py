from fractions import Fraction

import pytest

from algui import InputError, Session
from algui.files.tables.hypotheses import read_weights
from algui.files.tables.reading import read_pool

TABLE = "name,a,b,c,weight\nh1,0,0,1,0.1\nh2,0,1,1,0.2\nh3,0,0,1,0.3\nh4,1,1,1,0.2\n"


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.upper().replace("H1", "h1").replace("H3", "h3"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace("0.", "").replace("2\n", "2/1\n"),
        "My class\n\n" + TABLE.replace("name", ""),
    ],
)
def test_identical_hypotheses_merge_and_add_their_weights(write, text):
    table = read_pool(write(text), hypotheses="table").table
    assert table.matrix.astype(int).tolist() == [[0, 0, 1], [0, 1, 1], [1, 1, 1]]
    assert (table.weights / table.weights.sum()).tolist() == [0.5, 0.25, 0.25]
    assert table.names[0] == "h1 = h3"


@pytest.mark.parametrize("text", ["0,0,1\n0,1,1\n1,1,1\n", "0 0 1\n0 1 1\n1 1 1\n"])
def test_a_bare_matrix_is_played_by_its_columns(write, text):
    session = Session(read_pool(write(text), hypotheses="table"))
    while (row := session.next_query()) is not None:
        session.answer(row, row > 0)
    assert session.labels.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.3", "-0.3", r"line 4, column 5 \(weight\): '-0.3' is negative"),
        ("0.3", "", r"line 4, column 5 \(weight\)"),
        ("0.3", "1/0", r"line 4, column 5 \(weight\): '1/0' is not a number"),
        ("h2,0,1", "h2,0,2", r"line 3, column 3 \(b\): a table holds 0 or 1"),
        ("h2,0,1", "h2,0,yes", r"line 3, column 3 \(b\): 'yes'"),
        ("h1,0,0,1", "h1,a,b,c", r"line 2, column 2 \(a\)"),
        ("h2,0,1,1,0.2", "h2,0,1", r"line 3, column 4 \(c\).*short"),
        ("h4,1,1,1,0.2", "h4,1", r"line 5, column 3 \(b\).*short"),
        ("h4,1,1,1,0.2", "h4", r"line 5, column 2 \(a\).*short"),
        ("h2,0,1,1", "h2,0,1,1,1", "line 3 has 6 cells where the table has 5"),
    ],
)
def test_a_fault_in_a_table_gets_its_place(write, old, new, message):
    with pytest.raises(InputError, match=f"table.csv, {message}"):
        read_pool(write(TABLE.replace(old, new)), hypotheses="table")


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n0,1,1\n1,1,1\n1,0,1\n",
        "0\n0,1,1\n1,1,1\n1,0,1\n",
        "0,1,1,1\n0,1,1\n1,1,1\n",
        "0,1,1\n1,1,1\n1\n",
        "0,1,x\n0,1,1\n1,1,1\n",
        "0,1,2\n0,1,1\n1,1,1\n",
    ],
)
def test_a_faulty_first_or_last_row_is_no_title_or_footnote(write, text):
    with pytest.raises(InputError, match=r"line \d"):
        read_pool(write(text), hypotheses="table")


def test_a_table_needs_a_hypothesis_with_weight(write):
    with pytest.raises(InputError, match="no weight above zero"):
        read_pool(write("a,weight\n1,0\n0,0\n"), hypotheses="table")
    with pytest.raises(InputError, match="a row for each hypothesis"):
        read_pool(write("a,b\n"), hypotheses="table")


def test_weights_mean_what_was_typed(write):
    assert read_weights(write("0.1\n0.2\n")) == (Fraction(1, 10), Fraction(1, 5))
    assert read_weights(write("n,weight\n1,1/3\n2,1\n")) == (Fraction(1, 3), 1)
    assert read_weights(write("1/3\n2/3\n")) == (Fraction(1, 3), Fraction(2, 3))
