"""Small pictures of pools that are not on the canvas."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from algui.gui.canvas import pens
from algui.gui.core.store import Store
from algui.gui.core.theme import Theme
from algui.pools.pool import Pool
from algui.views.canvas.placement import lay_out
from algui.views.canvas.viewport import Viewport
from algui.views.wording import counted

_MOST_DOTS = 2_000
_ICON_DENSITY = 2


def paint_pool(painter: QPainter, theme: Theme, pool: Pool, width: int, height: int) -> None:
    """A pool's points as dots, or a sample of them. A table has only its size to show."""
    if pool.table is not None:
        painter.setPen(QColor(theme.muted))
        text = f"A table of\n{counted(len(pool.table), 'labeling')}\nby {len(pool):,} queries"
        painter.drawText(QRectF(0, 0, width, height), pens.CENTRE, text)
        return
    count, side = len(pool), min(width, height)
    rows = np.random.default_rng(0).choice(count, min(count, _MOST_DOTS), replace=False)
    layout = lay_out(pool.replace(pool.coordinates[rows], items=None))
    view = Viewport.fitting(layout.box, (width, height), (side / 8,) * 4, equal=layout.equal)
    radius = float(np.clip(0.15 * side / math.sqrt(len(rows) or 1), 0.8, theme.px(4)))
    painter.setPen(pens.NO_PEN)
    painter.setBrush(QColor(theme.accent))
    for x, y in view.pixels(layout.points).tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def tile_icon(theme: Theme, side: int, paint: Callable[[QPainter], None]) -> QIcon:
    """A square picture as an icon, which a selection does not tint."""
    pixmap = QPixmap(_ICON_DENSITY * side, _ICON_DENSITY * side)
    pixmap.setDevicePixelRatio(_ICON_DENSITY)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        _paint_tile(painter, theme, QRectF(0, 0, side, side))
        # Only where the tile is, so that the corners stay round.
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        paint(painter)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


class Sketch(QWidget):
    """Shows one pool, or an empty tile."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__()
        self.pool: Pool | None = None
        self._store = store
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(64, 64)
        store.view.theme.changed.connect(self.update)

    def show_pool(self, pool: Pool | None) -> None:
        self.pool = pool
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(160, 120)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._store.view.theme.value
        with QPainter(self) as painter:
            _paint_tile(painter, theme, QRectF(self.rect()))
            if self.pool is not None:
                paint_pool(painter, theme, self.pool, self.width(), self.height())


def _paint_tile(painter: QPainter, theme: Theme, rect: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pens.NO_PEN)
    painter.setBrush(QColor(theme.raised))
    painter.drawRoundedRect(rect, 8, 8)
