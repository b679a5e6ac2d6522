"""Which of the window's four parts show, and in which column."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from algui.gui.core.applies import at_desk
from algui.gui.core.entries import Panel, Place
from algui.gui.core.store import Store
from algui.session.outcome import Status

CARD_ID = "card"


class Part(Enum):
    PLOT = auto()
    CARD = auto()
    SIDE = auto()
    BELOW = auto()


@dataclass(frozen=True)
class Arrangement:
    """The parts in each column, from the top."""

    left: tuple[Part, ...]
    right: tuple[Part, ...] = ()
    right_share: float | None = None
    """Of the width; None for the share that the person has chosen."""


_PARTS = {Place.CANVAS: Part.PLOT, Place.SIDE: Part.SIDE, Place.BELOW: Part.BELOW}
_FEATURED_SHARE = 0.55


def arrangement(store: Store, panels: Mapping[str, Panel]) -> Arrangement:
    """A maximised panel comes first, then a lesson's featured one, then the usual layouts."""
    view = store.view
    if view.maximised.value == CARD_ID:
        return Arrangement((Part.CARD,))
    if alone := _usable(store, panels.get(view.maximised.value or "")):
        return Arrangement((_PARTS[alone.place],))
    featured = _usable(store, panels.get(view.featured.value or ""))
    if featured and view.presenting.value:
        idle = view.question.value is None and store.state.outcome.status is Status.ASKING
        card = () if idle else (Part.CARD,)
        if featured.place is Place.CANVAS:
            return Arrangement((Part.PLOT,), card)
        if not featured.needs_plot:
            return Arrangement((_PARTS[featured.place],), card)
        return Arrangement((Part.PLOT,), (_PARTS[featured.place],), _FEATURED_SHARE)
    if view.plot_hidden.value:
        return Arrangement((Part.CARD, Part.BELOW), (Part.SIDE,))
    if at_desk(store.state):
        return Arrangement((Part.CARD, Part.BELOW), (Part.PLOT, Part.SIDE))
    return Arrangement((Part.PLOT, Part.BELOW), (Part.CARD, Part.SIDE))


def _usable(store: Store, panel: Panel | None) -> Panel | None:
    return panel if panel and panel.place in _PARTS and panel.applies(store.state) else None
