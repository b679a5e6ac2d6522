"""What a person does to a window, for tests."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit


def press(window, *keys):
    """Press keys, such as "Ctrl+Z", wherever the focus is."""
    for key in keys:
        QTest.keySequence(window.focusWidget() or window, QKeySequence(key))


def click(button):
    assert button.isVisible()
    assert button.isEnabled()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def answer_all(window, truth):
    """Answer each question by ``truth(row)``, and return the rows that were asked."""
    rows = []
    while question := window.store.view.question.value:
        before = window.store.state
        rows.append(question.row)
        press(window, "P" if truth(question.row) else "N")
        assert window.store.state is not before
    return rows


def words(widget):
    """All the text that is visible in a widget's labels."""
    shown = (label for label in widget.findChildren(QLabel) if label.isVisible())
    return " | ".join(getattr(label, "full_text", label.text()) for label in shown)


def dialog_of(window, kind):
    (dialog,) = (child for child in window.findChildren(kind) if child.isVisible())
    return dialog


def choose_file(window, path):
    """Type a path into the open file dialog, and confirm it."""
    dialog = dialog_of(window, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    come_back(window)


def come_back(window):
    """Return the keyboard to the window after a dialog."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    window.activateWindow()
    QApplication.processEvents()
