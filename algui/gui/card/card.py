"""The card: shows the one page that suits the state."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from algui.gui.card.asking import AskingPage
from algui.gui.card.conflict import ConflictPage
from algui.gui.card.desk import DeskPage
from algui.gui.card.parts import SingleClicks, has_item_to_show, is_terse, short_fields
from algui.gui.card.result import ResultPage
from algui.gui.core.applies import is_smooth
from algui.gui.core.store import Store
from algui.gui.kit.widgets import View, frame, remeasure, scrolled, vbox
from algui.session.outcome import Status

_MARGIN = 16
_ITEM_SHARE = 0.52
_LEAST_HEIGHT = 186
_FIELD_HEIGHT = 40
_CONFLICT_EXTRA = 70


class Card(View):
    """The query card. ``trigger`` runs one of the window's actions by its id."""

    reshaped = Signal()
    """``wanted_height`` may have changed. It does not from one query to the next."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__(store)
        self.asking, self.result = AskingPage(store, trigger), ResultPage(store, trigger)
        self.desk, self.conflict = DeskPage(store, trigger), ConflictPage(store)
        self.page: QWidget = self.asking
        self._shape: object = None
        self._pages = vbox(self.asking, self.desk, self.result, self.conflict, gap=0)
        self._pages.setContentsMargins(_MARGIN, _MARGIN - 2, _MARGIN, _MARGIN // 2)
        self.setLayout(vbox(frame("card", vbox(scrolled(self._pages), margin=1))))
        self.setAccessibleName("Query card")
        SingleClicks(self).guard(self)
        values = (
            store.view.question,
            store.view.check,
            store.view.plot_hidden,
            store.view.suggesting,
            store.view.target,
            store.view.maximised,
        )
        self.watch(*(value.changed for value in values))

    def wanted_height(self, width: int, room: int) -> int:
        """The height that shows the whole page, with a fair share of ``room`` for an item."""
        low = is_terse(self.store) or is_smooth(self.store.state)
        least = 0 if low else self.store.view.theme.value.px(_LEAST_HEIGHT)
        if self.page is not self.result and has_item_to_show(self.store.state.pool):
            share = max(least + 140, round(room * _ITEM_SHARE))
            if self.page is self.conflict:
                return share + self.store.view.theme.value.px(_CONFLICT_EXTRA)
            fields = short_fields(self.store.state.pool)
            if fields is None or not least:
                return share
            lines = max(2, (fields + 1) // 2)
            return min(share, least + lines * self.store.view.theme.value.px(_FIELD_HEIGHT))
        remeasure(self)
        wraps = self._pages.hasHeightForWidth()
        needed = self._pages.heightForWidth(width - 4) if wraps else self._pages.sizeHint().height()
        return max(least, needed + 4)

    @property
    def question_page(self) -> AskingPage | DeskPage:
        """The page that asks this state's questions."""
        return self.desk if is_smooth(self.store.state) else self.asking

    def refresh(self) -> None:
        store, asker, question = self.store, self.question_page, self.store.view.question.value
        page: QWidget = asker
        if question is None:
            in_conflict = store.state.outcome.status is Status.CONFLICT
            page = ending = self.conflict if in_conflict else self.result
            ending.refresh()
        for each in (self.asking, self.desk):
            each.refresh(question if each is asker else None)
        self.page = page
        for other in (self.asking, self.desk, self.result, self.conflict):
            if other is not page:
                other.hide()
        page.show()
        noted, scale = bool(self.asking.note.text()), store.view.theme.value.scale
        item = asker.shows_item, store.state.pool.items
        shape = page, item, noted, scale, is_terse(store), store.state.classes
        if shape != self._shape or page is not asker:
            self._shape = shape
            self.reshaped.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.desk.fit(self.size().shrunkBy(self._pages.contentsMargins()))

    def invalidate(self) -> None:
        """Refresh even while another panel fills the window, since keys may still answer."""
        if self.store.view.maximised.value or self.store.view.featured.value:
            self.refresh()
        else:
            super().invalidate()
