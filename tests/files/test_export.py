import csv
import datetime
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from algui import InputError, Pool, Session
from algui.files.exports.labels import export_labels
from algui.files.exports.line import Line, label_with_line, line_of, read_line, write_line
from algui.files.scripting import open_session, write_labels
from algui.files.tables.options import Roles
from algui.files.tables.reading import read_input, read_pool
from algui.pools.cells import guard, may_need_guard, unguard
from algui.session import edits, pool_edits
from algui.session.state import State

ROWS = [
    ["id", "note", "x", "y"],
    ["007", "=1+1", "0", "-1.50"],
    ["1E5", "@home, “猫”\nsecond line", "1", "NA"],
    ["1234567890123456789", "-2+3", "2", "1"],
    ["+49 30 1", "'quoted", "3", "0.25"],
    ["e", "", "10", "1"],
    ["f", "\tindented", "3", "0.25"],
    ["g", "http://example.org", "11", "0"],
]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(ROWS)
    return path


def finished(pool, positive):
    state = State(pool)
    while (row := state.outcome.query) is not None:
        state = edits.answer(state, row, positive(pool.coordinates[row]))
    return state


def cells_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_every_row_keeps_its_place_and_its_cells_as_typed(table, tmp_path):
    state = finished(read_pool(table), lambda point: point[0] > 5)
    export_labels(state, tmp_path / "out.csv")
    header, *rows = cells_of(tmp_path / "out.csv")
    assert header == [*ROWS[0], "algui_label", "algui_source"]
    guarded = {"=1+1", ROWS[2][1], "-2+3", "+49 30 1", "\tindented"}
    assert [row[:4] for row in rows] == [["'" * (c in guarded) + c for c in r] for r in ROWS[1:]]
    assert "".join(row[4][:1] or " " for row in rows) == "n nnpnp"
    asked = {answer.row for answer in state.answers}
    assert [row[5] for row in rows] == [
        "" if row == 1 else "asked" if row in asked else "inferred" for row in range(7)
    ]


def test_an_erased_row_keeps_its_place_without_a_label(table, tmp_path):
    pool = pool_edits.erase_rows(State(read_pool(table)), [2]).pool
    export_labels(finished(pool, lambda point: True), tmp_path / "out.csv")
    rows = cells_of(tmp_path / "out.csv")[1:]
    assert [(row[2], row[4]) for row in rows[2:4]] == [("2", ""), ("3", "positive")]


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(table, tmp_path):
    export_labels(State(read_pool(table)), tmp_path / "out.xlsx")
    rows = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert [row[:2] for row in rows] == [row[:2] for row in ROWS]
    assert [row[2:4] for row in rows[1:3]] == [[0, -1.5], [1, "NA"]]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"<hyperlink" not in sheet


