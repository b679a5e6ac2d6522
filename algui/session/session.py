"""The labeling run as scripts see it."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from typing import Any, Self

import numpy as np

from algui.arrays import UNKNOWN, Floats, Labels
from algui.display import Displayed
from algui.errors import InputError
from algui.pools.labelings import Table, Weight, check_table_size, exact_weights
from algui.pools.pool import Pool, by_row
from algui.search.strategies import check_strategy
from algui.session import checks, edits
from algui.session.history import History
from algui.session.outcome import Status
from algui.session.settings import Settings
from algui.session.state import State
from algui.session.trees import Tree, tree_of
from algui.spaces.build import Prior


class Session(Displayed):
    """One labeling run: ask ``next_query``, give an ``answer``, and read the ``labels``.

    >>> session = Session(Pool([[0], [1], [2], [3], [4], [5], [6], [7]]))
    >>> while (row := session.next_query()) is not None:
    ...     session.answer(row, row >= 5)
    >>> session.labels.tolist(), len(session.answers)
    ([0, 0, 0, 0, 0, 1, 1, 1], 4)
    """

    def __init__(
        self,
        pool: Pool,
        *,
        strategy: str = "greedy",
        prior: str | Iterable[Weight] | None = None,
        hypotheses: str | None = None,
        error_rate: float = 0.0,
        budget: int | None = None,
        within: int | None = None,
        confidence: float | None = None,
        prove: bool = False,
        seed: int = 0,
    ) -> None:
        if not isinstance(pool, Pool):
            raise InputError(f"A session needs an algui.Pool, not {type(pool).__name__}.")
        settings = Settings(
            strategy=strategy,
            prior=_prior(prior),
            hypotheses=hypotheses,
            error_rate=error_rate,
            budget=budget,
            within=within,
            confidence=confidence,
            prove=prove,
            seed=seed,
        )
        if hypotheses == "table" and pool.table is None:
            pool = _as_table(pool)
        self._history = History(_buildable(State(pool, settings)))

    def __repr__(self) -> str:
        return f"<Session of {len(self.pool):,} rows, {len(self._state.answers):,} answered>"

    @classmethod
    def _of(cls, history: History) -> Self:
        session = cls.__new__(cls)
        session._history = history
        return session

    @property
    def _state(self) -> State:
        return self._history.state

    @property
    def pool(self) -> Pool:
        """The pool that is being labeled."""
        return self._state.pool

    @property
    def status(self) -> Status:
        """Where the run stands."""
        return self._state.outcome.status

    @property
    def answers(self) -> dict[int, bool]:
        """Each answered row and its answer, in the order in which they were first given."""
        return {answer.row: answer.positive for answer in self._state.answers}

    @property
    def labels(self) -> Labels:
        """One int8 per row: 1, 0, or -1 where neither asked nor inferred."""
        return self._state.outcome.labels.copy()

    @property
    def predictions(self) -> Labels:
        """The labels, completed by the best guess; -1 only for unusable rows."""
        return self._state.outcome.predictions.copy()

    @property
    def confidences(self) -> Floats:
        """For each row, the chance under the prior that its prediction is right."""
        return self._state.outcome.confidences.copy()

    @property
    def conflict(self) -> list[int]:
        """A smallest set of answered rows that nothing in the class fits; empty otherwise."""
        return list(self._state.outcome.conflict)

    def next_query(self) -> int | None:
        """The row to ask about; None exactly when the status is not ``asking``."""
        return self._state.outcome.query

    def answer(self, row: int, positive: bool) -> None:
        """Record an answer to any row. A repeated answer replaces the earlier one."""
        self._history.push(edits.answer(self._state, row, positive))

    def skip(self, row: int) -> None:
        """Do not ask about this row until it is revisited."""
        self._history.push(edits.skip(self._state, row))

    def revisit(self, row: int | None = None) -> None:
        """Let a skipped row be asked again; all of them if none is named."""
        self._history.push(edits.revisit(self._state, row))

    def undo(self) -> bool:
        """Take back the last change; False if there is none."""
        return self._history.undo()

    def redo(self) -> bool:
        """Repeat the last undone change; False if there is none."""
        return self._history.redo()

    def configure(self, **settings: Any) -> None:
        """Change any of the constructor's settings and keep the answers, as one undo step."""
        unknown = settings.keys() - vars(self._state.settings).keys()
        if unknown:
            raise InputError(f"There is no setting {min(unknown)!r}.")
        if "prior" in settings:
            settings["prior"] = _prior(settings["prior"])
        self._history.push(_buildable(edits.configure(self._state, **settings)))

    def keep_as_exception(self, row: int) -> None:
        """Keep an answered row's label but infer nothing from it: one way out of a conflict."""
        self._history.push(edits.keep_as_exception(self._state, row))

    def essential_rows(self) -> list[int]:
        """Once a linear labeling is identified: the answered rows that pin the result."""
        return list(self._state.outcome.essential_rows)

    def next_double_check(self) -> int | None:
        """An essential row to ``answer`` again; None if there is none, or all are confirmed."""
        return next(iter(checks.unconfirmed_rows(self._state)), None)

    def next_spot_check(self) -> int | None:
        """A random row that was not asked, for ``spot_check``; None if none is left."""
        return checks.next_spot_check(self._state)

    def spot_check(self, row: int, positive: bool) -> None:
        """Record a blind check. It labels its own row, and nothing is inferred from it."""
        self._history.push(edits.spot_check(self._state, row, positive))

    def spot_report(self, level: float = checks.SPOT_LEVEL) -> checks.SpotReport:
        """An upper bound on the wrong rows, from the spot checks, at this confidence level."""
        if not isinstance(level, Real) or not 0 < level < 1:
            raise InputError(f"The level must lie between 0 and 1, not {level!r}.")
        return checks.spot_report(self._state, level)

    def count(self) -> int:
        """Exactly how many labelings fit the answers."""
        space = self._state.space
        return 0 if space.empty else space.count()

    def labelings(self) -> Labels:
        """The labelings that fit the answers, as (labelings, rows) with -1 for unusable rows."""
        space, pool = self._state.space, self.pool
        if space.empty:
            return np.empty((0, len(pool)), np.int8)
        labelings = space.labelings()
        check_table_size(len(labelings), len(pool))
        return by_row(pool, labelings.cells().view(np.int8), UNKNOWN)

    def tree(self, *, ties: str = "first", seconds: float | None = None) -> Tree:
        """The strategy's whole tree from the answers on, without skips or stopping rules.

        ``seconds`` limits the search for the optimal tree, or for greedy's best or worst ``ties``.
        """
        return tree_of(self._state, ties=ties, seconds=seconds)


def _prior(prior: str | Iterable[Weight] | None) -> Prior | None:
    if prior is None or isinstance(prior, str):
        return prior
    if not isinstance(prior, Iterable):
        raise InputError(f"A prior is a name or a list of weights, not {prior!r}.")
    weights = list(prior)
    return tuple(map(Fraction, exact_weights(weights, len(weights)).tolist()))


def _as_table(pool: Pool) -> Pool:
    """Read a pool's rows as hypotheses, and its columns as queries or as the weight."""
    names = [name.casefold() for name in pool.columns]
    queries = [column for column, name in enumerate(names) if name != "weight"]
    weights = pool.coordinates[:, names.index("weight")].tolist() if "weight" in names else None
    table = Table.merged(pool.coordinates[:, queries], weights)
    about = replace(pool.about, hypotheses=None)
    return Pool.of_table(table, [pool.columns[column] for column in queries], about)


def _buildable(state: State) -> State:
    """Raise now, not at the first query, if the settings do not suit the pool."""
    check_strategy(state.settings.strategy, state.root)
    return state
