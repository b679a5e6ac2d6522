"""Chooses the picture that suits a pool, and paints one without a window."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from algui.gui.canvas import matrix, pens, scatter
from algui.gui.canvas.class_map import ClassMap
from algui.gui.canvas.picture import Cues, Picture, Style
from algui.gui.core.applies import is_smooth
from algui.gui.core.theme import Theme
from algui.session.state import State
from algui.views.canvas.map_layout import arrange_map
from algui.views.canvas.map_scene import MapScene, map_scene
from algui.views.canvas.placement import Placement, PlotKind, lay_out
from algui.views.canvas.scene import Scene, scene_of, with_lines
from algui.views.canvas.viewport import Pair, Viewport
from algui.workers import Reporter


def fitted_view(scene: Scene, layout: Placement, size: Pair, theme: Theme) -> Viewport:
    """The view of the whole layout."""
    if layout.kind is PlotKind.MATRIX:
        return matrix.fitted_view(scene, size, theme)
    return scatter.fitted_view(layout, size, theme)


def picture_of(scene: Scene, layout: Placement, view: Viewport, style: Style) -> Picture:
    if isinstance(scene, MapScene):
        return ClassMap(scene, layout, view, style)
    kind = matrix.Matrix if layout.kind is PlotKind.MATRIX else scatter.Scatter
    return kind(scene, layout, view, style)


def paint_state(
    painter: QPainter, rect: QRectF, state: State, theme: Theme, asked: int | None
) -> None:
    """Paint the whole pool of a state, with a ring round a row. Any thread may do so."""
    scene: Scene
    if is_smooth(state):
        layout = arrange_map(state.pool, Reporter(lambda message: None))
        scene = map_scene(state, layout, asked)
    else:
        layout = lay_out(state.pool)
        scene = with_lines(scene_of(state, layout), layout)
    view = fitted_view(scene, layout, (rect.width(), rect.height()), theme)
    picture = picture_of(scene, layout, view, Style(theme, hatched=True))
    with pens.saved(painter):
        painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
        painter.translate(rect.topLeft())
        picture.paint(painter)
        picture.paint_cues(painter, Cues(asked))
