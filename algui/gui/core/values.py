"""The transient values that panels share. None of them is saved or undone."""

from enum import StrEnum
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from algui.session.questions import Question

_T = TypeVar("_T")


class Value(QObject, Generic[_T]):
    """A value that emits ``changed`` when it is set to another."""

    changed = Signal()

    def __init__(self, value: _T, parent: QObject) -> None:
        super().__init__(parent)
        self._value = value

    @property
    def value(self) -> _T:
        return self._value

    def set(self, value: _T) -> None:
        if self.put(value):
            self.changed.emit()

    def put(self, value: _T) -> bool:
        """Set without a signal, so that several values can change together. True if it differs."""
        plain = isinstance(value, int | str | Question) and type(value) is type(self._value)
        same = value is self._value or (plain and value == self._value)
        self._value = value
        return not same


class Tool(StrEnum):
    """What the left button does on the canvas."""

    SELECT = "select"
    """Selects and pans, and never changes the pool."""
    ADD = "add"
    MOVE = "move"
    ERASE = "erase"
    BRUSH = "brush"


class Workspace(StrEnum):
    """Which panels show."""

    LABEL = "label"
    TEACH = "teach"
    EXPLORE = "explore"
