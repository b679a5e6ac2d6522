"""A tree view that lights points, previews version spaces, and can move the run to a node."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHelpEvent, QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from algui.gui.core.jobs import Job
from algui.gui.core.prefetch import warm
from algui.gui.core.store import Store
from algui.gui.kit.widgets import plain_tip
from algui.gui.tree.view import TreeView
from algui.search.tree import NONE
from algui.session.state import State
from algui.views.tree.diagram import NodeKind
from algui.views.tree.explored import state_at, steps_of
from algui.views.tree.tooltips import describe_node

KEYS = (
    "Arrows move from node to node, Enter goes there, Backspace folds, Home returns, + and − zoom."
)
_Key = Qt.Key
_ALWAYS = (_Key.Key_Up, _Key.Key_Down, _Key.Key_Home, _Key.Key_Plus, _Key.Key_Equal, _Key.Key_Minus)
_WHILE_PICKED = (
    *(_Key.Key_Left, _Key.Key_Right, _Key.Key_Return, _Key.Key_Enter),
    *(_Key.Key_Escape, _Key.Key_Backspace),
)


class TreeBrowser(TreeView):
    """An interactive tree view. Its owner marks it stale while it shows another pool's tree.

    Left and Right move through the tree only while a node is picked. Otherwise they answer.
    """

    picked = Signal()
    """``marks.picked`` has changed."""
    open_requested = Signal(int)
    fold_requested = Signal(int)

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store, name)
        self._preview: State | None = None
        self._lit: int | None = None
        self._job = Job(self)
        self._job.done.connect(self._show_preview)
        self._job.failed.connect(store.warn)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        store.changed.connect(self.release)
        store.view.preview.changed.connect(self._give_way)

    def pick(self, node: int) -> None:
        """Preview a node's version space. The run stays as it is."""
        diagram, state = self.diagram, self.store.state
        assert diagram is not None
        self.mark(picked=node)
        self.setAccessibleDescription(f"{describe_node(diagram, node, state)}\n{KEYS}")
        self.look(lambda camera: camera.showing(max(0, self.marks.picked)))
        if not diagram.of_classes:
            path = diagram.path(node)
            self._job.start(lambda report: warm(state_at(state, path)))
            self._job.wait(self.store.patience)
        self.picked.emit()

    def release(self) -> None:
        """End the preview."""
        self._job.cancel()
        self._show_preview(None)
        if self.marks.picked != NONE:
            self.stay()
            self.mark(picked=NONE)
        self.picked.emit()

    def way(self) -> str:
        """The words for going to the picked node; none if there is nowhere to go."""
        if self.diagram is None or self.diagram.of_classes or self.marks.picked == NONE:
            return ""
        path, steps = self.diagram.path(self.marks.picked), steps_of(self.store.state)
        if path == steps or self.diagram.count[self.marks.picked] == 0:
            return ""
        return "Go back here" if path == steps[: len(path)] else "Continue from here"

    def go(self) -> None:
        """Make the picked node's answers the run's, as one undo step."""
        if self.diagram and self.way():
            path = self.diagram.path(self.marks.picked)
            if self.store.apply(lambda state: state_at(state, path)):
                self.store.say("The answers are now those of that node. Undo brings yours back.")

    def click(self, place: QPointF) -> None:
        node = self._node_at(place)
        if node == NONE:
            self.release()
        else:
            self.pick(node)
            self._open(node)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(self._takes(event))
            return event.isAccepted()
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            self._show_tip(event)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._takes(event):
            event.ignore()
            return
        match key := _Key(event.key()):
            case _Key.Key_Plus | _Key.Key_Equal | _Key.Key_Minus:
                self.zoom(1 / 1.4 if key == _Key.Key_Minus else 1.4)
            case _Key.Key_Return | _Key.Key_Enter:
                self.go()
            case _Key.Key_Backspace:
                self.fold_requested.emit(self.marks.picked)
            case _Key.Key_Escape | _Key.Key_Home:
                self.release()
                self.look_at_current()
            case _:
                self._walk(key)

    def focusInEvent(self, event: QFocusEvent) -> None:
        tabbed = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if (
            event.reason() in tabbed
            and self.diagram
            and not self.stale
            and self.marks.picked == NONE
        ):
            self.pick(max(0, self.marks.current))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.marks.picked == self.marks.current:
            self.release()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            self._hover(self._node_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(NONE)

    def hideEvent(self, event: QHideEvent) -> None:
        self._hover(NONE)
        self.release()

    def _node_at(self, place: QPointF) -> int:
        picture = self.picture()
        return picture.node_at(place) if picture and not self.stale else NONE

    def _hover(self, node: int) -> None:
        row = NONE if self.diagram is None or node == NONE else int(self.diagram.row[node])
        if row != NONE:
            self.store.view.hovered.set(row)
        elif self._lit == self.store.view.hovered.value:
            self.store.view.hovered.set(None)
        self._lit = None if row == NONE else row
        self.setCursor(
            Qt.CursorShape.ArrowCursor if node == NONE else Qt.CursorShape.PointingHandCursor
        )
        if node != self.marks.hovered:
            self.mark(hovered=node)

    def _show_tip(self, event: QHelpEvent) -> None:
        node, picture = self._node_at(QPointF(event.pos())), self.picture()
        if picture is None or self.diagram is None or node == NONE:
            QToolTip.hideText()
            return
        text = plain_tip(describe_node(self.diagram, node, self.store.state))
        QToolTip.showText(event.globalPos(), text, self, picture.box(node).toAlignedRect())

    def _takes(self, event: QKeyEvent) -> bool:
        held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        if self.diagram is None or self.stale or event.modifiers() & held:
            return False
        return event.key() in _ALWAYS + (_WHILE_PICKED if self.marks.picked != NONE else ())

    def _walk(self, key: Qt.Key) -> None:
        diagram, node = self.diagram, self.marks.picked
        assert diagram is not None
        if node == NONE:
            node = max(0, self.marks.current)
        if key == _Key.Key_Up:
            node = max(0, int(diagram.parent[node]))
        elif key != _Key.Key_Down:
            beside = node + (1 if key == _Key.Key_Right else -1)
            node = (
                beside if beside in np.flatnonzero(diagram.depth == diagram.depth[node]) else node
            )
        elif children := diagram.children(node):
            taken = diagram.ancestry(max(0, self.marks.current))
            node = next((child for child in children if child in taken), children[0])
        self.pick(node)
        if key == _Key.Key_Down:
            self._open(node)

    def _open(self, node: int) -> None:
        if self.diagram and self.diagram.kind[node] == NodeKind.STUB:
            self.open_requested.emit(node)

    def _show_preview(self, state: State | None) -> None:
        old, self._preview = self._preview, None if state is self.store.state else state
        if state is not None or self.store.view.preview.value is old:
            self.store.view.preview.set(self._preview)

    def _give_way(self) -> None:
        """Someone else has ended or replaced the preview."""
        if self.store.view.preview.value is not self._preview:
            self._preview = None
            self.release()
