"""The three questions of the import dialog: what to learn from, the classes, and how accurate."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from algui.files.tables.labels import class_names
from algui.gui.kit.fields import AccuracyField, form, list_field, refill
from algui.gui.kit.widgets import button, hbox, label, set_tip, vbox
from algui.gui.label.import_work import LabelValues, join_names, split_names
from algui.pools.kinds import ColumnKind
from algui.views.verdict import USUAL_ACCURACY

_LINE = (
    "Gain: far fewer questions, and with two columns of numbers each label is proven. "
    "Risk: if no line fits, labels come out wrong, and only measuring shows it."
)
_NAMES_HEIGHT, _NAMES_LINES = 58, (3, 6)


class ColumnsQuestion(QWidget):
    """A tick for each column. The reader chooses until the person does."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chosen: list[int] | None = None
        """The person's own choice, in the order of ticking."""
        self._ticked: list[int] = []
        self.ticks = _Ticks()
        self.ticks.itemChanged.connect(
            lambda item: self.toggle(self.ticks.indexOfTopLevelItem(item))
        )
        self.clear = button("Clear", lambda: self._choose([]), "quiet", "Untick every column")
        heading = hbox(label("What should algui learn from?", "heading"), None, self.clear)
        self.setLayout(vbox(heading, self.ticks, gap=2))

    def show_columns(self, columns: Sequence[tuple[str, ColumnKind]]) -> None:
        self.chosen = None
        self.ticks.clear()
        for name, kind in columns:
            item = QTreeWidgetItem([" ".join(name.split()), str(kind)])
            item.setForeground(1, self.palette().placeholderText())
            self.ticks.addTopLevelItem(item)
        self.show_ticked([])

    def show_ticked(self, places: Sequence[int]) -> None:
        self._ticked, ticked = list(places), set(places)
        with QSignalBlocker(self.ticks):
            for place in range(self.ticks.topLevelItemCount()):
                if item := self.ticks.topLevelItem(place):
                    on = Qt.CheckState.Checked if place in ticked else Qt.CheckState.Unchecked
                    item.setCheckState(0, on)

    def toggle(self, place: int) -> None:
        """Learn from a column, or no longer do."""
        others = [other for other in self._ticked if other != place]
        self._choose(others if place in self._ticked else [*others, place])

    def leave_out(self, place: int | None) -> None:
        """Untick a column that has been given another role."""
        if self.chosen is not None and place in self.chosen:
            with QSignalBlocker(self):
                self.toggle(place)

    def _choose(self, places: list[int]) -> None:
        self.chosen = places
        self.show_ticked(places)
        self.changed.emit()


