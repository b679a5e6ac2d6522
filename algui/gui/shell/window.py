"""The main window, which only wires its parts together."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QWidget

from algui.gui.card.card import Card
from algui.gui.core.applies import at_desk
from algui.gui.core.entries import Action, Panel, Place
from algui.gui.core.jobs import stop_jobs
from algui.gui.core.store import Store
from algui.gui.core.values import Tool, Workspace
from algui.gui.kit.icons import icon
from algui.gui.kit.messages import without_options
from algui.gui.kit.widgets import GAP, hbox, vbox
from algui.gui.panels.analysis_job import Analyst
from algui.gui.shell import commands, run_commands
from algui.gui.shell import help as help_menu
from algui.gui.shell.appearance import Appearance, Shade
from algui.gui.shell.body import Body
from algui.gui.shell.documents.commands import file_actions
from algui.gui.shell.documents.documents import Documents
from algui.gui.shell.documents.examples import example_actions
from algui.gui.shell.documents.recent_work import Earlier
from algui.gui.shell.documents.user_folder import Home
from algui.gui.shell.features import features
from algui.gui.shell.keys import KeyGuard
from algui.gui.shell.menus import Menus
from algui.gui.shell.person import login_name
from algui.gui.shell.player import Player
from algui.gui.shell.status import StatusLine
from algui.gui.shell.toolbar import Toolbar
from algui.gui.teach.lesson_tutor import Tutor
from algui.session.shapes import can_reshape

SIZE = 1440, 900
_DECORATION = QSize(16, 48)
"""Room for a title bar and borders, whose size is unknown until the window shows."""
_LAST_SAVE_SECONDS = 3
_START_WIDTHS = 236, 300


class Window(QMainWindow):
    """The main window. With no ``home`` it uses no preferences and writes no autosaves."""

    def __init__(self, store: Store, home: Home | None = None) -> None:
        super().__init__()
        self.store, self._home = store, home
        self.appearance = Appearance(store)
        store.view.person.set(login_name())
        if home:
            self._restore_choices(home)
        self.documents, self.player = Documents(store, self, home), Player(store)
        self.card, self.status = Card(store, self.trigger), StatusLine(store, self.trigger)
        self.analyst, self.tutor = Analyst(store), Tutor(store)
        entries = (*file_actions(self.documents), *features(self.analyst, self.tutor))
        self.body = Body(store, [e for e in entries if isinstance(e, Panel)], self.card)
        actions = (*self._own_actions(), *(e for e in entries if isinstance(e, Action)))
        self.menus = Menus(self, (*actions, *help_menu.entries(actions)), self.menuBar())
        self.toolbar = Toolbar(store, self.menus.actions, self.player)
        KeyGuard(store, self.card.desk, self)
        self._lay_out()
        if home:
            self._restore_geometry(home)
            before = self.menus.actions["file.paste"]
            self.earlier = Earlier(store, self.documents, home, self.menus.menus["File"], before)
        store.message.connect(self._show_message)
        store.loaded.connect(self._on_loaded)
        store.changed.connect(self._hide_problem)
        store.changed.connect(self._show_document)
        store.changed.connect(self._keep_focus)
        self.documents.changed.connect(self._show_document)
        store.view.presenting.changed.connect(self._present)
        self._on_loaded()
        self._show_document()

    def panel(self, name: str) -> QWidget:
        """The widget of the panel with this id, built if need be."""
        return self.body.panel(name)

    def trigger(self, name: str) -> None:
        """Run the action with this id, if it is enabled."""
        self.menus.trigger(name)

    def focusNextPrevChild(self, next: bool) -> bool:  # noqa: N802
        focus = self.focusWidget()
        if focus is None or (focus.isVisible() and focus.isEnabled()):
            return super().focusNextPrevChild(next)
        # Qt would hand the focus of a vanishing widget to some button, which Space then presses.
        self._reset_focus()
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.documents.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        store = self.store
        store.view.playing.set(False)
        store.view.presenting.set(False)
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        store.settle(_LAST_SAVE_SECONDS)
        stop_jobs(store, 0)
        stop_jobs(self)
        self.documents.close()
        if self._home:
            preferences = self._home.preferences
            preferences.setValue("geometry", self.saveGeometry())
            preferences.setValue("columns", self.body.saveState())
            preferences.setValue("workspace", str(store.view.workspace.value))
            preferences.setValue("theme", str(self.appearance.shade))
            preferences.sync()

    def _own_actions(self) -> tuple[Action, ...]:
        return (
            *commands.edit_actions(),
            *run_commands.answer_actions(self.card, self.player),
            *run_commands.play_actions(self.player),
            *run_commands.check_actions(),
            *example_actions(self.documents),
            *commands.view_actions(self.appearance, self.body),
        )

    def _lay_out(self) -> None:
        strips = [self.panel(panel.id) for panel in self.body.at(Place.ABOVE)]
        middle = hbox(self.body)
        middle.setStretchFactor(self.body, 4)
        for panel in self.body.at(Place.START):
            column = self.panel(panel.id)
            column.setMinimumWidth(_START_WIDTHS[0])
            column.setMaximumWidth(_START_WIDTHS[1])
            middle.insertWidget(0, column, 1)
        upper = vbox(self.toolbar, *strips, middle)
        upper.setStretchFactor(middle, 1)
        page = vbox(upper, self.status, gap=0)
        page.setContentsMargins(GAP + 2, 4, GAP + 2, 0)
        centre = QWidget()
        centre.setLayout(page)
        self.setCentralWidget(centre)
        self.setWindowIcon(icon("algui"))
        self.setAcceptDrops(True)
        self.setMinimumSize(860, 560)
        self.resize(*SIZE)
        self._reset_focus()

    def _reset_focus(self) -> None:
        canvas = self.panel("canvas")
        on_card = at_desk(self.store.state) or self.body.plot.isHidden()
        (self.card if on_card else canvas).setFocus()

    def _keep_focus(self) -> None:
        """A part that moves to the other column loses the focus, and Qt would pick a button."""
        if self.focusWidget() is None:
            self._reset_focus()

    def _restore_choices(self, home: Home) -> None:
        shade, workspace = (home.preferences.value(name) for name in ("theme", "workspace"))
        self.appearance.choose(next((s for s in Shade if s == shade), Shade.SYSTEM))
        self.store.view.workspace.set(
            next((w for w in Workspace if w == workspace), Workspace.LABEL)
        )

        person = self.store.view.person
        person.set(str(home.preferences.value("person", person.value)))
        person.changed.connect(lambda: home.preferences.setValue("person", person.value))

    def _restore_geometry(self, home: Home) -> None:
        geometry, columns = (home.preferences.value(name) for name in ("geometry", "columns"))
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.size().boundedTo(self.screen().availableSize() - _DECORATION))
        if isinstance(columns, QByteArray):
            self.body.restoreState(columns)

    def _show_message(self, text: str, problem: bool) -> None:
        text = without_options(text)
        if not problem:
            self.status.remark(text)
        elif self.documents.current.failing:
            self.body.problem.tell(text, ("Save elsewhere…", lambda: self.trigger("file.save-as")))
        else:
            self.body.problem.tell(text)
        self._show_document()

    def _hide_problem(self) -> None:
        if not self.documents.current.failing:  # Its offer to save elsewhere must stay.
            self.body.problem.hide()

    def _on_loaded(self) -> None:
        # A stray click must not add a row to measured data.
        self.store.view.tool.set(Tool.ADD if can_reshape(self.store.state.pool) else Tool.SELECT)
        self.body.offer.hide()
        self._reset_focus()

    def _show_document(self) -> None:
        self.setWindowTitle(f"{self.documents.title.replace('[*]', '[*][*]')} — algui")
        self.status.saved.setText(self.documents.whereabouts)

    def _present(self) -> None:
        presenting, full = self.store.view.presenting.value, Qt.WindowState.WindowFullScreen
        self.menuBar().setHidden(presenting)
        self.toolbar.setHidden(presenting)
        state = self.windowState()
        self.setWindowState(state | full if presenting else state & ~full)
        if presenting:
            self.store.say("Page Down and Page Up step forward and back. Esc leaves.")
