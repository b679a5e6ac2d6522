import csv
from pathlib import Path

import numpy as np
import pytest

from algui.files.work.session_file import SessionFile, load_state

ORACLE = "--oracle kind --positive high"


def exported(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def typed(truth, rows):
    return "".join("p\n" if truth[row] else "n\n" for row in rows)


def test_twenty_answers_label_every_measured_penguin(algui, shared_data):
    run = algui.json(
        f"label '{shared_data}/penguins.csv' --columns bill_depth_mm,flipper_length_mm "
        "--oracle species --positive Gentoo --out birds.csv"
    )
    assert (run["status"], run["rows"], run["wrong"], run["predicted"]) == ("identified", 344, 0, 0)
    assert run["asked"] == len(run["queries"]) <= 20
    assert run["asked"] + run["inferred"] == 342
    birds = [bird for bird in exported("birds.csv") if bird["algui_source"]]
    assert len(birds) == 342
    assert all((b["species"] == "Gentoo") == (b["algui_label"] == "positive") for b in birds)


def test_tolerant_mode_nears_the_best_line_on_penguins_that_none_separates(algui, shared_data):
    run = algui.json(
        f"label '{shared_data}/penguins.csv' --columns bill_length_mm,bill_depth_mm "
        "--oracle species --positive Adelie --error-rate 0.1 --budget 30 --out birds.csv"
    )
    assert (run["status"], run["asked"], run["inferred"]) == ("stopped", 30, 0)
    birds = [bird for bird in exported("birds.csv") if bird["algui_source"]]
    wrong = sum((b["species"] == "Adelie") != (b["algui_label"] == "positive") for b in birds)
    assert len(birds) == 342
    assert run["wrong"] == wrong <= 7


def test_piped_answers_do_what_the_oracle_does_and_write_no_file(algui, grid):
    expected = algui.json(f"label grid.csv {ORACLE}")
    assert expected.pop("wrong") == 0
    assert algui.json("label grid.csv", typed(grid, expected["queries"]) + "p\nn\n") == expected
    assert [path.name for path in Path().iterdir()] == ["grid.csv"]


@pytest.mark.parametrize("ending", ["", "q\np\n"])
def test_a_stopped_run_resumes_with_its_columns_and_settings(algui, grid, ending):
    rows = algui.json(f"label grid.csv {ORACLE} --columns y,x --prior margin")["queries"]
    first = "label grid.csv --columns y,x --prior margin --session w.algui"
    run = algui.json(first, typed(grid, rows[:2]) + ending)
    assert (run["status"], run["queries"]) == ("asking", rows[:2])
    run = algui.json("label grid.csv --session w.algui", typed(grid, rows[2:4]))
    assert run["queries"] == rows[:4]
    run = algui.json("label w.algui", typed(grid, rows[4:]))
    assert (run["status"], run["queries"]) == ("identified", rows)
    assert algui.json("export w.algui --out o.csv") == run
    assert [row["algui_label"] == "positive" for row in exported("o.csv")] == grid


def test_undo_reaches_back_into_resumed_work(algui, grid):
    rows = algui.json("label grid.csv --session w.algui", "p\nn\np\n")["queries"]
    assert algui.json("label w.algui", "u\nu\n")["queries"] == rows[:1]
    assert [answer.row for answer in load_state("w.algui").answers] == rows[:1]


def test_a_larger_budget_lets_saved_work_go_on(algui, grid):
    assert algui.json(f"label grid.csv {ORACLE} --session w.algui --budget 2")["asked"] == 2
    assert algui.json(f"label w.algui {ORACLE}")["status"] == "stopped"
    assert algui.json(f"label w.algui {ORACLE} --budget 99")["status"] == "identified"


@pytest.mark.parametrize("rule", ["--budget 3", "--within 6", "--confidence 0.8"])
def test_stopping_early_leaves_predicted_labels(algui, grid, rule):
    run = algui.json(f"label grid.csv {ORACLE} {rule} --out o.csv --confidences")
    guesses = [row for row in exported("o.csv") if row["algui_source"] == "predicted"]
    assert run["status"] == "stopped"
    assert len(guesses) == run["predicted"] > 0
    assert all(0.5 <= float(row["algui_confidence"]) < 1 for row in guesses)


def test_an_export_goes_on_from_its_answers_alone(algui, grid):
    run = algui.json(f"label grid.csv {ORACLE} --budget 4 --classes low,high --out o.xlsx")
    again = algui.json("label o.xlsx --positive high")
    assert again["queries"] == sorted(run["queries"])


def test_existing_labels_count_as_answers(algui):
    Path("t.csv").write_text("x,seen\n0,\n1,ham\n2,\n3,spam\n4,\n")
    run = algui.json("label t.csv --labels seen --positive spam --out o.csv", "spam\n")
    assert run["queries"] == [1, 3, 2]
    assert [row["algui_label"] for row in exported("o.csv")] == ["ham"] * 2 + ["spam"] * 3


def test_the_oracle_skips_rows_that_it_does_not_know(algui):
    Path("t.csv").write_text("x,kind\n0,low\n1,low\n2,\n3,high\n4,high\n")
    run = algui.json(f"label t.csv {ORACLE}")
    assert (run["status"], run["predicted"], run["wrong"]) == ("undetermined", 1, 0)


def test_the_oracle_never_exports_swapped_class_names(algui):
    algui("label example:digits --oracle digit --positive 1 --out o.csv")
    assert all((r["digit"] == "1") == (r["algui_label"] == "positive") for r in exported("o.csv"))


def test_spot_checks_expose_data_that_no_line_fits(algui):
    rows = (f"{x},{y},{'high' if (x + y) % 2 else 'low'}\n" for x in range(8) for y in range(8))
    Path("t.csv").write_text("x,y,kind\n" + "".join(rows))
    run = algui.json(f"label t.csv {ORACLE} --double-check --spot-checks 20")
    assert run["double_checked"]
    assert run["spot_checks"]["checked"] == 20
    assert run["spot_checks"]["disagreed"] > 0
    assert run["spot_checks"]["most_wrong"] >= run["wrong"] > 0


def test_the_exported_line_labels_new_rows(algui, grid):
    algui(f"label grid.csv {ORACLE} --classes low,high --session w.algui")
    assert "high where" in algui("export w.algui --line line.json").stderr
    Path("new.csv").write_text("b;a\n9;9,5\n-3;0\n1;\n")
    counts = algui.json("predict line.json new.csv --columns a,b --out o.tsv")
    assert counts == {"rows": 3, "unusable": 1, "positive": 1, "negative": 1}
    lines = Path("o.tsv").read_text(encoding="utf-8-sig").splitlines()
    assert [line.split("\t")[2] for line in lines[1:]] == ["high", "low", ""]


def test_many_features_are_predicted_unless_proof_is_asked_for(algui):
    points = np.random.default_rng(0).normal(size=(120, 8))
    np.save("e.npy", points)
    kinds = np.where(points[:, 0] + points[:, 1] > 0.2, "high", "low")
    Path("items.csv").write_text("kind\n" + "\n".join(kinds))
    command = f"label e.npy --items items.csv {ORACLE}"
    assert algui.json(command)["predicted"] > 0
    run = algui.json(f"{command} --prove")
    assert (run["status"], run["predicted"], run["wrong"]) == ("identified", 0, 0)


def test_overrides_settle_a_file_that_is_read_otherwise(algui):
    Path("t.txt").write_bytes("表\nа|б\n1,000|2\n3,000|5\n4,000|7\n".encode("shift_jis"))
    layout = "--encoding shift_jis --delimiter '|' --decimal , --header 2 --footer 1"
    algui(f"label t.txt {layout} --columns а --session w.algui")
    assert load_state("w.algui").pool.coordinates.tolist() == [[1], [3]]


def test_a_second_writer_is_refused_but_may_export(algui, grid):
    algui("label grid.csv --session w.algui", "p\n")
    with SessionFile.open("w.algui"):
        assert "w.algui" in algui.refuses("label w.algui")
        assert algui.json("export w.algui")["asked"] == 1


def test_saved_work_is_not_resumed_with_another_pool(algui, grid):
    algui("label grid.csv --session w.algui", "p\n")
    before = Path("w.algui").read_bytes()
    assert "other rows" in algui.refuses("label example:circle --session w.algui --budget 1")
    assert Path("w.algui").read_bytes() == before
