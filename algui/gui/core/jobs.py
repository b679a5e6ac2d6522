"""Runs work in a background thread, and signals its results on the GUI thread."""

import threading
import time
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from algui.errors import InputError
from algui.workers import CancelledError, Reporter, Work

_POLL_MS = 8
_runs: set["_Run"] = set()


class _Run(threading.Thread):
    """One piece of work. It touches no Qt object, so it may safely outlive its job."""

    def __init__(self, work: Work) -> None:
        super().__init__(daemon=True)
        self._work = work
        self.messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self.report = Reporter(self.messages.put)

    def run(self) -> None:
        try:
            self.messages.put(("done", self._work(self.report)))
        except CancelledError:
            pass
        except Exception as error:
            self.messages.put(("error", error))
        finally:
            _runs.discard(self)


class Job(QObject):
    """Runs one piece of background work at a time. Only the latest delivers a result.

    Starting cancels what ran before, whose results are never signalled. The new work begins as
    soon as the old has noticed, so threads do not pile up. Signals arrive on the GUI thread.
    """

    done = Signal(object)
    """The work's return value."""
    failed = Signal(str)
    """The message of an ``InputError``. Any other exception is a bug, and is raised again."""
    progressed = Signal(float)
    reported = Signal(object)
    """What the work gave to ``Reporter.partial``."""
    running_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._run: _Run | None = None
        self._next: Work | None = None
        self._running = False
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def running(self) -> bool:
        """Whether a result is still to come."""
        return self._running

    def start(self, work: Work) -> None:
        """Call ``work(reporter)`` in a thread. It must use snapshots only, and no widget."""
        self._abandon()
        self._next = work
        self._timer.start()
        self._advance()
        self._set_running(True)

    def cancel(self) -> None:
        """Drop the work now. Its thread ends when it next reports."""
        self._abandon()
        self._set_running(False)

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the result, at most ``seconds``. True if nothing is left to come."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while self._running and self._run:
            self._run.join(None if deadline is None else max(0, deadline - time.monotonic()))
            if self._run.is_alive():
                return False
            self._poll()
        return True

    def _abandon(self) -> None:
        self._next = None
        if self._run:
            self._run.report.cancelled = True

    def _advance(self) -> None:
        if self._run and self._run.report.cancelled and not self._run.is_alive():
            self._run = None
        if self._run is None and self._next:
            self._run, self._next = _Run(self._next), None
            _runs.add(self._run)
            self._run.start()
        if self._run is None:
            self._timer.stop()

    def _poll(self) -> None:
        while (run := self._run) and not run.report.cancelled and not run.messages.empty():
            self._deliver(*run.messages.get())
        self._advance()

    def _deliver(self, kind: str, value: Any) -> None:
        if kind in ("progress", "partial"):
            (self.progressed if kind == "progress" else self.reported).emit(value)
            return
        self._run = None
        self._set_running(False)
        if kind == "done":
            self.done.emit(value)
        elif isinstance(value, InputError):
            self.failed.emit(str(value))
        else:
            self.failed.emit("An unexpected error stopped the work.")
            raise value

    def _set_running(self, running: bool) -> None:
        if running != self._running:
            self._running = running
            self.running_changed.emit(running)


def stop_jobs(owner: QObject, seconds: float = 3) -> None:
    """Cancel every job below ``owner``, and wait up to ``seconds`` for their threads to end."""
    for job in owner.findChildren(Job):
        job.cancel()
    deadline = time.monotonic() + seconds
    for run in [run for run in _runs.copy() if run.report.cancelled]:
        run.join(max(0, deadline - time.monotonic()))
