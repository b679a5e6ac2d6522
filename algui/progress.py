"""The callback through which long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called now and then with the share done, from 0 to 1. It may raise, which cancels the work."""


def silent(done: float) -> None:
    """The default ``Progress``, for callers who do not watch."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The ``Progress`` of one stage, which takes the whole from ``start`` to ``end``."""
    return lambda done: progress(start + (end - start) * done)
