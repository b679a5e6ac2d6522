"""Estimates how long some work will still take."""

import math
import time
from collections.abc import Callable

_LEAST_SECONDS = 2
"""A rate is trusted only after so long."""


class TimeLeft:
    """Estimates the time left, from the first progress report on, when any model has loaded."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._first: tuple[float, float] | None = None

    def words(self, done: float) -> str:
        """Such as "about 40 seconds left"; empty while it is too early to tell."""
        now = self._clock()
        if self._first is None or done < self._first[1] or not self._first[1]:
            self._first = now, done
        elapsed, gained = now - self._first[0], done - self._first[1]
        if elapsed < _LEAST_SECONDS or gained <= 0 or done >= 1:
            return ""
        seconds = elapsed * (1 - done) / gained
        if seconds < 90:
            return f"about {5 * math.ceil(seconds / 5)} seconds left"
        if seconds < 90 * 60:
            return f"about {round(seconds / 60)} minutes left"
        return f"about {round(seconds / 3600)} hours left"
