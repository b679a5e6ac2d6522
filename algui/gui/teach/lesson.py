"""The list of lessons, and the bar that carries a lesson's text."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from algui.gui.core.entries import Action, Host, Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.file_dialogs import ask_source
from algui.gui.kit.widgets import (
    GAP,
    MARGIN,
    ElidedLabel,
    IconButton,
    button,
    frame,
    hbox,
    label,
    scrolled,
    vbox,
)
from algui.gui.teach.lesson_tutor import Tutor
from algui.lab.lessons.script import built_in_lessons

_LESSONS = built_in_lessons()
_MENU = "Examples/Lessons"
_TYPE_PIXELS = 15
_EMS_A_LINE = 52
"""In a presentation the type grows with the screen, so that the lines break alike on any."""
_MOST_OF_WINDOW = 0.35


class LessonBar(QWidget):
    """The bar with a step's text. It is visible while a lesson runs or is being prepared."""

    def __init__(self, store: Store, tutor: Tutor) -> None:
        super().__init__()
        self._store, self.tutor = store, tutor
        self.place, self.text = ElidedLabel("caption"), label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.back = button("Back", partial(tutor.step, -1), "quiet", "Page Up")
        self.forward = button("", self._next_or_finish, "primary", "Page Down")
        self.leave = IconButton(store, "close", "Leave the lesson, and return to your work")
        self.leave.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.leave.clicked.connect(tutor.end)
        self.formula = label(wrap=True)
        self.formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.page = scrolled(vbox(self.text, self.formula, gap=0))
        head = hbox(self.place, self.back, self.forward, self.leave)
        head.setStretch(0, 1)
        self._column = vbox(head, self.page, gap=2)
        self._column.setContentsMargins(MARGIN + 4, GAP // 2, GAP, GAP - 2)
        self.setLayout(vbox(frame("banner", self._column)))
        self.setAccessibleName("Lesson")
        tutor.changed.connect(self._refresh)
        store.view.theme.changed.connect(self._refresh)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _refresh(self) -> None:
        self._show_text()
        self._fit()

    def _show_text(self) -> None:
        tutor = self.tutor
        running = tutor.lesson is not None and not tutor.job.running
        self.setVisible(tutor.lesson is not None or tutor.job.running)
        formula = tutor.slides[tutor.index].formula if running else ""
        self.formula.setText(formula)
        self.formula.setVisible(bool(formula))
        self.back.setEnabled(running and tutor.index > 0)
        self.forward.setEnabled(running)
        if tutor.lesson is None or not running:
            self.place.show_text("Lesson")
            self.text.setText("Working out the lesson…")
            self.forward.setText("Next")
            return
        slide, count = tutor.slides[tutor.index], len(tutor.slides)
        voice = {"ask": " · Question for the class", "reveal": " · Answer"}.get(slide.voice, "")
        self.place.show_text(f"{tutor.lesson.title} · {tutor.index + 1} of {count}{voice}")
        self.text.setText(slide.text)
        last = tutor.index + 1 == count
        self.forward.setText("Finish" if last else "Reveal" if slide.voice == "ask" else "Next")

    def _fit(self) -> None:
        """Give the text the height that it needs. Only a very long one scrolls."""
        store, tutor, margins = self._store, self.tutor, self._column.contentsMargins()
        width = self.width() - margins.left() - margins.right()
        size = max(_TYPE_PIXELS, width // _EMS_A_LINE * store.view.presenting.value)
        asks = bool(tutor.slides) and tutor.slides[tutor.index].voice == "ask"
        self.text.setStyleSheet(f"font-size: {size}px; font-weight: {600 if asks else 400};")
        self.text.ensurePolished()
        # With room for two lines, the canvas seldom moves from step to step.
        two_lines = self.text.fontMetrics().size(0, "\n").height()
        needed = max(two_lines, self.text.heightForWidth(width))
        if self.formula.text():
            accent = store.view.theme.value.accent
            self.formula.setStyleSheet(f"font-size: {size}px; font-weight: 600; color: {accent};")
            self.formula.ensurePolished()
            needed += self.formula.heightForWidth(width)
        self.page.setFixedHeight(min(needed, round(_MOST_OF_WINDOW * self.window().height())))

    def _next_or_finish(self) -> None:
        if self.tutor.index + 1 < len(self.tutor.slides):
            self.tutor.step(+1)
        else:
            self.tutor.end()


class LessonsPanel(QWidget):
    """Starts a built-in lesson, or one from a file."""

    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        starts = [(x.title, x.summary, partial(tutor.start, x.path)) for x in _LESSONS]
        own = "Open a lesson file…", "Your work waits until a lesson ends."
        self.buttons = {}
        for row, (title, summary, run) in enumerate([*starts, (*own, partial(_ask, tutor, self))]):
            self.buttons[title] = button(title, run, "quiet")
            grid.addWidget(self.buttons[title], row, 0, Qt.AlignmentFlag.AlignLeft)
            note = ElidedLabel("muted")
            note.show_text(summary)
            grid.addWidget(note, row, 1)
        self.setLayout(vbox(scrolled(vbox(grid, None, margin=GAP))))


def _ask(tutor: Tutor, parent: QWidget) -> None:
    ask_source(parent, "Open a lesson", Path.cwd(), "Lessons", [".toml"], tutor.start)


def _start(tutor: Tutor, path: Path, host: Host) -> None:
    tutor.start(path)


def entries(tutor: Tutor) -> tuple[Action | Panel, ...]:
    teach = (Workspace.TEACH,)
    return (
        Panel("lesson", "Lesson", lambda store: LessonBar(store, tutor), Place.ABOVE),
        Panel("lessons", "Lessons", lambda _: LessonsPanel(tutor), Place.BELOW, teach, order=0),
        *(
            Action(f"lesson.{x.path.stem}", x.title, partial(_start, tutor, x.path), _MENU)
            for x in _LESSONS
        ),
        Action("lesson.open", "Open a lesson file…", lambda h: _ask(tutor, h.window()), _MENU, 60),
        Action(
            "lesson.end",
            "Leave the lesson",
            lambda host: tutor.end(),
            _MENU,
            60,
            enabled=lambda store: tutor.lesson is not None,
        ),
    )
