"""The Review panel: every row with its class, to search, filter and correct."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from algui.arrays import Indices
from algui.files.items import has_pictures
from algui.gui.core.applies import has_labelings, is_smooth
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.kit.widgets import GAP, MARGIN, ElidedLabel, View, button, hbox, label, vbox
from algui.gui.label.class_picker import ClassPicker
from algui.gui.label.review_filters import FilterBar
from algui.gui.label.row_cells import RowCells
from algui.gui.label.row_view import Look, RowView
from algui.gui.label.selection import Selection
from algui.session import edits
from algui.session.state import State
from algui.views.class_lookup import class_keys
from algui.views.review import Filter, ReviewRows, Standing, empty_listing, list_rows
from algui.views.wording import counted, named_class

PANEL_ID = "review"

_NONE_YET = "Rows that get their label without being asked will show here."
_CHORD = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class ReviewPanel(View):
    """A click puts a row on the card, where it can be answered like any other.

    Under a line, and until something is searched or filtered, the rows that were not asked stand
    in two ``grids``, one for each class. Otherwise all rows are in the one ``list``.
    """

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.filters, self.selection = FilterBar(store), Selection(store, self)
        self.cells = RowCells(store, empty_listing(store.state), self)
        view = partial(RowView, store, self.cells, self.selection)
        self.list = view("Rows to review")
        self.grids = view("Negative rows to review"), view("Positive rows to review")
        self.headings = label(role="heading"), label(role="heading")
        for heading in self.headings:
            heading.setMinimumWidth(1)  # A long class name must not widen the window.
        self._sides = QWidget()
        sides = (vbox(*side, gap=4) for side in zip(self.headings, self.grids, strict=True))
        self._sides.setLayout(hbox(*sides, gap=MARGIN))
        self.empty, self.count = label(role="muted", wrap=True), ElidedLabel("muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.select_all = button("Select all", self.list.selectAll, "quiet", "Ctrl+A in the list")
        tip = "Give one class to the selected rows, as one undo step (Enter in the list)"
        self.set_class = button("Set class…", self._pick_class, "quiet", tip)
        self.picker = ClassPicker(store, self)
        foot = hbox(self.count, self.select_all, self.set_class, gap=2)
        foot.setStretch(0, 1)
        page = vbox(self.filters, self.list, self._sides, self.empty, foot, gap=4)
        page.setContentsMargins(GAP, GAP - 2, GAP, 2)
        for place in (1, 2, 3):
            page.setStretch(place, 1)
        self.setLayout(page)

        self._job, self._enter_when_listed = Job(self), False
        self._selected_in: RowView | None = None
        self._job.done.connect(self._show)
        self._job.failed.connect(store.warn)
        self.filters.changed.connect(self._refilter)
        self.filters.search.entered.connect(self._enter)
        self.filters.search.dismissed.connect(self.list.setFocus)
        self.selection.changed.connect(self._note_origin)
        self.selection.changed.connect(self._show_selection)
        self.picker.chosen.connect(self._give_class)
        for each in self._views:
            each.installEventFilter(self)
            each.opened.connect(partial(store.view.maximised.set, None))
        self._show(self.cells.listing)

    def refresh(self) -> None:
        state, old = self.store.state, self.cells.listing
        if self.store.in_gesture:
            return
        self.filters.refresh()
        if state.pool is not old.state.pool:
            self._show(old := empty_listing(state))
        if self._selected_in and state.answers != old.state.answers:
            self._selected_in.setFocus()  # The card's search for a class may have taken the keys.
        # While the person works in the list, its rows keep their places.
        wanted = self.filters.filter
        keep = old.rows if self.selection.count and wanted == old.filter else None
        self._job.start(partial(list_rows, state, wanted, keep))
        if self.store.patience is None:
            self._job.wait()

    def start_search(self) -> None:
        self.filters.search.setFocus()
        self.filters.search.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The class keys and Enter act on the selection."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        text, state = event.text().lower(), self.store.state
        keyed = _keys(state).get(text) if self._takes_class_keys else None
        finds = self._takes_class_keys and text.isalpha() and is_smooth(state)
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selection.count
        if event.modifiers() & _CHORD or not (keyed is not None or finds or enter):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and keyed is not None:
            self._give_class(keyed)
        elif event.type() == QEvent.Type.KeyPress:
            self._pick_class("" if enter else text)
        return True

    @property
    def _views(self) -> tuple[RowView, ...]:
        return self.list, *self.grids

    @property
    def _takes_class_keys(self) -> bool:
        """With one row selected they are the card's, if the card is in sight."""
        return self.selection.count > (self.store.view.maximised.value != PANEL_ID)

    def _note_origin(self) -> None:
        focused = (each for each in self._views if each.hasFocus())
        self._selected_in = next(focused, None) if self.selection.count else None

    def _refilter(self) -> None:
        if self.selection.count:  # Clearing repaints the old rows, which would delay the new ones.
            self.selection.clear()
        self._enter_when_listed = False
        self.invalidate()

    def _enter(self) -> None:
        self._enter_when_listed = self._job.running
        if not self._job.running and self.list.isVisible():
            self.list.setFocus()
            self.list.go_to(0)

    def _show(self, listing: ReviewRows) -> None:
        state, old, rows = listing.state, self.cells.listing, listing.rows
        from_top = state.pool is not old.state.pool or listing.filter != old.filter
        by_side = has_labelings(state) and listing.filter == Filter(order=listing.filter.order)
        unasked = np.isin(listing.standings[rows], (Standing.PREDICTED, Standing.INFERRED))
        self.cells.show(listing)
        for side, (grid, heading) in enumerate(zip(self.grids, self.headings, strict=True)):
            own = rows[unasked & (listing.labels[rows] == side)] if by_side else rows[:0]
            grid.show_rows(own, Look.TILES, from_top=from_top)
            heading.setText(
                f"{named_class(state, side)} · {_tally(listing, own)}" if by_side else ""
            )
        look = Look.CAPTIONED_TILES if has_pictures(state.pool) else Look.TABLE
        self.list.show_rows(rows[:0] if by_side else rows, look, from_top=from_top)
        anything = any(len(each.rows) for each in self._views)
        self._sides.setVisible(anything and by_side)
        self.list.setVisible(anything and not by_side)
        self.empty.setText(_why_empty(listing, by_side=by_side))
        self.empty.setVisible(not anything)
        if self.selection.count:
            # Nothing that has left the list may be changed along with what is in it.
            listed = self.selection.rows[np.isin(self.selection.rows, rows)]
            if len(listed) < self.selection.count > 1:
                self.selection.set(listed, self.store.view.selected.value)
        self._show_selection()
        if self._enter_when_listed:
            self._enter()

    def _show_selection(self) -> None:
        count, row, listing = (
            self.selection.count,
            self.store.view.selected.value,
            self.cells.listing,
        )
        for each in self._views:
            each.setProperty("takes_class_keys", count > 1)
            if row is not None and count == 1:
                each.reveal(row)
        self.select_all.setVisible(len(self.list.rows) > 0)
        self.set_class.setEnabled(count > 0 and bool(self.store.state.classes))
        if count:
            answered = sum(row in self.selection for row in listing.state.said)
            already = f", {answered:,} of them answered already" if answered and count > 1 else ""
            self.count.show_text(f"{counted(count, 'row')} selected{already}")
        elif any(len(grid.rows) for grid in self.grids):
            self.count.show_text("Click a wrong one, and answer it. Shift or Ctrl selects more.")
        else:
            self.count.show_text(_count(listing))

    def _pick_class(self, typed: str = "") -> None:
        if self.set_class.isEnabled():
            self.picker.open_above(self.set_class, typed)

    def _give_class(self, label: int) -> None:
        rows, by = self.selection.rows.tolist(), self.store.view.person.value
        self.store.view.playing.set(False)
        if len(rows) == 1:
            self.store.apply(partial(edits.answer, row=rows[0], label=label, by=by))
        elif rows:
            self.store.apply_slowly(partial(edits.answer_many, rows=rows, label=label, by=by))


def _keys(state: State) -> dict[str, int]:
    letters = {"n": 0, "p": 1} if len(state.classes) == 2 else {}
    return letters | (class_keys(state) if is_smooth(state) else {})


def _tally(listing: ReviewRows, rows: Indices) -> str:
    predicted = int(np.count_nonzero(listing.standings[rows] == Standing.PREDICTED))
    counts = {"inferred": len(rows) - predicted, "predicted": predicted}
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count) or "none yet"


def _count(listing: ReviewRows) -> str:
    shown, whole = len(listing.rows), len(listing.state.pool)
    if not shown:
        return ""
    rows = counted(whole, "row") if shown == whole else f"{shown:,} of {counted(whole, 'row')}"
    return f"{rows}. Click one to answer it."


def _why_empty(listing: ReviewRows, *, by_side: bool) -> str:
    wanted = listing.filter
    filtered = wanted.label is not None or wanted.standing is not None
    if wanted.terms:
        return f"No row{' of that class and source' * filtered} holds “{wanted.search}”."
    return "No row has that class and source." if filtered else _NONE_YET * by_side
