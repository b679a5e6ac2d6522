import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from algui.files.work.session_file import SessionFile
from algui.gui.core.values import Workspace
from algui.gui.shell.documents.user_folder import Home
from algui.gui.teach.lesson_tutor import Tutor
from algui.lab.examples import example_pool
from algui.lab.lessons.script import built_in_lessons
from algui.session import pool_edits
from algui.session.state import State

LESSONS = {lesson.path.stem: lesson for lesson in built_in_lessons()}
Key = Qt.Key


def start(window, name="1-binary-search"):
    window.trigger(f"lesson.{name}")
    return window.tutor, window.panel("lesson")


@pytest.mark.parametrize("name", LESSONS)
def test_a_clicker_plays_each_lesson_to_its_end_and_back(make_window, qtbot, name):
    window = make_window()
    store, (tutor, bar) = window.store, start(window, name)
    last = len(LESSONS[name].steps) - 1
    way = [(Key.Key_PageDown, min(index + 1, last)) for index in range(last + 1)]
    for key, index in [*way, (Key.Key_PageUp, last - 1), (Key.Key_PageUp, last - 2)]:
        qtbot.wait(12)  # Any sooner, and a press would count as a held key's repeat.
        qtbot.keyClick(window, key)
        slide = tutor.slides[index]
        assert (bar.text.text(), store.state) == (slide.text, slide.state)
        assert (store.view.target.value, store.view.selected.value) == (
            slide.target,
            slide.selected,
        )
        assert store.view.suggesting.value == slide.suggesting
        assert (bar.forward.text() == "Reveal") == (slide.voice == "ask")
        assert window.panel(slide.view.removeprefix("whole ")).isVisible()
        assert window.panel("tree").whole.isChecked() == (slide.view == "whole tree")
    assert store.said == []


def test_the_bar_grows_to_its_text_and_scrolls_only_a_very_long_one(make_window, qtbot, tmp_path):
    window, path = make_window(), tmp_path / "long.toml"
    steps = (f'[[step]]\npool = [[0], [1]]\nsay = "{"word " * n}"\n' for n in (1, 80, 3000))
    path.write_text('title = "T"\n' + "".join(steps))
    window.resize(1024, 700)
    tutor, bar = window.tutor, window.panel("lesson")
    tutor.start(path)
    for scrolls in (False, False, True):
        qtbot.wait(20)
        assert bar.text.height() >= bar.text.heightForWidth(bar.text.width())
        assert bar.page.verticalScrollBar().isVisible() == scrolls
        assert (window.width(), window.height()) == (1024, 700)
        tutor.step(+1)


def test_the_arrows_step_while_presenting_and_answer_nothing(make_window, qtbot):
    window = make_window()
    tutor, _ = start(window, "4-circle")
    window.store.view.presenting.set(True)
    for key, index in ((Key.Key_Right, 1), (Key.Key_Left, 0)):
        qtbot.keyClick(window, key)
        assert (tutor.index, window.store.state) == (index, tutor.slides[index].state)


def test_the_thumbnails_stay_when_counting_labelings_is_presented(make_window, qtbot):
    window = make_window()
    tutor, _ = start(window, "2-counting-labelings")
    thumbnails = window.panel("labelings")
    qtbot.keyClick(window, Key.Key_F5)
    assert window.store.view.presenting.value
    for _ in range(2):
        qtbot.wait(20)
        assert thumbnails.isVisible()
        assert thumbnails.height() > window.height() / 3
        tutor.step(+1)


def test_the_open_work_comes_back_with_its_history_and_its_file_untouched(make_window, tmp_path):
    window = make_window(home=Home())
    store = window.store
    store.answer(True)
    store.answer(False)
    work = store.state
    (file,) = tmp_path.rglob("*.algui")
    before = file.read_bytes()
    start(window, "4-circle")
    _, bar = start(window)
    while bar.forward.text() != "Finish":
        bar.forward.click()
    store.answer(True)
    assert file.read_bytes() == before
    bar.forward.click()
    assert (store.state, store.view.workspace.value) == (work, Workspace.LABEL)
    assert not bar.isVisible()
    assert not window.panel("tree").whole.isChecked()
    store.undo()
    assert store.state.answers == work.answers[:1]
    start(window)
    window.close()
    with SessionFile.open(file) as saved:
        assert saved.state.answers == work.answers[:1]


def test_an_answer_that_is_still_on_its_way_is_kept(make_store):
    store, slow_disk = make_store(patience=0), threading.Event()
    tutor, pool = Tutor(store), store.state.pool
    store.keeper = lambda state: slow_disk.wait()
    assert store.answer(True)
    slow_disk.set()
    # No event loop runs, so the answer has still not arrived when the lesson begins.
    tutor.start(LESSONS["1-binary-search"].path)
    tutor.job.wait()
    store.settle()
    assert store.state == tutor.slides[0].state
    tutor.end()
    store.settle()
    assert (store.state.pool, len(store.state.answers)) == (pool, 1)


def test_a_step_recovers_from_free_play(make_window):
    window = make_window()
    tutor, _ = start(window, "4-circle")
    window.store.apply(lambda state: pool_edits.erase_rows(state, [3]))
    tutor.step(+1)
    assert window.store.state == tutor.slides[1].state


def test_the_list_starts_a_lesson_gives_the_canvas_its_room_and_returns(make_window):
    window = make_window()
    window.store.view.panel_requested.emit("lessons")
    lessons = window.panel("lessons")
    lessons.buttons["What a prior changes"].click()
    assert not lessons.isVisible()
    window.panel("lesson").leave.click()
    assert lessons.isVisible()


def test_opening_other_work_ends_the_lesson(make_window):
    window = make_window()
    _, bar = start(window)
    window.store.load(State(example_pool("grid,n=2")))
    assert not bar.isVisible()
    assert window.store.view.stepper.value is None


def test_a_teachers_file_opens_and_a_faulty_one_changes_nothing(make_window, tmp_path):
    window, path = make_window(), tmp_path / "leçon.toml"
    work, bar = window.store.state, window.panel("lesson")

    def open_lesson(text):
        path.write_text(f'title = "Mine"\n[[step]]\npool = [[0], [1]]\nsay = "{text}"\n')
        window.trigger("lesson.open")
        (dialog,) = [each for each in window.findChildren(QFileDialog) if each.isVisible()]
        dialog.focusWidget().setText(str(path))
        dialog.accept()

    open_lesson("{pionts}")
    assert window.store.said[-1].startswith("leçon.toml, step 1 (line 2): There is no number")
    assert window.store.state is work
    assert not bar.isVisible()
    open_lesson("<b>{labelings}</b>")
    assert (bar.text.text(), bar.text.textFormat()) == ("<b>4</b>", Qt.TextFormat.PlainText)
