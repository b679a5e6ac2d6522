"""The rows that are selected in Review."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from algui.arrays import Indices
from algui.gui.core.store import Store


class Selection(QObject):
    """A mask over the pool, so that selecting a million rows costs no more than selecting one.

    One of its rows is also the store's selected row, and so is on the card.
    """

    changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._mask = np.zeros(0, bool)
        self.count = 0
        store.view.selected.changed.connect(self._follow)
        store.loaded.connect(self._follow)

    def __contains__(self, row: int) -> bool:
        return row < len(self._mask) and bool(self._mask[row])

    @property
    def rows(self) -> Indices:
        return np.flatnonzero(self._mask)

    def set(self, rows: Indices, shown: int | None = None) -> None:
        """Select exactly these rows. The card shows ``shown`` if it is among them, or the first."""
        self._mask = np.zeros(len(self._store.state.pool), bool)
        self._mask[rows] = True
        self.count = int(np.count_nonzero(self._mask))
        if shown is None or shown not in self:
            shown = int(rows[0]) if len(rows) else None
        self._store.view.selected.set(shown)
        self.changed.emit()

    def clear(self) -> None:
        self.set(np.empty(0, np.intp))

    def _follow(self) -> None:
        row = self._store.view.selected.value
        if row is None and self.count:
            self.clear()
        elif row is not None and row not in self:
            self.set(np.array([row]))
