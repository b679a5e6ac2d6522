"""The pyqtgraph view that shows a picture, pans it and zooms it."""

from collections.abc import Callable
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPaintEngine, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from algui.arrays import Floats
from algui.gui.canvas.figure import fitted_view, picture_of
from algui.gui.canvas.frames import Frames
from algui.gui.canvas.picture import Cues, Picture, Style
from algui.views.canvas.placement import Placement, PlotKind
from algui.views.canvas.scene import Scene
from algui.views.canvas.viewport import UNIT_BOX, Viewport

_CLOSEST, _FARTHEST = 1e-9, 100
_TURN_PER_PIXEL = 0.008


class _Backdrop(pg.GraphicsObject):  # type: ignore[misc]
    """The one item, as large as the view."""

    def __init__(self, paint: Callable[[QPainter, bool], None]) -> None:
        super().__init__()
        self._paint, self._rect = paint, QRectF()

    def cover(self, rect: QRectF) -> None:
        self.prepareGeometryChange()
        self._rect = rect

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        self._paint(painter, raster and widget is not None)


class Stage(pg.GraphicsView):  # type: ignore[misc]
    """Its ``ViewBox`` is the camera. That works in the unit coordinates of the fitted view, so
    neither the pool's scale nor the window's shape ever reaches it.
    """

    moved = Signal()
    """Another part of the plane is in view."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self._shown: tuple[Scene, Placement, Style] | None = None
        self._fitted: Placement | None = None
        self._home: Viewport | None = None
        self._picture: Picture | None = None
        self._frames = Frames(self)
        self.cues = Cues()
        self._camera = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self._camera.setLimits(
            minXRange=_CLOSEST, minYRange=_CLOSEST, maxXRange=_FARTHEST, maxYRange=_FARTHEST
        )
        self._sheet = _Backdrop(self._paint)
        self.setCentralItem(self._camera)
        self.addItem(self._sheet)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._camera.sigRangeChanged.connect(self._move)
        self._frames.ready.connect(self.viewport().update)
        self.fit()

    @property
    def picture(self) -> Picture | None:
        """What is on screen."""
        if self._picture is None and self._shown is not None:
            scene, layout, style = self._shown
            self._fitted = self._fitted or layout
            # Only a matrix's fitted view depends on the answers.
            if self._home is None or layout.kind is PlotKind.MATRIX:
                size = self.width(), self.height()
                self._home = fitted_view(scene, self._fitted, size, style.theme)
            self._picture = picture_of(scene, layout, self._home.part(self._range), style)
        return self._picture

    @property
    def at_home(self) -> bool:
        """Whether the view has been neither panned nor zoomed since it was fitted."""
        return self._range == UNIT_BOX

    def show_scene(self, scene: Scene, layout: Placement, style: Style) -> None:
        """Show another scene. The view stays where it is, so that edits do not move it."""
        if self._shown and self._shown[2].theme != style.theme:
            self._home = None
        self._shown = scene, layout, style
        self._camera.setMouseEnabled(True, layout.kind is not PlotKind.LINE)
        self._redraw()

    def show_nothing(self) -> None:
        """Stay blank until the next scene."""
        self._shown = self._fitted = self._home = None
        self._redraw()

    def cue(self, **changes: object) -> None:
        """Change fields of the ``Cues``."""
        cues = replace(self.cues, **changes)  # type: ignore[arg-type]
        if cues != self.cues:
            self.cues = cues
            self._sheet.update()

    def fit(self) -> None:
        """Show the whole pool."""
        self._fitted = self._home = None
        self._camera.setRange(xRange=(-1, 1), yRange=(-1, 1))
        self._move()

    def zoom(self, factor: float) -> None:
        """Magnify the middle of the view."""
        across, up = (1 / factor if free else 1 for free in self._camera.mouseEnabled())
        self._camera.scaleBy((across, up))

    def pan(self, pixels: Floats) -> None:
        """Slide the picture."""
        left, bottom, right, top = self._range
        x, y = pixels * self._camera.mouseEnabled() / (-self.width(), self.height())
        self._camera.translateBy((x * (right - left), y * (top - bottom)))

    def drag(self, pixels: Floats) -> None:
        """Turn a cube, or pan any other picture."""
        if self._shown is None or self._shown[1].cube is None:
            self.pan(pixels)
            return
        scene, layout, style = self._shown
        self.show_scene(scene, layout.turned(*(pixels * _TURN_PER_PIXEL)), style)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph also calls this while the view is being built.
            self._home = None
            self._sheet.cover(QRectF(self.rect()))
            self._move()

    @property
    def _range(self) -> tuple[float, float, float, float]:
        (left, right), (bottom, top) = self._camera.viewRange()
        return left, bottom, right, top

    def _move(self) -> None:
        self._redraw()
        self.moved.emit()

    def _redraw(self) -> None:
        self._picture = None
        self._sheet.update()

    def _paint(self, painter: QPainter, on_screen: bool) -> None:
        picture, ratio = self.picture, self.devicePixelRatioF()
        if picture is None:
            return
        if not on_screen or painter.deviceTransform().m11() != ratio:
            picture = replace(picture, style=replace(picture.style, hatched=True))
            picture.paint(painter)
            picture.paint_cues(painter, Cues(asked=self.cues.asked))
            return
        self._frames.paint(painter, picture, self.cues, ratio)
