"""Strategies that a user writes as Python functions."""

import reprlib
import traceback
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, frozen
from algui.errors import InputError
from algui.pools.labelings import check_table_size
from algui.pools.pool import Pool, by_row
from algui.spaces.base import AnySpace

_OWN_STREAM = 204


class Knowledge(Protocol):
    """The part of a learner that a strategy may see."""

    pool: Pool
    classes: int
    answers: tuple[tuple[int, int], ...]

    @property
    def space(self) -> AnySpace:
        """The version space; an ``InputError`` if there is none."""

    def chances(self, points: Indices) -> Floats:
        """Each class's chance at these points, as (points, classes)."""


class SpaceKnowledge:
    """The ``Knowledge`` at one node of a tree, where there is a version space but no learner."""

    def __init__(self, space: AnySpace) -> None:
        self.pool, self.space, self.classes = space.pool, space, 2
        self.answers: tuple[tuple[int, int], ...] = space.answers

    def chances(self, points: Indices) -> Floats:
        positive = self.space.chances[points]
        return np.column_stack([1 - positive, positive])


class StrategyView:
    """What a strategy of your own is shown. It returns one of ``rows``.

    Attributes
    ----------
    rows : ndarray of int
        The rows that may be asked, ascending: the first row of each open point.
    chances : ndarray of float
        For each of ``rows``, the chance that it is positive. With more than two classes, the
        chance of each class, as (rows, classes).
    pool : Pool
        The pool that is being labeled.
    answers : dict
        Each answered row and its answer, in order.
    rng : numpy.random.Generator
        Random numbers that depend only on the seed and the answers.
    """

    def __init__(self, learner: Knowledge, askable: Bools, seed: int) -> None:
        self._learner, self._points, self._seed = learner, np.flatnonzero(askable), seed
        self.pool = learner.pool
        self.rows: Indices = frozen(self.pool.first_row[self._points])

    @cached_property
    def chances(self) -> Floats:
        chances = self._learner.chances(self._points)
        return chances[:, 1] if self._learner.classes == 2 else chances

    @cached_property
    def answers(self) -> dict[int, int]:
        kind = bool if self._learner.classes == 2 else int
        return {int(self.pool.first_row[p]): kind(label) for p, label in self._learner.answers}

    @cached_property
    def rng(self) -> np.random.Generator:
        answers = self._learner.answers
        path = [number for answer in answers[-64:] for number in map(int, answer)]
        return np.random.default_rng([self._seed, _OWN_STREAM, len(answers), *path])

    def labelings(self) -> Labels:
        """List the labelings that fit the answers.

        Returns
        -------
        ndarray of int8
            Shape (labelings, rows of the pool): 1 for positive, 0 for negative, and -1 for a row
            that is not usable.

        Raises
        ------
        InputError
            If there are too many to list, or under the smooth class, which has none.
        """
        return labelings_by_row(self._learner)


OwnStrategy = Callable[[StrategyView], int]


def strategy_name(strategy: str | Callable[..., object]) -> str:
    """What a strategy or an objective is called in messages and tables."""
    if isinstance(strategy, str):
        return strategy
    return str(getattr(strategy, "__name__", type(strategy).__name__))


def describe_raised(error: Exception) -> str:
    """What a user's function raised and in which of its lines, for callers with no traceback."""
    package = Path(__file__).parents[1]
    frames = traceback.extract_tb(error.__traceback__)
    own = next((f for f in frames if not Path(f.filename).is_relative_to(package)), None)
    where = f" in line {own.lineno} of {Path(own.filename).name}" if own else ""
    return f"raised {type(error).__name__}{where}: {error}"


def own_query(strategy: OwnStrategy, learner: Knowledge, askable: Bools, seed: int) -> int:
    """The point that a user's function picks; an ``InputError`` that names it if it fails."""
    view, name = StrategyView(learner, askable, seed), strategy_name(strategy)
    try:
        row = strategy(view)
    except Exception as error:
        raise InputError(f"The strategy {name} {describe_raised(error)}") from error
    if isinstance(row, bool) or not isinstance(row, int | np.integer) or row not in view.rows:
        raise InputError(
            f"The strategy {name} returned {reprlib.repr(row)}, which is not one of view.rows."
        )
    return int(learner.pool.point_of_row[row])


def tree_strategy(strategy: OwnStrategy) -> Callable[[AnySpace, Bools], int]:
    """A user's function in the form that builds a whole tree."""
    return lambda space, askable: own_query(
        strategy, SpaceKnowledge(space), askable, space.family.seed
    )


def labelings_by_row(learner: Knowledge) -> Labels:
    """The labelings that fit a learner's answers, as (labelings, rows)."""
    space, pool = learner.space, learner.pool
    if space.empty:
        return np.empty((0, len(pool)), np.int8)
    labelings = space.labelings()
    check_table_size(len(labelings), len(pool))
    return by_row(pool, labelings.cells().view(np.int8), UNKNOWN)
