import gc

import pytest

from algui.gui.core.jobs import stop_jobs
from algui.gui.core.store import Store
from algui.gui.core.theme import LIGHT
from algui.gui.kit.style import apply_theme
from algui.gui.shell.window import Window
from algui.pools.pool import Pool
from algui.session.state import State

POINTS = [[1, 1], [2, 6], [3, 3], [4, 8], [5, 2], [6, 5], [8, 1], [8, 7], [9, 4], [2, 9]]


@pytest.fixture(autouse=True)
def isolated(qapp, tmp_path, monkeypatch):
    """No test sees the user's preferences, autosaves or logs."""
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind.lower()))
    apply_theme(LIGHT)
    # As in the application, cycles that hold widgets are collected on the GUI thread alone.
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()


@pytest.fixture
def make_store():
    """Makes a synchronous store of a state, a pool or points; ``store.said`` lists its messages."""
    stores = []

    def make(source=POINTS, patience=None):
        if not isinstance(source, State):
            source = State(source if isinstance(source, Pool) else Pool(source))
        store = Store(source, patience)
        store.said = []
        store.message.connect(lambda text, problem: store.said.append(text))
        stores.append(store)
        return store

    yield make
    for store in stores:
        stop_jobs(store)


@pytest.fixture
def store(make_store):
    return make_store()


@pytest.fixture
def show(qtbot):
    """Shows a widget, and ends its jobs after the test."""

    def show(widget, width=620, height=420):
        qtbot.addWidget(widget, before_close_func=stop_jobs)
        widget.resize(width, height)
        with qtbot.waitExposed(widget):
            widget.show()
        return widget

    return show


@pytest.fixture
def make_window(qtbot, make_store):
    """Makes a window as ``make_store`` makes a store, shows it and gives it the keyboard."""

    def make(source=POINTS, patience=None, home=None):
        window = Window(make_store(source, patience), home)
        qtbot.addWidget(window)
        window.resize(1024, 700)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    return make
