import csv
import datetime
import zipfile

import numpy as np
import pytest

from algui import InputError, Session
from algui.errors import TooLargeError
from algui.files.items import image_path, row_fields, row_text, row_title
from algui.files.tables import sheet, text
from algui.files.tables.labels import known_classes
from algui.files.tables.options import Roles
from algui.files.tables.reading import read_input, read_pool
from algui.pools.pool import MAX_COLUMNS, MAX_ROWS

LABELED = "id,x,y,kind\n7,0,0,Cat\n8,1,,dog\n9,2,1,\n10,3,0,DOG \n11,4,4,dog\n"


@pytest.mark.parametrize(
    ("name", "delimiter", "headed", "places", "rows", "unusable"),
    [
        ("penguins.csv", ",", True, [2, 3, 4, 5, 7], 344, 2),
        ("penguins_raw.csv", ",", True, [1, 9, 10, 11, 12, 14, 15], 344, 14),
        ("iris.data", ",", False, range(4), 150, 0),
        ("data_banknote_authentication.txt", ",", False, range(5), 1372, 0),
        ("sao_paulo_traffic.csv", ";", True, range(18), 135, 0),
    ],
)
def test_real_files_open_with_every_cell_intact(
    shared_data, name, delimiter, headed, places, rows, unusable
):
    with (shared_data / name).open(newline="", encoding="utf-8") as file:
        cells = [tuple(row) for row in csv.reader(file, delimiter=delimiter) if row][headed:]
    pool = read_pool(shared_data / name)
    assert (len(pool), len(pool.unusable_rows)) == (rows, unusable)
    assert list(pool.items.rows) == cells
    typed = [[row[p].replace(",", ".").replace("NA", "nan") for p in places] for row in cells]
    np.testing.assert_array_equal(pool.coordinates, np.array(typed, float))


@pytest.mark.parametrize(
    ("columns", "first"),
    [
        (["b", "1"], [20, 30]),
        ([1, 2], [10, 20]),
        ("B , 4", [20, 40]),
        ("size, net,a", [40, 10]),
        (None, [10, 20, 30, 40]),
    ],
)
def test_columns_go_by_header_first_and_then_by_number(write, columns, first):
    path = write('a,b,1,"size, net"\n10,20,30,40\n11,21,31,41\n')
    assert read_pool(path, columns).coordinates[0].tolist() == first


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (["z"], "no column 'z'.*a, b, b"),
        ([0], "no column '0'"),
        (["b"], "in columns 2 and 3"),
        (["a", 1], "chosen twice"),
        ([], "at least one"),
    ],
)
def test_a_column_that_is_not_one_is_refused(write, columns, message):
    with pytest.raises(InputError, match=message):
        read_pool(write("a,b,b\n1,2,3\n"), columns)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match=f"Cannot read .*{path.name}"):
            read_pool(path)


def test_an_unusable_row_is_reported_and_shifts_nothing(write):
    imported = read_input(write(LABELED))
    pool = imported.pool
    assert "never asked: row 1." in imported.notes[0]
    assert row_title(pool, 3) == "Row 3 · id 10"
    assert row_fields(pool, 3)[:2] == [("x", "3"), ("y", "0")]
    assert pool.coordinates[3].tolist() == [3, 0]


def test_existing_labels_become_answers_and_are_never_shown(write):
    imported = read_input(write(LABELED), Roles(label_column="kind", positive="cat"))
    assert [(a.row, a.positive) for a in imported.answers] == [
        (0, True),
        (1, False),
        (3, False),
        (4, False),
    ]
    assert imported.pool.about.classes == ("dog", "Cat")
    assert [name for name, _ in row_fields(imported.pool, 0)] == ["x", "y"]


def test_a_positive_value_must_exist_and_a_plain_one_need_not_be_named(write):
    with pytest.raises(InputError, match="no row has 'bird'"):
        read_input(write(LABELED), Roles(label_column="kind", positive="bird"))
    for no, yes in (("No", "YES"), ("0", "1.0"), ("-1", "+1"), ("not spam", "spam")):
        imported = read_input(write(f"x,y,k\n0,0,{no}\n1,1,{yes}\n"), Roles(label_column="k"))
        assert [answer.positive for answer in imported.answers] == [False, True]