def test_cells_from_a_workbook_keep_their_values(workbook, tmp_path):
    moment = datetime.datetime(2024, 2, 1, 12, 30)
    rows = [["id", "on", "ok", "x"], ["007", moment, True, 0.3], ["1E5", moment.date(), False, 2]]
    pool = read_pool(workbook(Data=rows), ["x"])
    export_labels(State(pool), tmp_path / "out.xlsx")
    again = read_pool(tmp_path / "out.xlsx", ["x"])
    assert [row[:4] for row in again.items.rows] == list(pool.items.rows)
    export_labels(State(pool), tmp_path / "out.csv")
    assert cells_of(tmp_path / "out.csv")[1][:4] == ["007", "2024-02-01 12:30:00", "True", "0.3"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("classes", [("negative", "positive"), ("=né", "猫"), ("0", "1")])
def test_an_export_reads_back_with_its_answers_only(table, tmp_path, suffix, classes):
    pool = read_input(table, Roles(classes=classes)).pool
    state = finished(pool, lambda point: point[0] > 5)
    export_labels(state, tmp_path / f"out{suffix}", confidences=True)
    again = read_input(tmp_path / f"out{suffix}")
    assert set(again.answers) == set(state.answers)
    assert len(again.answers) < 6
    assert again.pool.about.classes == classes
    np.testing.assert_array_equal(again.pool.coordinates, pool.coordinates)
    assert [row[:2] for row in again.pool.items.rows] == [tuple(row[:2]) for row in ROWS[1:]]
    export_labels(again.state(), tmp_path / "twice.csv")
    assert cells_of(tmp_path / "twice.csv")[0] == [*ROWS[0], "algui_label", "algui_source"]


def test_semicolons_and_decimal_commas_stay_together(write, tmp_path):
    session = Session(read_pool(write("x;y\n1,5;2\n3;4,25\n")), error_rate=0.1)
    session.answer(0, True)
    write_labels(session, tmp_path / "out.csv", confidences=True)
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "1,5;2;positive;asked;0,9"


def test_a_pool_without_cells_exports_its_coordinates_and_marks_guesses(tmp_path):
    session = Session(Pool([[0, 0.1], [1, None], [-2e-7, 3]]))
    session.answer(0, False)
    with pytest.raises(InputError, match="not Pool"):
        write_labels(session.pool, tmp_path / "out.csv")
    write_labels(session, tmp_path / "out.csv")
    _, *rows = cells_of(tmp_path / "out.csv")
    assert [row[:2] for row in rows] == [["0", "0.1"], ["1", "NA"], ["-2e-07", "3"]]
    assert [row[3] for row in rows] == ["asked", "", "predicted"]


@given(st.text("'=+-@\t\r 1.a", max_size=6))
def test_guarding_can_be_undone_and_lets_no_formula_through(text):
    assert unguard(guard(text)) == text
    assert may_need_guard(["a", text]) or guard(text) == text
    if text[:1] in ("=", "@") and len(text) > 1:
        assert guard(text)[0] == "'"


def test_the_input_is_never_overwritten_under_any_name(table, tmp_path):
    before = table.read_bytes()
    # On Windows, a symbolic link needs special rights.
    (Path.hardlink_to if os.name == "nt" else Path.symlink_to)(tmp_path / "link.csv", table)
    (tmp_path / "twin.csv").hardlink_to(table)
    with open_session(tmp_path / "work.algui", Session(read_pool(table))):
        pass
    with open_session(tmp_path / "work.algui") as session:
        for name in ("table.csv", "link.csv", "twin.csv"):
            with pytest.raises(InputError, match="it is the input"):
                write_labels(session, tmp_path / name)
        with pytest.raises(InputError, match="for saved work"):
            write_labels(session, tmp_path / "work.algui")
    assert table.read_bytes() == before


def test_tables_of_items_and_of_hypotheses_are_inputs_too(write, tmp_path):
    table = write("a,b\n0,1\n1,1\n")
    np.save(tmp_path / "a.npy", np.eye(2))
    for pool in (read_pool(table, hypotheses="table"), read_pool(tmp_path / "a.npy", items=table)):
        with pytest.raises(InputError, match="it is the input"):
            write_labels(Session(pool), table)


@pytest.mark.parametrize(
    ("name", "message"), [("out.pdf", "end the name in"), ("no/out.csv", "does not exist")]
)
def test_a_bad_name_is_refused(table, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        export_labels(State(read_pool(table)), tmp_path / name)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_cancelled_export_spares_the_earlier_file(write, name):
    def cancel(done):
        if done:
            raise KeyboardInterrupt

    path = write("earlier", name)
    with pytest.raises(KeyboardInterrupt):
        export_labels(State(Pool(np.zeros((5_000, 2)))), path, progress=cancel)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "earlier"


@pytest.mark.parametrize("width", [1, 2, 4])
def test_the_line_is_in_the_units_of_the_input_and_labels_new_rows(write, tmp_path, width):
    scales = np.array([1000, 0.01, 1, 3])[:width]
    points = (np.random.default_rng(width).random((40, width)) + 5) * scales
    names = ["mass", "größe", "age", "pH"][:width]
    state = finished(Pool(points, columns=names), lambda p: (p / scales).mean() > 5.5)
    write_line(line_of(state), tmp_path / "line.json")
    fields = json.loads((tmp_path / "line.json").read_bytes())
    assert fields["columns"] == names
    heights = points @ fields["weights"] + fields["offset"]
    assert (heights > 0).tolist() == state.outcome.predictions.astype(bool).tolist()

    new = [names[::-1], (5 * scales)[::-1], (6 * scales)[::-1], ["NA"] * width]
    table = write("".join(f"r,{','.join(map(str, row))}\n" for row in new))
    labels = label_with_line(read_line(tmp_path / "line.json"), table, tmp_path / "out.csv")
    assert labels.tolist() == [0, 1, -1]
    assert [row[-2:] for row in cells_of(tmp_path / "out.csv")[1:]] == [
        ["negative", "predicted"],
        ["positive", "predicted"],
        ["", ""],
    ]
    with pytest.raises(InputError, match="it is the input"):
        label_with_line(read_line(tmp_path / "line.json"), table, table)


@pytest.mark.parametrize("cell", ["a", "yes", "2024-01-31"])
def test_a_line_refuses_a_column_that_holds_no_numbers(write, tmp_path, cell):
    table = write("x,y\n" + "".join(f"{x},{cell}\n" for x in (100, 200, 300, 400)))
    line = Line(("x", "y"), (1, 1), -10, ("low", "high"))
    with pytest.raises(InputError, match=rf"line 2, column 2 \(y\): '{cell}' is not a number"):
        label_with_line(line, table, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_there_is_no_line_for_one_class_or_a_conflict():
    pool = Pool([[0, 0], [1, 0], [2, 0]])
    with pytest.raises(InputError, match="both classes"):
        line_of(finished(pool, lambda point: True))
    state = State(pool)
    for row in range(3):
        state = edits.answer(state, row, row == 1)
    with pytest.raises(InputError, match="No line fits"):
        line_of(state)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a line that algui exported"),
        ({"version": 2}, "newer algui"),
        ({"weights": [1]}, "a finite number for each column"),
        ({"offset": float("nan")}, "a finite number"),
        ({"classes": "ab"}, "two names"),
    ],
)
def test_a_faulty_line_file_is_refused(write, change, message):
    fields = {"format": "algui-line", "version": 1, "columns": ["x", "y"], "weights": [1, -2]}
    fields |= {"offset": 3, "classes": ["no", "yes"]}
    assert str(read_line(write(json.dumps(fields)))) == "yes where 1 × x - 2 × y > -3"
    with pytest.raises(InputError, match=message):
        read_line(write(json.dumps(fields | change)))
