"""The column that greets a person at the start: their own data, earlier work, and the lessons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from algui.gui.core.store import Store
from algui.gui.kit.widgets import (
    MARGIN,
    ElidedLabel,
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
from algui.gui.shell.documents.user_folder import EarlierWork
from algui.lab.lessons.script import built_in_lessons

_MOST_WORK = 3


class StartPanel(QWidget):
    """Hidden until it is shown, and hidden again once other work opens or it is closed."""

    def __init__(self, store: Store, documents: Documents) -> None:
        super().__init__()
        self._documents, trigger = documents, documents.host.trigger
        self.file = button("Choose a file…", partial(trigger, "file.open"), "primary")
        self.folder = button("Choose a folder…", partial(trigger, "file.open-folder"))
        self.dismiss = IconButton(store, "close", "Close this panel")
        self.dismiss.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.dismiss.clicked.connect(self.hide)
        about = "Texts, a table or a folder of pictures. You can also drop it on this window."
        own = vbox(
            hbox(label("Label your own data", "heading"), None, self.dismiss, gap=0),
            label(about, "muted", wrap=True),
            self.file,
            self.folder,
        )
        self.work: list[Link] = []
        self._earlier, self._listed = QWidget(), vbox(gap=6)
        self._earlier.setLayout(vbox(label("Recent work", "heading"), self._listed, gap=4))
        self.lessons = [
            Link(lesson.title, partial(trigger, f"lesson.{lesson.path.stem}"), lesson.summary)
            for lesson in built_in_lessons()
        ]
        lessons = vbox(label("Lessons", "heading"), vbox(*self.lessons, gap=0), gap=4)
        self.manual = Link("Read the manual (F1)", partial(trigger, "help.manual"))
        area = scrolled(vbox(own, self._earlier, lessons, None, margin=MARGIN, gap=14))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        foot = vbox(self.manual)
        foot.setContentsMargins(MARGIN, 2, MARGIN, 8)
        self.setLayout(vbox(frame("card", vbox(area, foot, margin=1, gap=0))))
        for signal in (store.loaded, store.view.presenting.changed, store.view.workspace.changed):
            signal.connect(self.hide)
        self.hide()

    def showEvent(self, event: QShowEvent) -> None:
        for link in self.work:
            if entry := link.parentWidget():
                entry.hide()
                entry.deleteLater()
        home = self._documents.home
        self.work = [self._list(work) for work in home.earlier_work()[:_MOST_WORK]] if home else []
        self._earlier.setVisible(bool(self.work))

    def _list(self, work: EarlierWork) -> "Link":
        place = str(work.path.parent) if work.named else "Not saved under a name"
        link = Link(work.title, partial(self._documents.open, work.path), place)
        standing, entry = ElidedLabel("caption"), QWidget()
        standing.setContentsMargins(1, 0, 0, 0)
        standing.show_text(f"{'Finished' if work.finished else 'Unfinished'} · {work.when}")
        entry.setLayout(vbox(link, standing, gap=0))
        self._listed.addWidget(entry)
        return link


class Link(QPushButton):
    """A quiet button whose text starts at the left, and is cut short where there is no room."""

    def __init__(self, text: str, run: Callable[[], object], tip: str = "") -> None:
        super().__init__(literal(text))
        self.full_text = text
        self.setAccessibleName(text)
        self.setProperty("role", "quiet")
        self.setStyleSheet("QPushButton { text-align: left; padding: 2px 0; }")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: run())
        set_tip(self, tip and f"{text}\n{tip}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        cut = Qt.TextElideMode.ElideRight
        self.setText(literal(self.fontMetrics().elidedText(self.full_text, cut, self.width() - 4)))
