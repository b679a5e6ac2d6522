"""Leads the window through a lesson, while the open work waits."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.lab.lessons.player import Slide, slides
from algui.lab.lessons.script import Lesson, read_lesson
from algui.workers import Reporter


class Tutor(QObject):
    """Steps through a lesson. Each step restores its own state, whatever the user did meanwhile."""

    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.lesson: Lesson | None = None
        self.slides: list[Slide] = []
        self.index = 0
        self.job = Job(self)
        self._store = store
        self._pending_slide: Slide | None = None
        self._before = store.view.workspace.value, False
        self.job.done.connect(self._begin)
        self.job.failed.connect(store.warn)
        self.job.running_changed.connect(self.changed)
        store.changed.connect(self._apply_view)
        store.borrowed.changed.connect(self._notice_other_work)

    def start(self, path: Path) -> None:
        """Play a lesson file through, then show its first step. A faulty one changes nothing."""
        self.job.start(partial(_prepare, path))
        self.job.wait(self._store.patience)

    def step(self, by: int) -> None:
        """Go forward or back. At either end, nothing happens."""
        if 0 <= self.index + by < len(self.slides):
            self._show(self.index + by)

    def end(self) -> None:
        """Return to the work and the workspace from before the lesson."""
        self.job.cancel()
        if self.lesson:
            self._clear()
            self._store.give_back()
            self._store.view.panel_requested.emit("lessons")
            self._store.view.workspace.set(self._before[0])

    def _begin(self, prepared: tuple[Lesson, list[Slide]]) -> None:
        store = self._store
        if self.lesson is None:
            store.end_gesture()
            if store.can_cancel:
                store.settle()  # A change that is still on its way belongs to the open work.
            self._before = store.view.workspace.value, store.view.whole_tree.value
        self.lesson, self.slides = prepared
        store.view.workspace.set(Workspace.TEACH)
        store.view.stepper.set(self.step)
        self._show(0)

    def _show(self, index: int) -> None:
        store, slide = self._store, self.slides[index]
        self.index, self._pending_slide = index, slide
        store.view.playing.set(False)
        if not slide.suggesting:
            store.view.suggesting.set(False)
        # Within one pool a step is an edit, so that the tree grows and the view stays.
        same = store.borrowed.value and slide.state.pool is store.state.pool
        if store.busy.value or not same:
            store.borrow(slide.state)
        else:
            store.apply(lambda state: slide.state)
        self.changed.emit()

    def _apply_view(self) -> None:
        """Once a step's state shows, set its selection, target and panel, which that has reset."""
        store, slide = self._store, self._pending_slide
        if slide is None or store.state != slide.state:
            return
        self._pending_slide = None
        store.view.suggesting.set(slide.suggesting)
        store.view.selected.set(slide.selected)
        store.view.target.set(slide.target)
        store.view.whole_tree.set(slide.view == "whole tree")
        store.view.layers.marked.set(slide.highlighted)
        panel = slide.view.removeprefix("whole ")
        store.view.panel_requested.emit("canvas")
        store.view.panel_requested.emit(panel)
        store.view.featured.set(panel)

    def _notice_other_work(self) -> None:
        if self.lesson and not self._store.borrowed.value:
            self._clear()

    def _clear(self) -> None:
        self.lesson, self.slides, self.index, self._pending_slide = None, [], 0, None
        self._store.view.stepper.set(None)
        self._store.view.layers.marked.set(())
        self._store.view.featured.set(None)
        self._store.view.whole_tree.set(self._before[1])
        self.changed.emit()


def _prepare(path: Path, report: Reporter) -> tuple[Lesson, list[Slide]]:
    lesson = read_lesson(path)
    return lesson, slides(lesson, report)
