"""JSON, gzip, lines of text, Parquet, xls, ods and folders, and their limits."""

import datetime
import gzip
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from algui import InputError, Session, read_pool, write_labels
from algui.errors import TooLargeError
from algui.files.tables import folder, records, sheet
from algui.files.tables.options import Layout, Roles
from algui.files.tables.reading import read_input
from algui.files.tables.sheet import read_sheet

SAMPLES = Path(__file__).parent / "samples" / "tables"
RECORDS = [{"name": "Zoë", "x": 1.5, "y": -2}, {"name": "Bo", "x": 3, "y": 4.25}]
VALUES = [[1.5, -2], [3, 4.25]]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
FRAME = pd.DataFrame(RECORDS)

SAME = {
    "lines": LINES,
    "lines from Windows": ("\ufeff" + LINES.replace("\n", "\r\n\r\n")).encode(),
    "lines in UTF-16": LINES.encode("utf-16"),
    "lines with gzip": gzip.compress(LINES.encode()),
    "lines from a chat": f"```json\n// exported today\n{LINES}```\n",
    "array": json.dumps(RECORDS, indent=1),
    "array in an object": json.dumps({"version": 1, "data": RECORDS}),
    "lists by column": json.dumps(FRAME.to_dict("list")),
    "pandas by default": FRAME.to_json(),
    "pandas split": FRAME.to_json(orient="split"),
    "csv with gzip": gzip.compress(FRAME.to_csv(index=False).encode()),
    "parquet": FRAME.astype({"x": "float32"}).to_parquet(),
}


def length(texts):
    return np.array([[len(text), 1.0] for text in texts])


@pytest.mark.parametrize("name", ["a.json", "a.dat"])
@pytest.mark.parametrize("kind", SAME)
def test_each_format_gives_the_same_pool_whatever_its_name(write, kind, name):
    pool = read_pool(write(SAME[kind], name))
    assert (pool.coordinates.tolist(), pool.notes) == (VALUES, ())
    assert [row[0] for row in pool.items.rows] == ["Zoë", "Bo"]


def test_nested_and_late_keys_become_dotted_columns(write):
    lines = [{"a": {"b": 1, "c": {"d": None}}}] * 300 + [{"late": [1, "x"], "a": {"b": 2}}]
    table = read_sheet(write("\n".join(map(json.dumps, lines))), Layout())
    assert table.header == ("a.b", "a.c.d", "late")
    assert (table.rows[0], table.rows[300]) == ((1, "", ""), (2, "", '[1, "x"]'))


def test_a_vector_in_a_cell_gives_a_feature_for_each_value():
    vectors = [
        json.loads(s)["vector"] for s in (SAMPLES / "vectors.jsonl").read_text().splitlines()
    ]
    assert read_pool(SAMPLES / "vectors.jsonl").coordinates.tolist() == vectors


@pytest.mark.parametrize("text", ["[[1.5, -2], [3, 4.25]]", "[1.5, -2]\n[3, 4.25]\n"])
def test_lists_of_numbers_are_rows(write, text):
    assert read_pool(write(text, "a.json")).coordinates.tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LINES + '{"x": 1,}\n', "line 3 is not valid JSON"),
        (LINES[:-5], "line 2 is not valid JSON"),
        ("Exported today\n" + LINES, "line 1 is not valid JSON.*--skip 1"),
        ('{"a.b": 1, "a": {"b": 2}}\n' * 2, "record 1 has two values for the column 'a.b'"),
        (LINES + '{"x": "abc", "y": 1}', r"record 3, column 2 \(x\): 'abc' is not a number"),
        ("[]", "is empty"),
        (b"PAR1" + bytes(99), "is not a Parquet file"),
    ],
)
def test_bad_records_are_refused_with_their_place(write, text, message):
    with pytest.raises(InputError, match=message):
        read_pool(write(text, "a.jsonl"))


def test_lines_above_json_can_be_skipped(write):
    assert read_pool(write("Exported\n" + LINES), skip=1).coordinates.tolist() == VALUES


@pytest.mark.parametrize(("opening", "closing"), [('{"a":', "}"), ("[", "]")])
def test_nesting_has_a_limit(write, opening, closing):
    def nested(levels):
        inner = opening * (levels - 1) + "1" + closing * (levels - 1)
        return write(f'{{"x": 1, "deep": {inner}}}\n' * 2)

    assert len(read_sheet(nested(records.MAX_NESTING), Layout()).rows) == 2
    for levels in (records.MAX_NESTING + 1, 100_000):
        with pytest.raises(TooLargeError, match="limit of 32 levels"):
            read_pool(nested(levels))


