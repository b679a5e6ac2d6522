"""The desk, on the asynchronous store that users get."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QListWidget

from algui.gui.card.class_dialog import ClassDialog
from algui.gui.core.prefetch import warm
from algui.gui.core.store import PATIENCE_SECONDS
from algui.gui.shell.documents.user_folder import Home
from algui.gui.shell.settings_dialog import SettingsDialog
from algui.pools.pool import Pool
from algui.session import edits
from algui.session.answer import Origin
from algui.session.outcome import Status
from algui.session.settings import Settings
from algui.session.state import State
from algui.views.class_lookup import class_keys, find_classes
from algui.views.verdict import class_sizes, goal_progress
from tests.gui.tickets import TEAMS, tickets, true_class
from tests.gui.user import click, come_back, dialog_of, press, type_keys, wait_for_question, words

MANY = [f"{topic}_{trouble}" for topic in ("card", "pin", "savings") for trouble in "abcdefghi"]


@pytest.fixture
def open_desk(make_window):
    def make(state=None, **options):
        window = make_window(state or tickets(), PATIENCE_SECONDS, **options)
        wait_for_question(window)
        return window

    return make


def say(window, keys):
    type_keys(window, keys)
    wait_for_question(window)


def said(window):
    state = window.store.state
    return [state.classes[answer.label] for answer in state.answers]


def finish(window):
    while question := wait_for_question(window):
        type_keys(window, str(true_class(question.row) + 1))


def test_a_run_by_digits_ends_in_a_certificate(open_desk):
    window = open_desk(tickets(accuracy=0.8))
    store, captions, phases = window.store, [], set()
    assert window.card.width() > 1.4 * window.body.plot.width()
    while question := wait_for_question(window):
        assert f"ticket text {question.row}" in window.card.desk.item.words.toPlainText()
        captions.append(window.card.desk.why.text())
        phases.add(window.panel("goal").standing.text().partition(".")[0])
        assert not any(name in words(window.card) for name in TEAMS)
        type_keys(window, str(true_class(question.row) + 1))
    assert captions == [f"Question {number + 1}" for number in range(len(captions))]
    assert phases == {"Learning", "Measuring"}
    assert store.state.outcome.certificate.checked
    assert "labels are right (95% confidence)" in window.card.result.title.text()
    assert window.card.result.buttons["file.export"].property("role") == "primary"
    assert [rows for *_, rows in window.panel("goal").bars.counts.rows] == [30, 30, 30]
    assert not window.body.below.folded
    press(window, "Ctrl+Z")
    wait_for_question(window)
    assert window.body.below.folded


def test_a_question_does_not_wait_for_the_predictions_and_the_counts_follow(open_desk, qtbot):
    assert "predictions" not in vars(warm(tickets(accuracy=0.8)).outcome)
    window = open_desk(tickets(accuracy=0.8))
    for _ in range(6):
        say(window, str(true_class(wait_for_question(window).row) + 1))
    counts, sizes = window.panel("goal").bars.counts, class_sizes(window.store.state)
    qtbot.waitUntil(lambda: [rows for *_, rows in counts.rows] == sizes, timeout=30_000)
    assert sum(answers for _, answers, _ in counts.rows) == 6


def test_an_unmeasured_result_says_so_and_its_button_measures(open_desk):
    window = open_desk(tickets(budget=4))
    finish(window)
    assert window.card.result.title.text() == "Accuracy not measured"
    click(window.card.result.buttons["run.measure"])
    assert wait_for_question(window)
    assert (window.store.state.settings.accuracy, len(said(window))) == (0.95, 4)


def test_a_banner_takes_its_room_from_the_lists_and_not_from_the_result(open_desk, qtbot):
    window = open_desk(tickets(budget=1))
    finish(window)
    qtbot.wait(20)
    card, below = window.card.height(), window.body.below.height()
    window.store.warn("Something to know.")
    qtbot.waitUntil(lambda: window.body.below.height() < below)
    assert window.card.height() == card


def test_many_classes_are_found_by_keyboard_alone(open_desk):
    window = open_desk(tickets(MANY))
    say(window, "sav g\n")  # S would skip, if letters did not search.
    say(window, "2")
    type_keys(window, "pin")
    press(window, "Down", "Down", "Up")
    say(window, "\n")
    say(window, "\n")
    assert said(window) == ["savings_g", "card_b", "pin_b"]
    press(window, "Ctrl+Z")
    wait_for_question(window)
    type_keys(window, "car")
    press(window, "Esc", "Ctrl+K")
    wait_for_question(window)
    assert (len(said(window)), len(window.store.state.skips)) == (2, 1)


def test_classes_are_added_on_the_way_and_the_buttons_stay(open_desk):
    window = open_desk(tickets(()))
    grid = window.card.desk.grid
    say(window, "R&D\n")
    say(window, "<b>spam\n")
    places = [button.geometry() for button in grid.buttons]
    say(window, "post\n")  # P would answer, if the field did not keep the keyboard.
    type_keys(window, "pos")
    press(window, "Shift+Return")
    wait_for_question(window)
    say(window, "1")
    assert said(window) == ["R&D", "<b>spam", "post", "pos", "R&D"]
    assert [button.geometry() for button in grid.buttons[:2]] == places
    for _ in range(2):
        press(window, "Ctrl+Z")
        wait_for_question(window)
    assert window.store.state.classes == ("R&D", "<b>spam", "post")


def test_the_dialog_adds_renames_merges_and_sets_keys(open_desk):
    window = open_desk()
    desk = window.card.desk

    def confirm(dialog):
        dialog.accept()
        dialog._job.wait()
        come_back(window)
        wait_for_question(window)

    click(desk.new_button)
    dialog = dialog_of(window, ClassDialog)
    dialog.name.setText(" Bug")
    confirm(dialog)
    assert "'bug' already" in dialog.message.text()
    dialog.name.setText("spam")
    dialog.key.setText("S")
    confirm(dialog)
    say(window, "s")
    assert (said(window), window.store.state.skips) == (["spam"], frozenset())
    assert desk.skip_button.text() != "Skip  S"
    desk.grid.buttons[3].edit_requested.emit()
    dialog = dialog_of(window, ClassDialog)
    dialog.name.setText("junk")
    confirm(dialog)
    say(window, "s")
    assert said(window) == ["junk", "junk"]
    window.trigger("classes.edit")
    dialog = dialog_of(window, ClassDialog)
    dialog.which.setCurrentIndex(3)
    dialog.into.setCurrentText("bug")
    assert "2 answers will count as “bug”" in dialog.message.text()
    confirm(dialog)
    assert (said(window), [button.name for button in desk.grid.buttons]) == (["bug"] * 2, [*TEAMS])


def test_two_classes_keep_p_n_and_the_arrows(open_desk):
    window = open_desk(tickets(("ham", "spam")))
    for key in ("P", "N", "Right", "Left"):
        press(window, key)
        wait_for_question(window)
    assert said(window) == ["spam", "ham"] * 2
    window.store.load(tickets())
    wait_for_question(window)
    press(window, "P", "N", "Right", "Left", "PgUp")
    assert said(window) == []


def test_whatever_has_the_focus_the_next_key_answers(open_desk):
    window = open_desk()
    other = QListWidget(window.body.side)
    other.addItems(["0", "1", "2"])
    other.show()
    other.setFocus()
    say(window, "2")
    assert (said(window), other.currentRow()) == (["bug"], 0)
    other.hide()
    press(window, "Down", "Down")
    assert window.store.view.target.value is None
    assert window.toolbar.answerer.focusPolicy() is Qt.FocusPolicy.NoFocus


def test_a_held_key_or_a_hidden_card_answers_nothing(open_desk):
    window = open_desk()
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier, "1", True)
    QApplication.sendEvent(window.focusWidget(), held)
    window.store.view.maximised.set("goal")
    assert not window.card.isVisible()
    type_keys(window, "1")
    press(window, "S", "Esc")
    wait_for_question(window)
    assert (said(window), window.store.state.skips) == ([], frozenset())
    button = window.card.desk.grid.buttons[2]
    place = button.mapTo(window, button.rect().center())
    QTest.mouseDClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    wait_for_question(window)
    assert said(window) == ["delivery"]


def test_a_note_and_a_name_go_with_the_answer(open_desk):
    window = open_desk(home=Home())
    store, first = window.store, window.store.view.question.value.row
    click(window.status.person)
    dialog = dialog_of(window, QInputDialog)
    dialog.setTextValue("Team B")
    dialog.accept()
    come_back(window)
    press(window, "F2")
    say(window, "see <i>page 2\n3")
    say(window, "1")
    assert [(a.by, a.note) for a in store.state.answers] == [
        ("Team B", "see <i>page 2"),
        ("Team B", ""),
    ]
    store.view.selected.set(first)
    press(window, "F2")
    say(window, "4\n")
    assert store.state.answers[0].note == "see <i>page 24"
    assert Home().preferences.value("person") == "Team B"


def test_a_column_answers_as_an_oracle(open_desk, qtbot, monkeypatch):
    monkeypatch.setattr("algui.gui.shell.player.BEAT_MS", 1)
    window = open_desk(tickets(budget=5))
    choices = window.toolbar.answerer
    assert [choices.itemText(n) for n in range(choices.count())] == ["Me", "Known labels"]
    choices.textActivated.emit("Known labels")
    qtbot.waitUntil(lambda: window.player.can_step)
    press(window, "Shift+Space")
    qtbot.waitUntil(lambda: window.store.state.outcome.status is Status.STOPPED, timeout=30_000)
    for answer in window.store.state.answers:
        assert (answer.label, answer.origin) == (true_class(answer.row), Origin.ORACLE)
        assert answer.by == "team"


def test_tools_that_do_not_apply_are_gone(open_desk):
    window = open_desk()
    actions, tabs = window.menus.actions, window.body.below.tabs
    gone = ("tool.add", "run.spot-check", "run.positive", "answerer.hidden", "answerer.adversary")
    assert not any(actions[name].isVisible() for name in gone)
    assert not window.toolbar.buttons["tool.add"].isVisible()
    assert {"labelings", "scores", "progress"}.isdisjoint(map(tabs.tabData, range(tabs.count())))


def test_the_settings_lead_from_a_line_to_the_smooth_class_and_back(open_desk):
    line = tickets(("ham", "spam"), hypotheses="linear", error_rate=0.1)
    window = open_desk(edits.answer(line, 0, "spam"))
    for kind in ("Smooth", "Linear"):
        window.trigger("run.settings")
        dialog = dialog_of(window, SettingsDialog)
        dialog.hypotheses.setCurrentText(kind)
        assert dialog.prior.isVisible() == (kind == "Linear")
        dialog.accuracy.setCurrentText("90% right")
        dialog.accept()
        dialog._job.wait()
        wait_for_question(window)
        state = window.store.state
        assert (state.hypotheses, state.settings.accuracy) == (kind.lower(), 0.9)
        assert (said(window), window.card.desk.isVisible()) == (["spam"], kind == "Smooth")


def test_a_conflict_offers_the_smooth_class_and_keeps_the_answers(open_desk):
    state = tickets(("ham", "spam"), hypotheses="linear")
    for row, label in enumerate(np.random.default_rng(0).integers(2, size=12).tolist()):
        state = edits.answer(state, row, label)
    window = open_desk(state)
    click(window.card.conflict.smooth)
    wait_for_question(window)
    assert (window.store.state.hypotheses, window.store.state.answers) == ("smooth", state.answers)


def test_keys_and_searches():
    assert class_keys(tickets([str(digit) for digit in range(10)])) == {
        str(d): d for d in range(10)
    }
    assert class_keys(tickets(["low", "1", "high"])) == {"1": 1, "3": 2}
    names = ["card_arrival", "lost_or_stolen_card", "Card", "discard", "?", "top-up failed"]
    assert find_classes(names, "card") == [2, 0, 1, 3]
    assert find_classes(names, "card lost") == [1]
    assert find_classes(names, "topup faild") == [5]
    assert (find_classes(names, "?"), find_classes(names, "refund")) == ([4], [])


def test_a_table_of_numbers_alone_shows_its_values(open_desk):
    pool = Pool(np.arange(30).reshape(10, 3), columns=["length", "width", "mass"])
    window = open_desk(State(pool, Settings(classes=TEAMS)))
    row = window.store.view.question.value.row
    assert window.card.desk.item.words.toPlainText().split()[:2] == ["length", str(3 * row)]


def test_panels_of_a_line_make_way_when_smooth_work_opens(make_window):
    window = make_window()
    for name in ("analysis", "scores"):
        window.store.view.panel_requested.emit(name)
    window.analyst.settle()
    window.store.load(tickets())
    assert not any(window.panel(name).isVisible() for name in ("analysis", "scores"))
    assert window.card.desk.isVisible()


def test_the_double_check_tells_its_cost_and_asks_the_slip_first(open_desk):
    state = tickets(budget=15)
    for row in range(15):
        state = edits.answer(state, row, 0 if row == 7 else true_class(row))
    window = open_desk(state)
    offer = window.card.result.buttons["run.double-check"]
    assert offer.text() == "Double-check 2 answers"
    click(offer)
    assert wait_for_question(window).row == 7
    assert "billing" not in words(window)
    type_keys(window, "/ ")
    finish(window)
    assert window.store.state.said[7] == true_class(7)
    assert "The double-check passed" in words(window.card)


def test_the_search_field_stays_in_sight_on_a_low_card(open_desk):
    window = open_desk(tickets(MANY))
    window.body.below.toggle()
    QTest.qWait(20)
    finder = window.card.desk.finder
    assert finder.visibleRegion().boundingRect() == finder.rect()


def test_the_menus_offer_nothing_of_the_plane_at_the_desk(open_desk):
    window = open_desk()
    actions = [window.menus.actions[n] for n in ("shape.circle", "canvas.snap", "canvas.shading")]
    assert not any(action.isVisible() for action in actions)
    window.store.load(State(Pool([[0, 0], [1, 2], [2, 1]])))
    wait_for_question(window)
    assert all(action.isVisible() and action.isEnabled() for action in actions)
    assert window.toolbar.buttons["shape.circle"].isVisible()


def test_the_least_number_of_checks_to_go_is_never_overstated():
    state, told = tickets(accuracy=0.9), []
    while (row := state.outcome.query) is not None:
        if found := re.match(r"Measuring\. Roughly (\d+)", goal_progress(state)):
            told.append(len(state.answers) + int(found[1]))
        state = edits.answer(state, row, true_class(row))
    assert len(told) > 10
    assert max(told) <= len(state.answers)


def test_a_class_is_lit_only_while_the_mouse_is_really_on_it(open_desk):
    window = open_desk()
    button = window.card.desk.grid.buttons[1]
    QCursor.setPos(window.pos())
    plain = button.grab().toImage()
    button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    assert button.grab().toImage() == plain
    QCursor.setPos(button.mapToGlobal(button.rect().center()))
    assert button.grab().toImage() != plain
    QCursor.setPos(window.pos())
