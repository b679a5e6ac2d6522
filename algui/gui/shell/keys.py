"""Decides who gets a key press: the desk, the focused widget, or the window's shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QWindow
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from algui.gui.card.desk import DeskPage
from algui.gui.core.store import Store

REPEAT_MS = 10
"""X11 repeats a held key as a release and a press this close, which Qt may fail to flag."""

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ONCE = (
    *(_Key.Key_P, _Key.Key_N, _Key.Key_S, _Key.Key_K),
    *(_Key.Key_Left, _Key.Key_Right, _Key.Key_Space),
)
_MOVING = (_Key.Key_Left, _Key.Key_Right, _Key.Key_PageUp, _Key.Key_PageDown)
_NAVIGATED = QAbstractItemView | QAbstractSlider | QTabBar | QComboBox
_TYPED_IN = QLineEdit | QAbstractSpinBox | QTextEdit | QPlainTextEdit
_CHORD = _Modifier.ControlModifier | _Modifier.AltModifier | _Modifier.MetaModifier
_Scroll = QAbstractSlider.SliderAction
_SCROLLS: dict[int, _Scroll] = {
    _Key.Key_Up: _Scroll.SliderSingleStepSub,
    _Key.Key_Down: _Scroll.SliderSingleStepAdd,
    _Key.Key_PageUp: _Scroll.SliderPageStepSub,
    _Key.Key_PageDown: _Scroll.SliderPageStepAdd,
}


class KeyGuard(QObject):
    """A held key answers once, and the widget with the focus keeps the keys that work it.

    The desk's keys come first, whichever widget was clicked last, unless that is a text field,
    or a list in which several rows are selected.
    """

    def __init__(self, store: Store, desk: DeskPage, window: QWidget) -> None:
        super().__init__(window)
        self._store, self._desk, self._window = store, desk, window
        self._released: dict[int, int] = {}
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched is self._window:
            # Only the native window sees every release, whichever widget has the focus.
            self._window.windowHandle().installEventFilter(self)
        if not isinstance(event, QKeyEvent):
            return False
        override, native = (
            event.type() == QEvent.Type.ShortcutOverride,
            isinstance(watched, QWindow),
        )
        if event.type() == QEvent.Type.KeyRelease:
            if native:
                self._released[event.key()] = event.timestamp()
            taken = False
        elif self._for_desk(event):
            if not override:
                self._give_to_desk(event, repeated=self._repeated(event, timed=native))
            taken = True
        elif native:
            presses_button = event.key() == _Key.Key_Space and self._kept(event)
            taken = (override or presses_button) and self._held(event, timed=True)
        else:
            mine = override and watched is self._window
            taken = mine and (self._kept(event) or self._held(event, timed=False))
        if taken:
            event.accept()
        return taken

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        # A list would otherwise take a class's key for its own search, before the window sees it.
        if new is not None and new.window() is self._window:
            new.installEventFilter(self)

    def _for_desk(self, event: QKeyEvent) -> bool:
        desk, focus = self._desk, self._window.focusWidget()
        if not desk.isVisible() or event.modifiers() & _CHORD:
            return False
        if QApplication.activePopupWidget() or QApplication.activeModalWidget():
            return False
        if isinstance(focus, _TYPED_IN) and focus is not desk.finder:
            return False
        if focus is not None and focus.property("takes_class_keys"):
            return False
        if event.key() in _SCROLLS:
            plain = not event.modifiers() & _Modifier.ShiftModifier
            elsewhere = isinstance(focus, _NAVIGATED) or self._store.view.presenting.value
            return plain and desk.shows_item and not (elsewhere or desk.finder.text())
        return desk.wants_key(event.text())

    def _give_to_desk(self, event: QKeyEvent, *, repeated: bool) -> None:
        if event.key() in _SCROLLS:
            self._desk.item.words.verticalScrollBar().triggerAction(_SCROLLS[event.key()])
        else:
            self._desk.take_key(event.text(), repeated=repeated)

    def _repeated(self, event: QKeyEvent, *, timed: bool) -> bool:
        since = event.timestamp() - self._released.get(event.key(), -REPEAT_MS)
        return event.isAutoRepeat() or (timed and 0 <= since < REPEAT_MS)

    def _held(self, event: QKeyEvent, *, timed: bool) -> bool:
        return event.key() in _ONCE and self._repeated(event, timed=timed)

    def _kept(self, event: QKeyEvent) -> bool:
        focus = self._window.focusWidget()
        if event.modifiers() & ~_Modifier.KeypadModifier:
            return False
        if isinstance(focus, QAbstractSpinBox):
            return event.key() != _Key.Key_Escape and event.key() < _Key.Key_F1
        if event.key() == _Key.Key_Space:
            return isinstance(focus, QAbstractButton | QComboBox)
        presenting = self._store.view.presenting.value
        return event.key() in _MOVING and isinstance(focus, _NAVIGATED) and not presenting
