"""Adding, merging, exporting and rescuing work, through the window."""

import csv
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from algui import read_pool
from algui.files.items import image_path
from algui.files.work.session_file import SessionFile, load_state
from algui.gui.shell.app import open_window
from algui.gui.shell.documents import changing
from algui.gui.shell.documents.export_part import PartDialog
from algui.gui.shell.documents.user_folder import Home
from algui.pools.encoders.hub import TEXT_MODEL
from algui.pools.encoding import Download
from algui.session import edits
from algui.session.answer import Answer, Origin
from algui.session.settings import Settings
from algui.session.state import State
from tests.files.failures import tamper
from tests.gui.user import choose_file, click, come_back, dialog_of, press, wait_for_question

SAMPLES = Path(__file__).parents[2] / "files" / "samples"
CLASSES = ("low", "=mid", "<b>high")


def table(path, rows, header="id,x,y,z"):
    """Three clusters far apart. Row n lies in cluster n % 3."""
    lines = (f"r{n},{10 * (n % 3)}.{n},{n % 2},1" for n in rows)
    path.write_text("\n".join([header, *lines]) + "\n")
    return path


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def choose(window, action, *paths):
    window.trigger(action)
    for path in paths:
        choose_file(window, path)


def offer(window):
    return window.body.offer.words.text() if window.body.offer.isVisible() else ""


def problem(window):
    return window.body.problem.words.text() if window.body.problem.isVisible() else ""


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work.algui"


@pytest.fixture
def window(make_window, tmp_path, work):
    """Thirty rows, of which the first six are answered."""
    pool = read_pool(table(tmp_path / "rows.csv", range(30)))
    answers = tuple(Answer(row, row % 3, 1.0, by="Ann") for row in range(6))
    window = make_window(State(pool, Settings(classes=CLASSES), answers), home=Home())
    window.documents.save_as(work)
    return window


def test_added_rows_are_saved_not_doubled_and_one_undo_step(window, work, tmp_path):
    before = window.store.state
    choose(window, "file.add", table(tmp_path / "more.csv", range(25, 40)))
    assert offer(window).startswith("Added 10 rows, which makes 40.")
    assert (len(load_state(work).pool), load_state(work).answers) == (40, before.answers)
    choose(window, "file.add", tmp_path / "more.csv")
    assert offer(window).startswith("Nothing was added")
    press(window, "Ctrl+Z")
    assert (len(load_state(work).pool), offer(window)) == (30, "")


def test_an_answer_given_while_rows_are_encoded_is_kept(window, work, tmp_path, qtbot, monkeypatch):
    go_on, add = threading.Event(), changing.add_rows_from

    def slowly(*given, **options):
        assert go_on.wait(30)
        return add(*given, **options)

    monkeypatch.setattr(changing, "add_rows_from", slowly)
    window.store.patience = 0
    choose(window, "file.add", table(tmp_path / "more.csv", range(30, 33)))
    window.store.apply(lambda state: edits.answer(state, 20, 2))
    window.store.settle(30)
    go_on.set()
    qtbot.waitUntil(lambda: "Added 3 rows" in offer(window), timeout=30_000)
    assert (len(load_state(work).pool), load_state(work).said[20]) == (33, 2)


def test_merging_keeps_who_answered_and_the_disagreements(window, work, tmp_path):
    theirs = (Answer(0, 0, 2.0, by="Bo"), Answer(1, 2, 2.0, by="Bo"), Answer(9, 0, 2.0, note="Hm"))
    SessionFile.create(tmp_path / "bo.algui", replace(window.store.state, answers=theirs)).close()
    choose(window, "file.merge", tmp_path / "bo.algui")
    assert offer(window).startswith("Merged 1 new answer.")
    saved = load_state(work)
    assert (saved.said[1], saved.answers[-1].by, saved.answers[-1].note) == (1, "bo.algui", "Hm")
    assert [(a.row, a.label, a.by) for a in saved.disagreements] == [(1, 2, "Bo")]
    assert not window.body.below.folded


