"""The hunt for hard pools: many climbs, spread over the workers of an executor."""

import itertools
import math
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral, Real

from algui.display import Displayed
from algui.errors import InputError, TooLargeError
from algui.lab.climb import Climb, Peak
from algui.lab.objectives import OBJECTIVES, objective_named
from algui.pools.pool import About, Pool
from algui.progress import Progress, silent
from algui.session.settings import Settings
from algui.workers import core_count, local_executor

SECONDS = 20.0
MIN_POINTS = 3

_STEPS_PER_POINT = 100
_MIN_CLIMBS = 6
_LEG_SECONDS = 0.25
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Find(Displayed):
    """The hardest pool of a hunt, with its objective's value."""

    points: tuple[tuple[int, int], ...]
    """Small whole coordinates, from 0."""
    objective: str
    prior: str
    value: Fraction | float
    """An exact fraction under the uniform prior. A gap's optimum is always proven."""
    text: str
    """The value as it is printed. A gap under the uniform prior reads "350/342"."""
    steps: int
    """How many pools the hunt has tried."""

    @property
    def pool(self) -> Pool:
        """The points as a pool, whose default prior is that of the hunt."""
        note = OBJECTIVES[self.objective].note(self.text, self.prior)
        return Pool(self.points, about=About(name="Hard pool", note=note, prior=self.prior))


def hunt(
    points: int,
    *,
    objective: str = "gap",
    prior: str = "uniform",
    seconds: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    workers: int | None = None,
    on_best: Callable[[Find], object] | None = None,
    progress: Progress = silent,
) -> Find:
    """Search for the pool of so many points that maximises an objective.

    It runs for ``seconds`` (20 by default) or for ``steps``. The same steps and seed give the same
    find, on any executor. It keeps ``workers`` tasks going, by default one for each core, in
    processes of its own unless it is given an ``executor``, which it leaves running.

    ``on_best`` gets each improvement. Ctrl-C ends the hunt early, and returns the best so far.
    """
    goal = objective_named(objective)
    _check_whole("points", points, MIN_POINTS)
    TooLargeError.check(points, goal.max_points, f"points for the objective {objective}")
    _check_prior_and_seed(prior, seed)
    seconds = _time_allowed(seconds, steps)
    workers = core_count() if workers is None else _check_whole("workers", workers, 1)
    climbs = (
        Climb(points, goal, prior, seed=seed, number=number, length=length)
        for number, length in enumerate(_lengths(points, steps))
    )
    board = _Board(objective, prior, on_best)
    start = time.monotonic()
    try:
        with (
            local_executor(workers) if executor is None else nullcontext(executor) as chosen,
            closing(_legs(climbs, chosen, workers)) as legs,
        ):
            for back in legs:
                board.record(back)
                elapsed = time.monotonic() - start
                progress(board.steps / steps if steps else min(1, elapsed / seconds))
                if board.steps and elapsed >= seconds:
                    break
    except KeyboardInterrupt:
        if board.best is None:
            raise
    if board.best is None:
        raise InputError(
            "The hunt could not prove any pool's gap. Give it longer, or fewer points."
        )
    return replace(board.best, steps=board.steps)


class _Board:
    """The best of all climbs. Of equal ones the lowest climb wins, whichever came back first."""

    def __init__(
        self, objective: str, prior: str, on_best: Callable[[Find], object] | None
    ) -> None:
        self.best: Find | None = None
        self.steps = 0
        self._objective, self._prior, self._on_best = objective, prior, on_best
        self._standing = (-math.inf, 0)
        self._counted: dict[int, int] = {}

    def record(self, climbs: list[Climb]) -> None:
        for climb in climbs:
            self.steps += climb.steps - self._counted.get(climb.number, 0)
            self._counted[climb.number] = climb.steps
            if climb.peak and (climb.peak.score.rank, -climb.number) > self._standing:
                better = climb.peak.score.rank > self._standing[0]
                self._standing = (climb.peak.score.rank, -climb.number)
                self.best = self._find(climb.peak)
                if better and self._on_best is not None:
                    self._on_best(self.best)

    def _find(self, peak: Peak) -> Find:
        points, score = tuple(map(tuple, peak.points.tolist())), peak.score
        return Find(points, self._objective, self._prior, score.value, score.text, self.steps)


def _legs(
    climbs: Iterator[Climb], executor: Executor, workers: int
) -> Generator[list[Climb], None, None]:
    """The climbs that have come back from a worker, at short intervals, until all are over."""
    running: set[Future[Climb]] = set()
    waiting: list[Climb] = []
    try:
        while True:
            for climb in itertools.islice(itertools.chain(waiting, climbs), workers - len(running)):
                running.add(executor.submit(Climb.advance, climb, _LEG_SECONDS))
            if not running:
                return
            done, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
            back = [future.result() for future in done]
            waiting = [climb for climb in back if climb.steps < climb.length]
            yield back
    finally:
        for future in running:
            future.cancel()


def _lengths(points: int, steps: int | None) -> Iterator[int]:
    """The steps of each climb. They do not depend on the number of workers."""
    usual = _STEPS_PER_POINT * points
    if steps is None:
        return itertools.repeat(usual)
    count = min(steps, max(_MIN_CLIMBS, math.ceil(steps / usual)))
    return ((steps + number) // count for number in range(count))


def _time_allowed(seconds: float | None, steps: int | None) -> float:
    if steps is not None:
        if seconds is not None:
            raise InputError("A hunt runs for a number of seconds or of steps. Give only one.")
        _check_whole("steps", steps, 1)
        return math.inf
    if seconds is None:
        return SECONDS
    if not isinstance(seconds, Real) or not seconds > 0:
        raise InputError(f"seconds must be a number above 0, not {seconds!r}.")
    return float(seconds)


def _check_prior_and_seed(prior: str, seed: int) -> None:
    if not isinstance(prior, str):
        raise InputError("A hunt needs a prior by name, since each pool has its own labelings.")
    Settings(prior=prior, seed=seed)


def _check_whole(name: str, value: int, least: int) -> int:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return value
