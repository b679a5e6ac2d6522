"""From the first screen to an export, on the store that works in the background."""

import csv

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication

from algui.files.work.session_file import load_state
from algui.gui.label.import_dialog import ImportDialog
from algui.gui.shell.app import open_window
from algui.gui.shell.documents.user_folder import Home
from algui.session.answer import Origin
from tests.gui.user import (
    choose_file,
    click,
    come_back,
    dialog_of,
    press,
    type_keys,
    wait_for_question,
)

LONG = 120_000


@pytest.fixture
def window(qtbot):
    window = open_window(None, None)
    qtbot.addWidget(window)
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    return window


@pytest.fixture
def start(window, qtbot):
    """Opens a source from the start panel, lets ``prepare`` use the dialog, and presses Enter."""

    def start(path, classes="", prepare=lambda dialog: None):
        panel = window.panel("start")
        if panel.isVisible():
            click(panel.folder if path.is_dir() else panel.file)
        else:
            press(window, "Ctrl+O")
        choose_file(window, path)
        dialog = dialog_of(window, ImportDialog)
        qtbot.waitUntil(lambda: not dialog.busy, timeout=LONG)
        prepare(dialog)
        with qtbot.waitSignal(window.store.loaded, timeout=LONG):
            type_keys(dialog, f"{classes}\n")
        come_back(window)
        assert wait_for_question(window)

    return start


@pytest.fixture
def export(window, qtbot, tmp_path):
    def export():
        press(window, "Ctrl+E")
        choose_file(window, tmp_path / "out.csv")
        qtbot.waitUntil((tmp_path / "out.csv").exists, timeout=LONG)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return export


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def answer(window, keys_of_row, most=1_000):
    for _ in range(most):
        if question := wait_for_question(window):
            type_keys(window, keys_of_row(question.row))
    wait_for_question(window)


def test_a_mixed_table_ends_in_a_certificate_that_the_export_bears_out(
    window, start, export, tmp_path
):
    rng, names = np.random.default_rng(0), ("gull", "tern", "auk")
    rows = [
        ("NA" if row == 5 else 9 * (row % 3) + rng.normal(), "xyz"[row % 3]) for row in range(60)
    ]
    table = write(tmp_path / "birds.csv", ["wing", "island"], rows)
    start(table, ", ".join(names), lambda dialog: dialog.accuracy.goal.setCurrentText("80% right"))
    assert window.focusWidget() is window.card
    answer(window, lambda row: str(row % 3 + 1))
    assert "of 60 labels are right (95% confidence)" in window.card.result.title.text()
    assert [row["algui_label"] for row in export()] == [names[row % 3] for row in range(60)]
    (autosave,) = Home().autosave_folder.glob("*.algui")
    assert load_state(autosave).outcome.certificate == window.store.state.outcome.certificate


def test_texts_get_their_classes_on_the_way_and_a_stop_claims_nothing(
    window, start, export, tmp_path
):
    topics = "refund my invoice", "the program crashes", "where is the parcel"
    names = "billing", "bug", "delivery"
    texts = tmp_path / "mail.txt"
    texts.write_text("".join(f"Hello, {topics[n % 3]} of day {n} please\n" for n in range(90)))
    start(texts, prepare=lambda dialog: dialog.model.switch.click())
    assert window.store.state.classes == ()
    answer(window, lambda row: f"/{names[row % 3]}\n", 9)
    press(window, "Ctrl+.")
    assert wait_for_question(window) is None
    assert window.card.result.title.text() == "Accuracy not measured"
    asked = {n: r["algui_label"] for n, r in enumerate(export()) if r["algui_source"] == "asked"}
    assert (len(asked), asked) == (9, {row: names[row % 3] for row in asked})
    click(window.card.result.buttons["run.measure"])
    assert wait_for_question(window)


def test_a_folder_of_pictures_is_labeled_with_clicks(window, start, export, qtbot, tmp_path):
    (tmp_path / "photos").mkdir()
    for row in range(12):
        Image.new("L", (8, 8), 200 * (row % 2) + row).save(tmp_path / "photos" / f"{row}.png")
    start(tmp_path / "photos", "dark, light", lambda dialog: dialog.model.switch.click())
    desk = window.card.desk
    while wait_for_question(window):
        click(desk.grid.buttons[desk.item.picture.image.pixelColor(1, 1).red() > 100])
    assert window.card.result.title.text() == "All 12 rows answered"
    assert [row["algui_label"] for row in export()] == ["dark", "light"] * 6


def test_a_line_that_does_not_fit_gives_way_to_the_smooth_class(window, start, tmp_path):
    points = np.random.default_rng(1).uniform(-1, 1, (80, 2)).round(3)
    table = write(tmp_path / "ring.csv", ["x", "y"], points.tolist())
    start(table, "out, in", lambda dialog: dialog.accuracy.line.click())
    store, card = window.store, window.card
    offers = card.conflict.smooth, card.asking.smooth_button
    while not any(offer.isVisible() for offer in offers):
        assert wait_for_question(window)
        answer(window, lambda row: "np"[bool(np.hypot(*points[row]) < 0.7)], 1)
    said = store.state.said
    click(next(offer for offer in offers if offer.isVisible()))
    assert wait_for_question(window)
    assert (store.state.hypotheses, store.state.said) == ("smooth", said)
    assert (store.state.classes, store.state.settings.accuracy) == (("out", "in"), 0.95)


@pytest.mark.parametrize("line", [False, True])
def test_keys_still_answer_after_a_click_in_answers_and_another_table(
    window, start, tmp_path, line
):
    answer(window, lambda row: "p", 1)
    window.store.view.panel_requested.emit("answers")
    panel = window.panel("answers")
    QApplication.processEvents()
    rows = next(view for view in panel.findChildren(QAbstractItemView) if view.isVisible())
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton)
    rows.setFocus()
    assert panel.isAncestorOf(window.focusWidget())
    table = write(tmp_path / "t.csv", ["a", "b", "c"], np.eye(3).tolist())
    start(table, "no, yes", lambda dialog: dialog.accuracy.line.setChecked(line))
    press(window, "Down", "Down", "P")
    wait_for_question(window)
    assert window.store.view.target.value is None
    assert [(a.label, a.origin) for a in window.store.state.answers] == [(1, Origin.PERSON)]
