"""What the reader leaves out or doubts is told, and each option that it names does its job."""

import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter
from scipy.optimize import linprog

import algui
from algui import InputError, read_pool
from algui.errors import TooLargeError
from algui.files.exports.labels import export_labels
from algui.files.tables.features import learned_from
from algui.files.tables.options import Roles
from algui.files.tables.reading import read_input
from algui.pools.pool import MAX_ROWS
from algui.spaces import estimated

SAMPLES = Path(__file__).parent / "samples" / "tables"
POINTS = [[1.5, 2], [2.5, 1], [3, 4.5], [4.5, 3.5], [5.5, 6.5], [6, 2.5], [7.5, 7], [8, 5]]
ROWS = "".join(f"{x},{y}\n" for x, y in POINTS)


def hinted(path):
    """The pool that the options at the end of a refusal give."""
    with pytest.raises(InputError) as refusal:
        read_pool(path)
    options = dict(re.findall(r"--(\w+) ([\d,]+)", str(refusal.value)))
    assert options, refusal.value
    return read_pool(path, **{k: v if k == "columns" else int(v) for k, v in options.items()})


@pytest.mark.filterwarnings("ignore:.*Left out as units")
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("two-stray-quotes.tsv", ("x", "y")),
        ("stray-quote.tsv", ("x", "y")),
        ("tasks.json", ("data.x", "data.y")),
        ("three-line-header.tab", ("len", "wid")),
        ("partly-labeled.csv", ("len", "wid")),
    ],
)
def test_each_awkward_sample_gives_the_same_eight_points(name, columns):
    pool = read_pool(SAMPLES / name)
    assert (pool.coordinates.tolist(), pool.columns) == (POINTS, columns)
    assert algui.Session(pool).count() == 56


@pytest.mark.filterwarnings("ignore:.*Left out")
@pytest.mark.parametrize(
    "text",
    [
        (SAMPLES / "keyword-header.tsp").read_text(),
        "NAME : a8\nCOMMENT : two words\nDIMENSION: 8\nNODE_COORD_SECTION\n"
        + "".join(f"  {n} {x}  {y}\n" for n, (x, y) in enumerate(POINTS, 1)),
        "x,y,kind\ncm,,text\n" + ROWS.replace("\n", ",a\n"),
        "@relation r\n@attribute a real\n@attribute b,c real\n\n@data\n"
        + ROWS.replace("\n", ",a\n"),
        "x\ty\tk\nc\t\td\n\t\tclass\n" + ROWS.replace(",", "\t").replace("\n", "\ta\n"),
        "x,y\ncm,cm\nfloat,float\n" + ROWS,
        "x,y\n" + ROWS + "end,end\n",
        "x,y\n" + ROWS + "end,end\n\nSource: ours\n",
        "x,y\n" + ROWS + "\na,b\n5,6\n7,8\n\nSource: ours\n",
    ],
)
def test_the_options_in_a_refusal_give_the_right_table(write, text):
    assert hinted(write(text)).coordinates.tolist() == POINTS


@pytest.mark.parametrize(
    "text",
    [
        (SAMPLES / "average.csv").read_text(),
        "hours,score,rating\n1,20,Poor\n5,80,Good\n2,30,Poor\n4,70,Good\n3,50,Average\n",
        "rating,hours\nPoor,1\nAverage,3\nGood,5\nPoor,3\nAverage,3\n",
        "rating,height\nPoor,170\nGood,171\nPoor,169\nGood,171\nAverage,170\n",
        "firm,sales,staff\nShell,3,5\nBP,2,8\nEni,4,1\nOMV,1,3\nTotal,5,4\n",
        "id,text,x\n0,a,0.5\n1,b,2.5\n2,c,1.5\n3,total,9.5\n4,d,1.5\n",
        "name,a,b\nAnn,1,1\nBo,2,2\nCy,4,3\nSum,9,5\nMin,1,1\n",
        "name,a,b\nAnn,1,1\nBo,2,2\nCy,4,3\nDi,1,5\n\nMedian,7,7\n",
        "text,a\none,1\ntwo,2\nthree,5\nfour,1\n#five,\n",
        "I like it\t1\nI hate it\t0\nit is fine\t1\nnot for me\t0\nnot yet labeled\n",
    ],
)
def test_no_row_is_dropped_for_its_name_alone(write, text):
    assert len(read_pool(write(text))) == 5


