"""Exports of many classes, notes and parts, as JSON Lines and Parquet, and as folders."""

import csv
import datetime
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

from algui import InputError, Pool, Session, read_pool, write_labels
from algui.files.atomic import replacing
from algui.files.exports import records
from algui.files.exports.labels import Exported, export_labels
from algui.pools.items import Items
from algui.pools.pool import About
from algui.session import edits
from algui.session.answer import Origin
from algui.session.history import History
from algui.session.settings import Settings
from algui.session.state import State


def state_of(header, rows, classes=("no", "yes"), source=None, **roles):
    """Rows along a line, each answered with the next class."""
    items = Items(header=header, rows=rows, **roles)
    pool = Pool(np.arange(len(rows)), items=items, about=About(source=source))
    state = State(pool, Settings(classes=classes))
    for row in range(len(rows)):
        state = edits.answer(state, row, row % len(classes))
    return state


def exported(state, path, **options):
    export_labels(state, path, **options)
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with path.open(encoding="utf-8", newline="") as file:
        return list(map(json.loads, file) if path.suffix == ".jsonl" else csv.DictReader(file))


@pytest.fixture
def line(write):
    """Ten rows, of which 2 and 7 are answered, and the last lacks its feature."""
    pool = read_pool(write("id,x\n" + "".join(f"r{n},{n}\n" for n in range(9)) + "r9,NA\n"))
    state = edits.answer(State(pool, Settings(classes=("low", "high"))), 2, "low")
    return edits.answer(state, 7, "high")


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_many_classes_share_one_column(tmp_path, suffix):
    classes = tuple(f"{number:03}" for number in range(150))
    state = state_of(("id",), [(f"r{n}",) for n in range(150)], classes)
    assert tuple(r["algui_label"] for r in exported(state, tmp_path / f"a{suffix}")) == classes


def test_notes_and_names_add_columns_only_where_there_are_some(line, tmp_path):
    state = edits.answer(line, 8, "high", origin=Origin.ORACLE, by="truth")
    assert list(exported(state, tmp_path / "a.csv")[0])[2:] == ["algui_label", "algui_source"]
    rows = exported(edits.answer(state, 0, "low", by="Zoë", note="=1+1"), tmp_path / "a.csv")
    assert [(row["algui_note"], row["algui_by"]) for row in rows[::4]] == [
        ("'=1+1", "Zoë"),
        ("", ""),
        ("", "truth"),
    ]


def test_the_notes_of_an_earlier_export_stay(tmp_path):
    state = edits.annotate(state_of(("algui_note",), [("old",), ("older",)]), 1, "new")
    assert [row["algui_note"] for row in exported(state, tmp_path / "a.csv")] == ["old", "new"]


def test_a_part_by_class_or_by_answer(line, tmp_path):
    def ids(**options):
        write_labels(Session._of(History(line)), tmp_path / "a.csv", **options)
        return "".join(row[1] for row in (tmp_path / "a.csv").read_text().splitlines()[1:])

    low = "".join(map(str, np.flatnonzero(line.outcome.predictions == 0)))
    assert ids(classes=["LOW"]) == ids(classes=[0]) == ids(classes="low") == low
    assert (ids(answered_only=True), ids(answered_only=True, classes=["high"])) == ("27", "7")
    with pytest.raises(InputError, match="no class 'hgih'"):
        ids(classes=["hgih"])


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_a_part_of_a_long_table_and_an_empty_part(tmp_path, suffix):
    state = edits.answer_many(State(Pool(np.arange(20_000))), [0, 9_000, 19_999], True)
    rows = exported(state, tmp_path / f"a{suffix}", answered_only=True)
    assert [int(row["x"]) for row in rows] == [0, 9_000, 19_999]
    assert exported(state, tmp_path / f"a{suffix}", classes=["negative"]) == []


def test_rows_have_no_source_while_there_is_no_class(line, tmp_path):
    state = State(line.pool, Settings(classes=()))
    assert str(export_labels(state, tmp_path / "a.csv")).endswith("0 labeled, 10 not.")
    assert {row["algui_source"] for row in exported(state, tmp_path / "a.csv")} == {""}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"])
