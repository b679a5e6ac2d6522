"""The dual view: each point is a great circle, and each labeling a cell between the circles."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from algui.arrays import Bools
from algui.gui.canvas import pens
from algui.gui.canvas.pointer import DRAG_PIXELS
from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Panel, Place
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.widgets import GAP, View, hbox, label, set_tip, vbox
from algui.gui.panels.labelings import LIVE_POINTS
from algui.gui.teach.dual_picture import Globe
from algui.views.dual import Dual, SphereCamera
from algui.views.wording import counted

_FLIGHT_MS = 450
_KEY_PIXELS = 24
_TURNS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOMS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


class Sphere(QWidget):
    """The widget that shows the sphere. Drag or arrows turn it; the wheel, plus and minus zoom."""

    def __init__(self, store: Store) -> None:
        super().__init__(accessibleName="Sphere of separators", mouseTracking=True)
        self.setProperty("figure", True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        # A click must leave the arrow keys to the card.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.dual: Dual | None = None
        self.camera = SphereCamera.whole()
        self._store, self._highlighter = store, store.view.highlighter
        self._grip: QPointF | None = None
        self._turned = False
        self._route = self.camera, self.camera
        self._flight = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_FLIGHT_MS)
        self._flight.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._flight.valueChanged.connect(self._fly)
        for value in (store.view.highlight, store.view.hovered, store.view.question):
            value.changed.connect(self.update)

    @property
    def globe(self) -> Globe | None:
        """What is on screen."""
        theme = self._store.view.theme.value
        return Globe(self.dual, self.camera, QRectF(self.rect()), theme) if self.dual else None

    def follow(self) -> None:
        """Turn and zoom until the version space fills the view."""
        if self.dual is not None:
            self._flight.stop()
            self._route = self.camera, self.dual.best_view(self.camera)
            if self._store.patience is None or self._store.in_gesture:
                self._fly(1)
            else:
                self._flight.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        store, globe = self._store, self.globe
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(store.view.theme.value.surface))
            if globe is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            globe.paint(painter)
            if globe.dual.pool is store.state.pool:
                self._paint_links(painter, globe)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._turned = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            self._highlighter.hover(self._labeling_at(event.position()))
        elif self._turned or (event.position() - self._grip).manhattanLength() >= DRAG_PIXELS:
            self._turn(event.position() - self._grip)
            self._grip, self._turned = event.position(), True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        if not self._turned and (labeling := self._labeling_at(event.position())) is not None:
            self._highlighter.toggle(labeling)

    def leaveEvent(self, event: QEvent) -> None:
        self._highlighter.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._steer(self.camera.zoomed(1.002 ** event.angleDelta().y()))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.key() not in (*_TURNS, *_ZOOMS):
            return super().event(event)
        event.accept()  # While the sphere has the focus, the arrow keys turn it and do not answer.
        if event.type() == QEvent.Type.KeyPress:
            key = Qt.Key(event.key())
            self._turn(QPointF(*_TURNS.get(key, (0, 0))) * _KEY_PIXELS)
            self._steer(self.camera.zoomed(_ZOOMS.get(key, 1)))
        return True

    def _paint_links(self, painter: QPainter, globe: Globe) -> None:
        """What the other views point at."""
        store, point_of_row = self._store, globe.dual.pool.point_of_row
        labeling, question = store.view.highlight.value, store.view.question.value
        if labeling is not None and (cell := globe.dual.cells.find(labeling)) is not None:
            globe.paint_cell(painter, cell)
        if (hovered := store.view.hovered.value) is not None:
            globe.paint_circle(painter, point_of_row[hovered], pens.pen(globe.theme.text, 2))
        if question is not None and store.view.preview.value is None:
            globe.paint_question(painter, question.row)

    def _labeling_at(self, pixel: QPointF) -> Bools | None:
        globe = self.globe
        if globe is None or globe.dual.pool is not self._store.state.pool:
            return None
        separator = globe.separator_at(pixel)
        cell = None if separator is None else globe.dual.cells.cell_at(separator)
        return None if cell is None else globe.dual.cells.labelings[cell]

    def _turn(self, pixels: QPointF) -> None:
        if globe := self.globe:
            step = np.array([-pixels.x(), pixels.y(), globe.radius])
            self._steer(self.camera.facing(self.camera.axes @ step))

    def _steer(self, camera: SphereCamera) -> None:
        self._flight.stop()
        self.camera = camera
        self.update()

    def _fly(self, share: float) -> None:
        start, end = self._route
        self.camera = start.facing(end.axes[:, 2], share).zoomed((end.zoom / start.zoom) ** share)
        self.update()


class DualPanel(View):
    """The sphere, over a line that says what it shows."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sphere, self.note = Sphere(store), label(role="muted", wrap=True)
        self.following = QCheckBox("Follow")
        self.following.setChecked(True)
        self.following.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        set_tip(self.following, "Turn and zoom to the version space after each answer")
        self.following.toggled.connect(self._follow)
        self.note.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setLayout(vbox(self.sphere, hbox(self.note, self.following), margin=GAP, gap=4))
        self._job = Job(self)
        self._job.done.connect(self._show)
        self._job.failed.connect(self._refuse)
        self._followed: Dual | None = None
        self.watch(store.view.preview.changed, store.view.check.changed)

    def refresh(self) -> None:
        state, earlier = self.store.view.shown, self.sphere.dual
        if self.store.view.blind:
            self._job.cancel()
            self._refuse("The sphere is hidden during spot checks.")
        elif not self.store.in_gesture or len(state.pool.points) <= LIVE_POINTS:
            self._job.start(lambda report: Dual.of(state, earlier))
            self._job.wait(self.store.patience and self.store.patience / 4)

    def _show(self, dual: Dual) -> None:
        self.sphere.dual, store, earlier = dual, self.store, self._followed
        cells, left = counted(len(dual.cells), "cell"), np.count_nonzero(dual.fitting)
        self.note.setText(
            f"{left:,} of {cells} left. Each is a labeling."
            if dual.answers
            else f"Each circle is a point, and each of the {cells} a labeling. Drag to turn."
        )
        self.following.show()
        self.sphere.update()
        # A hover over an answer shows its cut where the eye already is.
        if store.view.preview.value not in (store.view.outlook.value or ()):
            self._followed = dual
            moved = earlier is None or (dual.answers and earlier.pool is not dual.pool)
            if moved or (earlier and earlier.answers != dual.answers):
                self._follow()

    def _refuse(self, reason: str) -> None:
        self.sphere.dual = self._followed = None
        self.note.setText(reason)
        self.following.hide()
        self.sphere.update()

    def _follow(self) -> None:
        if self.following.isChecked():
            self.sphere.follow()


ENTRIES = (
    Panel("dual", "Dual view", DualPanel, Place.SIDE, (Workspace.TEACH,), 20, has_labelings),
)
