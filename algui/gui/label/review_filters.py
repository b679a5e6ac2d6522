"""The search field and the choices above Review's list."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from algui.files.items import shown_columns
from algui.gui.core.applies import has_labelings
from algui.gui.core.store import Store
from algui.gui.kit.class_marks import class_icon
from algui.gui.kit.fields import refill
from algui.gui.kit.widgets import hbox, set_tip
from algui.views.review import Filter, Order, Standing
from algui.views.wording import named_class

_MOST_CHARACTERS = 200
_SOURCES = {
    Standing.PREDICTED: "Predicted",
    Standing.INFERRED: "Inferred",
    Standing.ANSWERED: "By a person",
    Standing.IMPORTED: "Imported",
    Standing.FROM_A_COLUMN: "From a column",
    Standing.SIMULATED: "Simulated",
    Standing.NO_LABEL: "No label",
}


class SearchField(QLineEdit):
    """Enter or Down goes to the first match. Escape clears the search, and then leaves."""

    entered = Signal()
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__(
            placeholderText="Search the items", maxLength=_MOST_CHARACTERS, clearButtonEnabled=True
        )
        self.setAccessibleName("Search the items")
        set_tip(self, 'Finds the rows that hold all the words. Put a "whole phrase" in quotes.')

    def event(self, event: QEvent) -> bool:
        keys = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down, Qt.Key.Key_Escape
        if not (isinstance(event, QKeyEvent) and event.key() in keys):
            return super().event(event)
        event.accept()
        if event.type() != QEvent.Type.KeyPress:
            return True
        if event.key() != Qt.Key.Key_Escape:
            self.entered.emit()
        elif self.text():
            self.clear()
        else:
            self.dismissed.emit()
        return True


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._classes: tuple[str, ...] = ()
        self._shown: object = None
        self.search = SearchField()
        self.label, self.source, self.order = map(_choice, ("Class", "Source", "Order"))
        self.search.setMinimumWidth(150)
        _fill(self.order, ((order, order.value) for order in Order))
        bar = hbox(self.search, self.label, self.source, self.order, None, gap=6)
        bar.setStretch(0, 100)
        self.setLayout(bar)
        self.search.textChanged.connect(self.changed)
        for choice in (self.label, self.source, self.order):
            choice.currentIndexChanged.connect(self.changed)
        store.loaded.connect(self._reset)

    @property
    def filter(self) -> Filter:
        standing = self.source.currentData()
        return Filter(
            self.search.text().strip(),
            self.label.currentData(),
            standing and Standing(standing),
            self.order.currentData(),
        )

    def refresh(self) -> None:
        """Offer the state's classes. The chosen one stays chosen, also if it was renamed."""
        state, theme = self._store.state, self._store.view.theme.value
        self.search.setVisible(bool(shown_columns(state.pool)))
        if self._shown == (shown := (state.classes, state.hypotheses, theme)):
            return
        label, source = self.label.currentData(), self.source.currentData()
        if label is not None and self._classes[label] in state.classes:
            label = state.classes.index(self._classes[label])
        elif len(self._classes) != len(state.classes):
            label = None
        self._shown, self._classes = shown, state.classes
        classes = [(each, named_class(state, each)) for each in range(len(state.classes))]
        _fill(self.label, [(None, "All classes"), *classes], label)
        for each in range(len(state.classes)):
            self.label.setItemIcon(each + 1, class_icon(each, theme))
        sources = [
            (int(standing), text)
            for standing, text in _SOURCES.items()
            if standing is not Standing.INFERRED or has_labelings(state)
        ]
        _fill(self.source, [(None, "All sources"), *sources], source)

    def _reset(self) -> None:
        with QSignalBlocker(self):
            self.search.clear()
            for choice in (self.label, self.source, self.order):
                choice.setCurrentIndex(0)


def _choice(name: str) -> QComboBox:
    choice = QComboBox(maxVisibleItems=20, minimumContentsLength=9)
    choice.setAccessibleName(name)
    choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    choice.setMinimumWidth(100)
    # A long class name must not widen the window.
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return choice


def _fill(choice: QComboBox, options: Iterable[tuple[object, str]], chosen: object = None) -> None:
    """Replace the options, and widen the pop-up list to fit their texts."""
    refill(choice, options, chosen)
    widest = max(
        map(choice.fontMetrics().horizontalAdvance, map(choice.itemText, range(choice.count())))
    )
    choice.view().setMinimumWidth(min(widest + 60, 420))
