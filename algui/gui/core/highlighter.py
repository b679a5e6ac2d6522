"""Lets a list of labelings choose the one whose line the canvas draws."""

import numpy as np
from PySide6.QtCore import QObject

from algui.arrays import Bools
from algui.gui.core.values import Value


class Highlighter(QObject):
    """A hover shows a labeling for the moment. A click pins it, until the state changes."""

    def __init__(self, highlight: Value[Bools | None]) -> None:
        super().__init__(highlight)
        self._highlight = highlight
        self._pinned: Bools | None = None
        self._shown: Bools | None = None
        highlight.changed.connect(self._notice_takeover)

    def hover(self, labeling: Bools | None) -> None:
        """Show a labeling; with None, go back to the pinned one."""
        if labeling is not None or self._shown is not None:
            self._show(self._pinned if labeling is None else labeling)

    def toggle(self, labeling: Bools) -> None:
        """Pin a labeling, or let it go if it is pinned."""
        self._pinned = None if _same(labeling, self._pinned) else labeling
        self._show(self._pinned)

    def pin(self, labeling: Bools) -> None:
        self._pinned = labeling
        self._show(labeling)

    def _show(self, labeling: Bools | None) -> None:
        if not _same(labeling, self._highlight.value):
            self._shown = labeling
            self._highlight.set(labeling)

    def release(self) -> None:
        """Unpin the labeling, and stop showing it."""
        self._pinned = None
        self.hover(None)

    def _notice_takeover(self) -> None:
        """Another view, or Escape, has taken the highlight over."""
        if self._highlight.value is not self._shown:
            self._pinned = self._shown = None


def _same(first: Bools | None, second: Bools | None) -> bool:
    return first is not None and second is not None and np.array_equal(first, second)