def test_refusals_name_their_cause_and_change_nothing(window, work, tmp_path):
    before, saved = window.store.state, work.read_bytes()
    other = State(read_pool(table(tmp_path / "other.csv", range(5, 9), "id,a,b,c")))
    SessionFile.create(tmp_path / "other.algui", other).close()
    (tmp_path / "cut.algui").write_bytes(saved[:5000])
    (tmp_path / "noise.csv").write_bytes(bytes(range(256)) * 9)
    for action, paths, cause in [
        ("file.add", ["noise.csv"], "`algui add` takes that option"),
        ("file.add", ["other.csv"], "lack columns"),
        ("file.add", ["other.algui"], "saved work"),
        ("file.merge", ["other.algui"], "other rows"),
        ("file.merge", ["cut.algui"], "damaged"),
        ("file.merge", ["work.algui"], "the open work itself"),
        ("file.apply", ["other.csv", "out.csv"], "lack columns"),
        ("file.export", ["out.pdf"], "end the name in"),
    ]:
        window.body.problem.hide()
        choose(window, action, *(tmp_path / name for name in paths))
        assert cause in problem(window)
        assert (window.store.state, work.read_bytes(), offer(window)) == (before, saved, "")
    assert not list(tmp_path.glob("out.*"))


def test_rows_that_could_not_be_saved_are_not_reported_as_added(window, work, tmp_path):
    work.write_bytes(b"")
    choose(window, "file.add", table(tmp_path / "more.csv", range(30, 33)))
    assert (offer(window), len(window.store.state.pool)) == ("", 30)
    assert "was not made" in problem(window)


def test_work_whose_file_is_replaced_is_kept_and_can_be_saved_elsewhere(window, work, tmp_path):
    backup = work.read_bytes()
    wait_for_question(window)
    press(window, "1")
    acknowledged = window.store.state
    work.write_bytes(backup)
    wait_for_question(window)
    press(window, "2")
    assert "replaced" in problem(window)
    assert (window.store.state, work.read_bytes()) == (acknowledged, backup)
    (spare,) = Home().autosave_folder.glob("*.algui")  # It would outlast a kill or a quit.
    assert len(load_state(spare).answers) == 7
    window.store.changed.emit()
    click(window.body.problem.choices[0])
    dialog_of(window, QFileDialog).accept()
    come_back(window)
    wait_for_question(window)
    press(window, "2")
    assert len(load_state(tmp_path / "work-2.algui").answers) == 8
    assert (work.read_bytes(), spare.exists(), problem(window)) == (backup, False, "")


def test_quitting_after_a_failed_save_leaves_the_work_among_the_unnamed(window, work):
    work.unlink()
    window.store.apply(lambda state: edits.answer(state, 20, 2))
    window.close()
    (kept,) = Home().earlier_work()
    assert (kept.title, len(load_state(kept.path).answers)) == ("work.algui", 6)


def test_a_part_is_exported_by_class_and_by_who_answered(window, tmp_path):
    assert not window.toolbar.buttons["file.export"].icon().isNull()
    window.trigger("file.export-part")
    dialog = dialog_of(window, PartDialog)
    assert dialog.classes.item(2).text() == "<b>high (10 rows)"
    for place in range(3):
        dialog.classes.item(place).setCheckState(Qt.CheckState.Unchecked)
    assert not dialog.confirm.isEnabled()
    dialog.classes.item(1).setCheckState(Qt.CheckState.Checked)
    dialog.answered_only.setChecked(True)
    assert dialog.classes.item(1).text() == "=mid (2 rows)"
    click(dialog.confirm)
    choose_file(window, tmp_path / "part.csv")
    written = [(r["id"], r["algui_label"], r["algui_by"]) for r in rows_of(tmp_path / "part.csv")]
    assert written == [("r1", "'=mid", "Ann"), ("r4", "'=mid", "Ann")]


def test_new_rows_are_labeled_and_the_incomplete_ones_are_told(window, tmp_path):
    new = table(tmp_path / "new.csv", range(100, 130))
    new.write_text(new.read_text() + "".join(f"gap{n},,1,1\n" for n in range(10)))
    choose(window, "file.apply", new, tmp_path / "out.csv")
    said = next(text for text in window.store.said if text.startswith("Wrote"))
    assert "30 labeled, 10 not" in said
    assert (said.count("predicted"), "Accuracy not measured" in said) == (1, True)
    labels = [row["algui_label"].lstrip("'") for row in rows_of(tmp_path / "out.csv")]
    assert labels == [CLASSES[n % 3] for n in range(100, 130)] + [""] * 10


