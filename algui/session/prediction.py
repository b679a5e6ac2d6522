"""Each row's chance of each class, and the classes of rows outside the pool."""

import numpy as np

from algui.arrays import UNKNOWN, Floats, Labels, label_type
from algui.errors import InputError
from algui.pools.pool import by_row
from algui.session.outcome import MOST_CONFIDENT
from algui.session.state import State


def probabilities(state: State) -> Floats:
    """Each row's chance of each class. A chance is 1 only where the label is certain."""
    pool, outcome, count = state.pool, state.outcome, len(state.classes)
    chances = state.learner.chances(np.arange(len(pool.points)))
    floor = (1 - MOST_CONFIDENT) / max(1, count - 1)
    chances = by_row(pool, (floor + chances * (1 - count * floor)).T, np.nan).T
    certain = np.flatnonzero(outcome.confidences == 1)
    chances[certain] = np.eye(count)[outcome.labels[certain]]
    return np.ascontiguousarray(chances)


def check_can_predict(state: State) -> None:
    """Refuse, before any slow encoding, if there is nothing to go by."""
    if not state.learned and not state.hints:
        raise InputError("There are no answers yet to predict from.")


def predict(state: State, coordinates: Floats) -> Labels:
    """The class at each of some positions like the pool's; ``UNKNOWN`` where one has a gap."""
    check_can_predict(state)
    labels = np.full(len(coordinates), UNKNOWN, label_type(len(state.classes)))
    usable = ~np.isnan(coordinates).any(axis=1)
    if usable.any():
        labels[usable] = state.learner.predict(coordinates if usable.all() else coordinates[usable])
    return labels
