"""Opens work and keeps it saved. Nothing here asks "save changes?", because nothing is unsaved."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QMimeData, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from algui.files.moved_pictures import pictures_are_missing
from algui.files.work.rescue import Rescued, rescue
from algui.files.work.session_file import DamagedError, SessionFile, is_session_file
from algui.gui.core.jobs import Job
from algui.gui.core.prefetch import warm
from algui.gui.core.store import Store
from algui.gui.kit.progress_dialog import run_with_progress
from algui.gui.label.import_dialog import ImportDialog
from algui.gui.shell.body import Body
from algui.gui.shell.documents.document import Document
from algui.gui.shell.documents.user_folder import Home
from algui.pools.pool import Pool
from algui.session.classes import with_hints
from algui.session.outcome import Status
from algui.session.state import State
from algui.workers import Reporter

_PREPARE_FROM_VALUES = 20_000
_FINISHED = Status.IDENTIFIED, Status.STOPPED


class DocumentHost(Protocol):
    """The window, as the documents see it."""

    @property
    def body(self) -> Body: ...

    def window(self) -> QWidget:
        """The parent for dialogs."""

    def trigger(self, name: str) -> None:
        """Run the action with this id."""


class Documents(QObject):
    """Gives every work that the store loads a ``Document``, and closes the one before."""

    changed = Signal()
    """Other work was opened, or the work was saved under a new name."""

    def __init__(self, store: Store, host: DocumentHost, home: Home | None) -> None:
        super().__init__(host.window())
        self._store, self.host, self.window, self.home = store, host, host.window(), home
        self._noted: tuple[Path | None, bool] = None, False
        self._preparing = Job(self)
        self._incoming: Document | None = None
        self._told = ""
        self.current = self._adopt()
        store.loaded.connect(self._follow)
        store.changed.connect(self._drop_incoming)
        store.changed.connect(self._note_progress)
        store.changed.connect(self._take_back_told)
        self._note_progress()
        QTimer.singleShot(0, self, self._offer_to_find_pictures)

    @property
    def title(self) -> str:
        path = None if self._store.borrowed.value else self.current.path
        return path.name if path else self._store.state.pool.about.name or "Untitled"

    @property
    def whereabouts(self) -> str:
        """Where the work on screen is saved, in a few words."""
        if self._store.borrowed.value:
            return "Your own work is put aside"
        if self.current.failing:
            return "Cannot save"
        if self.current.path:
            return "Saved"
        return "Autosaved" if self.home and self.current.worth_keeping else ""

    def start(self, make: Callable[[], Pool]) -> None:
        """Begin new work on a pool, which is made off the GUI thread."""
        self._run(
            "Making the pool…", lambda report: warm(with_hints(State(make()))), self._store.load
        )

    def open(self, path: Path) -> None:
        """Resume saved work, or import any other file."""
        if self.current.is_at(path):
            self._store.give_back()
            self._store.say("That work is open already.")
        elif is_session_file(path):
            self._run("Opening…", partial(_resume, path, self.home), self._load_or_offer_rescue)
        else:
            self._import(path)

    def take(self, data: QMimeData) -> None:
        """Open what was dropped or pasted: a file, a folder, or the text of a table."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        if len(files) > 1:
            self._store.warn(f"These are {len(files)} files. Open one table, or their folder.")
        elif files:
            self.open(Path(files[0]))
        elif data.text().strip() and not data.hasUrls():
            self._import(data.text())
        else:
            self._store.say("There is no table to paste. Copy some rows or a file first.")

    def save_as(self, path: Path) -> None:
        document = self.current
        self._run("Saving…", lambda report: document.save_as(path), self._saved)

    def tell(self, text: str, *choices: tuple[str, Callable[[], object]]) -> None:
        """Show a banner until the work next changes."""
        self.host.body.problem.hide()
        self.host.body.offer.tell(text, *choices)
        self._told = text

    def offer_rescue(self, damaged: Path) -> None:
        run = partial(self._run, "Rescuing…", lambda report: rescue(damaged), self._show_rescued)
        words = f"{damaged.name} is damaged, and was left as it is."
        self.host.body.problem.tell(words, ("Rescue its answers", run))

    def close(self) -> None:
        self._drop_incoming()
        self.current.close()

    def _run(
        self, title: str, work: Callable[[Reporter], object], then: Callable[..., object]
    ) -> None:
        run_with_progress(self._store, self.window, title, work, then)

    def _saved(self, _: object) -> None:
        self._note_path()
        self._note_progress()
        self.host.body.problem.hide()
        self.changed.emit()
        self._store.say(f"Saved as {self.current.path}. Every change now goes there.")

    def _import(self, source: Path | str) -> None:
        dialog = ImportDialog(source, self.window)

        def load() -> None:
            assert dialog.state is not None
            if self.home and isinstance(source, Path):
                self.home.note_recent(source)
            self._store.load(dialog.state)

        dialog.accepted.connect(load)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _load_or_offer_rescue(self, opened: tuple[State, Document] | DamagedError) -> None:
        if isinstance(opened, DamagedError):
            self.offer_rescue(opened.path)
            return
        self._drop_incoming()
        self._incoming = opened[1]
        self._store.load(*opened)

    def _show_rescued(self, rescued: Rescued) -> None:
        choices = [("Open it", partial(self.open, rescued.path))] * rescued.resumable
        self.host.body.offer.tell(str(rescued), *choices)

    def _take_back_told(self) -> None:
        told, self._told = self._told, ""
        if told and self.host.body.offer.accessibleName() == told:
            self.host.body.offer.hide()

    def _note_progress(self) -> None:
        """Keep track of which work is finished, so that the next start offers the other first."""
        now = self.current.saved_at, self._store.state.outcome.status in _FINISHED
        if self.home and now[0] and now != self._noted and not self._store.borrowed.value:
            self._noted = now
            self.home.note_finished(now[0], now[1])

    def _offer_to_find_pictures(self) -> None:
        if pictures_are_missing(self._store.state.pool):
            words = "Pictures of this work are not where they were."
            find = partial(self.host.trigger, "file.locate")
            self.host.body.offer.tell(words, ("Find them…", find))

    def _drop_incoming(self) -> None:
        """Free a file whose opening was undone."""
        if self._incoming is not None and self._incoming is not self.current:
            self._incoming.close()
        self._incoming = None

    def _adopt(self) -> Document:
        store = self._store
        if not isinstance(store.keeper, Document):
            store.keeper = Document(store.state, self.home)
        self.current = document = store.keeper
        self._note_path()
        if store.state.pool.coordinates.size >= _PREPARE_FROM_VALUES:
            self._preparing.start(lambda report: document.prepare())
        return document

    def _note_path(self) -> None:
        if self.home and self.current.path:
            self.home.note_recent(self.current.path)

    def _follow(self) -> None:
        old = self.current
        if not self._store.borrowed.value and self._store.keeper is not old:
            self._adopt()
            # It may be in the middle of a long write, which must not hold up the window.
            closing = threading.Thread(target=old.close)
            closing.start()
            closing.join(self._store.patience)
            # Once the window has cleared away the offers about the work before.
            QTimer.singleShot(0, self, self._offer_to_find_pictures)
        self.changed.emit()


def _resume(
    path: Path, home: Home | None, report: Reporter
) -> tuple[State, Document] | DamagedError:
    try:
        file = SessionFile.open(path)
    except DamagedError as error:
        return error
    try:
        warm(file.state)
        report.check()
    except BaseException:
        file.close()
        raise
    return file.state, Document(file.state, home, file)
