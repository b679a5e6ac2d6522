"""No answer is lost on its way through the commands."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.files.failures import tamper

SAMPLES = Path(__file__).parents[1] / "files" / "samples"


def rows_of(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_answers_are_kept_if_the_only_output_cannot_be_written(algui, grid, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    replace = Path.replace

    def open_in_a_spreadsheet(source, target):
        if target.name == "o.csv":
            raise PermissionError
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", open_in_a_spreadsheet)
    said = algui("label grid.csv --out o.csv", "p\nn\np\nq\n", status=2).stderr
    assert "close it there" in said
    kept = re.search(r"Your answers are kept.* algui export (.+) --out", said)[1].strip("'\"")
    algui(f"export '{kept}' --out again.csv")
    asked = [row["algui_label"] for row in rows_of("again.csv") if row["algui_source"] == "asked"]
    assert sorted(asked) == ["negative", "positive", "positive"]


def test_a_label_typed_on_a_row_without_a_feature_comes_out_again(algui):
    Path("a.csv").write_text("x,y,algui_label\n0,0,no\n1,,yes\n2,2,\n3,3,yes\n,4,no\n,,\n")
    algui("label a.csv --session a.algui", "q\n")
    algui("export a.algui --out b.csv")
    labels = [(row["algui_label"], row["algui_source"]) for row in rows_of("b.csv")]
    assert (labels[1], labels[4]) == (("yes", "asked"), ("no", "asked"))


def test_a_line_tells_how_many_new_rows_it_could_not_label(algui, grid):
    algui("label grid.csv --oracle kind --positive high --line line.json")
    Path("new.csv").write_text("x,y\n" + "1,2\n" * 30 + "1,\n" * 10)
    told = algui.json("predict line.json new.csv --out out.csv")
    assert (told["positive"] + told["negative"], told["unusable"]) == (30, 10)
    assert sum(row["algui_source"] == "predicted" for row in rows_of("out.csv")) == 30


@pytest.mark.parametrize("name", ["items-v1.algui", "table-v1.algui"])
def test_resuming_or_exporting_version_1_work_does_not_rewrite_it(algui, name):
    shutil.copyfile(SAMPLES / name, "old.algui")
    shutil.copyfile(SAMPLES / name, "twin.algui")
    algui("label old.algui", "q\n")
    algui("export old.algui --out out.xlsx")
    algui("merge twin.algui old.algui")
    assert Path("old.algui").read_bytes() == (SAMPLES / name).read_bytes()


def test_damaged_work_names_the_command_that_rescues_it(algui, grid):
    run = algui.json("label grid.csv --oracle kind --positive high --session a.algui")
    tamper("a.algui", "UPDATE answers SET time = 5 WHERE position = 1")
    assert "algui rescue" in algui.refuses("export a.algui")
    assert "Could not read 1 more" in algui("rescue a.algui").stdout
    rescued = json.loads(algui("export a-rescued.algui --json").stdout)
    assert rescued["queries"] == run["queries"][:1] + run["queries"][2:]


def test_a_table_is_not_taken_for_damaged_work(algui, grid):
    said = algui.refuses("export grid.csv")
    assert ("algui label" in said, "rescue" in said, "damaged" in said) == (True, False, False)
