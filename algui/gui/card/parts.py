"""The small widgets that the card's pages are made of."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from algui.files.items import has_item, has_pictures, row_fields, row_text
from algui.gui.core.applies import at_desk
from algui.gui.core.store import Store
from algui.gui.kit.item_text import words_of
from algui.gui.kit.item_view import ItemView
from algui.gui.kit.widgets import ElidedLabel, hbox, label, vbox
from algui.pools.pool import Pool
from algui.session.state import State

SMOOTH_TIP = "Switch to the smooth class, which needs no line. Every answer is kept."

_SAMPLED_ROWS, _SHORT_FIELD, _SHORT_TEXT = 20, 24, 240


class ClassName(QWidget):
    """A class's name beside its sign, which is drawn as on the canvas."""

    def __init__(self, positive: bool, size: str) -> None:
        super().__init__()
        side = "positive" if positive else "negative"
        sign, self.words = label("+" if positive else "−", f"{side}-sign"), ElidedLabel(size)
        self.words.setProperty("side", side)
        row = hbox(sign, self.words, gap=7)
        row.setAlignment(sign, Qt.AlignmentFlag.AlignVCenter)
        row.setStretch(1, 1)
        self.setLayout(row)


class AnswerButton(QPushButton):
    """A class, its key, and what that answer would leave."""

    hovered = Signal(bool)

    def __init__(self, positive: bool, run: Callable[[], object]) -> None:
        super().__init__()
        self.name, self.leaves = ClassName(positive, "answer"), ElidedLabel("caption")
        self.key = label("P" if positive else "N", "key")
        top = hbox(self.name, self.key, gap=4)
        top.setStretch(0, 1)
        inside = vbox(None, top, self.leaves, None, gap=1)
        inside.setContentsMargins(12, 4, 10, 4)
        self.setLayout(inside)
        for child in self.findChildren(QWidget):
            child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setProperty("role", "positive" if positive else "negative")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: run())

    def show_words(self, name: str, leaves: str | None) -> None:
        self.name.words.show_text(name)
        self.leaves.show_text(leaves or "")
        self.leaves.setVisible(leaves is not None)
        self.setAccessibleName(name)
        self.setAccessibleDescription(leaves or "")

    def enterEvent(self, event: QEnterEvent) -> None:
        self.hovered.emit(True)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(False)


def is_terse(store: Store) -> bool:
    """Whether the card leaves out its explanations, as it does in a presented lesson."""
    return store.view.presenting.value and store.borrowed.value


def has_item_to_show(pool: Pool) -> bool:
    """Whether rows have an item to show. A table's queries have only their names."""
    return has_item(pool) and pool.has_geometry


def asks_about_items(state: State) -> bool:
    """Whether a question needs the card to show its row, and the lit point is not enough."""
    return at_desk(state) or has_item_to_show(state.pool)


def short_fields(pool: Pool) -> int | None:
    """How many fields an item has if, to judge by the first rows, it is only short fields."""
    rows = range(min(len(pool), _SAMPLED_ROWS))
    if has_pictures(pool) or any(row_text(pool, row) for row in rows):
        return None
    items = [row_fields(pool, row) for row in rows]
    longest = max((len(value) for fields in items for _, value in fields), default=0)
    return max(map(len, items), default=0) if longest <= _SHORT_FIELD else None


def has_short_items(pool: Pool) -> bool:
    """Whether, to judge by the first rows, an item needs only a few lines."""
    rows = range(min(len(pool), _SAMPLED_ROWS))
    if has_pictures(pool) or pool.items is None:
        return False
    words = [words_of(pool, row) for row in rows]
    return all(item.length <= _SHORT_TEXT and len(item.fields) <= 4 for item in words)


def shrinkable_item_view() -> ItemView:
    """An item view that takes only the room that is left, so that the buttons stay in sight."""
    view = ItemView()
    view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    view.setMinimumHeight(72)
    return view


class SingleClicks(QObject):
    """Drops the second click of a double click, which would land on something unseen."""

    def guard(self, parent: QWidget) -> None:
        for button in parent.findChildren(QPushButton):
            button.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.MouseButtonDblClick
