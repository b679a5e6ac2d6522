"""Caches the painted picture, so that hovering is cheap, and paints a slow one in a thread."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QRectF, QSizeF, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from algui.gui.canvas import pens
from algui.gui.canvas.picture import Cues, Picture
from algui.gui.core.jobs import Job

HEAVY_POINTS = 100_000


@dataclass(frozen=True, eq=False)
class _Frame:
    picture: Picture
    image: QImage

    @classmethod
    def of(cls, picture: Picture, ratio: float) -> "_Frame":
        image = QImage((QSizeF(*picture.view.size) * ratio).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        with QPainter(image) as painter:
            picture.paint(painter)
        return cls(picture, image)

    def stands_in_for(self, picture: Picture) -> bool:
        """Whether it may show a moment longer: it has the same rows, and gives nothing away."""
        old, new = self.picture.scene, picture.scene
        return old.state.pool is new.state.pool and old.blind == new.blind


class Frames(QObject):
    """While a heavy picture is being painted, the last one follows the view in its place."""

    ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._frame: _Frame | None = None
        self._job = Job(self)
        self._job.done.connect(self._arrive)

    def paint(self, painter: QPainter, picture: Picture, cues: Cues, ratio: float) -> None:
        frame = self._frame
        if frame is None or (frame.picture, frame.image.devicePixelRatio()) != (picture, ratio):
            if frame and len(picture.scene.marks) > HEAVY_POINTS and frame.stands_in_for(picture):
                # Starting afresh at every step of a pan would never finish a frame.
                if not self._job.running:
                    self._job.start(lambda report: _Frame.of(picture, ratio))
                _paint_moved(painter, frame, picture, cues)
                return
            self._job.cancel()
            self._frame = frame = _Frame.of(picture, ratio)
        painter.drawImage(0, 0, frame.image)
        picture.paint_cues(painter, cues)

    def _arrive(self, frame: _Frame) -> None:
        self._frame = frame
        self.ready.emit()


def _paint_moved(painter: QPainter, frame: _Frame, picture: Picture, cues: Cues) -> None:
    old, surface = frame.picture, QColor(picture.theme.surface)
    painter.fillRect(QRectF(0, 0, *picture.view.size), surface)
    painter.drawImage(0, 0, frame.image)
    with pens.saved(painter):
        if old.view != picture.view:
            painter.setClipRect(picture.area)
            painter.fillRect(picture.area, surface)
            across, up = np.divide(old.view.pixel, picture.view.pixel).tolist()
            x, y = picture.view.pixels(old.view.position(np.zeros(2))).tolist()
            painter.setTransform(QTransform(across, 0, 0, up, x, y), combine=True)
            ratio = frame.image.devicePixelRatio()
            source = QRectF(old.area.topLeft() * ratio, old.area.size() * ratio)
            painter.drawImage(old.area, frame.image, source)
        old.paint_cues(painter, cues)
