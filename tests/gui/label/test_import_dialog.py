import numpy as np
import pytest
import xlsxwriter
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog

from algui.gui.label.import_dialog import ImportDialog

TEXT = "Title\n\nid,a,b,c,note,kind\n7,1,2,3,<b>hi</b>,cat\n8,4,NA,6,yo,\n9,7,8,9,hey,dog\n"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def dialog_of(show, qtbot):
    def make(source):
        dialog = show(ImportDialog(source), 980, 650)
        dialog.settle = lambda: qtbot.waitUntil(lambda: not dialog.busy, timeout=60_000)
        dialog.settle()
        return dialog

    return make


def choose(dialog, field, text):
    assert field.findText(text) >= 0
    field.setCurrentText(text)
    dialog.settle()


def test_the_defaults_are_previewed_with_what_was_left_out(dialog_of):
    dialog = dialog_of(TEXT)
    cells = dialog.preview.model()
    assert cells.data(cells.index(0, 4)) == "<b>hi</b>"
    assert dialog.imported.pool.columns == ("a", "b", "c")
    assert dialog.imported.pool.items.id_column == 0
    assert "above the table: line 1" in dialog.message.text()
    assert "never asked: row 1" in dialog.message.text()


def test_features_are_chosen_by_box_name_or_header_in_that_order(dialog_of, qtbot):
    dialog = dialog_of(TEXT)
    features, header = dialog.roles.features, dialog.preview.horizontalHeader()
    qtbot.mouseClick(dialog.roles.clear, LEFT)
    dialog.settle()
    assert not dialog.confirm.isEnabled()
    assert dialog.message.text() == "Choose at least one column as a feature."
    box = features.visualItemRect(features.item(3))
    qtbot.mouseClick(features.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
    name = features.visualItemRect(features.item(1)).center()
    qtbot.mouseClick(features.viewport(), LEFT, pos=name)
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(2) + 20, 9))
    qtbot.mouseClick(dialog.confirm, LEFT)
    dialog.settle()
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert dialog.imported.pool.columns == ("c", "a", "b")


def test_labels_text_and_class_names_are_chosen(dialog_of, qtbot):
    dialog = dialog_of(TEXT)
    roles = dialog.roles
    choose(dialog, roles.roles["text_column"], "note")
    choose(dialog, roles.roles["label_column"], "kind")
    choose(dialog, roles.positive, "dog")
    qtbot.keyClicks(roles.names[1], "big ")
    dialog.settle()
    assert [(a.row, a.positive) for a in dialog.imported.answers] == [(0, False), (2, True)]
    assert dialog.imported.pool.about.classes == ("cat", "big dog")
    assert dialog.imported.pool.items.text_column == 4
    roles.answered.click()
    dialog.settle()
    assert (dialog.imported.answers, dialog.imported.pool.items.label_column) == ((), 5)


def test_a_column_that_gets_a_role_is_no_longer_a_feature(dialog_of):
    dialog = dialog_of("1,2,0\n3,4,1\n")
    choose(dialog, dialog.roles.roles["label_column"], "column 3")
    assert dialog.imported.pool.columns == ("column 1", "column 2")
    assert [answer.positive for answer in dialog.imported.answers] == [False, True]


def test_ambiguity_gets_a_message_and_an_override(dialog_of):
    dialog = dialog_of("x;y\n1,234;2\n")
    assert "could mean 1234 or 1.234. Set the decimal mark." in dialog.message.text()
    dialog.accept()
    assert (dialog.isVisible(), dialog.imported) == (True, None)
    choose(dialog, dialog.overrides.decimal, "Comma")
    assert dialog.confirm.isEnabled()
    assert dialog.imported.pool.coordinates.tolist() == [[1.234, 2]]


def test_the_choices_outlast_an_override_and_even_a_failed_one(dialog_of):
    dialog = dialog_of(TEXT)
    dialog.roles.toggle(1)
    choose(dialog, dialog.overrides.decimal, "Point")
    assert dialog.imported.pool.columns == ("b", "c")
    choose(dialog, dialog.overrides.header, "Line 2")
    assert "nothing on line 2" in dialog.message.text()
    choose(dialog, dialog.overrides.header, "Line 3")
    assert dialog.imported.pool.columns == ("b", "c")


def test_the_sheets_of_a_workbook_can_be_switched(dialog_of, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name, column in (("One", ["a", 1, 2]), ("Empty", []), ("Two", ["b", 3, 4, 5])):
            book.add_worksheet(name).write_column(0, 0, column)
    dialog = dialog_of(tmp_path / "book.xlsx")
    assert dialog.imported.pool.columns == ("a",)
    choose(dialog, dialog.overrides.sheet, "Empty")
    assert dialog.imported is None
    assert "is empty" in dialog.message.text()
    choose(dialog, dialog.overrides.sheet, "Two")
    assert dialog.imported.pool.coordinates.tolist() == [[3], [4], [5]]


def test_an_array_gets_a_table_of_items(dialog_of, tmp_path):
    np.save(tmp_path / "a.npy", np.eye(2))
    (tmp_path / "items.csv").write_text("id,text\nu,one\nv,two\n")
    dialog = dialog_of(tmp_path / "a.npy")
    assert (dialog.imported.pool.items, dialog.add_items.isVisible()) == (None, True)
    dialog.set_items(tmp_path / "items.csv")
    dialog.settle()
    choose(dialog, dialog.roles.roles["image_column"], "id")
    pool = dialog.imported.pool
    assert (pool.coordinates.tolist(), pool.items.text_column) == ([[1, 0], [0, 1]], 1)


def test_a_table_of_hypotheses_is_read_on_request(dialog_of):
    dialog = dialog_of("name,p,q\nh,0,1\ng,1,1\nf,1,1\n")
    dialog.as_table.click()
    dialog.settle()
    assert dialog.summary.text() == "2 distinct hypotheses over 2 queries"


def test_an_unreadable_file_is_told_and_cancel_gives_nothing(dialog_of, tmp_path):
    dialog = dialog_of(tmp_path / "absent.csv")
    assert dialog.message.text().startswith("Cannot read absent.csv")
    assert not dialog.confirm.isEnabled()
    dialog = dialog_of(TEXT)
    dialog.reject()
    assert dialog.imported is None


def test_an_export_opens_with_its_pictures_and_a_word_on_the_positive_class(dialog_of):
    dialog = dialog_of("x,Foto,algui_label\n1,a.JPG,red\n2,b.png,green\n")
    assert dialog.imported.pool.items.image_column == 1
    assert "which class was positive" in dialog.message.text()
