"""Simulated answers: from a hidden labeling, a column of true classes, or an adversary."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Labels, frozen, label_type
from algui.errors import InputError
from algui.files.tables.labels import LabelColumn, class_names
from algui.geometry.exact import ExactPoints
from algui.pools.cells import is_blank, key
from algui.pools.pool import Pool, by_row
from algui.session import edits
from algui.session.answer import Origin
from algui.session.state import State

Oracle = Callable[[State, int], int | None]
"""Gives a row's class in a state. None means that it cannot say, and the row is skipped."""

Position = tuple[float, float]

_TILT = 1e-7


@dataclass(frozen=True, eq=False)
class Target:
    """The true label of each row, or ``UNKNOWN``. It is an ``Oracle``."""

    labels: Labels
    origin: Origin = Origin.SIMULATION
    name: str = ""
    """The column that holds the labels, if one does."""

    def __post_init__(self) -> None:
        frozen(self.labels)

    def __call__(self, state: State, row: int) -> int | None:
        return None if self.labels[row] == UNKNOWN else int(self.labels[row])

    def wrong(self, state: State) -> int:
        """How many usable rows with a true label the state's predictions get wrong."""
        predictions = state.outcome.predictions
        judged = (self.labels != UNKNOWN) & (predictions != UNKNOWN)
        return int(np.count_nonzero(judged & (predictions != self.labels)))


def labeling_target(pool: Pool, labeling: Bools) -> Target:
    """The target that gives each row the label of its point."""
    return Target(by_row(pool, labeling.astype(np.int8), UNKNOWN))


def column_target(state: State) -> Target:
    """The pool's column of known labels, read as the names of the state's classes.

    If the classes are one value and the rest, such as "cat" and "not cat", every value counts.
    """
    items = state.pool.items
    assert items is not None
    assert items.label_column is not None
    cells, name = [row[items.label_column] for row in items.rows], items.header[items.label_column]
    if len(state.classes) == 2:
        column = LabelColumn(items.header, items.rows, items.label_column)
        positive = state.classes[1]
        if positive in column.values and state.classes == class_names(column.values, positive):
            return Target(column.labels(positive), Origin.ORACLE, name)
    numbers = {key(str(text)): number for number, text in enumerate(state.classes)}
    labels = [UNKNOWN if is_blank(cell) else numbers.get(key(cell), UNKNOWN) for cell in cells]
    if all(label == UNKNOWN for label in labels):
        raise InputError(f"The column {name!r} names none of the classes, so it cannot answer.")
    return Target(np.array(labels, label_type(len(numbers))), Origin.ORACLE, name)


def random_target(state: State, seed: int = 0) -> Target:
    """A draw from the prior that fits the state's answers, if any labeling does.

    Where the labelings are too many to list, it is a random separator and ignores the answers.
    """
    rng = np.random.default_rng(seed)
    if not state.learner.can.split_labelings:
        raise InputError(
            "The smooth class has no hidden line to answer from. Name a column of true classes "
            "(--oracle)."
        )
    space = state.root if state.space.tolerant or state.space.empty else state.space
    if not space.exact:
        return labeling_target(state.pool, _random_side(state.pool.points, rng))
    labeling = space.forced == 1
    if space.open.any():
        labeling[space.split.points] = space.draw(1, rng)[0]
    return labeling_target(state.pool, labeling)


def line_target(pool: Pool, start: Position, end: Position) -> Target:
    """Positive is what lies left of the line from ``start`` to ``end``, or on it."""
    if len(pool.columns) not in (1, 2):
        raise InputError("A drawn line needs a pool of one or two columns.")
    if tuple(start) == tuple(end):
        raise InputError("A line needs two different points.")
    points = np.pad(pool.points, ((0, 0), (0, 2 - len(pool.columns))))
    exact, every = ExactPoints(np.vstack([points, start, end])), np.arange(len(points) + 2)
    (ax, ay, _), (bx, by, _) = exact.vectors(every[-2:])
    line = (ay - by, bx - ax, ax * by - ay * bx)
    left = np.concatenate([signs[0] >= 0 for _, signs in exact.signs([line], every)])
    return labeling_target(pool, left[:-2])


def adversary(state: State, row: int) -> bool:
    """The answer that leaves the most labelings; the most mass where they cannot be counted."""
    space, point = state.space, int(state.pool.point_of_row[row])
    if space.empty:
        return False
    if space.forced[point] != UNKNOWN:
        return bool(space.forced[point])
    if space.exact and not space.tolerant:
        positive, negative = (space.answer(point, side).size or 0 for side in (True, False))
        if positive != negative:
            return positive > negative
    return bool(space.guess[point])


def step(state: State, oracle: Oracle) -> State:
    """The state after the oracle has dealt with the query; the same state if there is none."""
    row = state.outcome.query
    if row is None:
        return state
    if (label := oracle(state, row)) is None:
        return edits.skip(state, row)
    if isinstance(oracle, Target):
        return edits.answer(state, row, label, origin=oracle.origin, by=oracle.name)
    return edits.answer(state, row, label, origin=Origin.SIMULATION)


def play(state: State, oracle: Oracle) -> Iterator[State]:
    """The state after each step, until nothing is asked."""
    while state.outcome.query is not None:
        state = step(state, oracle)
        yield state


def finish(state: State, oracle: Oracle, steps: int | None = None) -> State:
    """The state in which a run against the oracle ends, or stands after so many steps."""
    return next(iter(deque(islice(play(state, oracle), steps), maxlen=1)), state)


def _random_side(points: Floats, rng: np.random.Generator) -> Bools:
    """One side of a random hyperplane through a point of the pool."""
    if len(points) < 2:
        return rng.random(len(points)) < 0.5
    span = np.ptp(points, axis=0)
    span[span == 0] = 1
    pivot, other = points[rng.choice(len(points), 2, replace=False)]
    normal = rng.normal(size=points.shape[1])
    if points.shape[1] == 2:
        # Ordered pairs name the labelings, so this is close to the uniform prior. The tilt decides
        # the points on the line itself.
        dx, dy = (other - pivot) / span
        normal = np.array([-dy, dx]) / np.hypot(dx, dy) + _TILT * normal
    blocks = np.array_split(points, 1 + points.size // 2**20)
    return np.concatenate([(block - pivot) / span @ normal >= 0 for block in blocks])