def test_gzip_has_a_limit_on_its_unpacked_size(write, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_FILE_BYTES", 4_000)
    assert len(read_pool(write(gzip.compress(b"1,2\n" * 1_000)))) == 1_000
    with pytest.raises(TooLargeError, match="4,000 bytes when it is unpacked"):
        read_pool(write(gzip.compress(b"1,2\n" * 1_001)))


@pytest.mark.parametrize("kind", ["lines", "array", "parquet"])
def test_records_have_a_limit(write, monkeypatch, kind):
    monkeypatch.setattr(records, "MAX_ROWS", 1)
    with pytest.raises(TooLargeError, match="the limit is 1"):
        read_pool(write(SAME[kind]))


def test_parquet_without_pyarrow_names_the_extra(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"algui\[parquet\]"):
        read_pool(write(SAME["parquet"]))


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello", "I lost my card, sadly", "Where is it?", "Well, well, well; no", "Total"],
        ["Yes, please", "No, thanks", "Well, maybe"],
        ['"Odd start', "a plain line", 'a plank of 12"', '"Quoted"'],
        [f"Order {n} has {n + 2} items" for n in range(5)],
        [f"note {n}" for n in range(5)],
        ["#sunday is here", "it costs 1,000 dollars", "a | b", "ok", "42", "#1 fan"],
        ["我的卡丢了", "钱在哪里", "谢谢"],
    ],
)
def test_a_txt_file_has_one_text_on_each_line(write, lines):
    pool = read_pool(write("\n".join(lines) + "\n", "texts.txt"), encoder=length)
    assert [row for (row,) in pool.items.rows] == lines


def test_the_delimiter_none_keeps_lines_whole(write):
    table = read_sheet(write("a,1\nb,2\n"), Layout(delimiter="none", header=0))
    assert list(table.rows) == [("a,1",), ("b,2",)]


def test_an_old_workbook_is_read_from_its_sheet_of_numbers():
    pool = read_pool(SAMPLES / "survey.xls")
    assert pool.coordinates.tolist() == VALUES
    assert pool.items.rows[0][:2] == ("Zoë", datetime.date(2024, 2, 1))


def ods(path, rows, repeats=1):
    """The last row stands there ``repeats`` times."""

    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        shown = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{shown}</table:table-cell>"

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats if row is rows[-1] else 1}">'
        f"{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    names = "".join(
        f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content{names}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_an_ods_workbook_is_read_within_the_size_limit(tmp_path):
    rows = [["x", "y"], *VALUES]
    assert read_pool(ods(tmp_path / "a.ods", rows)).coordinates.tolist() == VALUES
    with pytest.raises(TooLargeError, match="the limit is 30,000,000"):
        read_pool(ods(tmp_path / "a.ods", rows, repeats=10**9))


@pytest.fixture
def photos(write, tmp_path):
    for shade, name in enumerate(["cats/10.png", "cats/2.PNG", "dogs/old/1.png", "top.png"]):
        Image.new("L", (8, 8), 60 * shade).save(write("", f"photos/{name}"), "PNG")
    for name in ("cats/broken.jpg", "notes.txt", ".hidden/1.png", "cats/._2.png"):
        write("no picture", f"photos/{name}")
    return tmp_path / "photos"


def test_a_folder_is_a_table_of_its_pictures(photos):
    pool = read_pool(photos, encoder="pixels")
    assert pool.items.header == ("image", "folder")
    assert list(pool.items.rows) == [
        ("cats/2.PNG", "cats"),
        ("cats/10.png", "cats"),
        ("cats/broken.jpg", "cats"),
        ("dogs/old/1.png", "dogs/old"),
        ("top.png", ""),
    ]
    assert pool.items.features == (0,)
    assert all(name in " ".join(pool.notes) for name in ("notes.txt", "broken.jpg"))


def test_a_folder_has_a_limit_on_its_files(photos, monkeypatch):
    monkeypatch.setattr(folder, "MAX_FILES", 3)
    with pytest.raises(TooLargeError, match="limit of 3 files"):
        read_pool(photos)


@pytest.mark.parametrize(
    ("name", "labels", "rows", "classes", "features"),
    [
        ("sms.tsv", 1, 5_574, 2, (1,)),
        ("banking77_test.csv", "category", 3_080, 77, (0,)),
        ("titanic.csv", "survived", 891, 2, (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)),
    ],
)
def test_real_files_read_as_they_are(shared_data, name, labels, rows, classes, features):
    roles = Roles(label_column=labels, answered=False, encoder=length)
    pool = read_input(shared_data / name, roles, hypotheses="smooth").pool
    assert (len(pool), len(pool.unusable_rows), len(pool.about.classes)) == (rows, 0, classes)
    assert set(pool.items.features) <= set(features)
    assert len(pool.items.features) >= len(features) - 2


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"])
@pytest.mark.parametrize(
    "classes", [["bug", "billing", "other"], ["-", "NA", "=1", "007", "Total"]]
)
def test_an_export_of_many_classes_reads_back_with_them(write, tmp_path, suffix, classes):
    pool = read_pool(write("x,y\n" + "".join(f"{n},{n * n % 7}\n" for n in range(12))))
    session, given = Session(pool, classes=classes), dict(enumerate(classes * 2))
    for row, name in given.items():
        session.answer(row, name)
    write_labels(session, tmp_path / f"out{suffix}")
    state = read_input(tmp_path / f"out{suffix}").state()
    assert sorted(state.classes) == sorted(classes)
    assert {answer.row: state.classes[answer.label] for answer in state.answers} == given
    assert state.pool.coordinates.tolist() == pool.coordinates.tolist()