def test_an_oracle_ignores_letter_case_and_leaves_blanks_unknown(write):
    pool = read_pool(write(LABELED))
    _, labels = known_classes(pool, "KIND", Roles(positive="Dog"))
    assert labels.tolist() == [0, 1, -1, 1, 1]
    with pytest.raises(InputError, match="no row has 'bird'"):
        known_classes(pool, "kind", Roles(positive="bird"))


def test_text_and_images_are_found_by_their_usual_headers(write):
    path = write("Text,Image,a\n<b>hi</b>,shots\\one.png,1\n", "data/table.csv")
    pool = read_pool(path)
    assert row_text(pool, 0) == "<b>hi</b>"
    assert image_path(pool, 0) == path.parent / "shots" / "one.png"


def test_a_workbook_is_read_from_its_first_sheet_of_numbers(workbook):
    day = datetime.date(2024, 2, 1)
    data = [["Survey"], [], ["id", "on", "x", "y"], ["007", day, 1.5, "2,5"], ["b", day, 3, ""]]
    path = workbook(Notes=[["Read me"]], Data=data, Later=[["x", "y"], [8, 9], [6, 7]])
    imported = read_input(path)
    assert list(imported.pool.items.rows) == [("007", day, 1.5, "2,5"), ("b", day, 3, "")]
    np.testing.assert_array_equal(imported.pool.coordinates, [[1.5, 2.5], [3, np.nan]])
    assert "'Data', one of 3" in imported.notes[0]
    for choice in ("later", 3):
        assert read_pool(path, sheet=choice).coordinates.tolist() == [[8, 9], [6, 7]]
    with pytest.raises(InputError, match=r"no sheet 'Other'.*'Notes', 'Data', 'Later'"):
        read_pool(path, sheet="Other")


def test_a_bad_cell_in_a_workbook_has_its_sheet_and_row(workbook):
    path = workbook(One=[[], ["x", "y"], [1, 2], [3, "four"], [5, 6]], Two=[])
    with pytest.raises(InputError, match=r"sheet 'One', line 4, column 2 \(y\)"):
        read_pool(path)


def test_a_cut_off_workbook_and_another_archive_are_refused(workbook, write, tmp_path):
    whole = workbook(Data=[["x"], [1]]).read_bytes()
    with pytest.raises(InputError, match="is damaged"):
        read_pool(write(whole[:-200], "cut.xlsx"))
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("table.csv", "x\n1\n")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_pool(tmp_path / "other.zip")


def test_an_array_takes_its_items_from_a_table_beside_it(write, tmp_path):
    array = np.arange(12, dtype=np.float32).reshape(3, 4)
    np.save(tmp_path / "vectors.npy", array)
    items = write('text\n"one, two"\nthree\nfour; five six\n')
    pool = read_pool(tmp_path / "vectors.npy", items=items)
    assert pool.coordinates.tolist() == array.tolist()
    assert [row_text(pool, row) for row in range(3)] == ["one, two", "three", "four; five six"]
    with pytest.raises(InputError, match=r"has 3 rows, but .*table.csv has 2"):
        read_pool(tmp_path / "vectors.npy", items=write("text\none\ntwo\n"))


def test_short_floats_in_the_plane_mean_what_they_print(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[0.1, 0.3], [0.2, np.nan]], np.float32))
    pool = read_pool(tmp_path / "a.npy")
    assert (pool.coordinates[0].tolist(), pool.unusable_rows.tolist()) == ([0.1, 0.3], [1])
    assert Session(pool).next_query() == 0


