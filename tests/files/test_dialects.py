"""A table as people save it reads like a clean one, or gets a message that names the cause."""

import csv
import gzip
import io
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui import InputError
from algui.files.tables.options import Layout, Roles
from algui.files.tables.reading import interpret, read_input, read_pool
from algui.files.tables.sheet import pasted_sheet
from algui.pools.cells import number

CLEAN = "name,x,y\nZoë,1.5,-2\nBo,3,4.25\nCy,0.5,6\n"
VALUES = [[1.5, -2], [3, 4.25], [0.5, 6]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

SAME = {
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "decimal commas": GERMAN,
    "decimal commas between tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": 'name,x,y\nZoë,"1,5",-2\nBo,3,"4,25"\nCy,"0,5",6\n',
    "separator hint": "sep=;\n" + GERMAN,
    "padded": CLEAN.replace(",", ", "),
    "capitals": CLEAN.replace("x,y", "X,Y"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "name,x,y\n" + CLEAN[9:].replace("\n", ",\n"),
    "blank column": "name,,x,y\nZoë,,1.5,-2\nBo,,3,4.25\nCy,,0.5,6\n",
    "offset": ",,,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "hash in the header": CLEAN.replace("name", "# name"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Survey of 2024\n\n" + CLEAN,
    "title from a spreadsheet": "Survey,,\n,,\n" + CLEAN,
    "details": "Exported by,Ann\nRows,3\n\n" + CLEAN,
    "comments": "# made by a script, today\n" + CLEAN.replace("Bo,", "# checked\nBo,"),
    "group names": ",Size,\n" + CLEAN,
    "units": CLEAN.replace("y\nZ", "y\n,mm,(per day)\nZ"),
    "total": CLEAN + "Total,5,8.25\n",
    "subtotals": CLEAN.replace("Cy", "Subtotal,4.5,2.25\nCy") + "Total (n=3),5,8.25\n",
    "statistics": CLEAN + "Avg.,1.7,2.75\nSD,1.3,4.2\nMax,3,6\n",
    "footnotes with commas": CLEAN + "\nNote: in cm, rounded\nSource: ours, 2024\n",
    "psql": "name | x | y\n-----+---+---\n" + CLEAN[9:].replace(",", "| ") + "(3 rows)\n",
    "footnote": CLEAN + "\nSource: our own survey\n",
    "two files joined": CLEAN.replace("Cy", "name,x,y\nCy"),
    "markdown": "```\n|name|x|y|\n|---|---|---|\n|Zoë|1.5|-2|\n|Bo|3|4.25|\n|Cy|0.5|6|\n```\n",
    "row names from R": '"x" "y"\n"Zoë" 1.5 -2\n"Bo" 3 4.25\n"Cy" 0.5 6\n',
}


@pytest.mark.filterwarnings("ignore:.*(Left out|Western European)")
@pytest.mark.parametrize("kind", SAME)
def test_a_messy_copy_reads_like_the_clean_one(write, kind):
    pool = read_pool(write(SAME[kind]), ["x", "y"])
    assert pool.coordinates.tolist() == VALUES
    assert [row[0] for row in pool.items.rows] == ["Zoë", "Bo", "Cy"]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (SAME["details"], "above the table: lines 1, 2."),
        (SAME["total"], "below the table: line 5."),
        (SAME["units"], "below the header: line 2."),
        (SAME["cp1252"], "Western European"),
        (CLEAN.replace("Bo", ",,\nBo"), "as empty: line 3."),
        ("x\n1\n\n2\n", "as empty: line 3."),
        (CLEAN + "Di,7", "Filled up with empty cells: line 5."),
        (CLEAN + "Di,2,1\n,7,9.25\n", "sums of other rows: line 6."),
        (SAME["subtotals"], "sums of other rows: lines 4, 6."),
        (CLEAN + "\nMoyenne,1.7,2.75\n", "like a total or a footer: line 6."),
        ("a,b,Label\n1,5,0\n2,7,1\n", "'Label' is taken for a feature"),
        ("a,Date\n1,45351\n2,45352\n", "'Date' is no feature"),
        ("1,2\n3,4\n", "Found no header"),
        ("land,2020,2021\na,1,5\nb,3,9\n", "Took line 1 for the header"),
        ("a,b\n1,5 kg\n2,7 kg\n", "'b' is no feature"),
    ],
)
def test_what_is_left_out_or_guessed_is_told(write, text, note):
    assert note in " ".join(read_input(write(text)).notes)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,1\n2,2\n3,3\n4,4\n10,10\n",
        "x,y,class\n0,0,a\n0,0,b\n1,1,a\n2,2,b\n3,3,\n",
        'text,x,y\na,1,1\nb,2,2\nc,4,3\n"two\nlines",1,2\nRe: hello,3,\n',
        "word,x,y\nall,1,1\nsome,2,2\ntotal,4,3\nmost,1,2\nfew,3,5\n",
        "name,x,y\nAnn,1,1\nBo,2,2\nCy,4,3\nDi,1,2\nMax,3,5\n",
    ],
)
def test_data_that_resembles_a_total_is_kept(write, text):
    assert len(read_pool(write(text))) == 5


