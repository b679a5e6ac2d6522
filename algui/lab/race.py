"""Strategies run against the same hidden targets, on one pool or on growing parts of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from algui.arrays import Floats, Indices
from algui.errors import InputError, TooLargeError
from algui.lab.targets import Target, labeling_target, play, random_target
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.search.strategies import STRATEGIES
from algui.session import edits
from algui.session.settings import Settings
from algui.session.state import State
from algui.spaces.base import AnySpace
from algui.spaces.build import prior_of

TARGETS = 20
MAX_TARGETS = 100_000
FEW_LABELINGS = 250
SMALLEST_PART = 4
MAX_PARTS = 8

_SHARED_DEPTH = 3
"""Runs begin alike, and their first steps cost the most, so these version spaces are kept."""


@dataclass(frozen=True, eq=False)
class Lane:
    """How one strategy fared. Curves start at no answers; a finished run keeps its last value."""

    strategy: str
    answers: Indices
    """For each target, how many answers its run took."""
    left: Floats | None
    """The geometric mean of the labelings left; None where they cannot be counted."""
    errors: Floats
    """The mean number of wrongly predicted rows."""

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
    """The lanes of one pool."""

    points: int
    labelings: int | None
    exact: bool
    """Whether ``labelings`` and the lanes' ``left`` are counts rather than estimates."""
    targets: int
    drawn: bool
    """If so, the means only estimate Q. Otherwise each labeling was the target once."""
    lanes: tuple[Lane, ...]
    left_out: dict[str, str]
    """The strategies that do not suit the pool, each with the reason."""


def race(
    pool: Pool,
    strategies: Sequence[str] | None = None,
    *,
    settings: Settings | None = None,
    targets: int | None = TARGETS,
    lenient: bool = False,
    progress: Progress = silent,
) -> Race:
    """Run each strategy against the same targets, which the settings' seed draws from the prior.

    With no strategies named, all those that suit the pool run. A named one must suit it, unless
    the race is ``lenient``. With ``targets`` None, a few equally likely labelings all take a turn,
    and otherwise the usual number is drawn.
    """
    count = TARGETS if targets is None else targets
    if count < 1:
        raise InputError(f"A race needs at least one target, not {count}.")
    TooLargeError.check(count, MAX_TARGETS, "targets")
    start = State(pool, settings or Settings())
    names = list(dict.fromkeys(STRATEGIES if strategies is None else strategies))
    if not names:
        raise InputError(f"A race needs a strategy. Choose from: {', '.join(STRATEGIES)}.")
    starts = [edits.configure(start, strategy=name) for name in names]
    root = start.root
    few = root.exact and (root.size or np.inf) <= FEW_LABELINGS
    drawn = not (targets is None and few and prior_of(pool, start.settings.prior) == "uniform")
    if drawn:
        seeds = np.random.default_rng(start.settings.seed).integers(2**62, size=count).tolist()
        hidden = [partial(random_target, start, seed) for seed in seeds]
    else:
        hidden = [partial(labeling_target, pool, labeling) for labeling in root.table().matrix]
    lanes, left_out = [], {}
    for place, entrant in enumerate(starts):
        try:
            lanes.append(_lane(entrant, hidden, _share(progress, place, 1, len(starts))))
        except InputError as error:
            if strategies is not None and not lenient:
                raise
            left_out[entrant.settings.strategy] = str(error)
    progress(1)
    return Race(len(pool.points), root.size, root.exact, len(hidden), drawn, tuple(lanes), left_out)


def growth(
    pool: Pool,
    strategies: Sequence[str] | None = None,
    *,
    settings: Settings | None = None,
    targets: int | None = TARGETS,
    lenient: bool = False,
    show: Callable[[tuple[Race, ...]], None] = lambda races: None,
    progress: Progress = silent,
) -> tuple[Race, ...]:
    """Races on nested random parts of the pool, ending with the whole of it.

    The largest run first, and ``show`` gets the races so far after each.
    A table, or a pool with custom weights, has no parts that mean the same, and runs only whole.
    """
    settings = settings or Settings()
    divisible = pool.table is None and not isinstance(settings.prior, tuple)
    sizes = _part_sizes(len(pool.points)) if divisible else []
    order = np.random.default_rng(settings.seed).permutation(len(pool.points))
    parts = [pool.replace(pool.points[np.sort(order[:size])], items=None) for size in sizes]
    work = np.sqrt([max(1, len(pool.points)), *sizes[::-1]]).tolist()
    run = partial(race, strategies=strategies, settings=settings, targets=targets, lenient=lenient)
    races: tuple[Race, ...] = ()
    for place, part in enumerate([pool, *parts[::-1]]):
        share = _share(progress, sum(work[:place]), work[place], sum(work))
        races = (run(part, progress=share), *races)
        show(races)
    return races


def _part_sizes(points: int) -> list[int]:
    """Sizes below ``points`` that grow by one factor, of about two or more."""
    if points <= SMALLEST_PART:
        return []
    count = min(MAX_PARTS - 1, max(1, round(np.log2(points / SMALLEST_PART))))
    return [round(size) for size in np.geomspace(SMALLEST_PART, points, count, endpoint=False)]


def _lane(start: State, hidden: Sequence[Callable[[], Target]], progress: Progress) -> Lane:
    shared: set[AnySpace] = set()
    runs = [
        _run(start, target(), shared, partial(progress, done / len(hidden)))
        for done, target in enumerate(hidden)
    ]
    longest = max(map(len, runs))
    curves = np.array([run + run[-1:] * (longest - len(run)) for run in runs], np.float64)
    left = np.exp(np.log(np.maximum(curves[:, :, 0], 1)).mean(axis=0))
    return Lane(
        start.settings.strategy,
        np.array([len(run) - 1 for run in runs]),
        None if np.isnan(left).any() else left,
        curves[:, :, 1].mean(axis=0),
    )


def _run(
    start: State, target: Target, shared: set[AnySpace], tick: Callable[[], None]
) -> list[tuple[int | None, int]]:
    """The labelings left and the wrong rows, before the first answer and after each."""
    run = []
    for state in chain([start], play(start, target)):
        tick()
        if len(state.answers) <= _SHARED_DEPTH:
            shared.add(state.space)
        run.append((state.space.size, target.wrong(state)))
    return run


def _share(progress: Progress, before: float, size: float, total: float) -> Progress:
    return lambda done: progress((before + done * size) / total)
