"""Worker processes, and how work in the background reports progress and is cancelled."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any

from algui.errors import InputError

_TICK_SECONDS = 0.02
_MOST_WINDOWS_WORKERS = 61
"""``ProcessPoolExecutor`` refuses more, since Windows cannot wait on more handles at once."""


class CancelledError(Exception):
    """Raised inside work that nobody waits for any more."""


class Reporter:
    """The ``Progress`` that work is given. Once the job is cancelled, calling it raises."""

    def __init__(self, send: Callable[[tuple[str, Any]], None]) -> None:
        self._send = send
        self._last = 0.0
        self.cancelled = False

    def __call__(self, done: float) -> None:
        self.check()
        now = time.monotonic()
        if now - self._last >= _TICK_SECONDS:
            self._last = now
            self._send(("progress", done))

    def partial(self, value: object) -> None:
        """Hand over a result so far."""
        self.check()
        self._send(("partial", value))

    def check(self) -> None:
        """Raise if the job is cancelled."""
        if self.cancelled:
            raise CancelledError


Work = Callable[[Reporter], object]


def reporting(work: Callable[..., object], keyword: str, report: Reporter) -> object:
    """Run work that takes a ``progress``, and a callback of this name for its results so far."""
    return work(progress=report, **{keyword: report.partial})


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_executor(workers: int) -> Iterator[Executor]:
    """Spawned processes. On leaving they are ended at once, whatever they are working on.

    Each watches a pipe whose other end only this process holds, so a killed owner ends them too.
    """
    if sys.platform == "win32":
        workers = min(workers, _MOST_WINDOWS_WORKERS)
    context = multiprocessing.get_context("spawn")
    watched, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, context, initializer=_end_with, initargs=(watched,))
    # Left in reverse order: closing the pipe ends the workers, and the executor then reaps them.
    with watched, executor, held:
        yield executor


def in_process(work: Work) -> Work:
    """The same work, done in a spawned process that is killed on cancel. It must pickle."""

    def supervise(report: Reporter) -> object:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        try:
            ours.send(work)
            return _relay(ours, report)
        except (EOFError, ConnectionError):
            raise InputError("The search was ended from outside, perhaps for memory.") from None
        finally:
            process.kill()
            process.join()
            ours.close()

    return supervise


def _relay(pipe: Connection, report: Reporter) -> object:
    while True:
        report.check()
        if not pipe.poll(_TICK_SECONDS):
            continue
        kind, value = pipe.recv()
        if kind == "done":
            return value
        if kind == "error":
            raise value
        (report if kind == "progress" else report.partial)(value)


def _serve(pipe: Connection) -> None:
    if parent := multiprocessing.parent_process():
        _end_with(parent.sentinel)
    try:
        pipe.send(("done", pipe.recv()(Reporter(pipe.send))))
    except Exception as error:
        error.add_note(traceback.format_exc())
        pipe.send(("error", error))


def _end_with(owner: Connection | int) -> None:
    """Make this worker process exit as soon as a pipe or handle of its owner closes."""

    def watch() -> None:
        wait([owner])
        os._exit(0)

    # A terminal sends Ctrl-C to every process, and it is for the owner to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
