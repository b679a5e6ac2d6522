"""Many classes, mixed tables and work that grows, through the commands."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from algui import open_session

WORDS = {
    "fruit": ["apple", "pear", "plum", "cherry", "mango"],
    "tools": ["hammer", "wrench", "pliers", "chisel", "drill"],
    "birds": ["sparrow", "finch", "heron", "robin", "swift"],
}
TEXTS = "label texts.csv --encoder words --columns text"


def write_texts(name, count, seed):
    rng = np.random.default_rng(seed)
    kinds = rng.choice(list(WORDS), count).tolist()
    with Path(name).open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow(["text", "truth"])
        for row, kind in enumerate(kinds):
            out.writerow([f"{' '.join(rng.choice(WORDS[kind], 4))} {seed}{row}", kind])
    return kinds


def column(name, title):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return [row[title] for row in csv.DictReader(file)]


@pytest.fixture
def truth(algui):
    return write_texts("texts.csv", 400, 0)


def test_an_oracle_of_three_classes_is_labeled_to_a_certificate(algui, truth):
    result = algui.json(f"{TEXTS} --oracle truth --accuracy 0.9 --out out.csv")
    assert result["classes"] == ["birds", "fruit", "tools"]
    assert result["status"] == "stopped"
    assert result["certified_accuracy"] >= 0.9
    assert result["asked"] < 120
    wrong = sum(map(str.__ne__, column("out.csv", "algui_label"), truth))
    assert wrong == result["wrong"] <= 40


def test_a_result_without_a_certificate_says_how_to_get_one(algui, truth):
    result = algui(f"{TEXTS} --oracle truth --budget 9")
    assert "Learning from: text." in result.stderr
    assert "Accuracy not measured" in result.stdout
    assert "--accuracy 0.95" in result.stdout


def test_an_accuracy_fills_gaps_and_learns_from_categories(algui):
    rows = (f"{n if n % 7 else ''},{'ab'[n % 2]},{'ab'[n % 2] * 2}\n" for n in range(3, 120, 3))
    Path("t.csv").write_text("size,kind,truth\n" + "".join(rows))
    assert algui.json("label t.csv --oracle truth --columns size --budget 3")["unusable"] == 5
    result = algui("label t.csv --oracle truth --accuracy 0.8")
    assert "Learning from: size, kind." in result.stderr
    assert "At least" in result.stdout
    assert algui.json("label t.csv --oracle truth --accuracy 0.8 --missing skip")["unusable"] == 5


def test_work_on_texts_resumes_with_the_same_command(algui, truth):
    command = f"{TEXTS} --oracle truth --session w.algui"
    first = algui.json(f"{command} --budget 6")["queries"]
    assert algui.json(f"{command} --budget 12")["queries"][:6] == first
    assert algui.json("label w.algui --oracle truth --budget 15")["asked"] == 15
    before = Path("w.algui").read_bytes()
    write_texts("texts.csv", 400, 1)
    assert "algui add" in algui.refuses(command)
    assert Path("w.algui").read_bytes() == before


def test_a_line_with_gaps_resumes_and_is_then_measured(algui, grid):
    with Path("grid.csv").open("a") as file:
        file.write("9,,high\n")
    command = "label grid.csv --oracle kind --session w.algui"
    assert algui.json(command)["certified_accuracy"] is None
    assert algui.json(f"{command} --accuracy 0.8")["certified_accuracy"] >= 0.8


def test_a_person_adds_renames_and_merges_classes_and_leaves_a_note(algui, truth):
    lines = "fruit\ntools\n/new birds\nbirds\n/note =1+1 <b>\n/rename tools = kit\n/new x\nx\n"
    lines += "/merge x = kit\n"
    algui(f"{TEXTS} --classes fruit,tools --by Reviewer --session w.algui", lines)
    algui("export w.algui --answered-only --out part.csv")
    assert sorted(column("part.csv", "algui_label")) == ["birds", "fruit", "kit", "kit"]
    assert set(column("part.csv", "algui_by")) == {"Reviewer"}
    assert any(note.endswith("=1+1 <b>") for note in column("part.csv", "algui_note"))
    algui("export w.algui --only KIT --out kit.csv")
    assert set(column("kit.csv", "algui_label")) == {"kit"}


def test_classes_in_another_order_keep_what_was_answered(algui, grid):
    algui("label grid.csv --classes low,high --session w.algui", "0 low\n35 high\n")
    algui("label w.algui --classes high,low --out out.csv")
    labels = column("out.csv", "algui_label")
    assert (labels[0], labels[35]) == ("low", "high")


def test_rows_are_added_once_and_predicted(algui, truth):
    answers = algui.json(f"{TEXTS} --oracle truth --budget 30 --session w.algui")["queries"]
    more = write_texts("more.csv", 40, 2)
    counts = algui.json("predict w.algui more.csv --out new.csv")
    assert sum(map(str.__eq__, column("new.csv", "algui_label"), more)) >= 38
    assert sum(counts["classes"].values()) == 40
    assert algui.json("add w.algui more.csv") == {"rows": 440, "added": 40}
    assert algui.json("add w.algui more.csv") == {"rows": 440, "added": 0}
    assert algui.json("export w.algui")["queries"] == answers
    assert "input" in algui.refuses("predict w.algui more.csv --out more.csv")


def test_a_colleagues_answers_are_merged_and_disagreements_settled(algui, truth):
    algui(f"{TEXTS} --classes fruit,tools,birds --session w.algui --by first", "0 fruit\n")
    shutil.copy("w.algui", "other.algui")
    algui("label w.algui --by first", "1 tools\n")
    algui("label other.algui --by second", "1 birds\n2 birds\n")
    merged = algui.json("merge w.algui other.algui")
    assert merged["added"] == 1
    assert merged["disagreements"] == [
        {"row": 1, "ours": "tools", "theirs": "birds", "by": "second"}
    ]
    assert "disagrees" in algui("export w.algui").stdout
    assert "disagrees" not in algui("label w.algui", "1 birds\n").stdout
    with open_session("w.algui") as session:
        assert session.answers == {0: 0, 1: 2, 2: 2}


def test_a_folder_of_pictures_is_labeled_and_sorted_into_folders(algui):
    rng = np.random.default_rng(0)
    for name, part in (("top", np.s_[:4]), ("left", np.s_[:, :4]), ("low", np.s_[12:])):
        Path("photos", name).mkdir(parents=True)
        for number in range(12):
            picture = rng.integers(0, 40, (16, 16), np.uint8)
            picture[part] += 200
            Image.fromarray(picture).save(f"photos/{name}/{name}{number}.png")
    command = "label photos --encoder pixels --oracle folder --session w.algui"
    algui(f"{command} --budget 4")
    assert algui.json(f"{command} --budget 9 --out sorted/")["wrong"] == 0
    assert len(list(Path("sorted/left").rglob("left*.png"))) == 12


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("label w.algui --oracle truth --classes fruit,tools", "birds"),
        ("label w.algui --classes fruit", "one class"),
        (f"label w.algui --classes {','.join(f'c{n}' for n in range(201))}", "200"),
        ("label w.algui --prove", "needs a line"),
        ("label w.algui --strategy optimal", "needs a line"),
        ("label w.algui --hypotheses linear", "two classes"),
        ("label w.algui --line line.json", "needs a line"),
        ("label w.algui --accuracy 95", "0.95"),
        ("label w.algui --oracle truth --positive fruit", "two classes"),
        ("export w.algui --only fish --out o.csv", "fish"),
        ("count w.algui", "no labelings to count"),
        ("tree w.algui", "smooth class"),
        ("add w.algui grid.csv", "text"),
        ("predict w.algui grid.csv --out o.csv", "text"),
        ("merge w.algui grid.algui", "grid.algui"),
    ],
    ids=lambda text: text[:40],
)
def test_a_refusal_names_its_cause_and_changes_nothing(algui, grid, line, cause):
    write_texts("texts.csv", 30, 0)
    algui(f"{TEXTS} --oracle truth --budget 12 --session w.algui")
    algui("label grid.csv --session grid.algui", "p\n")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    assert cause in algui.refuses(line)
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_the_hint_to_measure_works_on_saved_work_with_limits_and_a_line(algui, grid):
    first = algui("label grid.csv --oracle kind --error-rate 0.1 --budget 4 --session w.algui")
    assert "--accuracy 0.95" in first.stdout
    assert algui.json("label w.algui --oracle kind --accuracy 0.95")["certified_accuracy"] >= 0.95


def test_an_oracle_of_saved_work_takes_values_that_mean_no_label(algui):
    Path("t.csv").write_text("x,kind\n1,low\n2,unsure\n3,high\n")
    algui("label t.csv --classes low,high --session w.algui", "0 low\n")
    assert "--unlabeled" in algui.refuses("label w.algui --oracle kind")
    assert sorted(algui.json("label w.algui --oracle kind --unlabeled unsure")["queries"]) == [0, 2]


def test_a_pipe_settles_a_disagreement_in_finished_work(algui):
    Path("t.csv").write_text("x\n1\n2\n")
    algui("label t.csv --session w.algui", "0 n\n1 p\n")
    algui("label t.csv --session other.algui", "0 p\n")
    algui("merge w.algui other.algui")
    result = algui("label w.algui", "0 p\n")
    assert "Row 0: negative here, but positive by other.algui." in result.stderr
    assert "disagrees" not in result.stdout


def test_labels_in_added_rows_are_not_passed_over_in_silence(algui):
    Path("t.csv").write_text("x,kind\n1,no\n2,\n3,yes\n")
    Path("more.csv").write_text("x,kind\n4,yes\n")
    algui("label t.csv --labels kind --session w.algui")
    assert "not taken as answers" in algui("add w.algui more.csv").stderr
