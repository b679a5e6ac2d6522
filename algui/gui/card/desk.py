"""The card under the smooth class: the item, large, over a button for each class."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence

from algui.files.items import row_id
from algui.gui.card.class_dialog import ClassDialog
from algui.gui.card.class_finder import ClassFinder
from algui.gui.card.class_grid import ClassGrid
from algui.gui.card.parts import has_short_items, is_terse
from algui.gui.card.question_page import QuestionPage, can_answer, why_asked
from algui.gui.core.store import Store
from algui.gui.kit.item_view import ZOOM_STEP
from algui.gui.kit.widgets import ElidedLabel, button, hbox, label, vbox
from algui.pools.pool import Pool
from algui.session import classes, questions
from algui.session.questions import Asking, Question
from algui.session.state import State
from algui.views.class_lookup import class_keys
from algui.views.wording import row_name

FIND_KEY = "/"
SKIP_KEY = "Ctrl+K"
"""Skips also where S is a class's key, or begins a search."""

_ZOOMS = {"+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP}
_GRID_SHARE, _GRID_SHARE_BESIDE_SHORT_ITEMS = 0.4, 0.62
_GRID_ALONE, _HEIGHT_OF_THE_REST, _NARROW = 140, 190, 520


class DeskPage(QuestionPage):
    """The smooth class's question. It hides the learner's guess, which would bias the answer."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__(store, trigger)
        self.why, self.where = label(role="heading"), ElidedLabel("muted")
        self.where.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.remark = ElidedLabel("muted")
        self.grid = ClassGrid()
        self.finder = ClassFinder(store, self.grid)
        self.finder.setMaximumWidth(340)
        self._keys: dict[str, int] = {}
        self._pool: Pool | None = None
        self._short_items, self._room = False, QSize()
        self.new_button = button("+ New", partial(self.edit_class, None), "quiet", "Add a class")
        self.edit_button = button(
            "Edit…", self.edit_class, "quiet", "Rename or merge classes, or choose their keys"
        )
        self.undo_button = button("Undo", partial(trigger, "edit.undo"), "quiet", "Ctrl+Z")
        head = hbox(self.why, self.where, self.back)
        head.setStretch(1, 1)
        foot = hbox(self.finder, self.new_button, self.edit_button, None, gap=2)
        foot.setStretch(0, 20)
        for widget in (self.note_button, self.skip_button, self.undo_button):
            foot.addWidget(widget)
        parts = head, self.item, None, self.remark, self.note_field, self.grid, foot
        self._page = vbox(*parts, gap=10)
        self._page.setContentsMargins(0, 0, 0, 4)
        self.setLayout(self._page)
        self.item.set_large(True)
        self.grid.chosen.connect(self.answer)
        self.grid.edit_requested.connect(self.edit_class)
        self.grid.new_button.clicked.connect(self.add_class)
        self.finder.focus_changed.connect(self._show_hints)
        self.finder.dismissed.connect(self.setFocus)

    def answer(self, label: int) -> bool:
        if answered := super().answer(label):
            self.finder.reset()
        return answered

    def add_class(self) -> None:
        """Answer with the class that was typed in the search field, or else ask for a name."""
        name, question = self.finder.new_name, self._showing
        if not (name and question):
            self.edit_class(None)
        elif self._ready():
            by, note = self._store.view.person.value, self.note_field.text().strip()
            self.finder.reset()
            self._store.view.playing.set(False)
            self._store.apply_slowly(partial(_answer_as_new_class, question, name, by, note))

    def edit_class(self, index: int | None = 0) -> None:
        """Open the dialog on a class; with None, on a new one."""
        self._store.view.playing.set(False)
        ClassDialog(self._store, index, self.window()).open()

    def class_of_key(self, text: str) -> int | None:
        """The class that this key would answer with now."""
        finder = self.finder
        typing = finder.hasFocus() and (finder.text() or (finder.opened and not text.isdigit()))
        return None if typing else self._keys.get(text.lower())

    def wants_key(self, text: str) -> bool:
        """Whether a plain key belongs to the desk, and not to a shortcut or the focused widget."""
        if self.class_of_key(text) is not None:
            return True
        if text in _ZOOMS and self.item.picture.isVisible() and not self.finder.text():
            return True
        searches = text == FIND_KEY or (text.isalpha() and self._letters_search())
        return searches and not (
            self.finder.hasFocus() and (self.finder.text() or text != FIND_KEY)
        )

    def take_key(self, text: str, *, repeated: bool) -> None:
        """Act on a key that it wants. A held key answers once."""
        if (index := self.class_of_key(text)) is not None:
            if not repeated:
                self.answer(index)
        elif text in _ZOOMS:
            self.item.picture.zoom_by(_ZOOMS[text])
        elif text == FIND_KEY:
            self.finder.open()
        else:
            self.finder.setFocus()
            self.finder.insert(text)

    def refresh(self, question: Question | None) -> None:
        store, state = self._store, self._store.state
        if question != self._showing:
            self.finder.reset()
        self._show_question(question)
        if question is None:
            return
        if state.pool is not self._pool:
            self._pool, self._short_items = state.pool, has_short_items(state.pool)
        self._keys = class_keys(state)
        shown = {index: key.upper() for key, index in reversed(self._keys.items())}
        keys = [shown.get(index, "") for index in range(len(state.classes))]
        self.grid.show_classes(state.classes, keys, store.view.theme.value)
        self.grid.setEnabled(can_answer(store))
        self.why.setText(why_asked(store, question))
        self.where.show_text(_where(state, question.row))
        self.remark.show_text(_remark(store, question))
        self.remark.setVisible(bool(self.remark.full_text) and not is_terse(store))
        self._page.setStretch(1, int(self.shows_item))
        self._page.setStretch(2, int(not self.shows_item))
        self.undo_button.setEnabled(store.can_undo)
        self._show_hints()
        self.fit(self._room)

    def fit(self, room: QSize) -> None:
        """Share the card between the item and the classes, so that neither pushes the other out."""
        self._room, theme, height = room, self._store.view.theme.value, room.height()
        share = _GRID_SHARE_BESIDE_SHORT_ITEMS if self._short_items else _GRID_SHARE
        beside_item = min(round(share * height), height - theme.px(_HEIGHT_OF_THE_REST))
        self.grid.limit_height(beside_item if self.shows_item else theme.px(_GRID_ALONE))
        roomy = room.width() >= theme.px(_NARROW)
        self.edit_button.setVisible(roomy and bool(self._store.state.classes))
        self.undo_button.setVisible(roomy)

    def _letters_search(self) -> bool:
        """Letters begin a search where keys alone cannot reach every class."""
        count = len(self._store.state.classes)
        return count < 2 or len(set(self._keys.values())) < count

    def _show_hints(self) -> None:
        typing = self.finder.hasFocus() or self._letters_search()
        hint = "Type to find a class" if typing else f"Press {FIND_KEY} to find a class"
        first = "Type its class, then Enter"
        self.finder.setPlaceholderText(hint if self._store.state.classes else first)
        chord = QKeySequence(SKIP_KEY).toString(QKeySequence.SequenceFormat.NativeText)
        self.skip_button.setText(f"Skip  {chord if typing or 's' in self._keys else 'S'}")


def _answer_as_new_class(question: Question, name: str, by: str, note: str, state: State) -> State:
    state = classes.add_class(state, name)
    return questions.reply(state, question, name, by=by, note=note)


def _where(state: State, row: int) -> str:
    pool = state.pool
    parts = [row_id(pool, row), row_name(pool, row)]
    if (point := pool.point_of_row[row]) >= 0 and (rows := pool.multiplicity[point]) > 1:
        parts.append(f"{rows:,} rows are alike")
    return " · ".join(filter(None, parts))


def _remark(store: Store, question: Question) -> str:
    state = store.state
    if question.why is Asking.DOUBLE_CHECK:
        return "This answer fits the others poorly. What you said before is hidden."
    if not can_answer(store):
        return "Press Space to ask about it."
    if question.why is Asking.SELECTION and question.row in state.said:
        return f"Answered: {state.classes[state.said[question.row]]}"
    return ""
