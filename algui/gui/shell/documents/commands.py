"""The table of the File menu, and its commands that open and save work."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtGui import QGuiApplication

from algui.files.items import has_pictures
from algui.files.paths import unused_path
from algui.files.tables.reading import SUFFIXES
from algui.files.work.session_file import SUFFIX
from algui.gui.core.applies import at_desk
from algui.gui.core.entries import Action, Host, Panel, Place
from algui.gui.core.store import Store
from algui.gui.shell.documents.changing import Changing
from algui.gui.shell.documents.documents import Documents
from algui.gui.shell.documents.exporting import Exporting
from algui.gui.shell.documents.start_panel import StartPanel
from algui.gui.shell.documents.task import FileTask
from algui.pools.pool import Pool
from algui.session.state import State

_Task = TypeVar("_Task", bound=FileTask)


def file_actions(documents: Documents) -> tuple[Action | Panel, ...]:
    def group(kind: type[_Task], number: int, **shared: Any) -> Callable[..., Action]:
        def action(
            name: str, text: str, run: Callable[[_Task], object], *keys: str, **own: Any
        ) -> Action:
            def start(host: Host) -> None:
                run(kind(host, documents))

            return Action(f"file.{name}", text, start, "File", number, keys, **shared | own)

        return action

    opening, saving = group(_Opening, 10), group(_Opening, 20, enabled=_own)
    changing = group(Changing, 25, enabled=_own, applies=_is_imported)
    export, predict = group(Exporting, 30, enabled=_has_rows), group(Exporting, 35)
    learned = group(Exporting, 35, enabled=_has_answers)
    pictured = {"applies": _has_picture_files}
    return (
        opening("new", "New", lambda _: documents.start(lambda: Pool([])), "Ctrl+N"),
        opening("open", "Open…", _Opening.open, "Ctrl+O"),
        opening("open-folder", "Open a folder of pictures…", _Opening.open_folder),
        opening("paste", "Paste a table…", _Opening.paste, "Ctrl+V"),
        saving("save", "Save", _Opening.save, "Ctrl+S"),
        saving("save-as", "Save as…", _Opening.save_as, "Ctrl+Shift+S"),
        changing("add", "Add rows from a file…", Changing.add_file),
        changing("add-folder", "Add a folder of pictures…", Changing.add_folder, **pictured),
        changing("merge", "Merge a colleague's copy…", Changing.merge),
        changing("locate", "Find moved pictures…", Changing.locate, **pictured),
        export("export", "Export the labels…", Exporting.labels, "Ctrl+E", icon="export"),
        export("export-part", "Export a part…", Exporting.part),
        export(
            "export-pictures",
            "Copy the pictures into class folders…",
            Exporting.pictures,
            applies=lambda state: has_pictures(state.pool),
        ),
        learned("line", "Export the line…", Exporting.line, applies=_has_line),
        learned("apply", "Label new rows…", Exporting.predict_file, applies=_has_features),
        learned("apply-folder", "Label new pictures…", Exporting.predict_folder, **pictured),
        predict(
            "apply-saved",
            "Label new rows with a saved line…",
            Exporting.predict_by_saved_line,
            applies=lambda state: not at_desk(state),
        ),
        Action("file.quit", "Quit", lambda host: host.window().close(), "File", 90, ("Ctrl+Q",)),
        Action("view.start", "Show the start panel", lambda h: h.panel("start").show(), "View", 20),
        Panel("start", "Start", lambda store: StartPanel(store, documents), Place.START),
    )


def _own(store: Store) -> bool:
    return not store.borrowed.value


def _has_rows(store: Store) -> bool:
    return len(store.state.pool) > 0


def _has_answers(store: Store) -> bool:
    return bool(store.state.answers) and not store.view.blind


def _has_line(state: State) -> bool:
    return state.learner.can.draw_line


def _has_features(state: State) -> bool:
    return bool(state.pool.columns)


def _is_imported(state: State) -> bool:
    return _has_features(state) and bool(state.pool.items or state.pool.about.source)


def _has_picture_files(state: State) -> bool:
    return state.pool.items is not None and state.pool.items.image_column is not None


class _Opening(FileTask):
    def open(self) -> None:
        kinds = "Tables, texts and saved work"
        self.ask_source("Open", kinds, (SUFFIX, *SUFFIXES), self.documents.open)

    def open_folder(self) -> None:
        self.ask_folder("Choose a folder of pictures", self.documents.open)

    def paste(self) -> None:
        if data := QGuiApplication.clipboard().mimeData():
            self.documents.take(data)

    def save(self) -> None:
        document = self.documents.current
        if document.path is None or document.failing:
            self.save_as()
        else:
            self.store.say(f"Every change is already saved in {document.path}.")

    def save_as(self) -> None:
        """The name that is offered is free, so that Enter replaces nobody's work."""
        stem = unused_path(self.folder, self.stem, SUFFIX).stem
        self.ask_target("Save as", stem, {SUFFIX: "algui work"}, self.documents.save_as)
