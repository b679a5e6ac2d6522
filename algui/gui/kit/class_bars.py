"""A table of the classes: how many rows each has, and how many answers."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from algui.gui.core.theme import LIGHT, Theme
from algui.gui.kit.class_marks import class_icon
from algui.gui.kit.widgets import plain_tip
from algui.session.state import State

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_HEADS = (
    ("Class", ""),
    ("Answers", "The rows that were answered with this class"),
    ("Rows", "The rows that have this class now, answered or predicted"),
)


class ClassCounts(QAbstractTableModel):
    """Each row is (name, answers, rows)."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[str, int, int]] = []
        self.theme = LIGHT

    def show_state(self, state: State, sizes: Sequence[int], theme: Theme) -> None:
        answers = Counter(state.said.values())
        rows = [(name, answers[index], sizes[index]) for index, name in enumerate(state.classes)]
        if rows and len(rows) == len(self.rows):
            self.rows, self.theme = rows, theme
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(_HEADS) - 1))
        else:
            self.beginResetModel()
            self.rows, self.theme = rows, theme
            self.endResetModel()

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(_HEADS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, tip = _HEADS[section]
        roles = {_Role.DisplayRole: title, _Role.ToolTipRole: tip}
        return _alignment(section) if role == _Role.TextAlignmentRole else roles.get(_Role(role))

    def data(self, index: _Index, role: int = 0) -> Any:
        value = self.rows[index.row()][index.column()]
        if role == _Role.DisplayRole:
            return value if isinstance(value, str) else f"{value:,}"
        return plain_tip(value) if role == _Role.ToolTipRole and isinstance(value, str) else None


class ClassBars(QTableView):
    """The classes in their order, each over a bar as long as its share of the rows."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = ClassCounts()
        self.setModel(self.counts)
        self.setItemDelegate(_BarPainter(self))
        self.setAccessibleName("Rows in each class")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionsClickable(False)

    def show_state(self, state: State, sizes: Sequence[int], theme: Theme) -> None:
        self.counts.show_state(state, sizes, theme)
        self.verticalHeader().setDefaultSectionSize(theme.px(25))
        for column in (1, 2):
            self.setColumnWidth(column, theme.px(76))


class _BarPainter(QStyledItemDelegate):
    def __init__(self, table: ClassBars) -> None:
        super().__init__(table)
        self._counts = table.counts

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        theme, rows, number = self._counts.theme, self._counts.rows, index.row()
        box, text = QRectF(option.rect).adjusted(0, 2, -8, -2), index.data()
        painter.save()
        if index.column() == 0:
            bar = QRectF(box)
            bar.setWidth(box.width() * rows[number][2] / max(1, *(size for *_, size in rows)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.tint(theme.of_class(number), 0.17)))
            painter.drawRoundedRect(bar, 4, 4)
            side = theme.px(14)
            mark = QRectF(box.left() + 6, box.center().y() - side / 2, side, side)
            class_icon(number, theme).paint(painter, mark.toRect())
            box.setLeft(mark.right() + 6)
            shorten = Qt.TextElideMode.ElideMiddle
            text = option.fontMetrics.elidedText(" ".join(text.split()), shorten, int(box.width()))
        painter.setPen(QColor(theme.muted if index.column() == 1 else theme.text))
        painter.drawText(box, _alignment(index.column()), text)
        painter.restore()


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
