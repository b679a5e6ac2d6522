"""The two forms of the import dialog: how the file is written, and what its columns are for."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from algui.files.tables.columns import Header
from algui.files.tables.labels import class_names, usual_positive
from algui.files.tables.options import DELIMITERS, Layout, Roles
from algui.files.tables.sheet import Sheet
from algui.gui.kit.widgets import button, hbox, label, vbox
from algui.pools.pool import About

_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac_roman": "Mac Roman",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
    "big5": "Big5",
    "cp949": "Korean",
}
_DELIMITER_NAMES = {character: name.capitalize() for name, character in DELIMITERS.items()}
ROLE_NAMES = {
    "id_column": "Id",
    "text_column": "Text",
    "image_column": "Image",
    "label_column": "Labels",
}
_MAX_VALUES = 200


class LayoutForm(QWidget):
    """The overrides. Each starts as automatic, and then tells what was found."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.sheet = _choice([])
        self.encoding = _choice([(None, "Auto"), *_ENCODINGS.items()])
        self.delimiter = _choice([(None, "Auto"), *_DELIMITER_NAMES.items()])
        self.decimal = _choice([(None, "Auto"), (".", "Point"), (",", "Comma")])
        lines = [(line, f"Line {line}") for line in range(1, 101)]
        self.header = _choice([(None, "Auto"), (0, "None"), *lines])
        self.footer = QSpinBox(minimum=-1, maximum=9_999, value=-1)
        self.footer.setSpecialValueText("Auto")
        self.footer.setKeyboardTracking(False)
        self.footer.valueChanged.connect(self.changed)
        self._cells: dict[QWidget, QWidget] = {}
        for name, field in (
            ("Sheet", self.sheet),
            ("Encoding", self.encoding),
            ("Delimiter", self.delimiter),
            ("Decimal mark", self.decimal),
            ("Header", self.header),
            ("Footer rows", self.footer),
        ):
            field.setAccessibleName(name)
            cell = self._cells[field] = QWidget()
            cell.setLayout(vbox(label(name, "caption"), field, None, gap=3))
            if isinstance(field, QComboBox):
                field.currentIndexChanged.connect(self.changed)
        self.setLayout(hbox(*self._cells.values()))
        self.footer.setFixedWidth(76)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._cells[self.sheet].hide()

    def value(self) -> Layout:
        choices = ("sheet", "encoding", "delimiter", "decimal", "header")
        return Layout(
            footer=None if self.footer.value() < 0 else self.footer.value(),
            **{name: getattr(self, name).currentData() for name in choices},
        )

    def show_found(self, sheet: Sheet) -> None:
        found = sheet.layout
        header = f"line {found.header}" if found.header else "none"
        for field, words in (
            (self.encoding, _ENCODINGS.get(found.encoding or "")),
            (self.delimiter, _DELIMITER_NAMES.get(found.delimiter or "", "none").lower()),
            (self.header, header),
        ):
            field.setItemText(0, "Auto" if field.currentIndex() else f"Auto: {words}")
            field.setMinimumWidth(field.fontMetrics().horizontalAdvance(field.itemText(0)) + 44)
        self.show_sheets(sheet.sheets, found.sheet)

    def show_sheets(self, names: Sequence[str], current: object) -> None:
        """A workbook has sheets, and neither an encoding nor a delimiter."""
        _refill(self.sheet, [(name, name) for name in names], current)
        self._cells[self.sheet].setVisible(bool(names))
        for field in (self.encoding, self.delimiter):
            self._cells[field].setVisible(not names)