class Trap:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickle_is_refused_and_never_run(tmp_path):
    np.save(tmp_path / "a.npy", np.array([Trap(tmp_path / "ran")]), allow_pickle=True)
    with pytest.raises(InputError, match="pickled"):
        read_pool(tmp_path / "a.npy")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("array", "cut", "message"),
    [
        (np.zeros((2, 2, 2)), None, r"shape \(2, 2, 2\)"),
        (np.array(["a"]), None, "real numbers"),
        (np.array([[1, np.inf]]), None, "Row 0, column 2 is infinite"),
        (np.zeros((9, 2)), -8, "is damaged"),
        (np.zeros((9, 2)), 20, "is damaged"),
        (np.zeros((9, 2)), 0, "is damaged"),
    ],
)
def test_a_bad_array_is_refused(tmp_path, array, cut, message):
    path = tmp_path / "a.npy"
    np.save(path, array)
    path.write_bytes(path.read_bytes()[:cut])
    with pytest.raises(InputError, match=f"a.npy.*{message}"):
        read_pool(path)


def never(done):
    raise AssertionError("The rows were being read.")


def test_too_many_rows_or_bytes_are_refused_before_a_row_is_read(write):
    path = write(b"1\n" * (text.MAX_LINES + 1))
    with pytest.raises(TooLargeError, match=r"lines.*the limit is 5,001,000"):
        read_input(path, progress=never)
    with path.open("wb") as file:
        file.truncate(sheet.MAX_FILE_BYTES + 1)
    with pytest.raises(TooLargeError, match=r"bytes.*the limit is 1,000,000,000"):
        read_input(path, progress=never)


def test_too_many_columns_are_refused_unless_fewer_are_chosen(write):
    path = write((",".join(["0.5"] * (MAX_COLUMNS + 1)) + "\n") * 2)
    with pytest.raises(TooLargeError, match=r"the limit is 4,096.*--columns"):
        read_pool(path)
    assert len(read_pool(path, [1, 1025]).columns) == 2
    with pytest.raises(TooLargeError, match="the limit is 16,384"):
        read_pool(write("1," * 20_000 + "1\n" + "1," * 20_000 + "1\n"))


@pytest.mark.parametrize("shape", [(MAX_ROWS + 1, 2), (2, MAX_COLUMNS + 1), (10**6, 1000)])
def test_too_large_an_array_is_refused_by_its_shape(tmp_path, shape):
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.int8, shape)
    with pytest.raises(TooLargeError, match=r"a.npy: Too many"):
        read_pool(tmp_path / "a.npy")


def test_one_far_off_cell_does_not_sink_a_workbook(workbook):
    path = workbook(Data=[["x"], [1], *[[]] * 9_000, [*[None] * 9_000, "stray"]])
    with pytest.raises(TooLargeError, match="Clear stray cells"):
        read_pool(path)


def test_reading_reports_its_progress_over_many_blocks(write):
    seen = []
    path = write("x,y\n" + "".join(f"{row},{-row}\n" for row in range(10_000)))
    pool = read_input(path, progress=seen.append).pool
    assert seen == sorted(seen)
    assert (len(seen) > 5, seen[-1]) == (True, 1)
    assert pool.coordinates[:, 0].tolist() == list(range(10_000))
    assert [pool.items.rows[row][1] for row in (9_999, 4_097, 4_096)] == ["-9999", "-4097", "-4096"]


def test_too_many_features_are_refused_before_the_rows_are_read(write):
    row = ",".join(["1"] * 4_200) + "\n"
    with pytest.raises(InputError, match=r"4,200.*Choose fewer columns"):
        read_pool(write(row * 250 + '"a quote that never closes'))


@pytest.mark.parametrize("classes", [("Elstar", "Boskoop"), ("Boskoop", "Elstar")])
def test_naming_the_classes_of_an_export_does_not_swap_its_labels(write, classes):
    path = write("x,algui_label,algui_source\n1,Elstar,asked\n2,Boskoop,asked\n")
    imported = read_input(path, Roles(classes=classes))
    assert [classes[answer.positive] for answer in imported.answers] == ["Elstar", "Boskoop"]
    assert "which class was positive" in " ".join(read_input(path).notes)