def test_a_last_text_without_a_label_is_kept(write):
    text = "text,label\nmy card is lost,a\nmy card is late,b\n\nthe app is slow,\n"
    assert len(read_pool(write(text), ["text"], encoder=lambda texts: [[1.0]] * len(texts))) == 3


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "n,x,y\na," + ROWS.replace("\n", "\na,")[:-2] + "Total,38.5,32\n",
            "below the table: line 10",
        ),
        ("x,y\n" + ROWS + "\nSource: ours\n", "below the table: line 11"),
        ("x,y\ncm,cm\n" + ROWS, "below the header: line 2"),
        ("x,y\n" + ROWS.replace("6,", "x,y\n6,"), "repeat of the header: line 7"),
        ("x,y\n" + ROWS.replace("6,", "# checked\n6,"), "comment: line 7"),
        ("Survey\n\n" + ROWS, "above the table: line 1"),
    ],
)
def test_a_row_that_is_left_out_warns_a_script(write, text, note):
    with pytest.warns(UserWarning, match=note):
        pool = read_pool(write(text))
    assert len(pool) == 8
    assert note in " ".join(pool.notes)


def test_a_title_above_a_header_is_a_note_without_a_warning(write):
    assert read_pool(write("Survey\n\nx,y\n" + ROWS)).notes == (
        "Left out above the table: line 1.",
    )


def test_a_category_named_total_is_kept(write):
    text = "sex,a\n" + "".join(f"Male,{n}\nFemale,3\nTotal,1\n" for n in range(300))
    assert len(read_pool(write(text))) == 900


