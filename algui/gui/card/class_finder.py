"""The field in which a few letters find a class, or name a new one."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from algui.gui.card.class_grid import ClassGrid
from algui.gui.core.store import Store
from algui.session.settings import MAX_CLASSES
from algui.views.class_lookup import find_classes

_Key = Qt.Key
_STEPS = {_Key.Key_Down: 1, _Key.Key_Tab: 1, _Key.Key_Up: -1, _Key.Key_Backtab: -1}
_MOST_CHARACTERS = 200


class ClassFinder(QLineEdit):
    """Narrows the grid to its matches. Enter presses the highlighted one.

    While it is empty, it leaves every key but text to the window, so that Ctrl+Z undoes an answer.
    """

    focus_changed = Signal()
    dismissed = Signal()
    """Escape was pressed in the empty field."""

    def __init__(self, store: Store, grid: ClassGrid) -> None:
        super().__init__(maxLength=_MOST_CHARACTERS)
        self._store, self._grid = store, grid
        self.opened = False
        """Whether the person came here on purpose, so that class keys are to be typed as text."""
        self.setAccessibleName("Find a class")
        self.textChanged.connect(self._narrow)

    @property
    def new_name(self) -> str:
        """The class that the text would add; empty if there is one of that name, or no room."""
        name, classes = self.text().strip(), self._store.state.classes
        taken = name.casefold() in (other.casefold() for other in classes)
        return "" if taken or len(classes) >= MAX_CLASSES else name

    def open(self) -> None:
        self.setFocus()
        self.opened = True

    def reset(self) -> None:
        self.clear()
        self.opened = False

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return super().event(event)
        key, typed = _Key(event.key()), bool(self.text())
        mine = key == _Key.Key_Escape or (typed and key in _STEPS)
        if event.type() == QEvent.Type.ShortcutOverride:
            chord = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            text = not chord and event.text().strip() and event.text().isprintable()
            if mine or not (typed or text or event.matches(QKeySequence.StandardKey.Paste)):
                event.setAccepted(mine)
                return mine
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self._press(new=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            return True
        elif mine:
            self._escape() if key == _Key.Key_Escape else self._grid.move_highlight(_STEPS[key])
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.opened |= event.reason() == Qt.FocusReason.MouseFocusReason
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit()

    def _press(self, *, new: bool) -> None:
        button = self._grid.new_button if new and self.new_name else self._grid.highlighted
        if button:
            button.click()

    def _escape(self) -> None:
        if not self.text():
            self.dismissed.emit()
        self.reset()

    def _narrow(self, text: str) -> None:
        if text.isspace():
            self.clear()  # The field would look empty, yet keep the class keys from answering.
        matches = find_classes(self._store.state.classes, text) if text.strip() else None
        self._grid.show_matches(matches, self.new_name)
