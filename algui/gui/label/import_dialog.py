"""The dialog that turns a file or pasted text into a pool. All reading is off the GUI thread."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QProgressBar, QSizePolicy, QWidget

from algui.errors import InputError
from algui.files.tables.columns import Header
from algui.files.tables.labels import GUESSED, LabelColumn
from algui.files.tables.npy import is_npy, open_npy
from algui.files.tables.options import Layout, Roles
from algui.files.tables.reading import Imported, interpret
from algui.files.tables.sheet import Sheet, SheetError, pasted_sheet, read_sheet
from algui.gui.core.jobs import Job, stop_jobs
from algui.gui.kit.widgets import button, frame, hbox, label, set_role, vbox
from algui.gui.label.import_forms import ROLE_NAMES, LayoutForm, RolesForm
from algui.gui.label.import_preview import FEATURE, PREVIEW_ROWS, Preview
from algui.pools.items import Cell
from algui.pools.pool import check_pool_size
from algui.pools.rows import by_column
from algui.views.wording import counted
from algui.workers import Reporter

_PICTURE = re.compile(r"(?!https?:).+\.(png|jpe?g|gif|bmp|tiff?|webp|ppm)\s*", re.IGNORECASE)
_FLAG = re.compile(r" \(--[a-z]+[^)]*\)")


@dataclass(frozen=True)
class _Content:
    """What was read, before its columns have roles."""

    sheet: Sheet | None
    array: Path | None
    header: Header
    """Of the sheet; empty for an array alone."""
    features: list[str]
    """The names of the columns that could be features."""
    usual: list[int]
    preview: list[tuple[Cell, ...]]
    roles: dict[str, int | None] = field(default_factory=dict)
    """The columns that start with a role."""


class ImportDialog(QDialog):
    """``source`` is a file if it is a ``Path``, and otherwise pasted text.

    Once accepted, the result is in ``imported``. Until then, no open work is touched.
    """

    def __init__(self, source: Path | str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.imported: Imported | None = None
        self._source = source
        self._items: Path | None = None
        self._content: _Content | None = None
        self._columns: object = None
        """What the choice of roles was made for. It stands as long as they do."""
        self._accepting = False
        self._reading, self._counting, self._building = self._jobs = Job(self), Job(self), Job(self)
        self._lay_out(source.name if isinstance(source, Path) else "Pasted text")
        self._reading.done.connect(self._show_content)
        self._counting.done.connect(self._show_values)
        self._building.done.connect(self._show_result)
        for job in self._jobs:
            job.failed.connect(self._show_problem)
            job.progressed.connect(lambda done: self.progress.setValue(round(100 * done)))
            job.running_changed.connect(lambda: self.progress.setVisible(self.busy))
        self.overrides.changed.connect(self._read)
        self.roles.changed.connect(self._build)
        self.roles.labels_chosen.connect(self._count)
        self.as_table.toggled.connect(self._build)
        self.preview.horizontalHeader().sectionClicked.connect(self._toggle_feature)
        self._read()

    @property
    def busy(self) -> bool:
        return any(job.running for job in self._jobs)

    def set_items(self, path: Path) -> None:
        """Put a table of items beside the array."""
        self._items = path
        self._read()

    def accept(self) -> None:
        """Close with the result; if that is still being worked out, as soon as it is there."""
        self._accepting = self.busy
        if self.imported is not None and not self.busy:
            super().accept()

    def done(self, result: int) -> None:
        stop_jobs(self, 0)
        if result != QDialog.DialogCode.Accepted:
            self.imported = None
        super().done(result)

    def _lay_out(self, name: str) -> None:
        self.setWindowTitle("Import")
        self.preview, self.overrides, self.roles = Preview(), LayoutForm(), RolesForm()
        self.roles.setFixedWidth(270)
        title, self.summary = label(name, "title"), label("Reading…", "muted")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for words in (title, self.summary, self.message):
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(160)
        self.add_items = button("Add a table of items…", self._pick_items)
        self.add_items.hide()
        self.as_table = QCheckBox("Read as a 0/1 table of hypotheses")
        self.confirm = button("Import", self.accept, "primary")
        self.confirm.setDefault(True)
        rows = vbox(frame("card", vbox(self.preview, margin=6)), self.overrides, gap=10)
        middle = hbox(rows, frame("card", vbox(self.roles, margin=12)), gap=12)
        middle.setStretch(0, 1)
        top = hbox(vbox(title, self.summary, gap=2), self.add_items)
        top.setStretch(0, 1)
        bottom = hbox(
            self.as_table, None, self.progress, button("Cancel", self.reject), self.confirm
        )
        page = vbox(top, middle, self.message, bottom, margin=18, gap=12)
        page.setStretch(1, 1)
        self.setLayout(page)
        self.resize(980, 650)

    def _pick_items(self) -> None:
        folder = str(Path(self._source).parent)
        name, _ = QFileDialog.getOpenFileName(self, "A table with a row for each item", folder)
        if name:
            self.set_items(Path(name))

    def _toggle_feature(self, place: int) -> None:
        content = self._content
        if content and not (content.array and content.sheet) and self.roles.isEnabled():
            self.roles.toggle(place)

    def _read(self) -> None:
        self._counting.cancel()
        self._building.cancel()
        self.imported = None
        self._reading.start(partial(_read, self._source, self._items, self.overrides.value()))

    def _show_content(self, content: "_Content | SheetError") -> None:
        if isinstance(content, SheetError):
            self.overrides.show_sheets(content.sheets, content.sheet)
            self._show_problem(str(content), unread=True)
            return
        old, self._columns = self._columns, (content.header.names, content.usual)
        self._content = content
        self.add_items.setVisible(content.array is not None)
        self.overrides.setVisible(content.sheet is not None)
        if content.sheet:
            self.overrides.show_found(content.sheet)
        titles = list(map(content.header.title, range(len(content.header.names))))
        self.preview.show_rows(titles or content.features, content.preview)
        if old == self._columns:
            self._build()
        else:
            one_table = content.array is None
            self.roles.show_columns(
                content.features, content.usual, content.header, content.roles, one_table=one_table
            )
            self._count()

    def _count(self) -> None:
        sheet = self._content.sheet if self._content else None
        place = self.roles.column("label_column")
        self._building.cancel()
        if sheet is None or place is None:
            self._counting.cancel()
            self._show_values(([], False))
        else:
            self._counting.start(partial(_label_values, sheet, place))

    def _show_values(self, found: tuple[list[str], bool]) -> None:
        self.roles.show_values(found[0], exported=found[1])

    def _build(self) -> None:
        content, table = self._content, self.as_table.isChecked()
        if content is None or self._reading.running or self._counting.running:
            return
        self.imported = None
        self.confirm.setEnabled(True)
        self.roles.setEnabled(not table)
        roles = self.roles.value()
        if table:
            roles = Roles()
        beside = content.array and content.sheet
        shown = {} if table or beside else dict.fromkeys(self.roles.chosen, FEATURE)
        for role, name in ROLE_NAMES.items():
            if (place := self.roles.column(role)) is not None and not table:
                shown[place] = name
        self.preview.show_roles(shown)
        self._building.start(partial(_interpret, content, roles, "table" if table else None))

    def _show_result(self, imported: Imported) -> None:
        self.imported, pool = imported, imported.pool
        if pool.table is not None:
            size = f"{len(pool.table):,} distinct hypotheses over {len(pool):,} queries"
        else:
            size = f"{counted(len(pool), 'row')} · {counted(len(pool.columns), 'feature')}"
            if len(pool.columns) > 2:
                size += " · with more than two, labels are predicted, not proven"
        self.summary.setText(size)
        guessed = [GUESSED] if imported.answers and self.roles.positive_guessed else []
        self._tell("\n".join([*imported.notes, *guessed]), "muted")
        if self._accepting:
            self.accept()

    def _show_problem(self, problem: str, unread: bool = False) -> None:
        self.imported, self._accepting = None, False
        if unread:
            self._content = None
            self.preview.show_rows([], [])
            self.roles.setEnabled(False)
        self.summary.setText("Not ready to import")
        self.confirm.setEnabled(False)
        if isinstance(self._source, Path):
            problem = problem.replace(str(self._source), self._source.name)
        self._tell(problem, "danger")

    def _tell(self, text: str, role: str) -> None:
        self.message.setText(_FLAG.sub("", text)[:700])
        self.message.setVisible(bool(text))
        set_role(self.message, role)


def _read(
    source: Path | str, items: Path | None, layout: Layout, report: Reporter
) -> _Content | SheetError:
    try:
        if isinstance(source, str):
            return _of_sheet(pasted_sheet(source, layout, report))
        if not is_npy(source):
            return _of_sheet(read_sheet(source, layout, report))
        array = open_npy(source)
        check_pool_size(*array.shape)
        names = [f"column {place + 1}" for place in range(array.shape[1])]
        if items is None:
            rows: list[tuple[Cell, ...]] = [tuple(map(str, row)) for row in array[:PREVIEW_ROWS]]
            content = _Content(None, None, Header((), ""), [], [], rows)
        else:
            content = _of_sheet(read_sheet(items, layout, report))
        return replace(content, array=source, features=names, usual=list(range(len(names))))
    except InputError as error:
        return error if isinstance(error, SheetError) else SheetError(str(error))


def _of_sheet(sheet: Sheet) -> _Content:
    header = Header(sheet.header, sheet.name)
    roles, preview = header.assign(Roles()), sheet.rows[:PREVIEW_ROWS]
    if roles["image_column"] is None:
        roles["image_column"] = _column_of_pictures(preview)
    usual = header.default_features(sheet.numeric, list(roles.values()))
    titles = list(map(header.title, range(len(sheet.header))))
    return _Content(sheet, None, header, titles, usual, preview, roles)


def _column_of_pictures(rows: list[tuple[Cell, ...]]) -> int | None:
    """The first column that mostly names picture files."""
    counts = (sum(bool(_PICTURE.fullmatch(str(c))) for c in cells) for cells in by_column(rows))
    return next((place for place, count in enumerate(counts) if 2 * count > len(rows)), None)


def _label_values(sheet: Sheet, place: int, report: Reporter) -> tuple[list[str], bool]:
    column = LabelColumn(sheet.header, sheet.rows, place, report)
    return column.values, column.exported


def _interpret(
    content: _Content, roles: Roles, hypotheses: str | None, report: Reporter
) -> Imported:
    return interpret(
        content.sheet, roles, array=content.array, hypotheses=hypotheses, progress=report
    )
