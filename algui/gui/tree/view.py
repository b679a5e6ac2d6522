"""A widget that shows a diagram, pans and zooms, and glides from one diagram to the next."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QPointF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from algui.arrays import Indices
from algui.gui.core.store import Store
from algui.gui.tree.picture import Marks, TreePicture
from algui.search.tree import NONE
from algui.views.tree.camera import Camera
from algui.views.tree.diagram import Diagram
from algui.views.tree.motion import Motion

GLIDE_MS = 260


class TreeView(QWidget):
    """Shows a diagram. Drag pans; the wheel scrolls, or zooms with Ctrl or if ``wheel_zooms``."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__()
        self.store = store
        self.marks = Marks()
        self.wheel_zooms = False
        self.stale = False
        self.camera: Camera | None = None
        """Where the view is, or is gliding to. None without a diagram."""
        self._aim: Callable[[Camera], Camera] = Camera.clamped
        self._departure: tuple[Camera, Motion | None] | None = None
        self._grip: QPointF | None = None
        self._dragged = False
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._step)
        self.setAccessibleName(name)
        self.setMinimumSize(160, 110)
        store.view.theme.changed.connect(self._refit)
        store.view.presenting.changed.connect(self._refit)

    @property
    def diagram(self) -> Diagram | None:
        return self.camera.diagram if self.camera else None

    @property
    def gliding(self) -> bool:
        return self._departure is not None

    def show_diagram(
        self, diagram: Diagram | None, current: int = NONE, origins: Indices | None = None
    ) -> None:
        """Replace the diagram. ``origins`` tells which old node each new one was, or ``NONE``.

        With origins, the nodes glide to their places, and new ones grow out of their parents.
        """
        camera, motion = self._now() if self.camera else (None, None)
        self.finish_glide()
        if diagram is None or camera is None or origins is None:
            self.camera = Camera(diagram, self.width(), self.height()) if diagram else None
            self.marks = Marks(current)
            self._refit()
            return
        assert self.camera is not None
        place = {old: new for new, old in enumerate(origins.tolist()) if old != NONE}
        self.marks = Marks(current, picked=place.get(self.marks.picked, NONE))
        start = (motion or Motion.at_rest(camera.diagram)).into(diagram, origins)
        self.camera = self._aim(replace(self.camera, diagram=diagram))
        self._depart(replace(camera, diagram=diagram), start)

    def set_stale(self, stale: bool) -> None:
        """Fade a diagram that is out of date. Disabling the view would pass the focus on."""
        self.stale = stale
        self.update()

    def mark(self, **nodes: int) -> None:
        """Change fields of the ``Marks``."""
        self.marks = replace(self.marks, **nodes)
        self.update()

    def look(self, aim: Callable[[Camera], Camera], *, glide: bool = True) -> None:
        """Move the camera, and keep it so aimed through changes of size until it is moved again."""
        self._aim = aim
        if self.camera:
            if glide:
                self._depart(*self._now())
            self.camera = aim(self.camera)
            self.update()

    def stay(self) -> None:
        """Leave the camera where it is, whatever it was aimed at."""
        self._aim = Camera.clamped

    def look_at_current(self, *, glide: bool = True) -> None:
        self.look(self._on_current, glide=glide)

    def _on_current(self, camera: Camera) -> Camera:
        view, node = self.store.view, max(0, self.marks.current)
        camera = replace(camera, scale=view.theme.value.scale, closeness=1.0)
        return camera.from_root(node) if view.presenting.value else camera.on(node)

    def zoom(self, factor: float, at: QPointF | None = None) -> None:
        place = at or QPointF(self.rect().center())
        self._steer(lambda camera: camera.zoomed(factor, place.x(), place.y()))

    def finish_glide(self) -> None:
        self._glide.stop()
        self._departure = None
        self.update()

    def picture(self) -> TreePicture | None:
        """What is on screen at this moment."""
        if self.camera is None:
            return None
        camera, motion = self._now()
        return TreePicture(camera, self.store.view.theme.value, self.marks, motion)

    def click(self, place: QPointF) -> None:
        """Called for a press and release of the left button that was no drag."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.store.view.theme.value.surface))
            if picture := self.picture():
                painter.setOpacity(0.55 if self.stale else 1)
                picture.paint(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None or not event.buttons():
            return
        moved = event.position() - self._grip
        if self._dragged or moved.manhattanLength() >= QApplication.startDragDistance() / 2:
            self._grip, self._dragged = event.position(), True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._steer(lambda camera: camera.panned(moved.x(), moved.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        if self._dragged:
            self.unsetCursor()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.click(event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        zooms = self.wheel_zooms or event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if zooms and abs(turn.y()) > abs(turn.x()):
            self.zoom(1.4 ** (turn.y() / 120), event.position())
        else:
            moved = turn / 2 if event.pixelDelta().isNull() else event.pixelDelta()
            self._steer(lambda camera: camera.panned(moved.x(), moved.y()))

    def _steer(self, move: Callable[[Camera], Camera]) -> None:
        """Move at once, from wherever a glide has come to."""
        if self.camera:
            self.camera = move(self._now()[0])
            self.stay()
            self.finish_glide()

    def _refit(self) -> None:
        if self.camera:
            scale = self.store.view.theme.value.scale
            sized = replace(self.camera, width=self.width(), height=self.height(), scale=scale)
            self.camera = self._aim(sized)
        self.update()

    def _depart(self, camera: Camera, motion: Motion | None) -> None:
        self._glide.stop()
        self._glide.start()
        self._departure = camera, motion

    def _step(self, part: float) -> None:
        if part == 1:
            self._departure = None
        self.update()

    def _now(self) -> tuple[Camera, Motion | None]:
        assert self.camera is not None
        if self._departure is None:
            return self.camera, None
        (camera, start), part = self._departure, self._glide.currentValue()
        motion = start and start.towards(self.camera.diagram, part)
        return camera.towards(self.camera, part), motion
