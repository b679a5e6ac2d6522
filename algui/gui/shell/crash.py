"""Logs and shows an unexpected error in the window, so that work can go on.

States are immutable and saved before they show, so an error in a view cannot lose an answer.
"""

import sys
import threading
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

from algui import crashlog
from algui.gui.kit.widgets import MARGIN, button, hbox, label, vbox

_MAX_KINDS = 20


class CrashDialog(QDialog):
    """The details of the errors since it was last closed."""

    def __init__(self) -> None:
        # Under a modal dialog, only that dialog's own children can be clicked.
        super().__init__(QApplication.activeModalWidget() or QApplication.activeWindow())
        self.setWindowTitle("Unexpected error")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.details = QPlainTextEdit()
        self.details.setReadOnly(True)
        self.details.setAccessibleName("Details of the error")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.where = label(role="muted", wrap=True)
        self.where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.copy = button("Copy the details", self._copy)
        advice = (
            "The fault is algui's, not yours. The answers that you have given are kept. You can "
            "go on; if something looks wrong, undo the last step or start algui again."
        )
        self.setLayout(
            vbox(
                label("algui met an unexpected error", "title"),
                label(advice, wrap=True),
                self.details,
                self.where,
                hbox(self.copy, None, button("Go on", self.accept, "primary")),
                margin=2 * MARGIN,
                gap=MARGIN,
            )
        )
        self.resize(720, 460)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self.copy.setText("Copied")


class CrashHandler(QObject):
    """Takes errors from any thread. One that repeats, as in painting, is reported only once."""

    _caught = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.dialog: CrashDialog | None = None
        self._seen: set[tuple[object, ...]] = set()
        # Queued, since no dialog may open in another thread or in the middle of painting.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def handle(self, error: BaseException | None) -> None:
        if error is None:
            return
        kind = (type(error), _origin(error.__traceback__))
        if kind in self._seen or len(self._seen) >= _MAX_KINDS:
            return
        self._seen.add(kind)
        self._caught.emit((crashlog.details(error), crashlog.record(error)))

    def _show(self, report: tuple[str, object]) -> None:
        details, log = report
        if self.dialog is None:
            self.dialog = CrashDialog()
            self.dialog.destroyed.connect(self._forget)
        self.dialog.details.appendPlainText(details)
        self.dialog.where.setText(f"Logged in {log}" if log else "The log could not be written.")
        self.dialog.show()

    def _forget(self) -> None:
        self.dialog = None


def install() -> CrashHandler:
    """Send every uncaught exception to a handler that lives as long as the application."""
    handler = CrashHandler(QApplication.instance())
    sys.excepthook = lambda kind, error, trace: handler.handle(error)
    threading.excepthook = lambda raised: handler.handle(raised.exc_value)
    return handler


def _origin(trace: TracebackType | None) -> object:
    """The line that raised."""
    while trace and trace.tb_next:
        trace = trace.tb_next
    return trace and (trace.tb_frame.f_code, trace.tb_lineno)
