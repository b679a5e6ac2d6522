"""The hunt for hard pools: many climbs, spread over the workers of an executor."""

import itertools
import math
import pickle
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from fractions import Fraction
from numbers import Integral, Real

from algui.display import Displayed
from algui.errors import InputError, TooLargeError
from algui.lab.climb import BestPool, Climb
from algui.lab.moves import Points, on_grid
from algui.lab.objectives import Objective, OwnObjective, found_note, objective_of
from algui.lab.plugins import PluginFunction
from algui.pools.pool import About, Pool
from algui.progress import Progress, silent
from algui.session.settings import Settings
from algui.workers import core_count, local_executor

SECONDS = 20.0
MIN_POINTS = 3

_STEPS_PER_POINT = 50
_MIN_CLIMBS = 6
_SLICE_SECONDS = 0.25
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Find(Displayed):
    """The best pool of a hunt.

    Attributes
    ----------
    points : tuple of (int, int)
        Whole coordinates, from 0.
    pool : Pool
        The same points, whose default prior is that of the hunt.
    objective : str
        The name of the objective or of your function. `title` is that name as it is printed.
    prior : str
        The prior's name.
    value : Fraction or float
        The objective's value. The built-in ones are exact under the uniform prior, and a gap's
        optimum is always proven.
    text : str
        The value as it is printed. A gap under the uniform prior reads "350/342".
    steps : int
        How many pools the hunt has tried.
    """

    points: tuple[tuple[int, int], ...]
    objective: str
    prior: str
    value: Fraction | float
    text: str
    steps: int
    title: str = field(repr=False)

    @property
    def pool(self) -> Pool:
        """The points as a pool, whose default prior is that of the hunt."""
        note = found_note(self.title, self.text, self.prior)
        return Pool(self.points, about=About(name="Hard pool", note=note, prior=self.prior))


def hunt(
    points: int | None = None,
    *,
    objective: str | OwnObjective = "gap",
    start: Pool | Find | None = None,
    prior: str = "uniform",
    seconds: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    workers: int | None = None,
    on_best: Callable[[Find], object] | None = None,
    progress: Progress = silent,
) -> Find:
    """Search for the pool in the plane that makes an objective largest.

    Ctrl-C ends the hunt early, and returns the best so far.

    Parameters
    ----------
    points : int, optional
        The size of the pool. By default that of `start`; a larger number grows `start`.
    objective : {"gap", "gap-best", "q", "depth"} or callable, default "gap"
        Greedy's Q over the optimal Q, with its worst or its best ties; its Q; its worst depth; or
        a function that takes a `Pool` and returns a number. A function runs in this process
        unless there is an `executor`, so a lambda or a notebook's function will do.
    start : Pool or Find, optional
        Points in the plane to climb from. They are shifted to start at 0, and coordinates that
        are not whole are scaled to a grid.
    prior : {"uniform", "volume", "margin"}, default "uniform"
        The prior under which the objective is measured.
    seconds : float, default 20
        How long to run.
    steps : int, optional
        How many pools to try, in place of `seconds`. The same steps and seed give the same find,
        on any executor.
    seed : int, default 0
        Fixes the random moves.
    executor : concurrent.futures.Executor, optional
        Where the climbs run; it is left running. By default, local processes, so a script needs
        the guard ``if __name__ == "__main__"``.
    workers : int, optional
        How many climbs to run at a time; by default one for each core.
    on_best : callable, optional
        Called with each better `Find`.
    progress : callable, optional
        Called with the share done. An exception from it cancels the hunt.

    Returns
    -------
    Find
        The best pool, and its value.

    Raises
    ------
    InputError
        If an option is bad, or your function raises or returns no finite number.

    Examples
    --------
    >>> find = hunt(5, objective=lambda pool: -pool.coordinates.max(), steps=100)
    >>> len(hunt(6, objective=lambda pool: 0, start=find, steps=1).points)
    6
    """
    goal = objective_of(objective)
    points, first = _size_and_start(points, start, goal)
    _check_prior_and_seed(prior, seed)
    seconds = _time_allowed(seconds, steps)
    workers = core_count() if workers is None else _check_whole("workers", workers, 1)
    climbs = (
        Climb(points, goal, prior, seed=seed, number=number, length=length, start=first)
        for number, length in enumerate(_lengths(points, steps))
    )
    board = _Leaderboard(goal, prior, on_best)
    began = time.monotonic()
    try:
        with (
            _executor_for(goal, executor, workers) as chosen,
            closing(_run_in_slices(climbs, chosen, workers)) as slices,
        ):
            for back in slices:
                board.record(back)
                elapsed = time.monotonic() - began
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


def _size_and_start(
    points: int | None, start: Pool | Find | None, goal: Objective
) -> tuple[int, Points | None]:
    pool = start.pool if isinstance(start, Find) else start
    if pool is not None and not isinstance(pool, Pool):
        raise InputError(f"start is an algui.Pool or a find, not {type(pool).__name__}.")
    given = 0 if pool is None else len(pool.points)
    if points is None and pool is None:
        raise InputError("A hunt needs a number of points (--points), or a pool (--start).")
    size = _check_whole("points", given if points is None else points, MIN_POINTS)
    TooLargeError.check(size, goal.max_points, f"points for the objective {goal.name}")
    if size < given:
        raise InputError(f"The start has {given:,} points, so the hunt needs at least that many.")
    return size, None if pool is None else on_grid(pool)


def _executor_for(
    goal: Objective, given: Executor | None, workers: int
) -> AbstractContextManager[Executor]:
    """The executor to use. A function that is not a plugin's may not exist in a new process."""
    portable = goal.function is None or isinstance(goal.function, PluginFunction)
    if given is None:
        return local_executor(workers) if portable else ThreadPoolExecutor(1)
    if isinstance(given, ProcessPoolExecutor):
        try:
            pickle.dumps(goal.function)
        except (pickle.PicklingError, AttributeError, TypeError):
            raise InputError(
                f"The objective {goal.name} cannot be sent to the executor's processes. Define it "
                "at the top level of a module, or leave the executor out."
            ) from None
    return nullcontext(given)


class _Leaderboard:
    """The best of all climbs. Of equal ones the lowest climb wins, whichever came back first."""

    def __init__(
        self, objective: Objective, prior: str, on_best: Callable[[Find], object] | None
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
            if climb.best and (climb.best.score.rank, -climb.number) > self._standing:
                better = climb.best.score.rank > self._standing[0]
                self._standing = (climb.best.score.rank, -climb.number)
                self.best = self._find(climb.best)
                if better and self._on_best is not None:
                    self._on_best(self.best)

    def _find(self, best: BestPool) -> Find:
        points, score = tuple(map(tuple, best.points.tolist())), best.score
        goal = self._objective
        return Find(points, goal.name, self._prior, score.value, score.text, self.steps, goal.title)


def _run_in_slices(
    climbs: Iterator[Climb], executor: Executor, workers: int
) -> Generator[list[Climb], None, None]:
    """Run each climb in short slices of time, and yield those whose slice has just ended."""
    running: set[Future[Climb]] = set()
    waiting: list[Climb] = []
    try:
        while True:
            for climb in itertools.islice(itertools.chain(waiting, climbs), workers - len(running)):
                running.add(executor.submit(Climb.advance, climb, _SLICE_SECONDS))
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
