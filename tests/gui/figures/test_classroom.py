from xml.etree import ElementTree

import pytest
from PIL import Image
from PySide6.QtWidgets import QWidget

from algui.gui.figures.dialog import FigureDialog
from algui.lab.examples import example_pool
from tests.gui.figures.test_figures import choose_file
from tests.gui.tickets import tickets


@pytest.fixture
def window(show):
    """A parent that outlives its dialogs, which delete themselves after the test."""
    return show(QWidget())


def test_the_dialog_shapes_a_tree_for_a_paper(make_store, window, tmp_path):
    dialog = FigureDialog(make_store(example_pool("claim5,n=4")), window)
    dialog.open()
    dialog.choice.setCurrentText("Whole tree, for a paper")
    paper = dialog.paper
    paper.length.setText("4")
    assert "4in" in paper.note.text()
    assert not dialog.save.isEnabled()
    paper.length.setText("4in")
    paper.levels.setValue(2)
    paper.beside.setCurrentText("Optimal")
    paper.job.wait()
    text = " ".join(ElementTree.fromstring(paper.figure.svg()).itertext())
    assert all(part in text for part in ("Q = 110/32", "Optimal", "h0", "below depth 2"))
    assert b"/MediaBox [0 0 288" in paper.figure.pdf()
    dialog.save.click()
    choose_file(dialog, tmp_path / "tree.png")
    with Image.open(tmp_path / "tree.png") as picture:
        assert picture.width / picture.info["dpi"][0] == pytest.approx(4, abs=0.01)


def test_no_tree_for_a_paper_is_offered_where_there_is_none_or_it_would_tell(make_store, window):
    picking = make_store()
    picking.view.suggesting.set(False)
    for store in (make_store(tickets()), picking):
        assert FigureDialog(store, window).paper is None


def test_the_window_exports_its_pool_and_its_lesson_as_pages(make_window, tmp_path):
    window = make_window(example_pool("circle,m=4"))
    window.trigger("page.pool")
    choose_file(window, tmp_path / "pool.html")
    assert "Q = 54/14" in (tmp_path / "pool.html").read_text("utf-8")
    (tmp_path / "own.toml").write_text('title = "A"\n[[step]]\npool = [1, 2]\nsay = "{left} left"')
    window.tutor.start(tmp_path / "own.toml")
    window.trigger("page.lesson")
    choose_file(window, tmp_path / "lesson.html")
    assert "4 left" in (tmp_path / "lesson.html").read_text("utf-8")