def test_classes_notes_and_names_stay_text(tmp_path, suffix):
    texts = ("=1+1", "007", "@SUM(A1)", "-2+3", "1e5", "http://example.org", "{=A1}", "TRUE")
    state = state_of(("=head",), [(text,) for text in texts], texts, text_column=0)
    answers = tuple(replace(a, note=texts[a.row], by=texts[a.row]) for a in state.answers)
    export_labels(replace(state, answers=answers), path := tmp_path / f"a{suffix}")
    wanted = [["=head", "algui_label", "algui_source", "algui_note", "algui_by"]]
    wanted += [[text, text, "asked", text, text] for text in texts]
    if suffix == ".xlsx":
        found = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        with zipfile.ZipFile(path) as archive:
            assert not re.search(b"<f[ >]|<hyperlink", archive.read("xl/worksheets/sheet1.xml"))
    elif suffix in (".csv", ".tsv"):
        lines = path.read_text("utf-8").splitlines()
        found = list(csv.reader(lines, delimiter="," if suffix == ".csv" else "\t"))
        wanted = [["'" * (cell[0] in "=@-") + cell for cell in row] for row in wanted]
    else:
        records = exported(replace(state, answers=answers), path)
        found = [list(records[0]), *(list(record.values()) for record in records)]
    assert found == wanted


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_half_of_an_emoji_does_not_stop_an_export(tmp_path, suffix):
    state, path = state_of(("a\ud83d",), [("cut \ud83d",)]), tmp_path / f"a{suffix}"
    if suffix == ".xlsx":
        export_labels(state, path)
        header, row = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        assert (header[0], row[0]) == ("a?", "cut ?")
    else:
        assert exported(state, path)[0]["a?"] == "cut ?"


def test_a_row_without_features_keeps_its_answer(line, tmp_path):
    assert str(export_labels(line, tmp_path / "a.csv")).endswith(
        "a.csv: 9 labeled, 1 not. 4 of the labels are only predicted."
    )
    last = exported(edits.answer(line, 9, "low"), tmp_path / "a.csv")[9]
    assert (last["algui_label"], last["algui_source"]) == ("low", "asked")
    labels = np.array([0] * 30 + [-1] * 10)
    assert "40 rows to a.csv: 30 labeled, 10 not." in str(Exported.of_predictions("a.csv", labels))


def test_simulated_answers_are_marked_and_warned_of(line, tmp_path):
    state = edits.answer(line, 4, "low", origin=Origin.SIMULATION)
    with pytest.warns(UserWarning, match="1 of the answers came from a simulation"):
        write_labels(Session._of(History(state)), tmp_path / "a.csv")
    sources = [row["algui_source"] for row in exported(state, tmp_path / "a.csv")]
    assert sources[2:5] == ["asked", "inferred", "simulated"]
    assert len(exported(state, tmp_path / "a.csv", answered_only=True)) == 2


def test_a_prediction_is_never_exported_as_certain(tmp_path):
    state = State(Pool(np.arange(60)), Settings(error_rate=0.001))
    state = edits.answer_many(edits.answer_many(state, range(1, 20), False), range(40, 59), True)
    rows = exported(state, tmp_path / "a.jsonl", confidences=True)
    assert max(r["algui_confidence"] for r in rows if r["algui_source"] == "predicted") == 0.9999


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_typed_formats_read_a_column_as_numbers_only_if_all_of_it_is(tmp_path, suffix):
    header = ("id", "zip", "n", "x", "v", "text", "Sepal.Length", "n", "")
    rows = [
        ("1", "01234", "3", "-1.50", "[1, 2.5]", "=1\n猫", "1", "1E5", "12345678901234567890"),
        ("2", "54321", "NA", "2", "", "NA", "2", "7", ""),
    ]
    first, second = exported(state_of(header, rows, id_column=0), tmp_path / f"a{suffix}")
    assert list(first)[6:9] == ["Sepal.Length", "n 8", "column 9"]
    assert list(first.values())[:9] == ["1", "01234", 3, -1.5, [1, 2.5], "=1\n猫", 1, *rows[0][7:]]
    assert list(second.values())[:9] == ["2", "54321", None, 2, None, "NA", 2, "7", None]


def test_values_from_a_workbook_keep_their_types(tmp_path):
    day, moment = datetime.date(2024, 2, 1), datetime.datetime(2024, 2, 1, 12, 30)
    state = state_of(("ok", "on", "mixed"), [(True, day, 1.5), (False, moment, "a")])
    rows = [list(row.values())[:3] for row in exported(state, tmp_path / "a.parquet")]
    assert rows == [[True, datetime.datetime(2024, 2, 1), "1.5"], [False, moment, "a"]]
    first = exported(state, tmp_path / "a.jsonl")[0]
    assert list(first.values())[:3] == [True, "2024-02-01", 1.5]


