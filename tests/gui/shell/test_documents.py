import csv
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from algui.errors import InputError
from algui.files.work.session_file import SessionFile, in_use, load_state
from algui.gui.label.import_dialog import ImportDialog
from algui.gui.shell.app import open_window
from algui.gui.shell.documents.user_folder import Home
from algui.pools.pool import About, Pool
from algui.session import edits
from algui.session.state import State
from tests.gui.user import answer_all, choose_file, click, come_back, dialog_of, press

TABLE = "name,x,y\nÅsa,0,0\nbo,1,5\n猫,,\ncy,4,1\ndi,5,6\n"


@pytest.fixture
def window(make_window):
    return make_window(home=Home())


def autosaves():
    return sorted(Home().autosave_folder.glob("*.algui"))


def said(state):
    return state.answers, state.skips


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *keys))


def confirm_import(window, qtbot):
    dialog = dialog_of(window, ImportDialog)
    dialog.accuracy.line.setChecked(True)
    qtbot.waitUntil(lambda: not dialog.busy, timeout=60_000)
    with qtbot.waitSignal(window.store.loaded, timeout=60_000):
        dialog.accept()
    come_back(window)


def column(path, name):
    with path.open(encoding="utf-8-sig") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_each_change_is_on_disk_before_it_shows(window):
    store, on_disk = window.store, []
    assert autosaves() == []
    store.changed.connect(
        lambda: on_disk.append(said(load_state(*autosaves())) == said(store.state))
    )
    press(window, "P", "S", "N", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y")
    assert on_disk == [True] * 6
    assert window.status.saved.text() == "Autosaved"


def test_unnamed_work_is_offered_at_the_next_start(window, qtbot):
    press(window, "P", "S")
    work = window.store.state
    rival = open_window(None, None)
    assert rival.body.offer.isHidden()  # The work is still open.
    rival.close()
    window.close()
    for name, offered in (("other.csv", False), (work.pool.about.name, True)):
        named = open_window(State(Pool([], about=About(name=name))), None)
        assert named.body.offer.isHidden() != offered
        named.close()
    second = open_window(None, None)
    qtbot.addWidget(second)
    second.show()
    assert second.store.view.question.value is not None
    with qtbot.waitSignal(second.store.loaded):
        click(second.body.offer.choices[0])
    assert said(second.store.state) == said(work)
    assert len(autosaves()) == 1


def test_replaced_work_stays_until_the_person_deletes_it(window):
    press(window, "P", "Ctrl+N")
    assert len(window.store.state.pool) == 0
    menu = window.earlier.unnamed
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert len(window.store.state.answers) == 1
    press(window, "Ctrl+N")
    menu.aboutToShow.emit()
    menu.actions()[-1].trigger()
    assert len(autosaves()) == 1
    dialog_of(window, QMessageBox).button(QMessageBox.StandardButton.Yes).click()
    assert autosaves() == []


def test_work_that_was_only_looked_at_or_all_undone_leaves_no_file(window):
    press(window, "P", "Ctrl+Z", "Ctrl+N", "Ctrl+N")
    window.close()
    assert autosaves() == []


def test_save_as_moves_the_work_and_lists_it_as_recent(window, tmp_path):
    path = tmp_path / "été 猫 & co.algui"
    press(window, "P", "Ctrl+S")
    choose_file(window, path.with_suffix(""))
    press(window, "N")
    assert said(load_state(path)) == said(window.store.state)
    assert (autosaves(), window.windowTitle()) == ([], f"{path.name} — algui")
    press(window, "Ctrl+N")
    assert not in_use(path)
    window.earlier.recent.aboutToShow.emit()
    window.earlier.recent.actions()[0].trigger()
    assert len(window.store.state.answers) == 2
    window.documents.open(path)
    assert window.store.said[-1] == "That work is open already."


def test_files_that_cannot_be_opened_leave_the_work_alone(window, tmp_path):
    press(window, "P")
    work, paths = window.store.state, [tmp_path / f"{name}.algui" for name in "abcd"]
    for path in paths[:3]:
        SessionFile.create(path, State(Pool([[0, 0]]))).close()
    with closing(sqlite3.connect(paths[1])) as database:
        database.execute("PRAGMA user_version = 99")
    paths[2].write_bytes(paths[2].read_bytes()[:5000])
    contents = [path.read_bytes() for path in paths[:3]]
    causes = "open in another algui", "newer algui", "damaged", "no such file"
    with SessionFile.open(paths[0]):
        for path, cause in zip(paths, causes, strict=True):
            drop(window, path)
            assert window.body.problem.isVisible()
            assert cause in window.body.problem.words.text()
            assert window.store.state is work
    assert [path.read_bytes() for path in paths[:3]] == contents
    drop(window, *paths)
    assert "4 files" in window.body.problem.words.text()
    drop(window, paths[0])
    assert len(window.store.state.pool) == 1


def test_a_full_disk_refuses_the_change_and_offers_another_place(window, tmp_path, monkeypatch):
    def full(*_):
        raise InputError("Cannot save it: the disk is full.")

    press(window, "P", "P")
    saved = window.store.state
    monkeypatch.setattr(window.documents.current._file, "save", full)
    for key in ("N", "Ctrl+Z"):
        press(window, key)
        assert window.store.state is saved
        assert not window.store.can_redo
        assert "the disk is full" in window.body.problem.words.text()
        assert window.status.saved.text() == "Cannot save"
    click(window.body.problem.choices[0])
    choose_file(window, tmp_path / "safe.algui")
    press(window, "N")
    assert len(load_state(tmp_path / "safe.algui").answers) == 3


def test_a_deleted_file_can_be_saved_again_under_its_name(window, tmp_path):
    path = tmp_path / "work.algui"
    window.documents.save_as(path)
    path.unlink()
    press(window, "P")
    assert "moved or deleted" in window.body.problem.words.text()
    window.documents.save_as(path)
    press(window, "P")
    assert len(load_state(path).answers) == 1


def test_a_borrowed_state_never_touches_the_work(window):
    store = window.store
    press(window, "P")
    work = store.state
    store.borrow(State(Pool([[0, 0], [1, 1]])))
    press(window, "N")
    store.borrow(State(Pool([[0, 0]])))
    assert said(load_state(*autosaves())) == said(work)
    store.give_back()
    assert (store.state, store.borrowed.value) == (work, False)
    press(window, "Ctrl+Z")
    assert load_state(*autosaves()).answers == ()


def test_import_label_export_and_label_new_rows(window, tmp_path, qtbot):
    table, new = tmp_path / "birds.csv", tmp_path / "new.csv"
    table.write_text(TABLE, "utf-8")
    new.write_text("y,x\n9,2\n-9,2\n")
    press(window, "Ctrl+O")
    choose_file(window, table)
    confirm_import(window, qtbot)
    assert Home().recent() == [table]
    answer_all(window, lambda row: row in (1, 4))
    click(window.card.result.buttons["file.export"])
    choose_file(window, tmp_path / "out")
    labels = column(tmp_path / "out.csv", "algui_label")
    assert labels == ["negative", "positive", "", "negative", "positive"]
    assert column(tmp_path / "out.csv", "name") == column(table, "name")
    window.trigger("file.line")
    choose_file(window, tmp_path / "line.json")
    for name, first in (("file.apply", []), ("file.apply-saved", [tmp_path / "line.json"])):
        window.trigger(name)
        for path in (*first, new, tmp_path / f"{name}.csv"):
            choose_file(window, path)
        assert column(tmp_path / f"{name}.csv", "algui_label") == ["positive", "negative"]


def test_paste_and_an_export_of_guesses(window, tmp_path, qtbot):
    QApplication.clipboard().setText(TABLE.replace(",", "\t"))
    press(window, "Ctrl+V")
    confirm_import(window, qtbot)
    QApplication.clipboard().clear()
    press(window, "P", "Ctrl+E")
    choose_file(window, tmp_path / "early.csv")
    assert "3 of the labels are only predicted" in window.store.said[-1]
    assert len(column(tmp_path / "early.csv", "algui_confidence")) == 5


def test_the_command_line_names_the_file(tmp_path):
    path, state = tmp_path / "run.algui", edits.answer(State(Pool([[0, 0], [1, 1]])), 0, True)
    first = open_window(state, path)
    with pytest.raises(InputError, match="open in another"):
        open_window(None, path)
    first.close()
    second = open_window(None, path)
    second.close()
    assert second.store.state.answers == state.answers
    assert not in_use(path)
