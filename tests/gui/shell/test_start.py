"""The start panel and the manual."""

import os
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from algui.assets import MANUAL
from algui.gui.shell.app import open_window
from algui.gui.shell.documents.user_folder import Home
from algui.gui.shell.manual import ManualDialog
from tests.gui.user import answer_all, click, dialog_of, press, type_keys, words


@pytest.fixture
def start(qtbot):
    """Opens the window as the command does when it is given nothing."""

    def start():
        window = open_window(None, None)
        qtbot.addWidget(window)
        window.resize(1024, 700)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    return start


def test_the_example_stays_beside_the_ways_to_ones_own_data_and_the_lessons(start, qtbot):
    window = start()
    panel = window.panel("start")
    assert window.panel("canvas").width() > panel.width()
    assert window.panel("tree").isVisible()
    assert "Recent work" not in words(panel)
    for button, mode in ((panel.file, "ExistingFile"), (panel.folder, "Directory")):
        click(button)
        assert dialog_of(window, QFileDialog).fileMode().name == mode
        dialog_of(window, QFileDialog).reject()
    click(panel.dismiss)
    assert panel.isHidden()
    window.trigger("view.start")
    assert all(f"lesson.{n}-" in " ".join(window.menus.table) for n in (1, len(panel.lessons)))
    with qtbot.waitSignal(window.store.loaded):
        click(panel.lessons[1])
    assert (window.store.borrowed.value, panel.isHidden()) == (True, True)


def test_unfinished_work_comes_first_although_finished_work_is_newer(
    make_window, start, tmp_path, qtbot
):
    path = tmp_path / "half & <b>half.algui"
    named = make_window(home=Home())
    named.documents.save_as(path)
    press(named, "P")
    named.close()
    os.utime(path, (1e9, 1e9))
    unnamed = make_window([[0], [1], [2]], home=Home())
    answer_all(unnamed, bool)
    unnamed.close()

    window = start()
    panel = window.panel("start")
    assert [link.full_text for link in panel.work] == [path.name, "Untitled"]
    assert words(panel).index("Unfinished") < words(panel).index("Finished")
    assert window.body.offer.isHidden()
    with qtbot.waitSignal(window.store.loaded):
        click(panel.work[0])
    assert (window.documents.current.path, len(window.store.state.answers)) == (path, 1)


@pytest.fixture
def manual(make_window, qtbot):
    window = make_window()
    press(window, "F1")
    qtbot.waitUntil(dialog_of(window, ManualDialog).isActiveWindow)
    return dialog_of(window, ManualDialog)


def test_every_page_shows_whole_with_its_pictures_and_fits_the_width(manual):
    assert sorted(manual.names) == sorted(path.name for path in MANUAL.glob("*.md"))
    page = manual.text
    for place, name in enumerate(manual.names):
        manual.pages.setCurrentRow(place)
        lines = (MANUAL / name).read_text("utf-8").splitlines()
        headings = [block for block in page.blocks() if block.blockFormat().headingLevel() == 2]
        assert len(headings) == sum(line.startswith("## ") for line in lines), name
        assert "<!--" not in page.toPlainText()
        assert page.document().size().width() <= page.viewport().width() + 1, name
    picture = page.loadResource(2, QUrl("images/window.png"))
    assert 0.8 * page.width() < picture.width() < page.width()


def test_a_link_leads_to_its_heading(manual):
    manual.follow(QUrl("install.md#systems-tried"))
    assert manual.pages.currentItem().text() == "Installing"
    assert manual.text.verticalScrollBar().value() > 0
    manual.follow(QUrl("../packaging/bundle.py"))
    assert "source code" in manual.found.text()


def test_search_goes_through_the_pages_and_its_keys_do_not_answer(manual):
    window = manual.parent()
    type_keys(manual, "python")
    having = [n for n in manual.names if "python" in Path(MANUAL, n).read_text("utf-8").lower()]
    listed = [n for place, n in enumerate(manual.names) if not manual.pages.isRowHidden(place)]
    assert listed == having != manual.names
    type_keys(manual, " 3.11")
    while manual.pages.currentItem().text() != "Installing":
        QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.text.extraSelections()[0].cursor.selectedText() == "Python 3.11"
    type_keys(manual, "<zz")
    assert "No page" in manual.found.text()
    manual.pages.setFocus()
    type_keys(manual, "pn")
    window.trigger("help.manual")
    assert (dialog_of(window, ManualDialog), window.store.state.answers) == (manual, ())
