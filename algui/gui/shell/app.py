"""Starts the application, and runs the window until it is closed."""

import gc
import signal
import sys
from itertools import count
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from algui.files.work.session_file import DamagedError, SessionFile
from algui.gui.core.store import Store
from algui.gui.shell import crash
from algui.gui.shell.documents.document import Document
from algui.gui.shell.documents.user_folder import Home
from algui.gui.shell.window import Window
from algui.lab.examples import example_pool
from algui.lab.plugins import Plugin
from algui.session import pool_edits
from algui.session.state import State

_FIRST_EXAMPLE = "square,m=12,seed=1832"
_FIRST_HINT = "Think of a line, and answer with P or N until algui finds it. Click to add points."
_TICK_MS = 250
_TICKS_A_FULL_COLLECTION = 240
_SWITCH_SECONDS = 0.0005


def first_state() -> State:
    """What the window shows when it is given nothing."""
    return pool_edits.describe(State(example_pool(_FIRST_EXAMPLE)), note=_FIRST_HINT)


def open_window(state: State | None, path: Path | None) -> Window:
    """A window on a state, saved to ``path`` if there is one; or on the work in that file."""
    home = Home()
    try:
        file = SessionFile.open(path) if path and state is None else None
    except DamagedError as error:  # After a double click, no terminal would show a message.
        window = open_window(None, None)
        window.documents.offer_rescue(error.path)
        return window
    try:
        store = Store(file.state if file else state or first_state())
    except BaseException:
        if file:
            file.close()
        raise
    if path:
        store.keeper = Document(store.state, home, file or SessionFile.create(path, store.state))
    window = Window(store, home)
    if state is None and path is None:
        window.panel("start").show()
    if path is None:
        # Whoever asks for a pool by name has no use for the work on another.
        window.earlier.offer(window.body.offer, state.pool.about.name if state else None)
    return window


def run(state: State | None = None, path: Path | None = None, plugin: Plugin | None = None) -> int:
    """Show ``open_window`` until it is closed, and return the exit status."""
    app = QApplication(["algui"])
    app.setApplicationName("algui")
    app.setDesktopFileName("algui")
    tune_interpreter(app)
    window = open_window(state, path)
    window.store.view.plugin.set(plugin or Plugin())
    crash.install()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: QTimer.singleShot(0, window.close))
    window.show()
    return app.exec()


def tune_interpreter(app: QApplication) -> None:
    """Make Python fit for a window with worker threads.

    Each call into Qt gives up the interpreter's lock, and by default waits 5 ms to get it back
    from a busy worker. And a worker that happened to collect garbage could destroy a widget, so
    a timer collects instead. Its ticks also let Python notice Ctrl-C.
    """
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()
    gc.freeze()
    ticks = count(1)
    timer = QTimer(app)
    timer.timeout.connect(lambda: gc.collect(1 if next(ticks) % _TICKS_A_FULL_COLLECTION else 2))
    timer.start(_TICK_MS)
