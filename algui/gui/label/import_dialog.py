"""The dialog that turns a file, a folder or pasted text into the start of a run."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QSizePolicy, QWidget

from algui.errors import InputError
from algui.files.tables.options import Roles
from algui.files.tables.sheet import SheetError
from algui.gui.core.jobs import Job, stop_jobs
from algui.gui.kit.fields import refill
from algui.gui.kit.messages import without_options
from algui.gui.kit.time_left import TimeLeft
from algui.gui.kit.widgets import ElidedLabel, button, frame, hbox, label, set_role, vbox
from algui.gui.label import import_work as work
from algui.gui.label.import_model import ModelNotice
from algui.gui.label.import_options import Options, column_number
from algui.gui.label.import_preview import Preview
from algui.gui.label.import_questions import AccuracyQuestion, ClassesQuestion, ColumnsQuestion
from algui.gui.label.import_work import LINEAR, TABLE, Choices, Content, LabelValues, Plan
from algui.session.settings import SMOOTH
from algui.session.state import State
from algui.views.wording import counted

_SIZE = 990, 650
_QUESTIONS_WIDTH = 360
_LONGEST_MESSAGE, _COLUMNS_NAMED = 600, 8


class ImportDialog(QDialog):
    """``source`` is a file or a folder if it is a ``Path``, and otherwise pasted text.

    Once accepted, the result is in ``state``. Until then, no open work is touched.
    """

    def __init__(self, source: Path | str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._source = source
        self._items: Path | None = None
        self._content: Content | None = None
        self._plan: Plan | None = None
        self._columns: object = None
        """The columns that the person's choices are about. The choices last as long as they do."""
        self._accepting = False
        self._stage, self._time_left = "", TimeLeft()
        self._jobs = [Job(self) for _ in range(4)]
        self._reading, self._counting, self._planning, self._starting = self._jobs
        self._lay_out(source.name if isinstance(source, Path) else "Pasted text")
        self._connect()
        self._read()

    @property
    def state(self) -> State | None:
        """None while something is wrong, or has yet to be encoded."""
        return self._plan.state if self._plan else None

    @property
    def busy(self) -> bool:
        return any(job.running for job in self._jobs)

    def set_items(self, path: Path) -> None:
        """Put a table of items beside the array."""
        self._items = path
        self._read()

    def accept(self) -> None:
        """Encode what needs it and close; if the plan is still being made, as soon as it is."""
        if self._starting.running:
            return
        self._accepting = self.busy
        if self._content and self._plan and not self.busy:
            self._starting.start(
                partial(work.carry_out, self._content, self._choices(), self._plan)
            )

    def reject(self) -> None:
        """Stop the encoding and keep the choices, or else close."""
        if self._starting.running:
            self._starting.cancel()
        else:
            super().reject()

    def done(self, result: int) -> None:
        stop_jobs(self, 0)
        if result != QDialog.DialogCode.Accepted:
            self._plan = None
        super().done(result)

    def _lay_out(self, name: str) -> None:
        self.setWindowTitle("Label your own data")
        self.preview, self.options, self.model = Preview(), Options(), ModelNotice()
        self.columns, self.classes = ColumnsQuestion(), ClassesQuestion()
        self.accuracy = AccuracyQuestion()
        title, self.summary = ElidedLabel("title"), ElidedLabel("muted")
        title.show_text(name)
        self.summary.show_text("Reading…")
        self.message, self.stage = label(wrap=True), ElidedLabel("muted")
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(200)
        self.add_items = button("Add a table of items…", self._pick_items)
        self.more = button("More options", self.toggle_options, "quiet")
        self.cancel = button("Cancel", self.reject)
        self.confirm = button("Start labeling", self.accept, "primary")
        self.confirm.setDefault(True)

        questions = vbox(self.columns, self.classes, self.accuracy, margin=14, gap=16)
        questions.setStretch(0, 1)
        self._questions = frame("card", questions)
        self._questions.setFixedWidth(_QUESTIONS_WIDTH)
        rows = vbox(frame("card", vbox(self.preview, margin=6)), self.options, gap=10)
        rows.setStretch(0, 1)
        rows.addWidget(self.message)
        rows.addWidget(self.model)
        middle = hbox(rows, self._questions, gap=12)
        middle.setStretch(0, 1)
        top = hbox(vbox(title, self.summary, gap=2), self.options.sheet, self.add_items)
        top.setStretch(0, 1)
        self.options.sheet.setMinimumWidth(180)
        self.stage.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        bottom = hbox(self.more, self.stage, self.progress, self.cancel, self.confirm)
        bottom.setStretch(1, 1)
        page = vbox(top, middle, bottom, margin=18, gap=12)
        page.setStretch(1, 1)
        self.setLayout(page)
        for later in (self.add_items, self.options, self.options.sheet, self.model, self.message):
            later.hide()
        self.resize(*_SIZE)
        self.classes.names.setFocus()

    def _connect(self) -> None:
        self._reading.done.connect(self._show_content)
        self._counting.done.connect(self._show_values)
        self._planning.done.connect(self._show_plan)
        self._starting.done.connect(self._finish)
        self._starting.failed.connect(self._show_failed_start)
        self._starting.reported.connect(self._show_stage)
        self._starting.running_changed.connect(self._lock)
        for job in (self._reading, self._counting, self._planning):
            job.failed.connect(self._show_problem)
        for job in (self._reading, self._starting):
            job.progressed.connect(self._show_progress)
            job.running_changed.connect(self.progress.setVisible)
            job.running_changed.connect(lambda: self._show_stage(""))
        for part in (self.options, self.classes, self.accuracy):
            part.changed.connect(self._make_plan)
        self.columns.changed.connect(self._on_columns)
        self.classes.column_changed.connect(self._count)
        self.options.unlabeled_changed.connect(self._count)
        self.options.layout_changed.connect(self._read)
        self.options.roles["id_column"].currentIndexChanged.connect(self._on_id)
        for field in self.options.roles.values():
            field.currentIndexChanged.connect(self._make_plan)
        self.model.encoder_chosen.connect(self.options.encoder.setText)
        self.preview.horizontalHeader().sectionClicked.connect(self._toggle_column)

    def toggle_options(self) -> None:
        self.options.setHidden(not self.options.isHidden())
        self.more.setText("More options" if self.options.isHidden() else "Fewer options")

    def _pick_items(self) -> None:
        folder = str(Path(self._source).parent)
        name, _ = QFileDialog.getOpenFileName(self, "A table with a row for each item", folder)
        if name:
            self.set_items(Path(name))

    @property
    def _is_one_table(self) -> bool:
        """Whether the features and the roles are columns of the same table."""
        return self._content is not None and self._content.array is None

    def _toggle_column(self, place: int) -> None:
        content = self._content
        if content and not (content.array and content.sheet) and self.columns.isEnabled():
            self.columns.toggle(place)

    def _on_columns(self) -> None:
        if self._is_one_table and self.classes.column.currentData() in (self.columns.chosen or ()):
            with QSignalBlocker(self.classes):
                self.classes.column.setCurrentIndex(0)
            self._count()
        else:
            self._make_plan()

    def _on_id(self) -> None:
        if self._is_one_table:
            self.columns.leave_out(self.options.roles["id_column"].currentData())

    def _choices(self) -> Choices:
        classes, chosen = self.classes, self.columns.chosen
        if self.options.as_table.isChecked():
            return Choices(roles=Roles(), hypotheses=TABLE, classes=(), accuracy=None)
        roles = replace(
            self.options.chosen_roles(),
            columns=None if chosen is None else [place + 1 for place in chosen],
            label_column=column_number(classes.column),
            positive=classes.positive_value,
            answered=classes.answered.isChecked(),
        )
        return Choices(
            roles=roles,
            hypotheses=LINEAR if self.accuracy.line.isChecked() else SMOOTH,
            classes=classes.classes,
            accuracy=self.accuracy.goal.accuracy,
        )

    def _read(self) -> None:
        self._counting.cancel()
        self._planning.cancel()
        self._plan = None
        layout = self.options.chosen_layout()
        self._reading.start(partial(work.read, self._source, self._items, layout))

    def _show_content(self, content: Content | SheetError) -> None:
        if isinstance(content, SheetError):
            self._content = None
            self._show_sheets(content.sheets, content.sheet)
            self.preview.show_content(None)
            self._questions.setEnabled(False)
            self._show_problem(str(content))
            return
        old, self._columns = self._columns, (content.titles, content.array)
        self._content, sheet = content, content.sheet
        self._show_sheets(sheet.sheets if sheet else (), sheet.layout.sheet if sheet else None)
        self.add_items.setVisible(content.array is not None)
        self.options.show_found(sheet)
        self.preview.show_content(content)
        if old == self._columns:
            self._make_plan()
            return
        self.columns.show_columns(content.candidates)
        self.classes.show_columns(content.titles, content.roles.get("label_column"))
        self.options.show_columns(content.titles, content.roles)
        self._count()

    def _show_sheets(self, names: tuple[str, ...], current: object) -> None:
        refill(self.options.sheet, [(name, f"Sheet: {name}") for name in names], current)
        self.options.sheet.setVisible(len(names) > 1)

    def _count(self) -> None:
        sheet = self._content.sheet if self._content else None
        place = self.classes.column.currentData()
        self._planning.cancel()
        self._plan = None
        if self._is_one_table:
            self.columns.leave_out(place)
        if sheet is None or place is None:
            self._counting.cancel()
            self._show_values(LabelValues())
        else:
            roles = self.options.chosen_roles()
            self._counting.start(partial(work.label_values, sheet, place, roles))

    def _show_values(self, found: LabelValues) -> None:
        self.classes.show_values(found)
        self._make_plan()

    def _make_plan(self) -> None:
        if self._content is None or self._reading.running or self._counting.running:
            return
        self._plan = None
        self.confirm.setEnabled(True)
        self._questions.setEnabled(not self.options.as_table.isChecked())
        self.classes.set_two_classes(self.accuracy.line.isChecked())
        try:
            self._planning.start(partial(work.make_plan, self._content, self._choices()))
        except InputError as error:
            self._planning.cancel()
            self._show_problem(str(error))

    def _show_plan(self, plan: Plan) -> None:
        assert self._content is not None
        # Enter may have come early, but nothing is downloaded before the person has been told.
        told = set(plan.missing) <= set(self.model.missing)
        self._plan = plan
        self.columns.show_ticked(plan.features)
        self._show_roles(self._content, plan)
        self.summary.show_text(_summary(self._content, plan))
        self.model.show_plan(plan)
        self.confirm.setText("Download and start" if plan.missing else "Start labeling")
        self._tell("\n".join(plan.notes), "muted")
        if self._accepting and told:
            self.accept()
        self._accepting = False

    def _show_roles(self, content: Content, plan: Plan) -> None:
        fields = self.options.roles
        learned = () if content.array and content.sheet else plan.features
        roles = {fields["id_column"].currentData(): "row's name"}
        answers = self.classes.answered.isChecked()
        roles[self.classes.column.currentData()] = "your answers" if answers else "kept hidden"
        shown = {} if self.options.as_table.isChecked() else roles
        self.preview.show_roles(learned, shown, fields["image_column"].currentData())

    def _finish(self, result: Plan) -> None:
        """Close, unless encoding found something that the person should read first."""
        assert self._plan is not None
        if result.notes == self._plan.notes:
            self._plan = result
            super().accept()
        else:
            self._show_plan(result)
            set_role(self.message, "notice")
            self.confirm.setText("Start anyway")

    def _lock(self, running: bool) -> None:
        for part in (self.options, self.options.sheet, self.model, self.add_items):
            part.setEnabled(not running)
        self._questions.setEnabled(not running and not self.options.as_table.isChecked())
        self.confirm.setEnabled(not running)
        self.cancel.setText("Stop" if running else "Cancel")
        if not running:
            self.confirm.setFocus()

    def _show_stage(self, title: str) -> None:
        self._stage, self._time_left = title, TimeLeft()
        self.progress.setRange(0, 0)
        self.stage.show_text(title)

    def _show_progress(self, done: float) -> None:
        self.progress.setRange(0, 1000)
        self.progress.setValue(round(1000 * done))
        self.stage.show_text(" · ".join(filter(None, [self._stage, self._time_left.words(done)])))

    def _show_failed_start(self, problem: str) -> None:
        """The choices stand, so the person may try again, or go on without the model."""
        self._tell(problem, "danger")

    def _show_problem(self, problem: str) -> None:
        self._plan, self._accepting = None, False
        self.summary.show_text("Not ready to start")
        self.confirm.setEnabled(False)
        self._tell(problem, "danger")

    def _tell(self, text: str, role: str) -> None:
        if isinstance(self._source, Path):
            text = text.replace(str(self._source), self._source.name)
        text = without_options(text)
        self.message.setText(text[:_LONGEST_MESSAGE] + "…" * (len(text) > _LONGEST_MESSAGE))
        self.message.setVisible(bool(text))
        set_role(self.message, role)


def _summary(content: Content, plan: Plan) -> str:
    pool = plan.state.pool if plan.state else None
    if pool is not None and pool.table is not None:
        return f"{len(pool.table):,} distinct hypotheses over {len(pool):,} queries"
    names = [content.candidates[place][0] for place in plan.features]
    learned = ", ".join(names) if len(names) <= _COLUMNS_NAMED else counted(len(names), "column")
    return f"{counted(content.rows, 'row')} · learning from {learned}"
