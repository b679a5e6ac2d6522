"""Strategies run against the same hidden targets, on one pool or on growing parts of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from numbers import Integral

import numpy as np

from algui.arrays import Floats, Indices
from algui.errors import InputError, TooLargeError
from algui.lab.targets import Target, column_target, labeling_target, play, random_target
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.search.own_strategy import OwnStrategy, strategy_name
from algui.search.strategies import STRATEGIES
from algui.session import edits
from algui.session.classes import with_hints
from algui.session.settings import SMOOTH, Settings
from algui.session.state import State
from algui.spaces.base import AnySpace
from algui.spaces.build import prior_of

TARGETS = 20
ORACLE_RUNS = 3
MAX_TARGETS = 100_000
FEW_LABELINGS = 250
SMALLEST_PART = 4
MAX_PARTS = 8

_SHARED_DEPTH = 3
"""Version spaces of up to this many answers are kept, since many runs share them."""


@dataclass(frozen=True, eq=False)
class Lane:
    """How one strategy fared. Curves start at no answers; a finished run keeps its last value.

    Attributes
    ----------
    strategy : str
        The strategy's name, or that of its function.
    answers : ndarray of int
        For each run, how many answers it took. `mean`, `standard_error` and `worst` sum it up.
    left : ndarray of float or None
        After each answer, the geometric mean of the labelings left; None if they are not counted.
    errors : ndarray of float
        After each answer, the mean number of wrongly predicted rows.
    """

    strategy: str
    answers: Indices
    left: Floats | None
    errors: Floats

    @property
    def mean(self) -> float:
        return float(self.answers.mean())

    @property
    def standard_error(self) -> float:
        """Of ``mean``, if the targets were drawn. One target shows no spread, and gives 0."""
        return float(self.answers.std() / np.sqrt(max(1, len(self.answers) - 1)))

    @property
    def worst(self) -> int:
        return int(self.answers.max())


@dataclass(frozen=True, eq=False)
class Race:
    """The result of a race. Index it by a strategy's name, or iterate over its lanes.

    Attributes
    ----------
    lanes : tuple of Lane
        How each strategy fared, in the order given.
    targets : int
        How many runs each strategy made.
    drawn : bool
        If True, the means are estimates. Otherwise each labeling was the target once.
    left_out : dict
        The strategies that do not suit the pool, each with the reason.
    points : int
        The pool's distinct points.
    labelings : int or None
        The pool's labelings; None if they cannot be counted.
    exact : bool
        Whether `labelings` and the lanes' `left` are counts rather than estimates.
    """

    points: int
    labelings: int | None
    exact: bool
    targets: int
    drawn: bool
    lanes: tuple[Lane, ...]
    left_out: dict[str, str]

    def __repr__(self) -> str:
        means = ", ".join(f"{lane.strategy} {lane.mean:.2f}" for lane in self.lanes)
        return f"<Race of {self.targets:,} runs each; mean answers: {means}>"

    def __getitem__(self, strategy: str) -> Lane:
        return {lane.strategy: lane for lane in self.lanes}[strategy]

    def __iter__(self) -> Iterator[Lane]:
        return iter(self.lanes)


Run = tuple[int, Callable[[], Target]]
"""The seed of one run, and what makes its target."""


def usual_strategies(state: State) -> tuple[str, ...]:
    """The built-in strategies of the state's hypothesis class."""
    if state.hypotheses != SMOOTH:
        return tuple(STRATEGIES)
    from algui.learners import smooth

    return tuple(smooth.STRATEGIES)


def has_true_classes(pool: Pool) -> bool:
    """Whether the pool has a column of labels that can answer in a race."""
    return pool.items is not None and pool.items.label_column is not None


def race(
    pool: Pool,
    strategies: Sequence[str | OwnStrategy] | None = None,
    *,
    settings: Settings | None = None,
    targets: int | None = TARGETS,
    oracle: Target | None = None,
    lenient: bool = False,
    progress: Progress = silent,
) -> Race:
    """Run each strategy against the same targets, which the settings' seed draws from the prior.

    With no strategies named, all those that suit the pool run. A named one must suit it, unless
    the race is ``lenient``. With ``targets`` None, a few equally likely labelings all take a turn,
    and otherwise the usual number is drawn. With an ``oracle``, the runs differ only in their seed.
    Under the smooth class, the oracle is by default the pool's column of labels.
    """
    start = with_hints(State(pool, settings or Settings()))
    if oracle is None and start.hypotheses == SMOOTH and has_true_classes(pool):
        oracle = column_target(start)
    runs, drawn = _runs(start, targets, oracle)
    entrants = _by_name(usual_strategies(start) if strategies is None else strategies)
    if not entrants:
        raise InputError(
            f"A race needs a strategy. Choose from: {', '.join(usual_strategies(start))}."
        )
    starts = {name: edits.configure(start, strategy=one) for name, one in entrants.items()}
    lanes, left_out = [], {}
    for place, (name, entrant) in enumerate(starts.items()):
        try:
            lanes.append(_lane(name, entrant, runs, _share(progress, place, 1, len(starts))))
        except InputError as error:
            if strategies is not None and not lenient:
                raise
            left_out[name] = str(error)
    progress(1)
    can = start.first_learner.can
    size = start.root.size if can.count else None
    return Race(len(pool.points), size, can.list, len(runs), drawn, tuple(lanes), left_out)


