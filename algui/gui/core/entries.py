"""The actions and panels that a feature adds to the window."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from algui.gui.core.applies import always
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.session.state import State


class Host(Protocol):
    """The window, as an action sees it."""

    store: Store

    def window(self) -> QWidget:
        """The parent for dialogs."""

    def panel(self, name: str) -> QWidget:
        """The widget of the panel with this id, built if need be."""


@dataclass(frozen=True)
class Action:
    """One command. Menus, shortcuts, the toolbar and the help on keys are all made from these."""

    id: str
    text: str
    run: Callable[[Host], object]
    menu: str = ""
    """Such as "File" or "View/Theme". With none, the action has only its keys."""
    group: int = 50
    """Menus are ordered by group, with a rule between groups."""
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    icon: str = ""
    tip: str = ""
    enabled: Callable[[Store], bool] = lambda store: True
    checked: Callable[[Store], bool] | None = None
    applies: Callable[[State], bool] = always
    """Where this is False the action is hidden, its keys are free, and ``enabled`` is not asked."""


class Place(StrEnum):
    """Where a panel lives."""

    CANVAS = "canvas"
    ABOVE = "above"
    """A strip across the window, in every workspace. It is built at once, and shows itself."""
    START = "start"
    """A column at the left, 236 to 300 pixels wide. It is built at once, and shows itself."""
    SIDE = "side"
    """A tab under the card, at least 380 by 250 pixels."""
    BELOW = "below"
    """A tab under the canvas, at least 590 by 200 pixels."""


@dataclass(frozen=True)
class Panel:
    """A panel is built when it is first shown."""

    id: str
    title: str
    build: Callable[[Store], QWidget]
    place: Place
    workspaces: tuple[Workspace, ...] = tuple(Workspace)
    order: int = 50
    """Tabs are sorted by this."""
    applies: Callable[[State], bool] = always
    """Where this is False the panel has no tab. Its widget is hidden before the state shows."""
    needs_plot: bool = True
    """When a presented lesson features it: whether the plot stands beside it, or the card."""
