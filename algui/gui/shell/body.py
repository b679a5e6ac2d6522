"""Lays out the canvas, the card and the two docks, and builds panels when they are wanted."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from algui.gui.card.card import Card
from algui.gui.core.applies import at_desk
from algui.gui.core.entries import Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.widgets import GAP, View, frame, label, vbox
from algui.gui.shell.banner import Banner
from algui.gui.shell.dock import Dock

_SIDE_SHARE, _BELOW_SHARE, _UNDER_MAP_SHARE = 0.37, 0.36, 0.52
_LEAST_SIDE, _LEAST_BELOW, _LEAST_UNDER_CARD = 392, 246, 190


class Body(QSplitter):
    """Two columns. At the desk the card and the plot swap places; a hidden plot leaves its own."""

    def __init__(self, store: Store, panels: Iterable[Panel], card: Card) -> None:
        super().__init__()
        self._store, self._card = store, card
        self.panels = {panel.id: panel for panel in panels}
        self._built: dict[str, QWidget] = {}
        self._below_share = _BELOW_SHARE
        self._reopen = self._finished = self._opened_for_result = False
        self._shelf = QWidget(card)
        self._shelf.hide()
        self.problem, self.offer = Banner(store, "problem"), Banner(store, "banner")
        (canvas,) = (self.panel(panel.id) for panel in self.at(Place.CANVAS))
        plot = vbox(_Heading(store), canvas, margin=4, gap=0)
        plot.setStretch(1, 1)
        self.plot = frame("card", plot)
        self.plot.setMinimumSize(180, 160)
        self.side = Dock(store, "Side panels", self.at(Place.SIDE), self.panel)
        below = self.at(Place.BELOW)
        self.below = Dock(store, "Lower panels", below, self.panel, [Workspace.LABEL])
        self._left, self._right = _column(self.plot, self.below), _column(card, self.side)
        left, column = QWidget(), vbox(self.problem, self.offer, self._left)
        column.setStretch(2, 1)
        left.setLayout(column)
        self._main = left
        _fill(self, left, self._right)
        self.setSizes([round(10_000 * share) for share in (1 - _SIDE_SHARE, _SIDE_SHARE)])
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._left.splitterMoved.connect(self._note_below)
        self.splitterMoved.connect(self._divide_room)
        for signal in (card.reshaped, self.side.folded_changed, self.below.folded_changed):
            signal.connect(self._divide_room)
        self._arranged: object = None
        for signal in (store.view.plot_hidden.changed, store.changed):
            signal.connect(self._arrange)
        store.view.maximised.changed.connect(self._maximise)
        card.reshaped.connect(self._follow_result)
        store.view.workspace.changed.connect(self._restore)
        store.view.presenting.changed.connect(self._fold_for_presenting)
        store.view.panel_requested.connect(self.open)
        self._arrange()

    def panel(self, name: str) -> QWidget:
        """The widget of a panel, built if need be."""
        if name not in self._built:
            widget = self._built[name] = self.panels[name].build(self._store)
            widget.setAccessibleName(widget.accessibleName() or self.panels[name].title)
            # With a parent, its jobs are found and stopped when the window closes.
            widget.setParent(self._shelf)
        return self._built[name]

    def open(self, name: str) -> None:
        """Show a panel, in another workspace if need be. The canvas gets its whole column."""
        panel = self.panels[name]
        if not panel.applies(self._store.state):
            return
        if self._store.view.maximised.value != name:
            self._restore()
        if panel.place is Place.CANVAS:
            self._store.view.plot_hidden.set(False)
            if not self.below.folded:
                self.below.toggle()
        if panel.place not in (Place.SIDE, Place.BELOW):
            return
        dock = self.side if panel.place is Place.SIDE else self.below
        if self._store.view.workspace.value not in panel.workspaces:
            self._store.view.workspace.set(panel.workspaces[0])
        dock.open(name)

    def toggle_maximised(self) -> None:
        """Fill the window with the part under the mouse, or else with the focus; or restore it."""
        parts = self._parts()
        pointed = [name for name, part in parts if part.isVisible() and part.underMouse()]
        focused = [name for name, part in parts if part.isAncestorOf(self.window().focusWidget())]
        main = "card" if self._left.widget(0) is self._card else "canvas"
        maximised = self._store.view.maximised
        maximised.set(None if maximised.value else [*pointed, *focused, main][0])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._divide_room()

    def at(self, place: Place) -> list[Panel]:
        return [panel for panel in self.panels.values() if panel.place is place]

    def _parts(self) -> list[tuple[str | None, QWidget]]:
        docks = ((dock.current, dock) for dock in (self.side, self.below))
        return [("canvas", self.plot), ("card", self._card), *docks]

    def _restore(self) -> None:
        self._store.view.maximised.set(None)

    def _maximise(self) -> None:
        name = self._store.view.maximised.value
        if name in self.panels and self.panels[name].place is not Place.CANVAS:
            self.open(name)
        self._arrange()

    def _arrange(self) -> None:
        view = self._store.view
        hidden, maximised = view.plot_hidden.value, view.maximised.value
        swapped = hidden or at_desk(self._store.state)
        if self._arranged == (hidden, maximised, swapped):
            return
        self._arranged = hidden, maximised, swapped
        left, right = (self._card, self.plot) if swapped else (self.plot, self._card)
        if self._left.widget(0) is not left:
            self._left.insertWidget(0, left)
            self._right.insertWidget(0, right)
        alone = next((part for name, part in self._parts() if maximised == name), None)
        alone = alone if maximised else None
        for _, part in self._parts():
            part.setVisible(part is alone if alone else not (hidden and part is self.plot))
        for column in (self._main, self._right):
            column.setVisible(alone is None or column.isAncestorOf(alone))
        self._divide_room()

    def _fold_for_presenting(self) -> None:
        """A presentation starts with all the room for the canvas, and gives it back at its end."""
        if self._store.view.presenting.value:
            self._reopen = not self.below.folded
        if self._reopen and self.below.folded != self._store.view.presenting.value:
            self.below.toggle()

    def _follow_result(self) -> None:
        """At the desk, a result gives the item's room to the lower panels until asking resumes."""
        finished = at_desk(self._store.state) and self._card.page is self._card.result
        if finished != self._finished:
            self._finished = finished
            toggle = (
                self.below.folded if finished else self._opened_for_result and not self.below.folded
            )
            self._opened_for_result = finished and toggle
            if toggle:
                self.below.toggle()
            self._divide_room()

    def _note_below(self) -> None:
        if not self.below.folded:
            self._below_share = self.below.height() / self._left.height()

    def _divide_room(self) -> None:
        self._right.setMinimumWidth(
            (_LEAST_SIDE + self._store.view.theme.value.px(_LEAST_SIDE)) // 2
        )
        height = self.height() - GAP
        below = max(_LEAST_BELOW, round(height * self._below_share))
        below = min(below, self.below.maximumHeight())
        if self._finished:
            card = min(self._card.wanted_height(self._left.width(), height), height - _LEAST_BELOW)
            below = min(height - card, self.below.maximumHeight())
        self._left.setSizes([*[height - below] * (self._left.count() - 1), below])
        if self._right.widget(0) is self.plot:
            plot = height - min(round(height * _UNDER_MAP_SHARE), self.side.maximumHeight())
            self._right.setSizes([plot, height - plot])
        else:
            least = min(_LEAST_UNDER_CARD, self.side.maximumHeight())
            card = min(self._card.wanted_height(self._right.width(), height), height - least)
            self._right.setSizes([card, height - card])


class _Heading(View):
    """The pool's name, and what it says of itself."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._note = label(role="muted", wrap=True)
        self._note.setMinimumWidth(1)
        self._note.setContentsMargins(10, 6, 10, 2)
        self.setLayout(vbox(self._note))
        self.watch(store.view.presenting.changed)

    def refresh(self) -> None:
        note = self.store.state.pool.about.note
        self._note.setText(note[:400])
        self._note.setVisible(
            bool(note) and not (self.store.view.presenting.value or at_desk(self.store.state))
        )


def _column(top: QWidget, bottom: QWidget) -> QSplitter:
    column = QSplitter(Qt.Orientation.Vertical)
    _fill(column, top, bottom)
    return column


def _fill(splitter: QSplitter, *widgets: QWidget) -> None:
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(GAP)
    for widget in widgets:
        splitter.addWidget(widget)
