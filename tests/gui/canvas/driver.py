"""Drives a canvas as a person would, and reads its pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algui.gui.canvas.canvas import Canvas
from algui.pools.pool import Pool
from algui.session import edits
from algui.session.state import State

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def answered(source, *answers):
    state = State(source if isinstance(source, Pool) else Pool(source))
    for row, positive in answers:
        state = edits.answer(state, row, positive)
    return state


def hover(widget, pixel):
    """Unlike ``QTest.mouseMove``, this reaches the widget even where windows overlap."""
    none, at = Qt.MouseButton.NoButton, QPointF(pixel)
    keys = Qt.KeyboardModifier.NoModifier
    move = QMouseEvent(QEvent.Type.MouseMove, at, widget.mapToGlobal(at), none, none, keys)
    QApplication.sendEvent(widget, move)


def nearest(color, *choices):
    """Which of some colours a pixel is most like."""
    rgb = np.array([QColor(each).getRgb() for each in (color, *choices)])
    return choices[((rgb[1:] - rgb[0]) ** 2).sum(axis=1).argmin()]


@dataclass
class Driver:
    """It is also the host that actions need."""

    canvas: Canvas

    @property
    def store(self):
        return self.canvas.store

    @property
    def picture(self):
        return self.canvas.stage.picture

    @property
    def surface(self):
        return self.canvas.stage.viewport()

    @property
    def coordinates(self):
        return self.store.state.pool.coordinates

    def panel(self, name):
        return self.canvas

    def window(self):
        return self.canvas

    def at(self, x, y):
        return QPoint(*np.round(self.picture.view.pixels(np.array([x, y], float))).astype(int))

    def point(self, point):
        return self.at(*self.picture.layout.points[point])

    def click(self, pixel, button=LEFT):
        QTest.mouseClick(self.surface, button, pos=pixel)

    def hover(self, pixel):
        QTest.mouseMove(self.surface, pixel)

    def drag(self, start, end, *, release=True):
        QTest.mousePress(self.surface, LEFT, pos=start)
        for share in (0.3, 0.6, 1):
            self.hover(start + (end - start) * share)
        if release:
            self.release(end)

    def release(self, pixel):
        QTest.mouseRelease(self.surface, LEFT, pos=pixel)

    def image(self):
        return self.canvas.grab().toImage()

    def color(self, pixel):
        return self.image().pixelColor(pixel).name()
