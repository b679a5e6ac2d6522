"""The card when nothing fits: the answers that conflict, and the ways to resolve that."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from algui.files.items import row_id
from algui.gui.card.parts import SMOOTH_TIP, has_item_to_show, is_terse, shrinkable_item_view
from algui.gui.core.store import Store
from algui.gui.kit.widgets import button, hbox, label, set_role, vbox
from algui.session import edits
from algui.session.choose_learner import FALLBACK_ERROR_RATE
from algui.views.verdict import verdict
from algui.views.wording import named_class, percent, row_name

_ROW = Qt.ItemDataRole.UserRole


class ConflictPage(QWidget):
    """The latest of the answers is chosen at first, since it is the likeliest to be wrong."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.title, self.detail = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.answers, self.item = QListWidget(), shrinkable_item_view()
        self.answers.setAccessibleName("The answers in conflict")
        self.answers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.answers.setProperty("role", "choices")
        self.answers.setMouseTracking(True)
        self.change = button("Change it", self._change, "primary", "Give the other answer")
        self.keep = button(
            "Keep as exception", self._keep, tip="Keep its label, but infer nothing from it"
        )
        self.tolerate = button(
            "Go tolerant",
            partial(store.apply, edits.go_tolerant),
            tip=f"Allow for {percent(FALLBACK_ERROR_RATE)} wrong answers. "
            "Labels are then predicted, not inferred.",
        )
        self.smooth = button(
            "Allow any boundary", partial(store.apply_slowly, edits.go_smooth), tip=SMOOTH_TIP
        )
        self._page = vbox(
            vbox(self.title, self.detail, gap=3),
            self.answers,
            self.item,
            None,
            hbox(self.change, self.keep, self.tolerate, gap=6),
            self.smooth,
        )
        self.setLayout(self._page)
        self.answers.currentRowChanged.connect(self._show_chosen)
        self.answers.itemEntered.connect(self._light)

    def refresh(self) -> None:
        state, pool = self._store.state, self._store.state.pool
        rows = set(state.outcome.conflict)
        words = verdict(state)
        self.title.setText(words.title)
        self.detail.setText(words.detail)
        # Real data seldom follows a line, so there the smooth class is the likeliest fix.
        real = pool.items is not None or state.settings.accuracy is not None
        self.smooth.setVisible(pool.has_geometry and not is_terse(self._store))
        set_role(self.smooth, "primary" if real else "quiet")
        set_role(self.change, "" if real and pool.has_geometry else "primary")
        self.answers.clear()
        for answer in state.answers:
            if answer.row in rows:
                name, known_as = row_name(pool, answer.row), row_id(pool, answer.row)
                place = "" if name == known_as else name.capitalize()
                parts = place, known_as, named_class(state, answer.label)
                entry = QListWidgetItem("  ·  ".join(filter(None, parts)), self.answers)
                entry.setData(_ROW, answer.row)
        self.answers.setFixedHeight(self.answers.sizeHintForRow(0) * min(len(rows), 4) + 4)
        self.item.setVisible(has_item_to_show(pool))
        self._page.setStretch(2, 100)
        self.answers.setCurrentRow(self.answers.count() - 1)

    def leaveEvent(self, event: QEvent) -> None:
        self._store.view.hovered.set(None)

    def _chosen(self) -> int:
        return int(self.answers.currentItem().data(_ROW))

    def _show_chosen(self, place: int) -> None:
        pool = self._store.state.pool
        self.item.show_row(pool, self._chosen() if place >= 0 and has_item_to_show(pool) else None)
        if place >= 0 and self.answers.hasFocus():
            self._light(self.answers.currentItem())

    def _light(self, entry: QListWidgetItem) -> None:
        self._store.view.hovered.set(entry.data(_ROW))

    def _change(self) -> None:
        row = self._chosen()
        other = not self._store.state.outcome.labels[row]
        self._store.apply(partial(edits.answer, row=row, label=other))

    def _keep(self) -> None:
        self._store.apply(partial(edits.keep_as_exception, row=self._chosen()))
