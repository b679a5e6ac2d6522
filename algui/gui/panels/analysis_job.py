"""The one background analysis of the pool on screen, which all its readers share."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from algui.errors import InputError
from algui.gui.core.applies import is_smooth
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.search.analysis import Analysis
from algui.session.state import State
from algui.views.tree.whole_tree import analyse_pool, bare, is_quick, search_pool
from algui.workers import in_process

DEFAULT_SECONDS = 10
_REST_MS = 250
_SMALL_LABELINGS, _GLANCE_SECONDS = 400, 0.04
"""So short a search often proves a small pool's optimum while a point is still being dragged."""
_STOPPED = "The analysis was stopped."


class Analyst(QObject):
    """Analyses the pool under its prior, whatever the answers, while a watcher is visible.

    The greedy tree and the lower bounds come first, and follow a drag. Once the pool rests, a
    process searches for the optimum and the ties, for at most ``seconds``.
    """

    changed = Signal()
    progressed = Signal(float)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.analysis: Analysis | None = None
        self.problem = ""
        """Why there is no analysis, or why its search failed."""
        self.seconds: float = DEFAULT_SECONDS
        self._store = store
        self._watchers: list[QWidget] = []
        self._subject: State | None = None
        """What ``analysis`` and ``problem`` are of."""
        self._working_on = store.state
        self._owes_search = False
        self._first, self._search = Job(self), Job(self)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self.search)
        self._first.done.connect(self._take_first)
        self._first.failed.connect(self._refuse)
        self._search.reported.connect(self._take_round)
        self._search.done.connect(self._take_search)
        self._search.failed.connect(self._end_search)
        for job in (self._first, self._search):
            job.progressed.connect(self.progressed)
        store.changed.connect(self._update)

    @property
    def stale(self) -> bool:
        """Whether ``analysis`` is of an earlier pool or prior than the store's."""
        old, new = self._subject, self._store.state
        return old is None or is_smooth(old) or is_smooth(new) or old.root is not new.root

    @property
    def running(self) -> bool:
        return self._first.running or self._search.running or self._rest.isActive()

    @property
    def refused(self) -> bool:
        """Whether this pool has no analysis, so that trying again would not help."""
        return self.analysis is None and self.problem not in ("", _STOPPED)

    def watch(self, widget: QWidget) -> None:
        """Work while this widget is visible."""
        widget.installEventFilter(self)
        if widget.isVisible():
            self._watchers.append(widget)
            self._update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QWidget) and event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._watchers = [widget for widget in self._watchers if widget is not watched]
            if event.type() == QEvent.Type.Show:
                self._watchers.append(watched)
            self._update()
        return False

    def search(self) -> None:
        """Search on from what is known, for at most ``seconds``."""
        self._rest.stop()
        if self.stale or self.analysis is None:
            self._subject = None
            self._update()
            return
        self.problem, self._owes_search = "", True
        self.progressed.emit(0)
        work = partial(search_pool, bare(self._store.state), self.seconds, self.analysis)
        self._search.start(in_process(work))
        self.changed.emit()

    def cancel(self) -> None:
        """Stop at once, and keep what is known. Only ``search`` or another pool starts again."""
        if self.stale:
            self._subject, self.analysis = self._store.state, None
            self.problem = _STOPPED
        self._first.cancel()
        self._halt_search()
        self._owes_search = False
        self.changed.emit()

    def settle(self) -> None:
        """Block until all the work is done."""
        self._first.wait()
        if self._rest.isActive():
            self.search()
        self._search.wait()

    def _update(self) -> None:
        store = self._store
        if self.stale or store.in_gesture or not self._watchers:
            self._halt_search()
        if not (self._watchers and self.stale) or is_smooth(store.state):
            self._first.cancel()
            waiting = self.running or store.in_gesture or self.stale
            if self._watchers and self._owes_search and not waiting:
                self._rest.start()
        elif not self._first.running or not self._may_finish():
            self._start_first()
        self.changed.emit()

    def _may_finish(self) -> bool:
        """A drag lets quick work finish, or nothing would ever arrive."""
        same = self._working_on.root is self._store.state.root
        return same or (self._store.in_gesture and is_quick(self._working_on))

    def _start_first(self) -> None:
        state = self._working_on = self._store.state
        self._first.cancel()
        try:
            small = (state.root.size or 0) <= _SMALL_LABELINGS
            work = partial(analyse_pool, bare(state), _GLANCE_SECONDS if small else 0)
        except InputError as error:
            self._refuse(str(error))
            return
        if is_quick(state):
            self._first.start(work)
        elif not self._store.in_gesture:
            self._first.start(in_process(work))

    def _take_first(self, analysis: Analysis) -> None:
        self._subject, self.analysis, self.problem = self._working_on, analysis, ""
        self._owes_search = not analysis.proven
        self._update()

    def _refuse(self, problem: str) -> None:
        self._subject, self.analysis, self.problem = self._working_on, None, problem
        self._owes_search = False
        self._update()

    def _take_round(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.changed.emit()

    def _take_search(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._end_search("")

    def _end_search(self, problem: str) -> None:
        self.problem, self._owes_search = problem, False
        self.changed.emit()

    def _halt_search(self) -> None:
        self._rest.stop()
        self._search.cancel()
