"""Lays out the canvas, the card and the two docks, and builds panels when they are wanted."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from algui.gui.card.card import Card
from algui.gui.core.applies import at_desk
from algui.gui.core.entries import Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.widgets import GAP, View, frame, label, vbox
from algui.gui.shell.arrangement import CARD_ID, Arrangement, Part, arrangement
from algui.gui.shell.banner import Banner
from algui.gui.shell.dock import Dock

_SIDE_SHARE, _BELOW_SHARE, _UNDER_MAP_SHARE = 0.37, 0.36, 0.52
_LEAST_SIDE, _LEAST_BELOW, _LEAST_UNDER_CARD = 392, 246, 190


class Body(QSplitter):
    """Two columns, filled as ``arrangement`` says."""

    def __init__(self, store: Store, panels: Iterable[Panel], card: Card) -> None:
        super().__init__()
        self._store, self._card = store, card
        self.panels = {panel.id: panel for panel in panels}
        self._built: dict[str, QWidget] = {}
        self._below_share = _BELOW_SHARE
        self._reopen = self._finished = self._opened_for_result = False
        self._unplaced = QWidget(card)
        self._unplaced.hide()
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
        _fill(self, left, self._right)
        self._widths = _split(_SIDE_SHARE)
        self.setSizes(self._widths)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._left.splitterMoved.connect(self._note_below)
        self.splitterMoved.connect(self._divide_room)
        for signal in (card.reshaped, self.side.folded_changed, self.below.folded_changed):
            signal.connect(self._divide_room)
        self._arranged = Arrangement(())
        self._parts = {
            Part.PLOT: self.plot,
            Part.CARD: card,
            Part.SIDE: self.side,
            Part.BELOW: self.below,
        }
        for signal in (store.view.plot_hidden.changed, store.view.question.changed, store.changed):
            signal.connect(self._arrange)
        card.reshaped.connect(self._follow_result)
        store.view.workspace.changed.connect(self._restore)
        store.view.presenting.changed.connect(self._fold_for_presenting)
        for value in (store.view.maximised, store.view.featured, store.view.presenting):
            value.changed.connect(self._bring_forward)
        store.view.panel_requested.connect(self.open)
        self._arrange()
        self._left.installEventFilter(self)

    def panel(self, name: str) -> QWidget:
        """The widget of a panel, built if need be."""
        if name not in self._built:
            widget = self._built[name] = self.panels[name].build(self._store)
            widget.setAccessibleName(widget.accessibleName() or self.panels[name].title)
            # With a parent, its jobs are found and stopped when the window closes.
            widget.setParent(self._unplaced)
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
        parts = self._ids()
        pointed = [name for name, part in parts if part.isVisible() and part.underMouse()]
        focused = [name for name, part in parts if part.isAncestorOf(self.window().focusWidget())]
        main = CARD_ID if Part.CARD in self._arranged.left else "canvas"
        maximised = self._store.view.maximised
        maximised.set(None if maximised.value else [*pointed, *focused, main][0])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._divide_room()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._finished:
            self._divide_room()  # A banner has taken some of the left column's height.
        return False

    def at(self, place: Place) -> list[Panel]:
        return [panel for panel in self.panels.values() if panel.place is place]

    def _ids(self) -> list[tuple[str | None, QWidget]]:
        docks = ((dock.current, dock) for dock in (self.side, self.below))
        return [("canvas", self.plot), (CARD_ID, self._card), *docks]

    def _restore(self) -> None:
        self._store.view.maximised.set(None)

    def _bring_forward(self) -> None:
        view = self._store.view
        name = view.maximised.value or (view.featured.value if view.presenting.value else None)
        if name in self.panels and self.panels[name].place is not Place.CANVAS:
            self.open(name)
        self._arrange()

    def _arrange(self) -> None:
        old, new = self._arranged, arrangement(self._store, self.panels)
        if new == old:
            return
        if old.right and old.right_share is None and self.isVisible():
            self._widths = self.sizes()
        self._arranged = new
        for column, parts in ((self._left, new.left), (self._right, new.right)):
            for place, part in enumerate(parts):
                if column.indexOf(self._parts[part]) != place:
                    column.insertWidget(place, self._parts[part])
        for part, widget in self._parts.items():
            widget.setVisible(part in new.left + new.right)
        self._right.setVisible(bool(new.right))
        if new.right and self.isVisible():
            self.setSizes(self._widths if new.right_share is None else _split(new.right_share))
        self._divide_room()

    def _fold_for_presenting(self) -> None:
        """Fold the lower dock while presenting, and restore it afterwards."""
        if self._store.view.presenting.value:
            self._reopen = not self.below.folded
        if self._reopen and self.below.folded != self._store.view.presenting.value:
            self.below.toggle()

    def _follow_result(self) -> None:
        """At the desk, unfold the lower dock while the card shows a result."""
        finished = at_desk(self._store.state) and self._card.page is self._card.result
        if finished != self._finished:
            self._finished = finished
            toggle = (
                self.below.folded if finished else self._opened_for_result and not self.below.folded
            )
            # A row that was picked in the dock takes the card, and the dock must stay.
            toggle &= self._store.view.selected.value is None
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
        height, left, right = self.height() - GAP, self._arranged.left, self._arranged.right
        if len(left) == 2:
            room, below = height, max(_LEAST_BELOW, round(height * self._below_share))
            if self._finished:
                room = self._left.height() - GAP
                below = max(_LEAST_BELOW, room - self._card.wanted_height(self._left.width(), room))
            below = min(below, self.below.maximumHeight())
            self._left.setSizes([room - below, below])
        if right == (Part.PLOT, Part.SIDE):
            side = min(round(height * _UNDER_MAP_SHARE), self.side.maximumHeight())
            self._right.setSizes([height - side, side])
        elif right == (Part.CARD, Part.SIDE):
            least = min(_LEAST_UNDER_CARD, self.side.maximumHeight())
            card = min(self._card.wanted_height(self._right.width(), height), height - least)
            self._right.setSizes([card, height - card])


class _Heading(View):
    """The pool's note, above the canvas."""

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


def _split(right_share: float) -> list[int]:
    return [round(10_000 * share) for share in (1 - right_share, right_share)]


def _column(top: QWidget, bottom: QWidget) -> QSplitter:
    column = QSplitter(Qt.Orientation.Vertical)
    _fill(column, top, bottom)
    return column


def _fill(splitter: QSplitter, *widgets: QWidget) -> None:
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(GAP)
    for widget in widgets:
        splitter.addWidget(widget)
