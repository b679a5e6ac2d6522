"""Regenerates the pictures in docs/images: ``python -m tests.screenshots [name ...]``.

Each public function of a module in tests/scenes is a scene. It takes a ``Studio`` and returns the
widget to be pictured under its name, or None if it has written a file of its own.
"""

import gc
import inspect
import os
import sys
import tempfile
from importlib import import_module
from itertools import islice
from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import QAbstractAnimation, QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.theme import DARK, LIGHT
from algui.gui.core.values import Workspace
from algui.gui.shell.window import SIZE, Window
from algui.lab.examples import example_pool
from algui.lab.targets import play, random_target
from algui.session.state import State

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "images"


class Studio:
    """Makes windows for a scene, and clears them away afterwards."""

    def __init__(self, folder=FOLDER):
        self.folder = folder
        self._windows = []

    def window(
        self, source, *, answers=0, oracle=None, workspace="label", panels=(), dark=False, size=SIZE
    ):
        """A window on an example's name, a pool or a state, after so many answers (None: all)."""
        source = example_pool(source) if isinstance(source, str) else source
        state = source if isinstance(source, State) else State(source)
        if answers != 0:
            run = play(state, oracle or random_target(state, state.settings.seed))
            *_, state = state, *islice(run, answers)
        store = Store(state, patience=None)
        store.view.theme.set(DARK if dark else LIGHT)
        store.view.workspace.set(Workspace(workspace))
        window = Window(store)
        self._windows.append(window)
        window.resize(*size)
        window.show()
        for panel in panels:
            store.view.panel_requested.emit(panel)
        self.settle()
        return window

    def settle(self):
        """Let the layouts, the background work and the animations come to rest."""
        for window in self._windows:
            while True:
                QTest.qWait(60)
                jobs = window.findChildren(Job) + window.store.findChildren(Job)
                if not (running := [job for job in jobs if job.running]):
                    break
                running[0].wait()
            for animation in window.findChildren(QAbstractAnimation):
                if animation.state() == QAbstractAnimation.State.Running:
                    animation.setCurrentTime(animation.duration())
        QApplication.processEvents()

    def picture(self, widget):
        """The widget as it looks once all is at rest."""
        widget.show()
        self.settle()
        return ImageQt.fromqimage(widget.grab().toImage()).convert("RGB")

    def clear(self):
        for window in self._windows:
            window.close()
            window.deleteLater()
        self._windows.clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def scenes():
    """Each scene, by the name of its picture."""
    found = {}
    for path in sorted(Path(__file__).with_name("scenes").glob("[a-z]*.py")):
        module = import_module(f"tests.scenes.{path.stem}")
        for name, scene in inspect.getmembers(module, inspect.isfunction):
            if scene.__module__ == module.__name__ and not name.startswith("_"):
                found[name.replace("_", "-")] = scene
    return found


def main(names):
    known = scenes()
    if unknown := set(names) - known.keys():
        sys.exit(f"There is no scene {min(unknown)}. Choose from: {', '.join(known)}.")
    FOLDER.mkdir(exist_ok=True)
    QApplication(["algui", "-platform", "offscreen"])
    gc.disable()  # A worker thread must not collect widgets.
    studio = Studio()
    for name in names or known:
        if (widget := known[name](studio)) is not None:
            studio.picture(widget).save(FOLDER / f"{name}.png", optimize=True)
        studio.clear()
        print(name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        main([name.replace("_", "-") for name in sys.argv[1:]])
