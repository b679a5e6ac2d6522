"""Limits a search: in seconds, or in steps where the result must be the same on any machine."""

import math
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from numbers import Real
from time import monotonic
from typing import Any

from algui.errors import InputError
from algui.progress import Progress, silent

MAX_MEMO_BYTES = 400_000_000
"""The most memory that one search may use for the results that it keeps."""
_REPORT_SECONDS = 0.01
_STEPS_PER_CHECK = 1_000

RecursiveCall = Generator["RecursiveCall", int, int]
"""A recursive call that yields the calls it makes, and is sent their results."""


def run_recursion(call: RecursiveCall) -> int:
    """The result of a call. Its recursion may go deeper than Python's stack."""
    stack: list[RecursiveCall] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as stop:
            stack.pop()
            result = stop.value
    return int(result)


class ExhaustedError(Exception):
    """A search has used up its time, steps or memory."""


class Effort:
    """Counts work against a limit, and reports to a ``Progress``, which may cancel it.

    A step is about a microsecond of work. With neither limit the effort is endless.
    """

    def __init__(
        self, *, seconds: float | None = None, steps: int | None = None, progress: Progress = silent
    ) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            raise InputError(f"The time limit must be 0 seconds or more, not {seconds!r}.")
        self._timed = steps is None
        limit = seconds if self._timed else steps
        self._limit = self._end = math.inf if limit is None else limit
        self._progress = progress
        self._start, self._reported = monotonic(), -math.inf
        self._steps = 0

    def spend(self, steps: int) -> None:
        """Count some work; raises ``ExhaustedError`` past the limit."""
        self._steps += steps
        now = monotonic()
        used = now - self._start if self._timed else self._steps
        if used >= self._end:
            raise ExhaustedError
        if now - self._reported > _REPORT_SECONDS:
            self._reported = now
            self._progress(used / self._limit)

    def check(self, _: float) -> None:
        """A ``Progress`` for work that should stop when the limit is reached."""
        self.spend(_STEPS_PER_CHECK)

    def watch(self, done: float) -> None:
        """A ``Progress`` for work that must be finished whatever the limit, unless cancelled."""
        if (now := monotonic()) - self._reported > _REPORT_SECONDS:
            self._reported = now
            self._progress(min(1.0, self._used() / self._limit) if self._limit else done)

    @property
    def exhausted(self) -> bool:
        return self._used() >= self._end

    @contextmanager
    def share(self, part: float) -> Iterator[None]:
        """Allow only this part of what is left. Running out of it just ends the block."""
        end, used = self._end, self._used()
        self._end = min(end, used + part * (end - used))
        try:
            yield
        except ExhaustedError:
            pass
        finally:
            self._end = end

    def _used(self) -> float:
        return monotonic() - self._start if self._timed else self._steps
