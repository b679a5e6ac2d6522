"""Keeps a tree view in step with a run of the smooth class."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from algui.arrays import Floats
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.tree.view import TreeView
from algui.session.questions import hides_guess
from algui.views.tree.class_tree import ClassTree, Question, Task
from algui.views.tree.explored import origins
from algui.workers import Reporter

_PAUSE_MS = 700
_RELEARNED = 3
"""About as many questions as are in view. More would crowd out the learner's recent results."""


class ClassGrower(QObject):
    """Draws what is known at once. Chances come from a thread, and costly ones only in a pause."""

    def __init__(self, store: Store, view: TreeView) -> None:
        super().__init__(view)
        self._store, self._view = store, view
        self._tree: ClassTree | None = None
        self._keys: list[Hashable] = []
        self._job = Job(self)
        self._job.done.connect(self._record)
        self._job.failed.connect(store.warn)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(lambda: self._read(relearn=True))
        store.loaded.connect(self._forget_drawing)

    @property
    def caption(self) -> str:
        if hides_guess(self._store.state):
            return "Estimated chances show once you have answered"
        return "Branches: the likeliest classes, with estimated chances"

    def follow(self) -> None:
        """Show the store's state."""
        state = self._store.state
        self._tree = self._tree or ClassTree(state)
        self._tree.follow(state, state.outcome.query if self._store.view.suggesting.value else None)
        self._view.look_at_current(glide=self._draw())
        self._read(relearn=self._store.patience is None)
        self._pause.start()

    def stop(self) -> None:
        self._pause.stop()
        self._job.cancel()
        self._tree, self._keys = None, []

    def settle(self) -> None:
        """Block until every chance is there."""
        self._job.wait()
        self._pause.stop()
        self._read(relearn=True)
        self._job.wait()

    def _forget_drawing(self) -> None:
        self._keys = []

    def _read(self, *, relearn: bool) -> None:
        self._job.cancel()
        if self._tree and (tasks := self._tree.tasks(relearn=_RELEARNED * relearn)):
            self._job.start(partial(_work, tasks))

    def _record(self, found: list[tuple[Question, Floats]]) -> None:
        assert self._tree is not None
        for question, chances in found:
            self._tree.record(question, chances)
        self._draw()

    def _draw(self) -> bool:
        """Returns whether the new diagram grows out of the one on screen."""
        assert self._tree is not None
        view, (diagram, keys, current) = self._view, self._tree.diagram()
        grows = keys[0] in self._keys
        if grows and keys == self._keys and view.diagram and diagram.notes == view.diagram.notes:
            view.set_stale(self._store.in_gesture)
            return True
        were, self._keys = origins(self._keys, keys) if grows else None, keys
        if not grows:
            view.stay()
        view.wheel_zooms = False
        view.show_diagram(diagram, current, were)
        view.set_stale(self._store.in_gesture)
        if not grows:
            view.look_at_current(glide=False)
        return grows


def _work(tasks: list[Task], report: Reporter) -> list[tuple[Question, Floats]]:
    found = []
    for question, task in tasks:
        report.check()
        found.append((question, task()))
    return found
