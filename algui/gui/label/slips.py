"""The Likely slips panel: the answers that fit the others worst, and the offer to ask again."""

from functools import partial

from PySide6.QtCore import Qt

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.kit.widgets import GAP, ElidedLabel, View, button, hbox, label, vbox
from algui.gui.label.answer_table import ANSWER, BY, ITEM, NOTE, ROW, AnswerTable
from algui.session.answer import Answer, Origin
from algui.session.checks import likely_slips
from algui.session.state import State
from algui.views.wording import counted
from algui.workers import Reporter

_FEWEST_ANSWERS = 5
_NONE_YET = f"From {_FEWEST_ANSWERS} answers on, those that fit the others worst will show here."
_TIP = "The card asks for each once more, and hides what was said before. Esc stops."


class SlipsPanel(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.table = AnswerTable(store, "Likely slips", (ROW, ANSWER, ITEM, NOTE, BY))
        self.empty, self.remark = label(_NONE_YET, "muted", wrap=True), ElidedLabel("muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.ask_again = button("", self._ask_again, "quiet", _TIP)
        self._waiting: tuple[Answer, ...] = ()
        foot = hbox(self.remark, self.ask_again, gap=2)
        foot.setStretch(0, 1)
        page = vbox(self.table, self.empty, foot, margin=GAP, gap=2)
        page.setStretch(1, 1)
        self.setLayout(page)
        self._job = Job(self)
        self._job.done.connect(self._show)
        self._job.failed.connect(store.warn)
        store.loaded.connect(lambda: self._show((store.state, [])))
        self._show((store.state, []))

    def refresh(self) -> None:
        if not self.store.in_gesture:
            self._job.start(partial(_ranked, self.store.state))
        if self.store.patience is None:
            self._job.wait()

    def _show(self, ranked: tuple[State, list[Answer]]) -> None:
        state, slips = ranked
        self.table.show_entries(state, slips)
        self.table.setVisible(bool(slips))
        self.empty.setVisible(not slips)
        self.remark.show_text(
            "The worst fit comes first. A poor fit may still be right." * bool(slips)
        )
        # A simulated answer is nobody's slip.
        self._waiting = tuple(
            a for a in slips if not a.confirmed and a.origin is not Origin.SIMULATION
        )
        self.ask_again.setText(f"Ask {counted(len(self._waiting), 'row')} again")
        self.ask_again.setVisible(bool(self._waiting))

    def _ask_again(self) -> None:
        view = self.store.view
        view.playing.set(False)
        view.maximised.set(None)
        view.selected.set(None)
        view.asking_again.set(self._waiting)


def _ranked(state: State, report: Reporter) -> tuple[State, list[Answer]]:
    answers = {answer.row: answer for answer in state.answers}
    rows = likely_slips(state) if len(state.learned) >= _FEWEST_ANSWERS else ()
    return state, [answers[row] for row in rows]
