from collections import Counter

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QTabBar,
)

from algui.gui.core.store import Store
from algui.gui.core.values import Tool, Workspace
from algui.gui.kit.widgets import View
from algui.gui.shell.documents.examples import ExampleDialog
from algui.gui.shell.documents.user_folder import Home
from algui.gui.shell.player import Answerer
from algui.gui.shell.settings_dialog import SettingsDialog
from algui.gui.shell.window import Window
from algui.lab.examples import EXAMPLES
from algui.lab.plugins import load_plugin
from algui.lab.targets import line_target
from algui.pools.pool import Pool
from algui.session import pool_edits
from algui.session.outcome import Status
from algui.session.settings import Settings
from algui.session.state import State
from tests.gui.user import click, come_back, dialog_of, press


def test_no_key_is_bound_twice_and_every_control_has_a_name(make_window):
    window = make_window()
    keys = Counter(key.toString() for action in window.actions() for key in action.shortcuts())
    assert "P" in keys
    assert [key for key, count in keys.items() if count > 1 or not key] == []
    kinds = QAbstractButton, QComboBox, QTabBar
    controls = [child for kind in kinds for child in window.findChildren(kind) if child.isVisible()]
    assert len(controls) > 15
    assert [c for c in controls if not (c.accessibleName() or c.property("text"))] == []


def test_a_held_key_is_one_answer_even_if_its_repeats_are_not_flagged(make_window):
    window = make_window()

    def swallowed(kind, time, flagged=False):
        event = QKeyEvent(kind, Qt.Key.Key_P, Qt.KeyboardModifier.NoModifier, "p", flagged)
        event.setTimestamp(time)
        event.ignore()
        QApplication.sendEvent(window.windowHandle(), event)
        return event.isAccepted()  # An accepted override starts no shortcut.

    pressed, released = QEvent.Type.ShortcutOverride, QEvent.Type.KeyRelease
    assert not swallowed(pressed, 1000)
    assert swallowed(pressed, 1500, flagged=True)
    swallowed(released, 1540)
    assert swallowed(pressed, 1540)
    swallowed(released, 1580)
    assert not swallowed(pressed, 1650)


@pytest.mark.parametrize("kind", [QLineEdit, QDoubleSpinBox])
def test_typing_in_a_field_labels_nothing(make_window, kind):
    window = make_window()
    field = kind(window.card)
    field.show()
    field.setFocus()
    before = window.store.state
    press(window, "P", "N", "S", "Left", "Right", "H")
    assert window.store.state is before
    assert not window.store.view.plot_hidden.value
    field.hide()
    press(window, "Right")
    assert len(window.store.state.answers) == 1


def test_focused_controls_keep_their_keys(make_window):
    window = make_window()
    tabs = window.body.below.tabs
    tabs.setFocus()
    press(window, "Right")
    assert (tabs.currentIndex(), window.store.state.answers) == (1, ())
    window.player.choose(Answerer.ADVERSARY)
    window.toolbar.buttons["tool.erase"].setFocus()
    press(window, "Space")
    assert (window.store.view.tool.value, window.store.state.answers) == (Tool.ERASE, ())


def test_step_and_play_follow_a_hidden_line(make_window, qtbot, monkeypatch):
    monkeypatch.setattr("algui.gui.shell.player.BEAT_MS", 1)
    window = make_window()
    store = window.store
    press(window, "Space")
    assert not store.state.answers
    window.toolbar.answerer.textActivated.emit("Hidden line")
    click(window.toolbar.buttons["run.step"])
    assert len(store.state.answers) == 1
    press(window, "Shift+Space")
    qtbot.waitUntil(lambda: not store.view.playing.value)
    assert store.state.outcome.status is Status.IDENTIFIED
    assert store.view.target.value.wrong(store.state) == 0
    store.load(State(Pool([[0, 0]])))
    assert window.toolbar.answerer.currentText() == "Me"


def test_a_hidden_line_outlives_edits_and_the_adversary_leaves_the_most(make_window):
    window = make_window()
    store = window.store
    store.view.target.set(line_target(store.state.pool, (0, 4.5), (1, 4.5)))
    assert window.toolbar.answerer.currentText() == "Hidden line"
    store.apply(lambda state: pool_edits.add_rows(state, [[5, 20], [5, -20]]))
    store.draft(lambda state: pool_edits.move_rows(state, [0], [[5, 30]]))
    store.end_gesture()
    expected = (store.state.pool.coordinates[:, 1] > 4.5).tolist()
    assert store.view.target.value.labels.tolist() == expected
    window.trigger("answerer.adversary")
    while store.view.question.value:
        most = max(state.space.size for state in store.view.outlook.value)
        press(window, "Space")
        assert store.state.space.size == most


def test_presentation_mode_and_a_clicker(make_window):
    window = make_window()
    store, small = window.store, window.card.asking.title.fontInfo().pixelSize()
    window.player.choose(Answerer.HIDDEN)
    press(window, "F5")
    assert window.isFullScreen()
    assert window.card.asking.title.fontInfo().pixelSize() > 1.3 * small
    come_back(window)
    press(window, "PgDown", "Right", "PgDown", "Left")
    assert len(store.state.answers) == 2
    steps = []
    store.view.stepper.set(steps.append)
    press(window, "PgDown", "PgUp", "Esc")
    assert (steps, len(store.state.answers)) == ([1, -1], 2)
    assert not window.isFullScreen()
    assert window.menuBar().isVisible()