def _runs(start: State, targets: int | None, oracle: Target | None) -> tuple[list[Run], bool]:
    """The runs that each strategy makes, and whether they are a sample."""
    count = (ORACLE_RUNS if oracle else TARGETS) if targets is None else targets
    if not isinstance(count, Integral) or count < 1:
        raise InputError(f"A race needs at least one target, not {count}.")
    TooLargeError.check(count, MAX_TARGETS, "targets")
    pool, seed = start.pool, start.settings.seed
    if oracle:
        return [(seed + run, lambda: oracle) for run in range(count)], True
    if not start.first_learner.can.split_labelings:
        raise InputError(
            "A race under the smooth class needs the true classes. Name their column (--oracle)."
        )
    few = start.root.exact and (start.root.size or np.inf) <= FEW_LABELINGS
    if targets is None and few and prior_of(pool, start.settings.prior) == "uniform":
        return [(seed, partial(labeling_target, pool, h)) for h in start.root.table().matrix], False
    draws = np.random.default_rng(seed).integers(2**62, size=count).tolist()
    return [(seed, partial(random_target, start, draw)) for draw in draws], True


def _by_name(strategies: Sequence[str | OwnStrategy]) -> dict[str, str | OwnStrategy]:
    """Each strategy once. Functions that share a name, as lambdas do, are numbered."""
    named: dict[str, str | OwnStrategy] = {}
    for strategy in strategies:
        if strategy not in named.values():
            name = strategy_name(strategy)
            numbered = (f"{name} {number}" for number in range(2, len(named) + 2))
            named[next(n for n in (name, *numbered) if n not in named)] = strategy
    return named


def growth(
    pool: Pool,
    strategies: Sequence[str | OwnStrategy] | None = None,
    *,
    settings: Settings | None = None,
    targets: int | None = TARGETS,
    oracle: Target | None = None,
    lenient: bool = False,
    show: Callable[[tuple[Race, ...]], None] = lambda races: None,
    progress: Progress = silent,
) -> tuple[Race, ...]:
    """Races on nested random parts of the pool, ending with the whole of it.

    The largest run first, and ``show`` gets the races so far after each.
    A table, custom weights and an oracle mean nothing on a part, so those run only whole.
    """
    settings = settings or Settings()
    hidden = not oracle and State(pool, settings).hypotheses != SMOOTH
    divisible = hidden and pool.has_geometry and not isinstance(settings.prior, tuple)
    sizes = _part_sizes(len(pool.points)) if divisible else []
    order = np.random.default_rng(settings.seed).permutation(len(pool.points))
    parts = [pool.replace(pool.points[np.sort(order[:size])], items=None) for size in sizes]
    work = np.sqrt([max(1, len(pool.points)), *sizes[::-1]]).tolist()
    run = partial(race, strategies=strategies, settings=settings, targets=targets, lenient=lenient)
    races: tuple[Race, ...] = ()
    for place, part in enumerate([pool, *parts[::-1]]):
        share = _share(progress, sum(work[:place]), work[place], sum(work))
        races = (run(part, oracle=oracle, progress=share), *races)
        show(races)
    return races


def _part_sizes(points: int) -> list[int]:
    """Sizes below ``points`` that grow by one factor, of about two or more."""
    if points <= SMALLEST_PART:
        return []
    count = min(MAX_PARTS - 1, max(1, round(np.log2(points / SMALLEST_PART))))
    return [round(size) for size in np.geomspace(SMALLEST_PART, points, count, endpoint=False)]


def _lane(name: str, start: State, planned: Sequence[Run], progress: Progress) -> Lane:
    shared: set[AnySpace] = set()
    runs = [
        _run(
            edits.configure(start, seed=seed),
            target(),
            shared,
            partial(progress, done / len(planned)),
        )
        for done, (seed, target) in enumerate(planned)
    ]
    longest = max(map(len, runs))
    curves = np.array([run + run[-1:] * (longest - len(run)) for run in runs], np.float64)
    left = np.exp(np.log(np.maximum(curves[:, :, 0], 1)).mean(axis=0))
    return Lane(
        name,
        np.array([len(run) - 1 for run in runs]),
        None if np.isnan(left).any() else left,
        curves[:, :, 1].mean(axis=0),
    )


def _run(
    start: State, target: Target, shared: set[AnySpace], tick: Callable[[], None]
) -> list[tuple[int | None, int]]:
    """The labelings left and the wrong rows, before the first answer and after each."""
    run: list[tuple[int | None, int]] = []
    for state in chain([start], play(start, target)):
        tick()
        can = state.learner.can
        if can.split_labelings and len(state.answers) <= _SHARED_DEPTH:
            shared.add(state.space)
        del run[len(state.answers) :]  # A skipped row is no answer.
        run.append((state.space.size if can.count else None, target.wrong(state)))
    return run


def _share(progress: Progress, before: float, size: float, total: float) -> Progress:
    return lambda done: progress((before + done * size) / total)
