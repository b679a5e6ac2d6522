"""Small widgets that every panel shares. Text given to them is never read as markup."""

from collections.abc import Callable

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from algui.gui.core.store import Store
from algui.gui.kit.icons import icon

GAP = 8
MARGIN = 12
_ELIDE = Qt.TextElideMode.ElideRight


class View(QWidget):
    """A widget that mirrors the store, and is idle while it is hidden.

    ``refresh`` runs when the state, the theme or a watched signal changes; if the view is hidden
    then, once when it next shows.
    """

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._stale = True
        self.watch(store.changed, store.view.theme.changed)

    def watch(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        """Refresh now, or when the view next shows."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._stale = False
            self.refresh()


class IconButton(QToolButton):
    """A small button whose icon follows the theme."""

    def __init__(self, store: Store, name: str, tip: str) -> None:
        super().__init__()
        self._store = store
        self.show_icon(name, tip)
        store.view.theme.changed.connect(self._tint)

    def show_icon(self, name: str, tip: str) -> None:
        self._name = name
        self.setAccessibleName(tip)
        set_tip(self, tip)
        self._tint()

    def _tint(self) -> None:
        self.setIcon(icon(self._name, self._store.view.theme.value.muted))


class ElidedLabel(QLabel):
    """One line that ends in an ellipsis where there is no room for it."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.full_text = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_text(self, text: str) -> None:
        self.full_text = " ".join(text.split())
        self.ensurePolished()
        room = self.contentsRect().width()
        self.setText(self.fontMetrics().elidedText(self.full_text, _ELIDE, room))
        set_tip(self, "" if self.text() == self.full_text else text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_text(self.full_text)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles: title, heading, figure, muted, caption, notice, good, danger."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def button(text: str, run: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """Roles: primary, quiet, negative, positive. A click leaves the keyboard focus where it is."""
    widget = QPushButton(literal(text), autoDefault=False)
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: run())
    set_tip(widget, tip)
    return widget


def frame(role: str, layout: QLayout) -> QFrame:
    """Roles: card, tile."""
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def scrolled(layout: QLayout) -> QScrollArea:
    """A page that scrolls where it would otherwise be clipped."""
    page = QWidget()
    page.setObjectName("page")
    page.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area


def hbox(*parts: QWidget | QLayout | None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    """Parts from left to right; None is a stretch."""
    return _filled(QHBoxLayout(), parts, margin, gap)


def vbox(*parts: QWidget | QLayout | None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    """Parts from top to bottom; None is a stretch."""
    return _filled(QVBoxLayout(), parts, margin, gap)


def remeasure(widget: QWidget) -> None:
    """Bring the size hints below a widget up to date now, which Qt would do only later."""
    for layout in widget.findChildren(QLayout):
        layout.invalidate()
        if owner := layout.parentWidget():
            owner.updateGeometry()


def set_role(widget: QWidget, role: str) -> None:
    """Change the role by which the stylesheet knows a widget."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(plain_tip(text))


def plain_tip(text: str) -> str:
    """Text for a tooltip, which Qt would otherwise read as markup."""
    return text and GuiQt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal)


def literal(text: str) -> str:
    """Text for a button, tab or menu, where Qt would otherwise swallow an ampersand."""
    return text.replace("&", "&&")


def _filled(
    layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int, gap: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