def test_simulated_answers_are_exported_with_a_warning(window, tmp_path):
    simulated = Answer(10, 1, 1.0, origin=Origin.SIMULATION)
    window.store.apply(lambda state: edits.record(state, [simulated]))
    choose(window, "file.export", tmp_path / "out.csv")
    assert "simulation" in problem(window)
    assert rows_of(tmp_path / "out.csv")[10]["algui_source"] == "simulated"


def test_the_window_asks_before_it_downloads_a_model(make_window, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("text\ngood food here\nslow service today\ngood wine too\n")
    pool = read_pool(tmp_path / "a.csv", ["text"], encoder="words")
    part = replace(pool.encoding.parts[0], encoder=TEXT_MODEL, fingerprint="abc")
    window = make_window(pool.replace(encoding=replace(pool.encoding, parts=(part,))))
    fetched = []
    monkeypatch.setattr(Download, "cached", False)
    monkeypatch.setattr(Download, "fetch", lambda model, progress: fetched.append(model.name))
    window.trigger("file.add")
    assert (" MB)" in offer(window), fetched, window.findChild(QFileDialog)) == (True, [], None)
    click(window.body.offer.choices[0])
    assert fetched == [TEXT_MODEL]
    dialog_of(window, QFileDialog).reject()


def test_damaged_work_is_rescued_also_when_it_is_opened_from_outside(window, work, qtbot):
    window.close()
    tamper(work, "UPDATE answers SET label = 0 WHERE row = 2")
    damaged, second = work.read_bytes(), open_window(None, work)
    qtbot.addWidget(second)
    second.show()
    second.store.patience = None
    for opening in (lambda: None, lambda: second.documents.open(work)):
        opening()
        assert "work.algui is damaged" in problem(second)
        click(second.body.problem.choices[0])
        assert "Rescued 5 answers" in offer(second)
    click(second.body.offer.choices[0])
    assert second.store.state.said == {0: 0, 1: 1, 3: 0, 4: 1, 5: 2}
    assert work.read_bytes() == damaged


def test_looking_at_version_1_work_and_exporting_it_leave_the_file_alone(window, tmp_path):
    path = Path(shutil.copy(SAMPLES / "items-v1.algui", tmp_path))
    window.documents.open(path)
    choose(window, "file.export", tmp_path / "out.jsonl")
    window.close()
    assert len((tmp_path / "out.jsonl").read_bytes().splitlines()) == 6
    assert path.read_bytes() == (SAMPLES / "items-v1.algui").read_bytes()


def pictures(folder, numbers):
    """Dark pictures have even numbers."""
    folder.mkdir()
    for n in numbers:
        noise = np.random.default_rng(n).integers(0, 30, (8, 8))
        Image.fromarray((noise + 200 * (n % 2)).astype(np.uint8)).save(folder / f"{n:02}.png")
    return folder


def test_pictures_are_added_found_again_sorted_and_predicted(make_window, work, tmp_path, qtbot):
    pool = read_pool(pictures(tmp_path / "photos", range(8)), encoder="pixels")
    answers = tuple(Answer(row, row % 2) for row in range(4))
    SessionFile.create(work, State(pool, Settings(classes=("dark", "light")), answers)).close()
    (tmp_path / "photos").rename(tmp_path / "moved")
    window = make_window(home=Home())
    window.documents.open(work)
    qtbot.waitUntil(lambda: "not where they were" in offer(window))
    click(window.body.offer.choices[0])
    choose_file(window, pictures(tmp_path / "more", range(8, 12)))
    assert "does not hold" in problem(window)
    choose(window, "file.locate", tmp_path / "moved")
    assert image_path(load_state(work).pool, 0) == tmp_path / "moved" / "00.png"

    choose(window, "file.add-folder", tmp_path / "more")
    assert "Added 4 rows" in offer(window)
    choose(window, "file.export-pictures", tmp_path)
    dark = sorted(path.stem for path in (tmp_path / "work-sorted" / "dark").iterdir())
    assert dark == ["00", "02", "04", "06", "08", "10"]
    choose(window, "file.apply-folder", pictures(tmp_path / "new", [20, 21]), tmp_path / "out.csv")
    assert [row["algui_label"] for row in rows_of(tmp_path / "out.csv")] == ["dark", "light"]
