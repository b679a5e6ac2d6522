"""The labeling run as scripts see it."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from typing import Any, Self

from algui.arrays import Floats, Labels
from algui.display import Displayed
from algui.errors import InputError
from algui.pools.encoding import coordinates_like
from algui.pools.labelings import Table, Weight, exact_weights
from algui.pools.pool import Pool
from algui.search.own_strategy import OwnStrategy, labelings_by_row
from algui.search.strategies import check_strategy
from algui.session import checks, edits, pool_edits, prediction
from algui.session import classes as class_edits
from algui.session.certificate import Certificate
from algui.session.history import History
from algui.session.outcome import Status
from algui.session.settings import Settings, class_names
from algui.session.state import State
from algui.session.trees import Tree, tree_of
from algui.spaces.build import Prior


class Session(Displayed):
    """One labeling run: ask ``next_query``, give an ``answer``, and read the ``predictions``.

    Parameters
    ----------
    pool : Pool
        The rows to label.
    classes : list of str, optional
        The names of 2 to 200 classes. The default is the pool's own, usually negative and positive.
    accuracy : float, optional
        Go on until random checks show, at 95% confidence, that at least this share of the labels
        is right. See ``certificate``.
    hypotheses : {"smooth", "linear", "thresholds", "table"}, optional
        What may be true. "smooth" assumes only that like rows tend to share a class. It is the
        default if ``accuracy`` is set, if there are more than two classes, or if a feature is not a
        number. Otherwise the default is "linear": a line or hyperplane separates two classes.
        "table" reads the pool as a 0/1 matrix with a row for each hypothesis.
    hints : bool, default True
        With texts, start from what the classes' names mean.
    strategy : str or callable, default "greedy"
        How the next query is picked: "greedy", "random" or "margin"; under a line also "optimal",
        "committee", "circle" or "diameter". A function is given a view with ``rows``, ``chances``,
        ``pool``, ``answers``, ``labelings()`` and ``rng``, and returns one of the rows.
    prior : {"uniform", "volume", "margin"} or list of numbers, optional
        The weight of each labeling; a list follows ``labelings()`` before any answer. The default
        is "volume" for three or more columns, a table's own weights, and otherwise "uniform".
    error_rate : float, default 0
        Above 0 and below 0.5: tolerant mode for a line, in which this share of the answers may be
        wrong. It predicts, and infers nothing.
    budget : int, optional
        Stop after so many answers.
    within : int, optional
        Stop once every labeling that is left is within so many rows of the predictions.
    confidence : float, optional
        Stop once the model expects this share of its predictions to be right. Unlike ``accuracy``,
        that is not measured.
    prove : bool, default False
        With a line in many features, go on until every label is proven.
    seed : int, default 0
        The same input and seed give the same run, within one release.

    Raises
    ------
    InputError
        If a setting is invalid, or does not suit the pool or the other settings.

    Examples
    --------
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
        classes: Iterable[str] | None = None,
        accuracy: float | None = None,
        hypotheses: str | None = None,
        hints: bool = True,
        strategy: str | OwnStrategy = "greedy",
        prior: str | Iterable[Weight] | None = None,
        error_rate: float = 0.0,
        budget: int | None = None,
        within: int | None = None,
        confidence: float | None = None,
        prove: bool = False,
        seed: int = 0,
    ) -> None:
        settings = Settings(
            classes=None if classes is None else class_names(classes),
            accuracy=accuracy,
            hypotheses=hypotheses,
            hints=hints,
            strategy=strategy,
            prior=_prior(prior),
            error_rate=error_rate,
            budget=budget,
            within=within,
            confidence=confidence,
            prove=prove,
            seed=seed,
        )
        if _a_pool(pool, "A session").table is None and hypotheses == "table":
            pool = _as_table(pool)
        self._history = History(runnable(class_edits.with_hints(State(pool, settings))))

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
    def classes(self) -> list[str]:
        """The names of the classes, in the order of their indexes."""
        return list(self._state.classes)

    @property
    def status(self) -> Status:
        """Where the run stands: asking, identified, stopped, undetermined or conflict."""
        return self._state.outcome.status

    @property
    def answers(self) -> dict[int, int]:
        """Each answered row and its class's index (a bool with two classes), in order."""
        kind = bool if len(self._state.classes) == 2 else int
        return {answer.row: kind(answer.label) for answer in self._state.answers}

    @property
    def labels(self) -> Labels:
        """Each row's class as an index, or -1 where it was neither asked nor inferred."""
        return self._state.outcome.labels.copy()

    @property
    def predictions(self) -> Labels:
        """The labels, completed by the best guess; -1 only for unusable rows."""
        return self._state.outcome.predictions.copy()

    @property
    def confidences(self) -> Floats:
        """For each row, an estimate of the chance that its prediction is right."""
        return self._state.outcome.confidences.copy()

    @property
    def probabilities(self) -> Floats:
        """Estimates of each row's chance of each class, as (rows, classes); NaN if unusable."""
        return prediction.probabilities(self._state)

    @property
    def certificate(self) -> Certificate | None:
        """The measured bound on ``predictions``, once the ``accuracy`` is reached; else None."""
        return self._state.outcome.certificate

    @property
    def conflict(self) -> list[int]:
        """A smallest set of answered rows that no hypothesis fits; empty if they all fit."""
        return list(self._state.outcome.conflict)

    def next_query(self) -> int | None:
        """Pick the row to ask about.

        Returns
        -------
        int or None
            A row that is neither answered nor skipped. None exactly when the status is not
            ``asking``.
        """
        return self._state.outcome.query

    def answer(self, row: int, positive: int | str) -> None:
        """Record an answer to any row. A repeated answer replaces the earlier one.

        Parameters
        ----------
        row : int
            The row, from 0.
        positive : str, int or bool
            A class's name or index. With two classes, True means the second.
        """
        self._history.push(edits.answer(self._state, row, positive))

    def skip(self, row: int) -> None:
        """Set a row aside until it is revisited. A skipped random check counts as wrong.

        Parameters
        ----------
        row : int
            The row, from 0.
        """
        self._history.push(edits.skip(self._state, row))

    def revisit(self, row: int | None = None) -> None:
        """Let a skipped row be asked again.

        Parameters
        ----------
        row : int, optional
            The row. The default is every skipped row.
        """
        self._history.push(edits.revisit(self._state, row))

    def undo(self) -> bool:
        """Take back the last change.

        Returns
        -------
        bool
            False if there is none.
        """
        return self._history.undo()

    def redo(self) -> bool:
        """Repeat the last change that was undone.

        Returns
        -------
        bool
            False if there is none.
        """
        return self._history.redo()

    def configure(self, **settings: Any) -> None:
        """Change settings and keep the answers, as one undo step.

        Parameters
        ----------
        **settings
            Any keywords of ``Session``.
        """
        unknown = settings.keys() - vars(self._state.settings).keys()
        if unknown:
            raise InputError(f"There is no setting {min(unknown)!r}.")
        if "prior" in settings:
            settings["prior"] = _prior(settings["prior"])
        if settings.get("classes") is not None:
            settings["classes"] = class_names(settings["classes"])
        self._history.push(runnable(edits.configure(self._state, **settings)))

    def add_class(self, name: str) -> None:
        """Append a class. That ends a certificate.

        Parameters
        ----------
        name : str
            A name that no class has, in any letter case.
        """
        self._history.push(runnable(class_edits.add_class(self._state, name)))

    def rename_class(self, old: int | str, new: str) -> None:
        """Give a class another name.

        Parameters
        ----------
        old : str or int
            The class's name or index.
        new : str
            Its new name.
        """
        self._history.push(class_edits.rename_class(self._state, old, new))

    def merge_classes(self, source: int | str, into: int | str) -> None:
        """Move one class's answers into another, and remove it. That ends a certificate.

        Parameters
        ----------
        source : str or int
            The class that goes. The classes after it move up by one index.
        into : str or int
            The class that stays.
        """
        self._history.push(class_edits.merge_classes(self._state, source, into))

    def add_rows(self, pool: Pool) -> None:
        """Append rows and keep every answer. That ends a certificate.

        Parameters
        ----------
        pool : Pool
            Rows with the same columns. Those that are already there are left out.
        """
        self._history.push(runnable(pool_edits.append_pool(self._state, _a_pool(pool, "add_rows"))))

    def predict(self, pool: Pool) -> Labels:
        """Predict the classes of other rows. A certificate does not cover them.

        Parameters
        ----------
        pool : Pool
            Rows with the same columns. They are encoded as this session's pool was.

        Returns
        -------
        ndarray of int
            Each row's class as an index; -1 for an unusable row.
        """
        prediction.check_can_predict(self._state)
        coordinates = coordinates_like(self.pool, _a_pool(pool, "predict"))
        return prediction.predict(self._state, coordinates)

    def doubtful_answers(self) -> list[int]:
        """Rank the answers by how badly they fit the others.

        Returns
        -------
        list of int
            Every answered row, the likeliest slip first. Rows that were not learned from, such as
            a certificate's random checks, come last.
        """
        ranked = self._state.outcome.doubtful_rows
        return list(dict.fromkeys([*ranked, *(answer.row for answer in self._state.answers)]))

    def keep_as_exception(self, row: int) -> None:
        """Keep an answer as its row's label, but learn nothing from it: a way out of a conflict.

        Parameters
        ----------
        row : int
            An answered row.
        """
        self._history.push(edits.keep_as_exception(self._state, row))

    def essential_rows(self) -> list[int]:
        """Find the answers that pin a finished linear result.

        Returns
        -------
        list of int
            Those rows, ascending; empty until a line is identified.
        """
        return list(self._state.outcome.essential_rows)

    def next_double_check(self) -> int | None:
        """Pick a row to ``answer`` again, once the run has ended.

        Returns
        -------
        int or None
            An essential row, or under the smooth class a likely slip. None once each has had the
            same answer twice running.
        """
        return next(iter(checks.unconfirmed_rows(self._state)), None)

    def next_spot_check(self) -> int | None:
        """Draw a row for ``spot_check``.

        Returns
        -------
        int or None
            A random row that was not asked; None if none is left.
        """
        return checks.next_spot_check(self._state)

    def spot_check(self, row: int, positive: int | str) -> None:
        """Record a blind check. It labels its own row, and nothing is learned from it.

        Parameters
        ----------
        row : int
            The row that ``next_spot_check`` drew.
        positive : str, int or bool
            As for ``answer``.
        """
        self._history.push(edits.spot_check(self._state, row, positive))

    def spot_report(self, level: float = checks.SPOT_LEVEL) -> checks.SpotReport:
        """Bound the wrong rows by the spot checks, if their number was chosen beforehand.

        Parameters
        ----------
        level : float, default 0.95
            The confidence of the bound.

        Returns
        -------
        SpotReport
            ``checked``, ``disagreed``, ``unchecked``, ``most_wrong`` and ``level``.
        """
        if not isinstance(level, Real) or not 0 < level < 1:
            raise InputError(f"The level must lie between 0 and 1, not {level!r}.")
        return checks.spot_report(self._state, level)

    def count(self) -> int:
        """Count the labelings that fit the answers. The smooth class has none to count.

        Returns
        -------
        int
            Their exact number.
        """
        space = self._state.space
        return 0 if space.empty else space.count()

    def labelings(self) -> Labels:
        """List the labelings that fit the answers. The smooth class has none to list.

        Returns
        -------
        ndarray of int8
            As (labelings, rows), with -1 for unusable rows.
        """
        return labelings_by_row(self._state.learner)

    def tree(
        self, *, ties: str = "first", seconds: float | None = None, depth: int | None = None
    ) -> Tree:
        """Build the strategy's whole tree from the answers on, without skips or stopping rules.

        Parameters
        ----------
        ties : {"first", "best", "worst"}, default "first"
            How greedy breaks ties: by the lowest row, or so as to make Q least or greatest.
        seconds : float, optional
            Limits the search for those ties, or for the optimal tree.
        depth : int, optional
            Ask at most so many queries. The tree's ``expected_wrong`` then tells what that costs.

        Returns
        -------
        Tree
            The tree, its expected number of queries Q, and the bounds on it.
        """
        return tree_of(self._state, ties=ties, seconds=seconds, depth=depth)


def runnable(state: State) -> State:
    """Raise now, not at the first query, if the settings do not suit the pool."""
    if len(state.classes) < 2:
        found = f"one class only, {state.classes[0]!r}" if state.classes else "no class"
        raise InputError(f"There is {found}. Labeling needs at least two (--classes A,B).")
    strategy, learner = state.settings.strategy, state.first_learner
    if learner.can.split_labelings:
        check_strategy(strategy, learner.space)
    return state


def _a_pool(pool: Pool, user: str) -> Pool:
    if not isinstance(pool, Pool):
        raise InputError(f"{user} needs an algui.Pool, not {type(pool).__name__}.")
    return pool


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