class ClassesQuestion(QWidget):
    """The names of the classes, and the column that already holds some labels."""

    changed = Signal()
    column_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._found, self._two_classes, self._offered = LabelValues(), False, ""
        self.names = _NamesField()
        self.column = list_field("Existing labels", [(None, "None")])
        set_tip(self.column, "Its values become the classes. It is not learned from, nor shown.")
        self.positive = list_field("Positive value", [])
        self.answered = QCheckBox("Count them as my answers")
        self._form = form(self.column, self.positive)
        self._form.addRow("", self.answered)
        heading = label("What are the classes?", "heading")
        self.setLayout(vbox(heading, self.names, self._form, gap=6))
        self.names.textChanged.connect(self.changed)
        self.answered.toggled.connect(self.changed)
        self.column.currentIndexChanged.connect(self.column_changed)
        self.positive.currentIndexChanged.connect(self._on_positive)
        self.show_columns((), None)

    @property
    def classes(self) -> tuple[str, ...]:
        return split_names(self.names.toPlainText())

    @property
    def positive_value(self) -> str | None:
        """The value that the person set against all others; None to let the reader decide."""
        return None if self._positive == self._found.positive else self._positive

    @property
    def _positive(self) -> str | None:
        return self.positive.currentData() if self._two_classes else None

    def show_columns(self, titles: Sequence[str], current: int | None) -> None:
        refill(self.column, [(None, "None"), *enumerate(titles)], current)
        self._form.setRowVisible(self.column, bool(titles))
        self.show_values(LabelValues())

    def show_values(self, found: LabelValues) -> None:
        self._found = found
        offered = dict.fromkeys(filter(None, (*found.values, found.positive)))
        refill(self.positive, [(value, value) for value in offered], found.positive)
        with QSignalBlocker(self.answered):
            self.answered.setChecked(found.unfinished)
        self._offer_names()

    def set_two_classes(self, two: bool) -> None:
        self._two_classes = two
        self._offer_names()

    def _on_positive(self) -> None:
        self._offer_names()
        self.changed.emit()

    def _offer_names(self) -> None:
        """Fill in the column's values, but never over what the person has typed."""
        found, positive = self._found, self._positive
        self._form.setRowVisible(self.positive, positive is not None)
        self._form.setRowVisible(self.answered, bool(found.values))
        usual = "negative, positive" if self._two_classes else "Such as: billing, bug, other"
        later = "" if self._two_classes else "\nYou can also add classes as you go."
        self.names.setPlaceholderText(usual + later)
        names = found.classes if positive is None else class_names(found.values, positive)
        untouched = self.names.toPlainText() in ("", self._offered)
        self._offered = join_names(names)
        if untouched:
            with QSignalBlocker(self):
                self.names.setPlainText(self._offered)
                self.names.select_from_end()


class AccuracyQuestion(QWidget):
    """The goal, and whether a line may be assumed."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.goal, self.meaning = AccuracyField(), label(role="caption", wrap=True)
        self.goal.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.goal.show_accuracy(USUAL_ACCURACY)
        self.line = QCheckBox("A straight line separates my classes")
        top = hbox(label("How accurate must it be?", "heading"), None, self.goal)
        line = vbox(self.line, label(_LINE, "caption", wrap=True), gap=2)
        self.setLayout(vbox(vbox(top, self.meaning, gap=2), line, gap=10))
        self.goal.currentIndexChanged.connect(self._explain)
        self.goal.currentIndexChanged.connect(self.changed)
        self.line.toggled.connect(self.changed)
        self._explain()

    def _explain(self) -> None:
        measured = "algui asks until random checks prove it."
        self.meaning.setText(measured if self.goal.accuracy else "Accuracy will not be measured.")


class _NamesField(QPlainTextEdit):
    """Wraps a long list, and leaves Enter to the dialog. Shift+Enter starts a line."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Classes")
        self.setProperty("role", "field")
        self.setFixedHeight(_NAMES_HEIGHT)
        self.document().documentLayout().documentSizeChanged.connect(self._grow)

    def _grow(self) -> None:
        fewest, most = _NAMES_LINES
        more = min(max(self.document().lineCount(), fewest), most) - fewest
        self.setFixedHeight(_NAMES_HEIGHT + more * self.fontMetrics().lineSpacing())

    def select_from_end(self) -> None:
        """Select all, so that typing replaces it, with the beginning in sight."""
        cursor = self.textCursor()
        cursor.movePosition(cursor.MoveOperation.End)
        cursor.movePosition(cursor.MoveOperation.Start, cursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.ignore()
        else:
            super().keyPressEvent(event)


class _Ticks(QTreeWidget):
    """Names with their kinds. A click anywhere on a row counts as one on its box."""

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setAccessibleName("Columns to learn from")
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setMinimumHeight(66)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, self.fontMetrics().horizontalAdvance("category") + 16)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        before = item.checkState(0) if item else None
        super().mouseReleaseEvent(event)
        if item and item is self.currentItem() and item.checkState(0) is before:
            ticked = before is Qt.CheckState.Checked
            item.setCheckState(0, Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)
            self.setCurrentItem(item, 0)