def test_panels_stay_closed_until_they_are_wanted(make_window):
    window = make_window()
    below = window.body.below
    assert below.folded
    assert below.findChildren(View) == []
    QTest.mouseClick(below.tabs, Qt.MouseButton.LeftButton, pos=below.tabs.tabRect(0).center())
    assert window.panel("labelings").isVisible()
    window.store.view.panel_requested.emit("dual")
    assert window.store.view.workspace.value is Workspace.TEACH
    assert window.panel("dual").isVisible()
    press(window, "Ctrl+1")
    assert window.panel("labelings").isVisible()
    assert not window.panel("dual").isVisible()


def test_the_theme_follows_the_system_until_one_is_chosen_and_is_remembered(make_window):
    window = make_window(home=Home())
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert window.store.view.theme.value.dark
    window.trigger("theme.dark")
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Light)
    assert window.store.view.theme.value.dark
    window.trigger("workspace.teach")
    window.resize(900, 640)
    window.close()
    again = Window(Store(window.store.state, None), Home())
    assert (again.store.view.theme.value.dark, again.store.view.workspace.value) == (
        True,
        Workspace.TEACH,
    )
    assert again.height() == 640
    again.close()


def test_examples_open_with_their_parameters(make_window):
    window = make_window()
    assert all(f"example.{name}" in window.menus.actions for name in EXAMPLES)
    window.trigger("example.grid")
    dialog = dialog_of(window, ExampleDialog)
    QTest.keyClicks(dialog.fields["n"], "3")
    dialog.accept()
    assert (len(window.store.state.pool), window.store.view.tool.value) == (9, Tool.ADD)
    window.trigger("example.claim4")
    dialog = dialog_of(window, ExampleDialog)
    dialog.fields["k"].setValue(5)
    dialog.accept()
    assert len(window.store.state.pool) == 9
    assert window.body.problem.isVisible()
    window.trigger("example.digits")
    assert window.store.view.tool.value is Tool.SELECT
    assert not window.body.problem.isVisible()


def test_settings_are_one_undo_step_and_bad_ones_keep_the_dialog_open(make_window):
    start = State(Pool([[0, 0], [1, 2]]), Settings(confidence=0.123456789))
    window = make_window(start)
    window.trigger("run.settings")
    dialog = dialog_of(window, SettingsDialog)

    def refusal():
        dialog.accept()
        assert dialog.isVisible()
        assert window.store.state is start
        return dialog.message.text()

    dialog.classes[1].setText(" Negative")
    assert "two different names" in refusal()
    dialog.classes[1].setText("chat")
    dialog.prior.setCurrentText("Custom")
    dialog.weights.setText("1 x")
    assert "'x' is not a weight" in refusal()
    dialog.weights.setText("1, 2, 1/2")
    assert "4 labelings but 3 weights" in refusal()
    dialog.weights.setText("1 2 0.5 4")
    dialog.error_rate.setValue(7)
    dialog.within.setValue(0)
    assert "Tolerant mode" in refusal()
    dialog.within.setValue(-1)
    dialog.budget.setValue(5)
    dialog.accept()
    state = window.store.state
    assert state.pool.about.classes == ("negative", "chat")
    wanted = Settings(prior=(1, 2, 0.5, 4), error_rate=0.07, budget=5, confidence=0.123456789)
    assert state.settings == wanted
    window.store.undo()
    assert window.store.state is start


def test_a_panel_fills_the_window_and_a_presented_step_shows_only_its_own(make_window):
    window = make_window()
    view, body = window.store.view, window.body
    parts = {"plot": body.plot, "card": window.card, "side": body.side, "below": body.below}

    def shown():
        QApplication.processEvents()
        return {name: part.size() for name, part in parts.items() if part.isVisible()}

    usual = shown()
    press(window, "F4")
    assert shown() == {"plot": body.size()}
    press(window, "P", "Ctrl+Z", "Esc")
    assert window.store.can_redo
    assert shown() == usual
    view.maximised.set("scores")
    assert (shown(), window.panel("scores").isVisible()) == ({"below": body.size()}, True)
    view.maximised.set(None)
    view.featured.set("labelings")
    assert list(shown()) == list(usual)
    view.presenting.set(True)
    assert (list(shown()), window.toolbar.isVisible()) == (["plot", "below"], False)
    assert body.below.height() == body.height()
    assert body.below.width() > body.plot.width()
    view.featured.set("canvas")
    assert list(shown()) == ["plot", "card"]
    view.suggesting.set(False)
    assert list(shown()) == ["plot"]
    view.selected.set(0)
    assert list(shown()) == ["plot", "card"]
    view.presenting.set(False)
    assert list(shown()) == list(usual)


def test_the_settings_offer_a_plugin_s_strategies(make_window, tmp_path):
    (tmp_path / "mine.py").write_text("def last(view):\n    return view.rows[-1]\n")
    window = make_window()
    window.store.view.plugin.set(load_plugin(tmp_path / "mine.py"))
    for _ in range(2):
        window.trigger("run.settings")
        dialog = dialog_of(window, SettingsDialog)
        dialog.strategy.setCurrentText("last")
        dialog.accept()
        assert window.store.view.question.value.row == 9
