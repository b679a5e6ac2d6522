import sys
import threading

import pytest
from PySide6.QtCore import QTimer

from algui.gui.shell import crash

pytestmark = pytest.mark.qt_no_exception_capture


@pytest.fixture
def handler(monkeypatch, tmp_path, qtbot):
    for module in sys, threading:
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    monkeypatch.setattr("algui.crashlog.user_log_path", lambda *_, **__: tmp_path)
    handler = crash.install()
    yield handler
    if handler.dialog:
        handler.dialog.close()
    qtbot.waitUntil(lambda: handler.dialog is None)


def bug():
    raise RuntimeError("<b>a bug</b>")


def test_an_error_in_a_view_is_shown_and_logged_and_loses_no_answer(
    handler, store, qtbot, qapp, tmp_path
):
    saved = []
    store.keeper = saved.append
    store.changed.connect(bug)
    store.answer(True)
    store.answer(False)
    qtbot.waitUntil(lambda: handler.dialog is not None)
    assert len(saved[-1].answers) == len(store.state.answers) == 2
    assert handler.dialog.isVisible()
    assert str(tmp_path / "errors.log") in handler.dialog.where.text()
    handler.dialog.copy.click()
    for text in qapp.clipboard().text(), (tmp_path / "errors.log").read_text():
        assert text.count("RuntimeError: <b>a bug</b>") == 1
        assert "in bug\n" in text


def test_errors_of_any_thread_share_one_dialog(handler, qtbot):
    thread = threading.Thread(target=bug)
    thread.start()
    thread.join()
    QTimer.singleShot(0, lambda: 1 / 0)
    qtbot.waitUntil(lambda: bool(handler.dialog) and "Zero" in handler.dialog.details.toPlainText())
    assert "a bug" in handler.dialog.details.toPlainText()


def test_the_dialog_shows_even_if_the_log_cannot_be_written(handler, qtbot, tmp_path):
    (tmp_path / "errors.log").mkdir()
    QTimer.singleShot(0, bug)
    qtbot.waitUntil(lambda: handler.dialog is not None)
    assert "could not be written" in handler.dialog.where.text()
