"""What a person does to a window, for tests."""

import time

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
    while question := wait_for_question(window):
        before = window.store.state
        rows.append(question.row)
        press(window, "P" if truth(question.row) else "N")
        window.store.settle(30)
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


def wait_for_question(window):
    """Wait, as a person does, until the card has painted what comes next."""
    store, deadline = window.store, time.monotonic() + 30
    store.settle(30)
    while store.view.question.value and not window.card.question_page._seen():
        assert time.monotonic() < deadline
        QTest.qWait(1)
    return store.view.question.value


def type_keys(window, text):
    """Type characters and newlines, wherever the focus is."""
    for character in text:
        key = Qt.Key.Key_Return if character == "\n" else character
        QTest.keyClick(window.focusWidget() or window, key)
