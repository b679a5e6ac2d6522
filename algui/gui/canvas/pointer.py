"""Turns the mouse into selections, edits and gestures, by the tool in hand."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from algui.arrays import Floats
from algui.errors import InputError
from algui.gui.canvas import gestures
from algui.gui.canvas.gestures import Gesture, grain_of, rows_at
from algui.gui.canvas.picture import Picture
from algui.gui.canvas.stage import Stage
from algui.gui.core.store import Store
from algui.gui.core.values import Tool
from algui.session import pool_edits
from algui.session.shapes import place
from algui.views.canvas.placement import PlotKind

DRAG_PIXELS = 4
"""A press that strays less than this is a click."""

_Button = Qt.MouseButton
_Cursor = Qt.CursorShape
_CURSORS = {
    # Over nothing, and over a point.
    Tool.SELECT: (_Cursor.ArrowCursor, _Cursor.PointingHandCursor),
    Tool.ADD: (_Cursor.CrossCursor, _Cursor.OpenHandCursor),
    Tool.MOVE: (_Cursor.ArrowCursor, _Cursor.OpenHandCursor),
    Tool.ERASE: (_Cursor.ArrowCursor, _Cursor.PointingHandCursor),
    Tool.BRUSH: (_Cursor.CrossCursor, _Cursor.CrossCursor),
}


class Pointer(QObject):
    """Watches a stage's mouse. The wheel is left to the stage."""

    def __init__(self, store: Store, stage: Stage) -> None:
        super().__init__(stage)
        self._store, self._stage, self._layers = store, stage, store.view.layers
        self._gesture: Gesture | None = None
        self._button = _Button.NoButton
        self._dragging = self._drafting = False
        stage.viewport().setMouseTracking(True)
        stage.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._store.view.hovered.set(None)
            self._stage.cue(ghost=None)
        if not isinstance(event, QMouseEvent):
            return False
        pixel = np.array([event.position().x(), event.position().y()])
        try:
            if event.type() == QEvent.Type.MouseMove:
                self._move(pixel)
            elif event.type() == QEvent.Type.MouseButtonRelease:
                self._release(event.button())
            else:
                self._press(pixel, event.button())
        except InputError as error:
            self._gesture = None
            self._store.end_gesture()
            self._store.warn(str(error))
        return True

    def _current(self) -> Picture | None:
        """The picture, unless the pool has changed since it was drawn."""
        picture = self._stage.picture
        return picture if picture and picture.scene.state.pool is self._store.state.pool else None

    def _tool(self, picture: Picture) -> Tool:
        editable = picture.layout.editable and not self._store.view.blind
        return self._store.view.tool.value if editable else Tool.SELECT

    def _press(self, pixel: Floats, button: _Button) -> None:
        picture = self._current()
        if self._gesture is not None or picture is None:
            return
        self._stage.setFocus()
        self._gesture = self._choose(picture, pixel, button)
        self._button, self._drafting = button, False
        self._dragging = isinstance(self._gesture, gestures.Spray) or (
            isinstance(self._gesture, gestures.Erase) and picture.pick(pixel) is not None
        )
        if self._dragging:
            self._move(pixel)

    def _choose(self, picture: Picture, pixel: Floats, button: _Button) -> Gesture:
        tool, point = self._tool(picture), picture.pick(pixel)
        where = self._store, self._stage, picture, pixel
        if button == _Button.RightButton and tool is not Tool.SELECT:
            return gestures.Erase(*where)
        if button != _Button.LeftButton:
            return gestures.Pan(*where)
        if self._layers.drawing.value and picture.layout.editable:
            return gestures.Stroke(*where)
        if tool is Tool.ERASE:
            return gestures.Erase(*where)
        if tool is Tool.BRUSH:
            return gestures.Spray(*where)
        if tool is not Tool.SELECT and point is not None:
            return gestures.Move(*where, point)
        return Gesture(*where)

    def _move(self, pixel: Floats) -> None:
        gesture = self._gesture
        if gesture is None:
            self._hover(pixel)
        elif self._drafting and not self._store.in_gesture:
            # Escape, an undo or another edit has ended it, and its rows may be gone.
            self._gesture = None
        elif self._dragging or np.hypot(*(pixel - gesture.start)) >= DRAG_PIXELS:
            self._dragging = True
            self._store.view.hovered.set(None)
            self._stage.cue(ghost=None)
            gesture.move(pixel)
            self._drafting = self._store.in_gesture

    def _release(self, button: _Button) -> None:
        gesture = self._gesture
        if gesture is None or button != self._button:
            return
        self._gesture = None
        self._stage.cue(ghost=None, stroke=None)
        if self._dragging:
            gesture.finish()
        elif type(gesture) in (Gesture, gestures.Move) and self._current() is not None:
            self._click(gesture.picture, gesture.start)
        elif button == _Button.RightButton and gesture.picture.pick(gesture.start) is not None:
            self._explain(gesture.picture)

    def _click(self, picture: Picture, pixel: Floats) -> None:
        store, point = self._store, picture.pick(pixel)
        if point is None and self._tool(picture) is Tool.ADD and picture.area.contains(*pixel):
            position = self._landing(picture, pixel)
            if gestures.holds(store.state.pool.points, position):
                store.say("There is a point there already.")
            else:
                store.apply(lambda state: pool_edits.add_rows(state, [position]))
        elif point is None and self._tool(picture) is not store.view.tool.value:
            self._explain(picture)
        elif point is None or store.view.selected.value in rows_at(store.state.pool, [point]):
            store.view.selected.set(None)
        elif not store.view.blind:
            store.view.selected.set(int(store.state.pool.first_row[point]))

    def _explain(self, picture: Picture) -> None:
        if self._store.view.blind:
            self._store.say("Finish the check before you edit the points.")
        elif picture.layout.editable:
            self._store.say("Select never changes the pool. Choose Erase to remove points.")
        else:
            self._store.say("Only a pool of one or two columns can be edited on the canvas.")

    def _landing(self, picture: Picture, pixel: Floats) -> Floats:
        grain = grain_of(self._store, picture)
        return place(self._store.state.pool, picture.view.position(pixel), grain)

    def _hover(self, pixel: Floats) -> None:
        store, picture = self._store, self._current()
        if picture is None:
            return
        tool, point = self._tool(picture), picture.pick(pixel)
        if tool is Tool.BRUSH:
            point = None
        store.view.hovered.set(None if point is None else int(store.state.pool.first_row[point]))
        drawing = self._layers.drawing.value
        cursor = _Cursor.CrossCursor if drawing else _CURSORS[tool][point is not None]
        self._stage.viewport().setCursor(cursor)
        guided = store.view.snap.value or picture.layout.kind is not PlotKind.PLANE
        ghost = None
        if tool is Tool.ADD and point is None and guided and not drawing:
            with suppress(InputError):
                ghost = tuple(picture.view.pixels(np.r_[self._landing(picture, pixel), 0][:2]))
        spraying = tool is Tool.BRUSH and not drawing and picture.area.contains(*pixel)
        spread = 2 * gestures.BRUSH_PIXELS * spraying
        self._stage.cue(ghost=tuple(pixel) if spraying else ghost, spread=spread)
