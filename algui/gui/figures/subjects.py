"""What figures show: a pool's canvas, a tree, or a widget as it stands."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QPainter, QPen, QRegion
from PySide6.QtWidgets import QGraphicsView, QWidget

from algui.gui.canvas.figure import paint_state
from algui.gui.canvas.pens import saved
from algui.gui.core.theme import Theme
from algui.gui.figures.figure import Figure
from algui.gui.tree.picture import Marks, TreePicture
from algui.gui.tree.view import TreeView
from algui.session.state import State
from algui.views.tree.camera import BORDER, Camera
from algui.views.tree.diagram import NODE_HEIGHT, Diagram

CANVAS_SIZE = 900, 680
_LARGEST_TREE = 12_000
_OVERVIEW_SIZE = 1800, 1200


def canvas_figure(state: State, theme: Theme) -> Figure:
    """All of a pool, with its answers, its shading and its query."""
    area, asked = QRectF(0, 0, *CANVAS_SIZE), state.outcome.query
    return Figure(
        "Canvas", *CANVAS_SIZE, theme.surface, lambda p: paint_state(p, area, state, theme, asked)
    )


def tree_figure(diagram: Diagram, theme: Theme, current: int, name: str = "Query tree") -> Figure:
    """All of a tree: with every node in full, unless no page would hold that."""
    natural = diagram.right - diagram.left, (diagram.levels - 1) * diagram.pitch + NODE_HEIGHT
    width, height = (math.ceil((side + 2 * BORDER) * theme.scale) + 1 for side in natural)
    if max(width, height) > _LARGEST_TREE:
        width, height = min(width, _OVERVIEW_SIZE[0]), min(height, _OVERVIEW_SIZE[1])
    camera = Camera(diagram, width, height, theme.scale).overview()
    return Figure(
        name, width, height, theme.surface, TreePicture(camera, theme, Marks(current)).paint
    )


def widget_figure(widget: QWidget, theme: Theme, name: str) -> Figure:
    """A widget just as it is on screen, but in vectors."""

    def paint(painter: QPainter) -> None:
        with _exporting(widget, painter):
            if isinstance(widget, pg.GraphicsView):
                # The scene alone, without the buttons that lie on the view.
                QGraphicsView.render(widget, painter, QRectF(widget.rect()), widget.rect())
            else:
                _render_clipped(widget, painter, QPoint(), widget.rect())

    background = theme.window if widget.isWindow() else theme.surface
    return Figure(name, widget.width(), widget.height(), background, paint, of_widget=True)


def figures_in(window: QWidget, theme: Theme) -> list[Figure]:
    """The plots and trees that are visible, and widgets whose property "figure" is true.

    The largest on screen comes first.
    """
    figures = []
    for widget in sorted(window.findChildren(QWidget), key=lambda w: -w.width() * w.height()):
        name = widget.accessibleName() or "Plot"
        if not widget.isVisible() or widget.size().isEmpty():
            continue
        if isinstance(widget, TreeView) and widget.diagram:
            figures.append(tree_figure(widget.diagram, theme, widget.marks.current, name))
        elif isinstance(widget, pg.GraphicsView) or widget.property("figure"):
            figures.append(widget_figure(widget, theme, name))
    return figures


def _render_clipped(widget: QWidget, painter: QPainter, corner: QPoint, within: QRect) -> None:
    """A widget and its children, each cut to its place. In vectors, Qt lets them spill over."""
    shown = within.intersected(widget.rect().translated(corner))
    if shown.isEmpty():
        return
    with saved(painter):
        painter.setClipRect(shown)
        painter.translate(corner)
        QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            _render_clipped(child, painter, corner + child.pos(), shown)


@contextmanager
def _exporting(widget: QWidget, painter: QPainter) -> Iterator[None]:
    """Have pyqtgraph draw shapes, in place of the sprites and backgrounds that it caches."""
    views = [v for v in (widget, *widget.findChildren(QWidget)) if isinstance(v, pg.GraphicsView)]
    with ExitStack() as afterwards:
        for view in views:
            afterwards.callback(view.setCacheMode, view.cacheMode())
            view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        for item in (item for view in views for item in view.scene().items()):
            if hasattr(item, "setExportMode"):
                afterwards.callback(item.setExportMode, False)
                item.setExportMode(True, {"antialias": True, "painter": painter})
            if isinstance(item, pg.PlotCurveItem) and (pen := item.opts["pen"]):
                # A curve's width is in the device's pixels, of which a sharp picture has more.
                afterwards.callback(item.setPen, pen)
                wider = QPen(pen)
                wider.setWidthF(pen.widthF() * painter.device().devicePixelRatioF())
                item.setPen(wider)
        yield