@pytest.mark.parametrize("cell", ["charset=windows-1252", "coding: latin-1", "encoding='cp1252'"])
def test_a_cell_does_not_choose_the_encoding(write, cell):
    assert read_pool(write(f"name,x\n{cell},1\ncafé,2\n")).items.rows[1][0] == "café"


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("Привет", "cp1251"), ("Łódź", "cp1250"), ("γεια", "cp1253"), ("你好", "gbk")],
)
def test_another_encoding_is_never_misread_silently(write, word, encoding):
    path = write(f"name,x\n{word},1\nb,2\n".encode(encoding))
    with pytest.warns(UserWarning, match="cp1252.*--encoding"):
        assert "cp1252" in read_pool(path).notes[0]
    assert read_pool(path, encoding=encoding).items.rows[0][0] == word


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16-le", "utf-32"])
def test_text_that_cannot_be_decoded_is_refused_with_the_option(write, encoding):
    path = write("name,x\n猫、犬,1\nb,2\n".encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read_pool(path)
    assert read_pool(path, encoding=encoding).items.rows[0][0] == "猫、犬"


@pytest.mark.parametrize(("rows", "odd"), [(8, [0, 3]), (8, [5]), (900, [7, 8]), (30_000, [4_000])])
def test_a_default_does_not_refuse_a_column_of_codes(write, rows, odd):
    lines = (f"{n % 70}.5,{'B/' * (n in odd)}{1000 + n},{n % 9}.25\n" for n in range(rows))
    pool = read_pool(write("age,ticket,fare\n" + "".join(lines)))
    assert pool.columns == ("age", "fare")
    assert "'ticket' is no feature, since it holds text such as 'B/" in " ".join(pool.notes)


@pytest.mark.parametrize(("name", "start"), [("filename", ""), ("image", "https://example.org/")])
def test_a_default_does_not_refuse_pictures_that_are_absent(write, name, start):
    rows = "".join(f"{start}{n}.png,{n}.5\n" for n in range(4))
    pool = read_pool(write(f"{name},area\n{rows}"), hypotheses="smooth")
    assert pool.columns == ("area",)
    assert pool.notes == (f"'{name}' is not learned from, and its pictures were not found.",)


def test_a_slip_among_measurements_is_refused_with_its_place(write):
    with pytest.raises(InputError, match=r"line 3, column 1 \(len\): '2.S'.*Correct it"):
        read_pool(write("len,wid\n" + ROWS.replace("2.5,1", "2.S,1")))


@pytest.mark.parametrize(
    ("name", "columns", "note"),
    [
        ("mixed-ticket.csv", "survived, age, fare", "'ticket' is no feature"),
        ("numbered.csv", "PassengerId, Age, Fare", "'PassengerId' .* looks like an id"),
        ("class-column.csv", "a, b, Survived", "'Survived' .* looks like a class"),
        ("screening.csv", "year", "Only 'year' is learned from"),
        ("partly-labeled.csv", "len, wid", "'label_included' is no feature.*--labels"),
    ],
)
def test_a_doubtful_default_feature_is_named(name, columns, note):
    pool = read_pool(SAMPLES / name)
    assert learned_from(pool) == f"Learning from: {columns}."
    assert re.search(note, " ".join(pool.notes))


@pytest.mark.parametrize("spelling", ["{} mm", "{}-"])
def test_numbers_that_are_learned_from_as_words_are_named(write, spelling):
    path = write("len,wid\n" + "".join(f"{spelling.format(n % 3)},{n}.5\n" for n in range(9)))
    [note] = read_pool(path, hypotheses="smooth").notes
    assert note == f"'len' is read as words, not numbers, since it holds '{spelling.format(0)}'."


@pytest.mark.parametrize("spell", [str.upper, str.lower])
def test_an_id_is_known_in_any_letter_case(write, spell):
    path = write(spell((SAMPLES / "numbered.csv").read_text()))
    assert read_pool(path, hypotheses="smooth").columns == (spell("Age"), spell("Fare"))


def test_a_vector_of_quoted_numbers_is_a_vector(write):
    pool = read_pool(write('{"v": ["1.5", "2"]}\n{"v": ["-1", "0"]}\n{"v": ["3", "1"]}\n'))
    plain = read_pool(write('{"v": [1.5, 2]}\n{"v": [-1, 0]}\n{"v": [3, 1]}\n'))
    assert pool.coordinates.tolist() == plain.coordinates.tolist()


def test_accents_count_the_same_however_they_are_stored(write):
    path = write("text\nun caf\u00e9 noir\nun cafe\u0301 noir\nle train est parti\n")
    first, second, third = read_pool(path, encoder="words").coordinates.tolist()
    assert first == pytest.approx(second, abs=1e-6)
    assert first != pytest.approx(third, abs=0.1)


def test_a_half_empty_column_of_another_name_is_blamed_for_the_unusable_rows(write):
    path = write((SAMPLES / "partly-labeled.csv").read_text().replace("label_included", "keep"))
    assert re.search("4 of them lack 'keep'.*--labels", " ".join(read_pool(path).notes))
    imported = read_input(path, Roles(label_column="keep"))
    assert (len(imported.pool.unusable_rows), len(imported.answers)) == (0, 4)
    assert not len(read_pool(path, missing="fill").unusable_rows)


def test_the_advice_for_a_lone_year_learns_from_the_texts():
    path = SAMPLES / "screening.csv"
    pool = read_pool(path, text_column="abstract", hypotheses="smooth", encoder="words")
    assert learned_from(pool) == "Learning from: title, abstract, year."


@pytest.mark.parametrize("third", ["-1", "unsure", "2"])
def test_a_third_label_is_named_and_can_mean_unlabeled(write, third):
    path = write((SAMPLES / "minus-one.csv").read_text().replace(",-1", f",{third}"))
    roles = {"label_column": "included", "positive": "1"}
    imported = read_input(path, Roles(**roles))
    assert re.search(f"'{third}'.*negative.*--unlabeled", " ".join(imported.warnings))
    imported = read_input(path, Roles(**roles, unlabeled=third))
    assert [(a.row, a.positive) for a in imported.answers] == [(0, False), (6, True)]
    assert not imported.warnings


@pytest.mark.parametrize("classes", [("no", "yes"), ("a", "b", "c")])
@pytest.mark.parametrize("missing", ["skip", None])
def test_a_label_typed_on_a_row_without_features_is_exported(write, tmp_path, classes, missing):
    labels = [*classes, *classes][:4]
    cells = zip(["0,0", ",1", "5,", "4,4"], labels, strict=True)
    path = write("x,y,algui_label\n" + "".join(f"{xy},{label}\n" for xy, label in cells) + "2,3,\n")
    state = read_input(path, Roles(missing=missing)).state()
    export_labels(state, tmp_path / "out.csv")
    again = read_input(tmp_path / "out.csv").state()
    assert [again.classes[answer.label] for answer in again.answers] == labels


def patched(path, old, new):
    """Changes the XML of a workbook's first sheet."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    assert old in parts[sheet]
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (parts | {sheet: parts[sheet].replace(old, new)}).items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize(
    ("value", "shown"),
    [(1.7e9, "[h]:mm:ss"), (-1e12, "yyyy-mm-dd"), (-1e300, "[h]:mm"), (-1e15, "hh:mm")],
)
@pytest.mark.parametrize("row", [2, 70])
def test_a_number_too_large_for_its_date_format_is_refused_with_its_row(
    tmp_path, value, shown, row
):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", *range(80)])
        sheet.write(row, 1, value, book.add_format({"num_format": shown}))
    with pytest.raises(InputError, match=f"line {row + 1}: .*Format it as a number"):
        read_pool(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    "cell",
    [
        b'<c s="0" r="XFD1048576">',
        b"<c\n t='n'\tr = 'xfd1048576' >",
        b'<c cm="a/b" r="XFD1048576">',
        b'<c r="XFD1048576" cm="a/b">',
    ],
)
def test_a_far_off_cell_meets_the_size_limit_however_it_is_written(workbook, cell):
    path = patched(workbook(Data=[["x"], [1], [2]]), b'<c r="A3">', cell)
    with pytest.raises(TooLargeError, match="the limit is 30,000,000"):
        read_pool(path)


@pytest.mark.parametrize(
    ("header", "row"), [(b"", b"1,2\n"), (b"x,y\n", b"1,2\n"), (b'"t","x"\n', b'"a",2\n')]
)
def test_one_row_too_many_is_refused_before_the_rows_are_read(write, header, row):
    seen = []
    with pytest.raises(TooLargeError, match=r"5,000,001.*the limit is 5,000,000"):
        read_input(write(header + row * (MAX_ROWS + 1)), progress=seen.append)
    assert not seen


def test_many_imported_slips_are_found_without_a_fit_to_them_all(write, monkeypatch):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(1_600, 5)).round(3)
    labels = (points.sum(axis=1) > 0) ^ (rng.random(len(points)) < 0.05)
    text = "".join(
        f"{','.join(map(str, p))},{int(k)}\n" for p, k in zip(points, labels, strict=True)
    )
    state = read_input(write("a,b,c,d,e,k\n" + text), Roles(label_column="k")).state()
    monkeypatch.delattr(estimated, "fit")
    rows = list(state.outcome.conflict)
    signed = np.c_[points[rows], np.ones(len(rows))] * np.where(labels[rows], 1, -1)[:, None]
    separable = linprog(np.zeros(6), -signed, -np.ones(len(rows)), bounds=(None, None)).success
    assert (len(rows), separable) == (7, False)
