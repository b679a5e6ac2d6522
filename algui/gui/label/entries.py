"""The panels of the Label workspace."""

from functools import partial

from algui.files.items import shown_columns
from algui.gui.core.applies import is_smooth
from algui.gui.core.entries import Action, Host, Panel, Place
from algui.gui.core.values import Workspace
from algui.gui.label.answers import AnswersPanel
from algui.gui.label.disagreements import DisagreementsPanel
from algui.gui.label.review import PANEL_ID, ReviewPanel
from algui.gui.label.slips import SlipsPanel

_below = partial(Panel, place=Place.BELOW, workspaces=(Workspace.LABEL,))


def _search(host: Host) -> None:
    host.store.view.panel_requested.emit(PANEL_ID)
    panel = host.panel(PANEL_ID)
    assert isinstance(panel, ReviewPanel)
    panel.start_search()


ENTRIES: tuple[Action | Panel, ...] = (
    _below("answers", "Answers", AnswersPanel, order=30),
    _below(PANEL_ID, "Review", ReviewPanel, order=40),
    _below("slips", "Likely slips", SlipsPanel, order=42, applies=is_smooth),
    _below(
        "disagreements",
        "Disagreements",
        DisagreementsPanel,
        order=44,
        applies=lambda state: bool(state.disagreements),
    ),
    Action(
        "review.search",
        "Search the items…",
        _search,
        "Edit",
        15,
        ("Ctrl+F",),
        enabled=lambda store: not store.view.blind,
        applies=lambda state: bool(shown_columns(state.pool)),
    ),
)
