"""Decides which key presses may reach the window's shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QWindow
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QTabBar,
    QWidget,
)

from algui.gui.core.store import Store

REPEAT_MS = 10
"""X11 repeats a held key as a release and a press this close, which Qt may fail to flag."""

_Key = Qt.Key
_ONCE = (_Key.Key_P, _Key.Key_N, _Key.Key_S, _Key.Key_Left, _Key.Key_Right, _Key.Key_Space)
_MOVING = (_Key.Key_Left, _Key.Key_Right, _Key.Key_PageUp, _Key.Key_PageDown)
_NAVIGATED = QAbstractItemView | QAbstractSlider | QTabBar | QComboBox


class KeyGuard(QObject):
    """A held key answers once, and the widget with the focus keeps the keys that work it."""

    def __init__(self, store: Store, window: QWidget) -> None:
        super().__init__(window)
        self._store, self._window = store, window
        self._released: dict[int, int] = {}
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched is self._window:
            # Only the native window sees every release, whichever widget has the focus.
            self._window.windowHandle().installEventFilter(self)
        if not isinstance(event, QKeyEvent):
            return False
        override = event.type() == QEvent.Type.ShortcutOverride
        if not isinstance(watched, QWindow):
            taken = override and (self._kept(event) or self._held(event, timed=False))
        elif event.type() == QEvent.Type.KeyRelease:
            self._released[event.key()] = event.timestamp()
            taken = False
        else:
            presses_button = event.key() == _Key.Key_Space and self._kept(event)
            taken = (override or presses_button) and self._held(event, timed=True)
        if taken:
            event.accept()
        return taken

    def _held(self, event: QKeyEvent, *, timed: bool) -> bool:
        since = event.timestamp() - self._released.get(event.key(), -REPEAT_MS)
        return event.key() in _ONCE and (event.isAutoRepeat() or (timed and 0 <= since < REPEAT_MS))

    def _kept(self, event: QKeyEvent) -> bool:
        focus = self._window.focusWidget()
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        if isinstance(focus, QAbstractSpinBox):
            return event.key() != _Key.Key_Escape and event.key() < _Key.Key_F1
        if event.key() == _Key.Key_Space:
            return isinstance(focus, QAbstractButton | QComboBox)
        presenting = self._store.view.presenting.value
        return event.key() in _MOVING and isinstance(focus, _NAVIGATED) and not presenting