def test_nested_keys_are_nested_again(tmp_path):
    header, rows = ("data.text", "data.size.x", "a", "a.b"), [("12", 1, 2, 3)]
    [row] = exported(state_of(header, rows, source=tmp_path / "in.json"), tmp_path / "a.jsonl")
    assert (row["data"], row["a"], row["a.b"]) == ({"text": "12", "size": {"x": 1}}, 2, 3)


def test_parquet_without_pyarrow_says_what_to_install(line, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        export_labels(line, tmp_path / "a.parquet")


@pytest.fixture
def photos(write, tmp_path):
    names = ["a/1.png", "b/1.PNG", "c/1.png", "2.png", "3.png", "4.png", "5.png", "gone.png"]
    for name in names[:-1]:
        write(name, f"photos/{name}")
    folder, rows = tmp_path / "photos", [(name,) for name in names]
    return lambda classes: state_of(
        ("image",), rows, classes, folder, image_column=0, folder=folder
    )


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_pictures_are_copied_into_a_folder_for_each_class(photos, tmp_path):
    result = export_labels(photos(("cat", "dog")), f"{tmp_path}/sorted/")
    assert files_in(tmp_path / "sorted") == {
        "cat/1.png": "a/1.png",
        "dog/1.PNG": "b/1.PNG",
        "cat/1-2.png": "c/1.png",
        **{f"{'dog' if n % 2 == 0 else 'cat'}/{n}.png": f"{n}.png" for n in range(2, 6)},
    }
    assert str(result).startswith("Wrote 7 pictures to ")
    assert "gone.png" in result.warnings[0]
    assert len(files_in(tmp_path / "photos")) == 7


def test_any_class_name_gives_a_folder_of_its_own_on_any_system(photos, tmp_path):
    (tmp_path / "out").mkdir()
    classes = ("../up", "a/b", "A:b", "CON", "nul.txt", "etc.", "猫" * 300)
    export_labels(photos(classes), tmp_path / "out")
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert names == {"_._up", "a_b", "A_b-2", "_CON", "_nul.txt", "etc_", "猫" * 66}


def test_pictures_never_go_into_the_input_or_among_other_files(photos, line, write, tmp_path):
    state, before = photos(("cat", "dog")), files_in(tmp_path)
    for target in ("photos", "photos/new/", "photos/a/../b/"):
        with pytest.raises(InputError, match="within the input"):
            export_labels(state, f"{tmp_path}/{target}")
    with pytest.raises(InputError, match="not empty"):
        export_labels(state, tmp_path)
    with pytest.raises(InputError, match="no pictures"):
        export_labels(line, f"{tmp_path}/new/")
    with pytest.raises(ZeroDivisionError):
        export_labels(state, f"{tmp_path}/new/", progress=lambda done: 1 / (done < 0.5))
    moved = state.pool.replace(items=replace(state.pool.items, folder=tmp_path / "elsewhere"))
    with pytest.raises(InputError, match="None of the pictures was found"):
        export_labels(replace(state, pool=moved), f"{tmp_path}/new/")
    assert (files_in(tmp_path), (tmp_path / "new").exists()) == (before, False)


def test_pictures_held_in_memory_are_written_as_png(tmp_path):
    ink = np.arange(8, dtype=np.uint8).reshape(2, 2, 2)
    export_labels(state_of(("id",), [("a",), ("b",)], pictures=ink), f"{tmp_path}/out/")
    with Image.open(tmp_path / "out" / "yes" / "1.png") as picture:
        assert np.asarray(picture).tolist() == (255 - ink[1]).tolist()


def test_the_next_export_removes_what_a_killed_one_left(line, write, tmp_path):
    script = (
        "import sys; from algui.files.atomic import replacing\n"
        "with replacing(sys.argv[1]): print(flush=True); input()"
    )
    command, pipe = [sys.executable, "-c", script, tmp_path / "killed.csv"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[2]) as other:
        other.stdout.readline()
        export_labels(line, tmp_path / "a.csv")
        assert len(list(tmp_path.glob(".algui-*.csv"))) == 1
        other.kill()
    write("Of release 0.1, which took no lock.", ".algui-0123456789ab.xlsx")
    write("The user's own.", ".algui-notes.txt")
    with replacing(tmp_path / "b.csv") as unfinished:
        export_labels(line, tmp_path / "a.csv")
        assert unfinished.exists()
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"table.csv", "a.csv", "b.csv", ".algui-notes.txt"}
