"""Who may answer a pool's questions."""

from enum import StrEnum

import numpy as np

from algui.arrays import UNKNOWN, label_type
from algui.errors import InputError
from algui.gui.core.applies import has_labelings
from algui.lab.targets import Oracle, Target, adversary
from algui.pools.cells import is_blank, key
from algui.session.answer import Origin
from algui.session.state import State


class Answerer(StrEnum):
    """Who answers."""

    ME = "Me"
    HIDDEN = "Hidden line"
    ADVERSARY = "Adversary"
    COLUMN = "Known labels"

    def applies(self, state: State) -> bool:
        if self is Answerer.ME:
            return any(other.applies(state) for other in Answerer if other is not self)
        if self is not Answerer.COLUMN:
            return has_labelings(state)
        items = state.pool.items
        # A column whose labels were imported as answers has nothing more to say.
        imported = any(answer.origin is Origin.IMPORT for answer in state.answers[:1])
        return items is not None and items.label_column is not None and not imported


def answerer_of(oracle: Oracle | None) -> Answerer:
    if isinstance(oracle, Target) and oracle.origin is Origin.ORACLE:
        return Answerer.COLUMN
    if oracle is None:
        return Answerer.ME
    return Answerer.ADVERSARY if oracle is adversary else Answerer.HIDDEN


def column_target(state: State) -> Target:
    """The pool's column of known labels, read as the names of the state's classes."""
    items = state.pool.items
    assert items is not None
    assert items.label_column is not None
    cells, name = [row[items.label_column] for row in items.rows], items.header[items.label_column]
    numbers = {key(str(text)): number for number, text in enumerate(state.classes)}
    labels = [UNKNOWN if is_blank(cell) else numbers.get(key(cell), UNKNOWN) for cell in cells]
    if all(label == UNKNOWN for label in labels):
        raise InputError(f"The column {name!r} names none of the classes, so it cannot answer.")
    return Target(np.array(labels, label_type(len(numbers))), Origin.ORACLE, name)