@pytest.mark.parametrize("sign", ["≥", "×", "½", "→"])
def test_signs_do_not_mislead_about_the_encoding(write, sign):
    assert read_pool(write(f"name,x,y\n{sign},0.64,8")).items.rows[0][0] == sign


def test_a_clean_file_has_no_notes(write):
    assert read_input(write(CLEAN)).notes == ()


@pytest.mark.parametrize(
    ("text", "columns", "values"),
    [
        ("1,5\n3,4\n", ("column 1", "column 2"), [[1, 5], [3, 4]]),
        ("1,5;2\n3,25;4\n", ("column 1", "column 2"), [[1.5, 2], [3.25, 4]]),
        ("x\n1,5\n3,4\n", ("x",), [[1.5], [3.4]]),
        ("# x y\n1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n", ("x", "y"), [[1, 2], [3, 4]]),
        (",0,1\n0,0.5,2.5\n1,1.5,3.5\n", ("0", "1"), [[0.5, 2.5], [1.5, 3.5]]),
        ("land,2020,2021\na,1,5\nb,3,9\n", ("2020", "2021"), [[1, 5], [3, 9]]),
        ("a,2020,2021\nb,2019,2022\n", ("column 2", "column 3"), [[2020, 2021], [2019, 2022]]),
        ("on,a\n01/02/2024,1\n2.3.2024,2\n5 Mar 2024,3\n", ("a",), [[1], [2], [3]]),
        ("Sample ID,a,date\n101,1,20240301\n102,2,20240302\n", ("a",), [[1], [2]]),
        ("a,b,,,\n1,2,,,\n3,4,,Mean,3\n5,6,,,\n", ("a", "b"), [[1, 2], [3, 4], [5, 6]]),
        ("a;b\n1.234;2,5\n3.000;4,1\n", ("a", "b"), [[1234, 2.5], [3000, 4.1]]),
        ('n,a\n"one\ntwo",1\n5" nail,2\n', ("a",), [[1], [2]]),
        ("x, y\n1, 2\n3, 4\n", ("x", "y"), [[1, 2], [3, 4]]),
        ("1\t2\n3\t\t4\n5\t6\n", ("column 1", "column 2"), [[1, 2], [3, 4], [5, 6]]),
        ('a  b  c\tn\n1  2  3\t"d e"\n4  5  6\t"f"\n', ("a", "b", "c"), [[1, 2, 3], [4, 5, 6]]),
        ("1,a\tb,3\n2,c\td,4\n", ("column 1", "column 3"), [[1, 3], [2, 4]]),
        ("sex,a,b\nm,,\nf,1,2\nm,3,4\n", ("a", "b"), [[np.nan, np.nan], [1, 2], [3, 4]]),
    ],
)
def test_the_header_and_the_features_are_found(write, text, columns, values):
    pool = read_pool(write(text))
    assert pool.columns == columns
    np.testing.assert_array_equal(pool.coordinates, values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,abc\n5,6\n", r"line 3, column 2 \(y\): 'abc' is not a number"),
        ("x,y\n1O,2\n3,4\n5,6\n", r"line 2, column 1 \(x\): '1O' is not a number"),
        ("x,y\n1,2\n3,1_000\n5,6\n", "'1_000' is not a number"),
        ("x,y\n1,2\n3,-inf\n", "line 3.*is infinite"),
        ("x,y\n1,2\n3,1e999\n", "line 3.*is infinite"),
        ("x;y\n1,234;2\n3,000;4\n", "line 2.*could mean 1234 or 1.234.*--decimal"),
        ("x;y\n1.5;2\n3,5;4\n", "line 3.*not a number with a decimal point"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2 has 4 cells where the table has 2"),
        ("x\ty\n7\t5\t2\n3\t5\t4\n", "line 2 has 3 cells where the table has 2"),
        ('n,x\n"a,1\nb,3\n', "line 2: a quote opens a cell and does not close it"),
        ("x,y\n1,2\n3,4\n\na,b\n5,6\n7,8\n", "line 5"),
        ("id\none\ntwo\n", "no column to learn from"),
        ("\n\n", "is empty"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "is a damaged gzip file"),
        (pickle.dumps(VALUES), "is not a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as plain xlsx"),
        (b"PK\x03\x04" + bytes(99), "is damaged"),
    ],
)
def test_bad_or_ambiguous_input_gets_its_place_and_cause(write, text, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read_pool(write(text))


@pytest.mark.parametrize(
    ("text", "override", "values"),
    [
        ("x;y\n1,234;2\n", {"decimal": ","}, [[1.234, 2]]),
        ("x;y\n1,234;2\n", {"decimal": "."}, [[1234, 2]]),
        ("0,1\n5,6\n", {"header": 1}, [[5, 6]]),
        ("1,2,3\n4.5,5,6\n", {"header": 0}, [[1, 2, 3], [4.5, 5, 6]]),
        ("x,y\n1,2\n3,4\n4,6\n", {"footer": 1}, [[1, 2], [3, 4]]),
        ("n,x\na,1\nTotal,1\n", {"footer": 0}, [[1], [1]]),
        ("x:y\n1:2\n", {"delimiter": ":"}, [[1, 2]]),
        ("幅,高さ\n1,2\n".encode("cp932"), {"encoding": "cp932", "columns": ["高さ"]}, [[2]]),
    ],
)
def test_each_guess_has_an_override(write, text, override, values):
    assert read_pool(write(text), **override).coordinates.tolist() == values


@pytest.mark.parametrize(
    "override",
    [{"encoding": "base64"}, {"delimiter": "::"}, {"decimal": ";"}, {"header": -1}, {"header": 9}],
)
def test_a_senseless_override_is_refused(write, override):
    with pytest.raises(InputError, match=next(iter(override))):
        read_pool(write(CLEAN), **override)


@pytest.mark.filterwarnings("ignore:.*Western European")
def test_an_accent_far_down_the_file_is_read(write):
    text = "n,x\n" + "a,1\n" * 20_000 + "é,2\n"
    for encoding in ("utf-8", "cp1252"):
        assert read_pool(write(text.encode(encoding))).items.rows[-1] == ("é", "2")


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1 234,5", ",", 1234.5),
        ("−0.5", ".", -0.5),
        ("($1,000)", ".", -1000),
        ("7%", ".", 0.07),
        ("１．５", ".", 1.5),
        ("5²", ".", None),
        ("1.2.2024", ",", None),
        ("12:30", ".", None),
    ],
)
def test_numbers_as_people_write_them(text, mark, value):
    assert number(text, mark) == value


@given(
    st.lists(
        st.tuples(
            st.text("ab é,;\t\"'\n猫", max_size=8).map("t".__add__),
            *[st.floats(-1e6, 1e6).map(lambda value: round(value, 2))] * 2,
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_what_the_csv_module_writes_is_read_back(rows, delimiter, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("text", "x", "y"), *rows])
    pool = interpret(pasted_sheet(text.getvalue(), Layout()), Roles()).pool
    assert pool.coordinates.tolist() == [[x, y] for _, x, y in rows]
    assert [row[0] for row in pool.items.rows] == [words for words, _, _ in rows]


@given(st.text("xy01,.;\t \"'#-\n\n\r", max_size=40), st.sampled_from([None, "table"]))
def test_no_text_gives_a_traceback(text, hypotheses):
    try:
        sheet = pasted_sheet(text, Layout())
        pool = interpret(sheet, Roles(), hypotheses=hypotheses).pool
    except InputError:
        return
    assert hypotheses or len(pool) == len(sheet.lines)
