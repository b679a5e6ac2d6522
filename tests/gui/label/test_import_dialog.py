import threading

import numpy as np
import pytest
import xlsxwriter
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog

from algui.gui.kit.time_left import TimeLeft
from algui.gui.label import import_work
from algui.gui.label.import_dialog import ImportDialog
from algui.gui.label.import_work import join_names, split_names
from tests.gui.user import click, press, type_keys

TEXT = "Title\n\nid,a,b,c,note,kind\n7,1,2,3,<b>hi</b>,cat\n8,4,NA,6,yo,\n9,7,8,9,hey,dog\n"
NOTES = "text,intent\n" + "".join(
    f"please tell me about the {thing} number {n},{intent}\n"
    for n in range(8)
    for thing, intent in (("bill", "billing"), ("crash", "bug"), ("parcel", "other"))
)
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def dialog_of(show, qtbot):
    def make(source, line=False):
        dialog = show(ImportDialog(source), 990, 650)
        dialog.accuracy.line.setChecked(line)
        dialog.settle = lambda: qtbot.waitUntil(lambda: not dialog.busy, timeout=60_000)
        dialog.settle()
        return dialog

    return make


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """No model is on this computer, and the network fails. Lists the downloads that were tried."""
    tried = []

    def download(name, file, **options):
        tried.append(name)
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    return tried


def started(dialog, keys="\n"):
    type_keys(dialog, keys)
    dialog.settle()
    assert dialog.result() == QDialog.DialogCode.Accepted, dialog.message.text()
    return dialog.state


def choose(dialog, field, text):
    assert field.findText(text) >= 0
    field.setCurrentText(text)
    dialog.settle()


def test_the_defaults_are_previewed_with_what_was_left_out(dialog_of):
    dialog = dialog_of(TEXT, line=True)
    cells = dialog.preview.model()
    assert cells.data(cells.index(0, 4)) == "<b>hi</b>"
    assert dialog.state.pool.columns == ("a", "b", "c")
    assert dialog.state.pool.items.id_column == 0
    assert "above the table: line 1" in dialog.message.text()
    assert "never asked: row 1" in dialog.message.text()


def test_features_are_chosen_by_box_name_or_header_in_that_order(dialog_of, qtbot):
    dialog = dialog_of(TEXT, line=True)
    features, header = dialog.columns.ticks, dialog.preview.horizontalHeader()
    qtbot.mouseClick(dialog.columns.clear, LEFT)
    dialog.settle()
    assert not dialog.confirm.isEnabled()
    assert dialog.message.text() == "Choose at least one column as a feature."
    box = features.visualItemRect(features.topLevelItem(3))
    qtbot.mouseClick(features.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
    name = features.visualItemRect(features.topLevelItem(1)).center()
    qtbot.mouseClick(features.viewport(), LEFT, pos=name)
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(2) + 20, 9))
    qtbot.mouseClick(dialog.confirm, LEFT)
    dialog.settle()
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert dialog.state.pool.columns == ("c", "a", "b")


def test_labels_text_and_class_names_are_chosen(dialog_of, qtbot):
    dialog = dialog_of(TEXT, line=True)
    classes = dialog.classes
    choose(dialog, dialog.options.roles["text_column"], "note")
    choose(dialog, classes.column, "kind")
    choose(dialog, classes.positive, "dog")
    assert classes.names.toPlainText() == "cat, dog"
    qtbot.keyClicks(classes.names, "cat, big dog")
    dialog.settle()
    assert [(a.row, a.positive) for a in dialog.state.answers] == [(0, False), (2, True)]
    assert dialog.state.classes == ("cat", "big dog")
    assert dialog.state.pool.items.text_column == 4
    classes.answered.click()
    dialog.settle()
    assert (dialog.state.answers, dialog.state.pool.items.label_column) == ((), 5)


def test_a_column_that_gets_a_role_is_no_longer_a_feature(dialog_of):
    dialog = dialog_of("1,2,0\n3,4,1\n")
    choose(dialog, dialog.classes.column, "column 3")
    click(dialog.classes.answered)
    dialog.settle()
    assert dialog.state.pool.columns == ("column 1", "column 2")
    assert [answer.positive for answer in dialog.state.answers] == [False, True]


def test_ambiguity_gets_a_message_and_an_override(dialog_of):
    dialog = dialog_of("x;y\n1,234;2\n")
    assert "could mean 1234 or 1.234. Set the decimal mark." in dialog.message.text()
    dialog.accept()
    assert (dialog.isVisible(), dialog.state) == (True, None)
    choose(dialog, dialog.options.decimal, "Comma")
    assert dialog.confirm.isEnabled()
    assert dialog.state.pool.coordinates.tolist() == [[1.234, 2]]


