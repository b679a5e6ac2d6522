"""The options that the import dialog folds away: how the file is written, and column roles."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from algui.files.tables.options import DELIMITERS, Layout, Roles
from algui.files.tables.sheet import Sheet
from algui.gui.kit.fields import list_field, refill
from algui.gui.kit.widgets import label, set_tip, vbox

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
_ROLE_NAMES = {"id_column": "Id", "text_column": "Main text", "image_column": "Picture"}
_AUTO = (None, "Auto")
_ACROSS = 4


class Options(QWidget):
    """The import options. Each starts as automatic, and those that do not apply are hidden."""

    layout_changed = Signal()
    """The source must be read again."""
    unlabeled_changed = Signal()
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.sheet = list_field("Sheet", [])
        self.encoding = list_field("Encoding", [_AUTO, *_ENCODINGS.items()])
        self.delimiter = list_field("Delimiter", [_AUTO, *_DELIMITER_NAMES.items()])
        self.quotes = list_field("Quotes", [_AUTO, (True, "Enclose cells"), (False, "Are text")])
        self.decimal = list_field("Decimal mark", [_AUTO, (".", "Point"), (",", "Comma")])
        lines = [(line, f"Line {line}") for line in range(1, 101)]
        self.header = list_field("Header", [_AUTO, (0, "None"), *lines])
        self.skip, self.footer = _count_field("Lines to skip"), _count_field("Footer rows")
        self.roles = {role: list_field(name, []) for role, name in _ROLE_NAMES.items()}
        gaps = [_AUTO, ("fill", "Fill them in"), ("skip", "Skip the row")]
        self.missing = list_field("Missing values", gaps)
        self.unlabeled = _text_field("Means no label", "Such as -1")
        self.encoder = _text_field("Encoder", "Default")
        set_tip(self.encoder, "words, pixels, or an ONNX model's folder or Hugging Face Hub name")
        self.as_table = QCheckBox("Read as a 0/1 table of hypotheses")
        self._of_text = self.encoding, self.delimiter, self.quotes
        self._of_layout = self.decimal, self.header, self.skip, self.footer
        self._of_columns = *self.roles.values(), self.missing, self.unlabeled, self.encoder
        fields: tuple[QWidget, ...] = (*self._of_text, *self._of_layout, *self._of_columns)
        self._cells = {field: _titled(field) for field in fields}
        self._grid = QGridLayout()
        for column in range(_ACROSS):
            self._grid.setColumnStretch(column, 1)
        self.setLayout(vbox(self._grid, self.as_table))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._show_only(*self._of_text, *self._of_layout)
        for choice in (self.sheet, *self._of_text, self.decimal, self.header):
            choice.currentIndexChanged.connect(self.layout_changed)
        for count in (self.skip, self.footer):
            count.valueChanged.connect(self.layout_changed)
        self.missing.currentIndexChanged.connect(self.changed)
        self.encoder.textChanged.connect(self.changed)
        self.unlabeled.textChanged.connect(self.unlabeled_changed)
        self.as_table.toggled.connect(self.changed)

    def chosen_layout(self) -> Layout:
        names = ("sheet", "encoding", "delimiter", "quotes", "decimal", "header")
        skip, footer = (None if n.value() < 0 else n.value() for n in (self.skip, self.footer))
        return Layout(
            skip=skip, footer=footer, **{name: getattr(self, name).currentData() for name in names}
        )

    def chosen_roles(self) -> Roles:
        unlabeled = [value.strip() for value in self.unlabeled.text().split(",") if value.strip()]
        return Roles(
            id_column=column_number(self.roles["id_column"]),
            text_column=column_number(self.roles["text_column"]),
            image_column=column_number(self.roles["image_column"]),
            missing=self.missing.currentData(),
            unlabeled=unlabeled,
            encoder=self.encoder.text().strip() or None,
        )

    def show_columns(self, titles: Sequence[str], roles: Mapping[str, int | None]) -> None:
        for role, field in self.roles.items():
            refill(field, [(None, "None"), *enumerate(titles)], roles.get(role))

    def show_found(self, sheet: Sheet | None) -> None:
        """Tell what was found in a sheet. An array alone has none."""
        if sheet is None:
            self._show_only()
            return
        found = sheet.layout
        for field, words in (
            (self.encoding, _ENCODINGS.get(found.encoding or "", found.encoding)),
            (self.delimiter, _DELIMITER_NAMES.get(found.delimiter or "", "none").lower()),
            (self.header, f"line {found.header}" if found.header else "none"),
        ):
            field.setItemText(0, "Auto" if field.currentIndex() else f"Auto: {words}")
        is_text = not sheet.sheets and not sheet.keyed
        layout = self._of_layout * (not sheet.keyed)
        self._show_only(*self._of_text * is_text, *layout, *self._of_columns)

    def _show_only(self, *fields: QWidget) -> None:
        for field, cell in self._cells.items():
            self._grid.removeWidget(cell)
            if field in fields:
                self._grid.addWidget(cell, *divmod(fields.index(field), _ACROSS))
            else:
                cell.setParent(self)
            cell.setVisible(field in fields)


def column_number(field: QComboBox) -> int | str:
    """The chosen column as ``Roles`` names it: by its number from 1, or "" for none."""
    place: int | None = field.currentData()
    return "" if place is None else place + 1


def _titled(field: QWidget) -> QWidget:
    cell = QWidget()
    cell.setLayout(vbox(label(field.accessibleName(), "caption"), field, gap=2))
    return cell


def _count_field(name: str) -> QSpinBox:
    field = QSpinBox(minimum=-1, maximum=9_999, value=-1)
    field.setAccessibleName(name)
    field.setSpecialValueText("Auto")
    field.setKeyboardTracking(False)
    return field


def _text_field(name: str, placeholder: str) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    return field
