"""The Answers panel: everything that was said, and the means to change any of it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from algui.gui.core.applies import has_labelings
from algui.gui.core.store import Store
from algui.gui.kit.widgets import GAP, ElidedLabel, View, button, hbox, label, set_tip, vbox
from algui.gui.label.answer_table import ANSWER, BY, ITEM, NOTE, ROW, WHEN, AnswerTable
from algui.gui.label.class_picker import ClassPicker
from algui.session import edits
from algui.session.answer import Answer
from algui.views.wording import counted


class AnswersPanel(View):
    """Skipped rows come first, then the spot checks and the answers, the latest on top."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.table = AnswerTable(store, "Answers", (ROW, ANSWER, ITEM, NOTE, BY, WHEN))
        self.empty = label("Your answers will be listed here, and you can change any.", "muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count, self.picker = ElidedLabel("muted"), ClassPicker(store, self)
        self.change = button("Change", self._change, "quiet")
        self.note = button("Note…", self._edit_note, "quiet", "Write a note on this answer")
        self.forget = button("Forget", self._retract, "quiet", "Take this answer back")
        tip = "An exception keeps its label, but nothing is learned from it"
        self.exception = button("Make exception", self._toggle_exception, "quiet", tip)
        self.revisit = button("Revisit", self._revisit, "quiet", "Let skipped rows be asked again")
        buttons = self.change, self.note, self.exception, self.forget, self.revisit
        tools = hbox(self.count, *buttons, gap=2)
        tools.setStretch(0, 1)
        page = vbox(self.table, self.empty, tools, margin=GAP, gap=2)
        page.setStretch(1, 1)
        self.setLayout(page)
        self.table.picked.connect(self._offer)
        self.picker.chosen.connect(self._give_class)

    def refresh(self) -> None:
        state = self.store.state
        entries: list[Answer | int] = [
            *sorted(state.skips),
            *(state.answers + state.spot_checks)[::-1],
        ]
        self.table.show_entries(state, entries)
        self.table.setVisible(bool(entries))
        self.empty.setVisible(not entries)
        counts = {"answer": state.answers, "spot check": state.spot_checks, "skip": state.skips}
        self.count.show_text(" · ".join(counted(len(n), noun) for noun, n in counts.items() if n))

    @property
    def _answer(self) -> Answer | None:
        entry = self.table.chosen
        return entry if isinstance(entry, Answer) else None

    def _offer(self) -> None:
        """Offer what can be done with the chosen entry."""
        state, answer = self.store.state, self._answer
        two = len(state.classes) == 2
        self.change.setText("Change" if two else "Change…")
        set_tip(self.change, "Give the other answer" if two else "Give another class")
        self.change.setEnabled(answer is not None and len(state.classes) > 1)
        # To drop the spot checks that one dislikes would make their bound a lie.
        for tool in (self.forget, self.exception, self.note):
            tool.setEnabled(answer is not None and answer not in state.spot_checks)
        self.note.setVisible(state.pool.items is not None or not has_labelings(state))
        self.exception.setText("End exception" if answer and answer.exception else "Make exception")
        self.revisit.setVisible(bool(state.skips))
        self.revisit.setText("Revisit" if isinstance(self.table.chosen, int) else "Revisit all")

    def _change(self) -> None:
        if (answer := self._answer) and len(self.store.state.classes) == 2:
            self._give_class(1 - answer.label)
        elif answer:
            self.picker.open_above(self.change)

    def _give_class(self, label: int) -> None:
        if answer := self._answer:
            record = edits.spot_check if answer in self.store.state.spot_checks else edits.answer
            by = self.store.view.person.value
            self.store.apply(partial(record, row=answer.row, label=label, by=by))

    def _edit_note(self) -> None:
        if answer := self._answer:
            dialog, row = QInputDialog(self), answer.row
            dialog.setWindowTitle("Note")
            dialog.setLabelText(f"The note on the answer to row {row}")
            dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput)
            dialog.setTextValue(answer.note)
            dialog.textValueSelected.connect(
                lambda note: self.store.apply(partial(edits.annotate, row=row, note=note))
            )
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.open()

    def _retract(self) -> None:
        if answer := self._answer:
            self.store.apply(partial(edits.retract, row=answer.row))

    def _toggle_exception(self) -> None:
        if answer := self._answer:
            wanted = not answer.exception
            self.store.apply(partial(edits.keep_as_exception, row=answer.row, exception=wanted))

    def _revisit(self) -> None:
        entry = self.table.chosen
        row = entry if isinstance(entry, int) else None
        if self.store.apply(partial(edits.revisit, row=row)) and row is not None:
            self.store.view.selected.set(row)
