"""No quote swallows a row: a table reads back whole, or is refused in words."""

import csv
import io
import random

import pytest

from algui import InputError
from algui.files.tables.options import Layout
from algui.files.tables.reading import read_pool
from algui.files.tables.sheet import pasted_sheet, read_sheet

WORDS = ["total", "Total", "Average", "mean", "sum", "Max", "note", "a b", "é", "#1", "12", "it's"]
MARKS = ['"', '"', '""', ",", ", ", ";", "|", " ", "\t", "\n", "\r\n", "\n\n"]


def read_back(text, **layout):
    sheet = pasted_sheet(text, Layout(**layout))
    return [list(sheet.header), *map(list, sheet.rows)]


def random_table(rng, marks):
    """A header and rows, with a column of awkward texts among others and columns of numbers."""

    def cell(name):
        if name in "xy":
            return f"{rng.randint(-999, 999)}.{rng.randint(101, 999)}7"
        pieces = [
            rng.choice(marks if rng.random() < 0.4 else WORDS) for _ in range(rng.randint(0, 3))
        ]
        pieces.insert(rng.randint(0, len(pieces)), rng.choice(WORDS[:8]))
        return "".join(pieces)

    header = ["text", *rng.choice([["x", "y"], ["x"], ["label"], ["label", "x", "y"]])]
    rng.shuffle(header)
    return [header, *([cell(name) for name in header] for _ in range(rng.randint(1, 12)))]


def reads_whole(text, table, quotes):
    """False if the text is refused. Then the option that the refusal names must read it."""
    try:
        rows, refusal = read_back(text), None
    except InputError as error:
        rows, refusal = read_back(text, quotes=quotes), str(error)
    assert refusal is None or ("--quotes" if quotes else "--no-quotes") in refusal, text
    if not quotes:  # A cell that happens to be in quotes cannot be told from a quoted cell.
        rows, table = ([[c.replace('"', "") for c in row] for row in t] for t in (rows, table))
    assert rows == table, text
    return refusal is None


def written(rng):
    table, text = random_table(rng, MARKS), io.StringIO(newline="")
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    options = rng.choice([{}, {}, {"delimiter": rng.choice(";|"), "quoting": quoting}])
    csv.writer(text, rng.choice(["excel", "excel-tab", "unix"]), **options).writerows(table)
    return text.getvalue(), table, True


def joined(rng):
    table = random_table(rng, MARKS[:8])
    return "".join("\t".join(row) + "\n" for row in table), table, False


@pytest.mark.parametrize("make", [written, joined])
def test_a_random_awkward_table_reads_back_whole_or_is_refused(make):
    read = [reads_whole(*make(random.Random(seed))) for seed in range(250)]
    assert sum(read) > 0.95 * len(read)


def notes(count, strays, delimiter="\t", order=(0, 1, 2)):
    rows = [[strays.get(n, f"note {n}"), f"{n}.5", f"{n % 7}.25"] for n in range(count)]
    rows = [[row[place] for place in order] for row in [["text", "x", "y"], *rows]]
    return "".join(delimiter.join(row) + "\n" for row in rows), rows


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (1, 0), (0, 2)])
@pytest.mark.parametrize(
    "strays",
    [
        {200: '"Odd', 800: 'a plank of 12"'},
        {0: '"Odd', 1: '12"'},
        {999: '"Odd'},
        {3: '"Hello" she said', 7: '"'},
    ],
)
def test_stray_quotes_between_tabs_are_text(strays, order):
    text, rows = notes(1_000, strays, order=order)
    assert read_back(text) == rows
    assert read_back("My notes\n\n" + text) == rows


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("strays", [{2: '"Odd', 600: '12"'}, {2: '"Odd', 3: '12"'}, {2: '"Odd'}])
def test_stray_quotes_in_a_csv_are_refused_with_the_option_that_reads_it(strays, delimiter):
    text, rows = notes(700, strays, delimiter)
    with pytest.raises(InputError, match=r"line 4: a quote opens.*--no-quotes"):
        read_back(text)
    assert read_back(text, quotes=False) == rows


def test_a_short_line_between_two_stray_quotes_does_not_hide_them():
    text, _ = notes(50, {2: '"Odd', 40: '12"'})
    assert len(read_back(text.replace("note 9\t9.5\t2.25", "note 9\t9.5"))) == 51


@pytest.mark.parametrize("delimiter", ",\t")
def test_quoted_delimiters_and_line_breaks_still_read(delimiter):
    rows = [["text", "label"], ["a\nb", "y"], ["Dear Bo,\tand Al\nthanks", "n"], ['5" \t, 6"', "y"]]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    assert read_back(text.getvalue()) == rows


def test_a_letter_with_a_comma_on_each_line_is_one_cell():
    text = 'text,label\n"Hello, you\nthere",a\nplain,b\n'
    assert read_back(text) == [["text", "label"], ["Hello, you\nthere", "a"], ["plain", "b"]]


def test_two_rows_of_texts_that_quotes_may_join_are_left_to_the_user():
    text = 'text,label\n"Odd start,a\nplank 12",b\nlast,a\n'
    with pytest.raises(InputError, match=r"line 2.*--quotes.*--no-quotes"):
        read_back(text)


def test_quotes_that_may_join_rows_of_one_column_are_left_to_the_user():
    text = 'text\n"Odd start\nmiddle one\n12"\nlast one\n'
    with pytest.raises(InputError, match=r"line 2.*--quotes.*--no-quotes"):
        read_back(text)
    assert (len(read_back(text, quotes=True)), len(read_back(text, quotes=False))) == (3, 5)


def test_trusted_quotes_must_still_close(write):
    with pytest.raises(InputError, match=r"line 4.*does not close"):
        read_pool(write(notes(9, {2: '"Odd'})[0]), quotes=True)


def test_every_message_of_the_sms_collection_is_read_as_it_is(shared_data):
    lines = (shared_data / "sms.tsv").read_text(encoding="utf-8").split("\n")[:-1]
    sheet = read_sheet(shared_data / "sms.tsv", Layout())
    assert (len(lines), list(map("\t".join, sheet.rows))) == (5_574, lines)
