"""Who may answer a pool's questions."""

from enum import StrEnum

from algui.gui.core.applies import has_labelings
from algui.lab.targets import Oracle, Target, adversary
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
