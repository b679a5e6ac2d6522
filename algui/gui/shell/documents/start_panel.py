"""The column that greets a person at the start: their own data, earlier work, and the lessons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from algui.gui.core.store import Store
from algui.gui.kit.widgets import (
    MARGIN,
    IconButton,
    button,
    frame,
    hbox,
    label,
    literal,
    scrolled,
    set_tip,
    vbox,
)
from algui.gui.shell.documents.documents import Documents
from algui.lab.lessons.script import built_in_lessons

_MOST_WORK = 4


class StartPanel(QWidget):
    """Hidden until it is shown, and hidden again once other work opens or it is closed."""

    def __init__(self, store: Store, documents: Documents) -> None:
        super().__init__()
        self._documents, trigger = documents, documents.host.trigger
        self.file = button("Choose a file…", partial(trigger, "file.open"), "primary")
        self.folder = button("Choose a folder of pictures…", partial(trigger, "file.open-folder"))
        close = IconButton(store, "close", "Close this panel")
        close.clicked.connect(self.hide)
        about = "Texts, pictures or a table, in any number of classes. Or drop it here."
        own = vbox(
            hbox(label("Label your own data", "heading"), None, close, gap=0),
            label(about, "muted", wrap=True),
            self.file,
            self.folder,
        )
        self.work: list[Link] = []
        self._work_heading, self._work = label("Go on with", "heading"), vbox(gap=0)
        self.lessons = [
            Link(lesson.title, partial(trigger, f"lesson.{lesson.path.stem}"), lesson.summary)
            for lesson in built_in_lessons()
        ]
        lessons = vbox(label("Lessons", "heading"), vbox(*self.lessons, gap=0), gap=4)
        manual = Link("Read the manual", partial(trigger, "help.manual"), "F1")
        earlier = vbox(self._work_heading, self._work, gap=4)
        page = vbox(own, earlier, lessons, None, manual, margin=MARGIN, gap=16)
        area = scrolled(page)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(vbox(frame("card", vbox(area, margin=1))))
        for signal in (store.loaded, store.view.presenting.changed, store.view.workspace.changed):
            signal.connect(self.hide)
        self.hide()

    def showEvent(self, event: QShowEvent) -> None:
        home = self._documents.home
        if home and not self.work:
            for work in home.earlier_work()[:_MOST_WORK]:
                title = work.title + " (finished)" * work.finished
                self.work.append(Link(title, partial(self._documents.open, work.path), str(work)))
                self._work.addWidget(self.work[-1])
        self._work_heading.setVisible(bool(self.work))


class Link(QPushButton):
    """A quiet button whose text starts at the left, and is cut short where there is no room."""

    def __init__(self, text: str, run: Callable[[], object], tip: str) -> None:
        super().__init__(literal(text))
        self.full_text = text
        self.setProperty("role", "quiet")
        self.setStyleSheet("text-align: left; padding: 3px 0;")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: run())
        set_tip(self, f"{text}\n{tip}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        cut = Qt.TextElideMode.ElideRight
        self.setText(literal(self.fontMetrics().elidedText(self.full_text, cut, self.width() - 4)))
