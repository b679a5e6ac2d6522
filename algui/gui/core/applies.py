"""Predicates on a state, by which panels and actions declare when they are available."""

from algui.files.items import has_item
from algui.session.settings import SMOOTH
from algui.session.state import State


def always(state: State) -> bool:
    return True


def has_labelings(state: State) -> bool:
    """Whether there is a version space of two classes, so that ``state.space`` may be read."""
    return state.hypotheses != SMOOTH


def is_smooth(state: State) -> bool:
    """Whether the run takes any number of classes, and has no labelings to count or list."""
    return not has_labelings(state)


def at_desk(state: State) -> bool:
    """Whether the window uses the desk layout, in which the item is large and the map small.

    Rows that are only points in a plane have nothing to show that the plot does not.
    """
    return is_smooth(state) and (len(state.pool.columns) > 2 or has_item(state.pool))


def is_drawable(state: State) -> bool:
    """Whether points can be placed and moved with the mouse."""
    return 0 < len(state.pool.columns) <= 2 and not at_desk(state)
