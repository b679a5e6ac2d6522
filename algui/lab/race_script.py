"""``algui.race``: the race as scripts call it."""

from collections.abc import Iterable

import numpy as np

from algui.arrays import UNKNOWN, label_type
from algui.errors import InputError
from algui.files.tables.columns import Header
from algui.files.tables.labels import LabelColumn
from algui.lab import race as races
from algui.lab.targets import Target
from algui.pools.labelings import Weight
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.search.own_strategy import OwnStrategy
from algui.session.answer import Origin
from algui.session.classes import class_number
from algui.session.session import Session
from algui.session.settings import class_names


def race(
    pool: Pool,
    strategies: Iterable[str | OwnStrategy] | None = None,
    *,
    oracle: str | Iterable[object] | None = None,
    targets: int | None = None,
    classes: Iterable[str] | None = None,
    hypotheses: str | None = None,
    prior: str | Iterable[Weight] | None = None,
    budget: int | None = None,
    accuracy: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> races.Race:
    """Run several strategies against the same hidden labels, and compare what they need.

    Parameters
    ----------
    pool : Pool
        The rows to label.
    strategies : sequence of str or callable, optional
        Built-in names, and functions as `Session` takes them. By default, every built-in strategy
        that suits the pool.
    oracle : str or sequence, optional
        The true classes: the name of a column of the pool's table, or each row's class as
        `Session.answer` takes it, with None where it is unknown. The smooth class needs this,
        unless the pool has its own column of labels. Other classes draw labelings from the prior
        without it.
    targets : int, optional
        How many runs each strategy makes. By default, one for each of up to 250 equally likely
        labelings, or else 20 draws. With an `oracle`, the default is 3 runs that differ in seed.
    classes : sequence of str, optional
        The names of the classes. By default, those that the `oracle` uses.
    hypotheses, prior, budget, accuracy, seed
        As for `Session`.
    progress : callable, optional
        Called with the share done. An exception from it cancels the race.

    Returns
    -------
    Race
        One lane for each strategy, in order. ``result["greedy"].mean`` is greedy's mean number of
        answers, and ``.errors`` its mean number of wrong rows after each answer.

    Raises
    ------
    InputError
        If a strategy does not suit the pool, raises, or returns a row that cannot be asked.

    Examples
    --------
    >>> import algui
    >>> def lowest_row(view):
    ...     return view.rows[0]
    >>> result = algui.race(algui.example_pool("circle,m=8"), ["greedy", lowest_row])
    >>> result["greedy"].mean < result["lowest_row"].mean
    True
    """
    if not isinstance(pool, Pool):
        raise InputError(f"A race needs an algui.Pool, not {type(pool).__name__}.")
    if isinstance(strategies, str) or not isinstance(strategies, Iterable | None):
        raise InputError(f"The strategies are a list, such as [{strategies!r}].")
    truth = None if oracle is None else _true_classes(pool, oracle)
    if classes is None and truth is not None:
        classes = _classes_used(truth, pool)
    state = Session(
        pool,
        classes=classes,
        hypotheses=hypotheses,
        prior=prior,
        budget=budget,
        accuracy=accuracy,
        seed=seed,
    )._state
    target = None
    if truth is not None:
        number = {label: class_number(state.classes, label) for label in set(truth) - {None}}
        labels = [number.get(label, UNKNOWN) for label in truth]
        target = Target(np.array(labels, label_type(len(state.classes))), Origin.ORACLE)
    return races.race(
        state.pool,
        None if strategies is None else list(strategies),
        settings=state.settings,
        targets=targets,
        oracle=target,
        progress=progress,
    )


def _true_classes(pool: Pool, oracle: str | Iterable[object]) -> list[object]:
    """Each row's class as it was given, and None where there is none."""
    if not isinstance(oracle, Iterable):
        raise InputError(f"The oracle is a column's name or a class for each row, not {oracle!r}.")
    if not isinstance(oracle, str):
        given = [None if label != label or label == UNKNOWN else label for label in oracle]
        if len(given) != len(pool):
            raise InputError(f"The pool has {len(pool):,} rows, but the oracle {len(given):,}.")
        return given
    items, name = pool.items, pool.about.name or "The pool"
    if items is None:
        raise InputError(f"{name} has only coordinates, and no column {oracle!r} of classes.")
    place = Header(items.header, name).find(oracle)
    if place in items.features:
        raise InputError(f"The column {oracle!r} is a feature, so it would give the answers away.")
    column, truth = LabelColumn(items.header, items.rows, place), np.full(len(pool), None)
    for value in class_names(column.values):
        truth[column.labels(value) == 1] = value
    return list(truth)


def _classes_used(truth: list[object], pool: Pool) -> tuple[str, ...] | None:
    """The classes that the true labels call for; None if the pool's own will do."""
    used = set(truth) - {None}
    if not used:
        raise InputError("The oracle knows no row's class.")
    if all(isinstance(label, str) for label in used):
        return None if used <= set(pool.about.classes) else class_names(sorted(map(str, used)))
    count = 1 + max((int(n) for n in used if isinstance(n, int | np.integer)), default=0)
    return None if count <= len(pool.about.classes) else class_names(range(min(count, 1_000)))
