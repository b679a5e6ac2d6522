"""Answers, Likely slips and Disagreements under the smooth class."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from algui.gui.label.answers import AnswersPanel
from algui.session import edits
from algui.session.answer import Answer, Origin
from algui.session.merge import merge_answers
from algui.session.questions import Asking
from tests.gui.tickets import tickets, true_class
from tests.gui.user import click, press, words


def column(table, title):
    model = table.model()
    titles = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
    return [model.index(place, titles.index(title)).data() for place in range(model.rowCount())]


def pick(table, place):
    at = table.visualRect(table.model().index(place, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)


def open_panel(window, name):
    window.store.view.panel_requested.emit(name)
    return window.panel(name)


def with_a_slip(**settings):
    answers = [Answer(row, 2 if row == 7 else true_class(row)) for row in range(20)]
    return edits.record(tickets(**settings), answers)


def test_answers_tell_who_gave_them_and_notes_stay_text(make_store, show):
    answers = [
        Answer(0, 0, origin=Origin.SIMULATION),
        Answer(1, 1, origin=Origin.ORACLE, by="team"),
        Answer(2, 2, origin=Origin.IMPORT),
        Answer(3, 0, by="<b>Ann", note="<img src=x>\nsure"),
    ]
    table = show(AnswersPanel(make_store(edits.record(tickets(), answers)))).table
    assert column(table, "By") == ["<b>Ann", "import", "oracle column (team)", "simulation"]
    assert column(table, "Answer") == ["billing", "delivery", "bug", "billing"]
    assert column(table, "Note")[0] == "“<img src=x> sure”"
    assert "&lt;img" in table.model().index(0, 3).data(Qt.ItemDataRole.ToolTipRole)


def test_an_answer_gets_another_class_and_a_note(make_store, show):
    panel = show(AnswersPanel(make_store(edits.answer(tickets(), 4, 0, by="Bo"))))
    panel.store.view.person.set("Ann")
    pick(panel.table, 0)
    click(panel.change)
    QTest.keyClick(panel.picker.field, Qt.Key.Key_Down)
    QTest.keyClick(panel.picker.field, Qt.Key.Key_Return)
    click(panel.note)
    dialog = panel.findChild(QInputDialog)
    dialog.setTextValue("a crash")
    dialog.accept()
    assert [(a.label, a.by, a.note) for a in panel.store.state.answers] == [(1, "Ann", "a crash")]


def test_slips_are_asked_again_blind_in_the_middle_of_a_run(make_window):
    window = make_window(with_a_slip(accuracy=0.99))
    panel, view = open_panel(window, "slips"), window.store.view
    first, second = map(int, column(panel.table, "Row"))
    assert (first, window.store.state.outcome.status) == (7, "asking")
    click(panel.ask_again)
    assert (view.question.value.row, view.question.value.why) == (7, Asking.DOUBLE_CHECK)
    assert "2 to go" in words(window.card)
    assert not panel.isVisible()
    assert (window.panel("canvas").stage.picture.scene.labels == -1).all()
    press(window, "2", "Ctrl+Z")
    assert view.question.value.row == 7
    press(window, "2", str(true_class(second) + 1))
    assert window.store.state.said == {row: true_class(row) for row in range(20)}
    assert (view.question.value.why, view.blind, panel.isVisible()) == (Asking.QUERY, False, True)


def test_escape_stops_asking_again(make_window):
    window = make_window(with_a_slip(budget=50))
    click(open_panel(window, "slips").ask_again)
    assert window.store.view.blind
    press(window, "Esc")
    assert (window.store.view.blind, window.store.state.said[7]) == (False, 2)


def test_disagreements_are_settled_one_after_another(make_window):
    ours = edits.answer_many(tickets(), [0, 1, 2], "billing", by="Ann")
    theirs = edits.answer_many(tickets(), [0, 1, 2], "bug", by="Bo")
    window = make_window(merge_answers(ours, theirs, "copy").state)
    panel = open_panel(window, "disagreements")
    assert column(panel.table, "Answer here") == ["billing · Ann"] * 3
    assert column(panel.table, "Merged answer") == ["bug · Bo"] * 3
    pick(panel.table, 0)
    click(panel.keep)
    click(panel.take)
    assert window.store.view.question.value.row == 2
    window.store.view.person.set("Cy")
    press(window, "3")
    state = window.store.state
    assert [(a.label, a.by) for a in state.answers] == [(0, "Ann"), (1, "Bo"), (2, "Cy")]
    assert (state.disagreements, panel.isVisible()) == ((), False)