class RolesForm(QWidget):
    """The features, the columns that describe an item, existing labels and the class names."""

    changed = Signal()
    labels_chosen = Signal()
    """The label column is new, so that ``show_values`` is due."""

    def __init__(self) -> None:
        super().__init__()
        self.chosen: list[int] = []
        """The features' columns, in the order in which they were ticked."""
        self.positive_guessed = False
        """Whether the labels are an export's, and nothing tells which of them is positive."""
        self._values: list[str] = []
        self._one_table = True
        """False if the features are an array's, and the roles those of a table beside it."""
        self.features = _Ticks()
        self.features.setSpacing(2)
        self.features.setUniformItemSizes(True)
        self.features.setAccessibleName("Features")
        self.features.setMinimumHeight(90)
        self.features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.features.itemChanged.connect(lambda item: self.toggle(self.features.row(item)))
        self.clear = button("Clear", lambda: self._choose([]), "quiet", "Untick every feature")
        self.roles = {role: _choice([(None, "None")]) for role in ROLE_NAMES}
        self.positive = _choice([])
        self.answered = QCheckBox("Count them as answers")
        self.answered.setChecked(True)
        self.names = (QLineEdit(maxLength=60), QLineEdit(maxLength=60))
        self._form = QFormLayout(verticalSpacing=6)
        for role, field in self.roles.items():
            self._form.addRow(ROLE_NAMES[role], field)
            field.currentIndexChanged.connect(lambda _, role=role: self._assign(role))
        self._form.addRow("Positive value", self.positive)
        self._form.addRow("", self.answered)
        for title, name, default in zip(
            ("− Class", "+ Class"), self.names, About().classes, strict=True
        ):
            self._form.addRow(title, name)
            name.setPlaceholderText(default)
            name.textEdited.connect(self.changed)
        self.positive.currentIndexChanged.connect(self._name_classes)
        self.answered.toggled.connect(self.changed)
        heading = hbox(label("Features", "heading"), None, self.clear)
        self.setLayout(vbox(heading, self.features, self._form, gap=6))
        self._show_label_rows()

    def toggle(self, place: int) -> None:
        """Make a column a feature, or no longer one."""
        others = [other for other in self.chosen if other != place]
        self._choose(others if place in self.chosen else [*others, place])

    def column(self, role: str) -> int | None:
        place: int | None = self.roles[role].currentData()
        return place

    def value(self) -> Roles:
        places = {role: self.column(role) for role in self.roles}
        numbers = {role: "" if place is None else place + 1 for role, place in places.items()}
        negative, positive = (name.text().strip() or name.placeholderText() for name in self.names)
        return Roles(
            columns=[place + 1 for place in self.chosen],
            positive=self.positive.currentData(),
            classes=(negative, positive),
            answered=self.answered.isChecked(),
            **numbers,
        )

    def show_columns(
        self,
        features: Sequence[str],
        chosen: Sequence[int],
        header: Header,
        usual: Mapping[str, int | None],
        *,
        one_table: bool,
    ) -> None:
        """Start afresh with these candidates for features, and these roles."""
        self._one_table = one_table
        with QSignalBlocker(self.features):
            self.features.clear()
            for name in features:
                QListWidgetItem(name, self.features)
        titles = [(place, header.title(place)) for place in range(len(header.names))]
        for role, field in self.roles.items():
            _refill(field, [(None, "None"), *titles], usual.get(role))
            field.setEnabled(bool(titles))
        with QSignalBlocker(self):
            self._choose(list(chosen))
            self.show_values([], exported=False)

    def show_values(self, values: Sequence[str], *, exported: bool) -> None:
        """Offer the label column's values."""
        had_values, self._values = bool(self._values), list(values)
        usual = usual_positive(values, exported) if values else None
        self.positive_guessed = exported and usual_positive(values) is None
        offered = [*values[:_MAX_VALUES], *([usual] if usual and usual not in values else [])]
        _refill(self.positive, [(value, value) for value in offered], usual)
        self._show_label_rows()
        if values or had_values:
            self._name_classes()
        else:
            self.changed.emit()

    def _show_label_rows(self) -> None:
        for field in (self.positive, self.answered):
            self._form.setRowVisible(field, bool(self._values))

    def _name_classes(self) -> None:
        names = class_names(self._values, self.positive.currentData()) if self._values else ("", "")
        for field, name in zip(self.names, names, strict=True):
            field.setText(name)
            field.setCursorPosition(0)
        self.changed.emit()

    def _assign(self, role: str) -> None:
        place = self.column(role)
        if self._one_table:
            with QSignalBlocker(self):
                self._choose([other for other in self.chosen if other != place])
        (self.labels_chosen if role == "label_column" else self.changed).emit()

    def _choose(self, chosen: list[int]) -> None:
        self.chosen, ticked = chosen, set(chosen)
        with QSignalBlocker(self.features):
            for place in range(self.features.count()):
                state = Qt.CheckState.Checked if place in ticked else Qt.CheckState.Unchecked
                self.features.item(place).setCheckState(state)
        self.changed.emit()


class _Ticks(QListWidget):
    """A click on a name counts as one on its box."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        before = item.checkState() if item else None
        super().mouseReleaseEvent(event)
        if item and item is self.currentItem() and item.checkState() is before:
            ticked = before is Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)


def _choice(options: Iterable[tuple[object, str]]) -> QComboBox:
    field = QComboBox(minimumContentsLength=6, maxVisibleItems=14)
    field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    _refill(field, options, None)
    return field


def _refill(field: QComboBox, options: Iterable[tuple[object, str]], current: object) -> None:
    with QSignalBlocker(field):
        field.clear()
        for value, text in options:
            field.addItem(text, value)
        field.setCurrentIndex(0 if current is None else max(0, field.findData(current)))