def test_the_choices_outlast_an_override_and_even_a_failed_one(dialog_of):
    dialog = dialog_of(TEXT, line=True)
    dialog.columns.toggle(1)
    choose(dialog, dialog.options.decimal, "Point")
    assert dialog.state.pool.columns == ("b", "c")
    choose(dialog, dialog.options.header, "Line 2")
    assert "nothing on line 2" in dialog.message.text()
    choose(dialog, dialog.options.header, "Line 3")
    assert dialog.state.pool.columns == ("b", "c")


def test_the_sheets_of_a_workbook_can_be_switched(dialog_of, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name, column in (("One", ["a", 1, 2]), ("Empty", []), ("Two", ["b", 3, 4, 5])):
            book.add_worksheet(name).write_column(0, 0, column)
    dialog = dialog_of(tmp_path / "book.xlsx")
    assert dialog.state.pool.columns == ("a",)
    choose(dialog, dialog.options.sheet, "Sheet: Empty")
    assert dialog.state is None
    assert "is empty" in dialog.message.text()
    choose(dialog, dialog.options.sheet, "Sheet: Two")
    assert dialog.state.pool.coordinates.tolist() == [[3], [4], [5]]


def test_an_array_gets_a_table_of_items(dialog_of, tmp_path):
    np.save(tmp_path / "a.npy", np.eye(2))
    (tmp_path / "items.csv").write_text("id,text\nu,one\nv,two\n")
    dialog = dialog_of(tmp_path / "a.npy")
    assert (dialog.state.pool.items, dialog.add_items.isVisible()) == (None, True)
    dialog.set_items(tmp_path / "items.csv")
    dialog.settle()
    choose(dialog, dialog.options.roles["image_column"], "id")
    pool = dialog.state.pool
    assert (pool.coordinates.tolist(), pool.items.text_column) == ([[1, 0], [0, 1]], 1)


def test_a_table_of_hypotheses_is_read_on_request(dialog_of):
    dialog = dialog_of("name,p,q\nh,0,1\ng,1,1\nf,1,1\n")
    dialog.options.as_table.click()
    dialog.settle()
    assert dialog.summary.full_text == "2 distinct hypotheses over 2 queries"


def test_an_unreadable_file_is_told_and_cancel_gives_nothing(dialog_of, tmp_path):
    dialog = dialog_of(tmp_path / "absent.csv")
    assert dialog.message.text().startswith("Cannot read absent.csv")
    assert not dialog.confirm.isEnabled()
    dialog = dialog_of(TEXT, line=True)
    dialog.reject()
    assert dialog.state is None


def test_an_export_opens_with_its_pictures_and_a_word_on_the_positive_class(dialog_of):
    dialog = dialog_of("x,Foto,algui_label\n1,a.JPG,red\n2,b.png,green\n")
    dialog.accuracy.line.click()
    dialog.settle()
    assert dialog.state.pool.items.image_column == 1
    assert "which class was positive" in dialog.message.text()


def test_enter_gives_the_smooth_class_at_95_percent_with_the_gaps_filled(dialog_of):
    dialog = dialog_of("size,colour\n1,red\nNA,red\n3,blue\n")
    assert dialog.summary.full_text == "3 rows · learning from size, colour"
    assert not dialog.options.isVisible()
    state = started(dialog)
    assert (state.hypotheses, state.settings.accuracy, state.classes) == ("smooth", 0.95, ())
    assert len(state.pool.unusable_rows) == 0


def test_typed_classes_and_an_early_enter_are_kept(show, qtbot):
    dialog = show(ImportDialog("a,b,c\n1,2,3\n4,5,7\n"))
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        type_keys(dialog, 'one, "two, or more" ,three\n')
    assert dialog.state.classes == ("one", "two, or more", "three")


@pytest.mark.parametrize("names", [("a", "b, c", 'say "x"', '"q"', "<b>é</b>"), ("0", "1"), ()])
def test_a_list_of_names_reads_back(names):
    assert split_names(join_names(names)) == names


def test_a_line_takes_two_classes_and_no_name_comes_twice(dialog_of):
    dialog = dialog_of("x,y\n1,2\n3,5\n", line=True)
    for text, problem in (("a, b, c", "you have named 3"), ("a, A", "'a' already")):
        dialog.classes.names.setPlainText(text)
        dialog.settle()
        assert problem in dialog.message.text()
        assert not dialog.confirm.isEnabled()
    dialog.classes.names.setPlainText("no, yes")
    choose(dialog, dialog.accuracy.goal, "Not set")
    state = started(dialog)
    assert (state.hypotheses, state.classes) == ("linear", ("no", "yes"))
    assert state.settings.accuracy is None


def test_a_full_column_of_classes_names_them_and_is_neither_learned_from_nor_answered(dialog_of):
    dialog = dialog_of("species,a,b\n" + "cat,1,2\ndog,2,3\nemu,4,1\n" * 2)
    assert (dialog.state.classes, dialog.state.answers) == (("cat", "dog", "emu"), ())
    assert (dialog.state.pool.columns, dialog.state.pool.items.label_column) == (("a", "b"), 0)
    dialog.columns.toggle(0)
    dialog.settle()
    assert (dialog.state.pool.items.features, dialog.state.classes) == ((1, 2, 0), ())


@pytest.mark.parametrize(
    ("header", "rows", "guess"),
    [
        ("size,channel\n", "1.5,mail\n2.5,chat\n", "None"),
        ("size,spam\n", "1.5,0\n2.5,1\n", "spam"),
        ("", "1.5,2.5,cat\n2.5,3.5,dog\n", "column 3"),
    ],
)
def test_an_ordinary_category_is_not_taken_for_labels(dialog_of, header, rows, guess):
    assert dialog_of(header + rows * 4).classes.column.currentText() == guess


def test_labeling_that_was_begun_goes_on_under_more_classes(dialog_of):
    dialog = dialog_of("a,b,label\n1,2,cat\n2,3,\n4,1,dog\n5,5,\n")
    state = started(dialog, "emu, dog, cat\n")
    assert {row: state.classes[n] for row, n in state.said.items()} == {0: "cat", 2: "dog"}


def test_no_model_is_downloaded_unasked_and_words_stand_in(show, qtbot, offline):
    dialog = show(ImportDialog(NOTES))
    dialog.settle = lambda: qtbot.waitUntil(lambda: not dialog.busy, timeout=60_000)
    dialog.accept()
    dialog.settle()
    assert (offline, dialog.state, dialog.confirm.text()) == ([], None, "Download and start")
    assert "(91 MB)" in dialog.model.words.text()
    click(dialog.confirm)
    dialog.settle()
    assert offline == ["Xenova/all-MiniLM-L6-v2"]
    assert "could not be downloaded" in dialog.message.text()
    assert "--" not in dialog.message.text()
    click(dialog.model.switch)
    dialog.settle()
    assert dialog.state is None  # Nothing is encoded before the start.
    state = started(dialog)
    assert [part.encoder for part in state.pool.encoding.parts] == ["words"]
    assert (state.classes, len(offline)) == (("billing", "bug", "other"), 1)


def test_encoding_shows_its_progress_and_stops_with_the_choices_kept(dialog_of, qtbot, monkeypatch):
    dialog, ended = dialog_of(NOTES), threading.Event()
    dialog.options.encoder.setText("words")

    def endless(sheet, roles, *, progress, **options):
        try:
            while not ended.wait(0.01):
                progress(0.25)
        finally:
            ended.set()

    with monkeypatch.context() as patch:
        patch.setattr(import_work, "interpret", endless)
        type_keys(dialog, "a, b\n")
        qtbot.waitUntil(lambda: dialog.progress.value() == 250, timeout=60_000)
        assert dialog.stage.full_text == "Encoding 24 texts"
        press(dialog, "Esc")
        assert ended.wait(30)
    assert (dialog.isVisible(), dialog.progress.isVisible(), dialog.state) == (True, False, None)
    assert started(dialog).classes == ("a", "b")


def test_a_folder_names_the_classes_and_a_broken_picture_is_told(dialog_of, tmp_path, offline):
    for number in range(6):
        folder = tmp_path / "photos" / ("dark", "light")[number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        Image.new("L", (8, 8), 200 * (number % 2) + number).save(folder / f"{number}.png")
    (folder / "torn.png").write_bytes(b"no picture")
    dialog = dialog_of(tmp_path / "photos")
    assert "(88 MB)" in dialog.model.words.text()
    click(dialog.model.switch)
    click(dialog.confirm)
    dialog.settle()
    assert (dialog.isVisible(), dialog.confirm.text()) == (True, "Start anyway")
    assert "torn.png" in dialog.message.text()
    state = started(dialog)
    assert (len(state.pool), state.classes, offline) == (7, ("dark", "light"), [])


def test_the_time_left_leaves_out_the_wait_before_any_progress():
    left = TimeLeft(iter([0, 30, 31, 40, 130]).__next__)
    told = [left.words(done) for done in (0, 0.01, 0.02, 0.21, 0.25)]
    assert told == ["", "", "", "about 40 seconds left", "about 5 minutes left"]


def test_a_column_that_may_hold_the_classes_gets_advice_and_no_warning(dialog_of):
    rows = (
        f"please tell me about my bill number {n},{('mail', 'chat')[n % 2]}\n" for n in range(9)
    )
    dialog = dialog_of("text,channel\n" + "".join(rows))
    assert dialog.message.text() == (
        "'channel' is learned from. If it holds your classes, choose it as Existing labels."
    )


def test_the_field_grows_for_many_classes_and_the_dialog_does_not(dialog_of, qtbot):
    dialog = dialog_of(NOTES)
    names, size = dialog.classes.names, dialog.size()
    low = names.height()
    names.setPlainText(", ".join(f"a long name {number}" for number in range(77)))
    qtbot.waitUntil(lambda: names.height() > 1.5 * low)
    dialog.settle()
    assert dialog.size() == size
