"""The Disagreements panel: the rows on which a merged copy differs, until each is settled."""

from functools import partial

from algui.gui.core.store import Store
from algui.gui.kit.widgets import GAP, ElidedLabel, View, button, hbox, vbox
from algui.gui.label.answer_table import (
    ITEM,
    ROW,
    AnswerColumn,
    AnswerTable,
    Cell,
    Entry,
    row_of,
    who,
)
from algui.session import edits
from algui.session.answer import Answer
from algui.session.state import State
from algui.views.wording import counted, named_class


class DisagreementsPanel(View):
    """Lists disagreements. Answering such a row on the card, with any class, settles it too."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        ours = AnswerColumn("Answer here", lambda state, entry: _told(state, _own(state, entry)))
        columns = ROW, ITEM, ours, AnswerColumn("Merged answer", _told)
        self.table, self.count = AnswerTable(store, "Disagreements", columns), ElidedLabel("muted")
        self.keep = button("Keep the answer here", partial(self._settle, take=False), "quiet")
        self.take = button("Take the merged one", partial(self._settle, take=True), "quiet")
        foot = hbox(self.count, self.keep, self.take, gap=2)
        foot.setStretch(0, 1)
        self.setLayout(vbox(self.table, foot, margin=GAP, gap=2))
        self._next_place: int | None = None
        self.table.picked.connect(self._offer)

    def refresh(self) -> None:
        state = self.store.state
        self.table.show_entries(state, sorted(state.disagreements, key=row_of))
        self.count.show_text(
            f"{counted(len({a.row for a in state.disagreements}), 'row')} to settle"
        )
        place, self._next_place = self._next_place, None
        if place is not None and state.disagreements:
            self.table.selectRow(min(place, len(state.disagreements) - 1))

    def _offer(self) -> None:
        for choice in (self.keep, self.take):
            choice.setEnabled(self.table.chosen is not None)

    def _settle(self, *, take: bool) -> None:
        """The answer that stands keeps its author. The next disagreement is then chosen."""
        theirs, place = self.table.chosen, self.table.currentIndex().row()
        answer = theirs if take or theirs is None else _own(self.store.state, theirs)
        if isinstance(answer, Answer):
            self._next_place = place
            self.store.apply(partial(edits.record, given=[answer]))


def _own(state: State, entry: Entry) -> Entry:
    row = row_of(entry)
    return next((answer for answer in state.answers if answer.row == row), row)


def _told(state: State, entry: Entry) -> Cell:
    if not isinstance(entry, Answer):
        return Cell()
    parts = named_class(state, entry.label), who(entry), entry.note and f"“{entry.note}”"
    return Cell(" · ".join(filter(None, parts)), entry.label)
