"""The File menu: opening, saving, adding, merging and exporting."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QKeySequence

from algui.files.exports.labels import Exported, export_labels
from algui.files.exports.line import Line, label_with_line, line_of, read_line, write_line
from algui.files.exports.pictures import has_pictures
from algui.files.more_rows import add_rows_from, predict_rows_of
from algui.files.moved_pictures import with_pictures_in
from algui.files.tables.reading import SUFFIXES
from algui.files.work.session_file import SUFFIX, input_of, load_state
from algui.gui.core.applies import always
from algui.gui.core.entries import Action, Host, Panel, Place
from algui.gui.core.prefetch import warm
from algui.gui.core.store import Store
from algui.gui.kit.file_dialogs import Then, ask_folder, ask_source, ask_target
from algui.gui.kit.progress_dialog import run_with_progress
from algui.gui.shell.documents.documents import Documents
from algui.gui.shell.documents.export_part import PartDialog
from algui.gui.shell.documents.start_panel import StartPanel
from algui.pools.pool import Pool
from algui.session.merge import merge_answers
from algui.session.outcome import Source
from algui.session.state import State
from algui.views.merging import merge_summary, rows_added
from algui.views.verdict import is_unmeasured
from algui.workers import Reporter

_Key = QKeySequence.StandardKey
_LABELS = {
    ".csv": "CSV",
    ".xlsx": "Excel workbook",
    ".tsv": "Tab-separated text",
    ".jsonl": "JSON Lines",
    ".parquet": "Parquet",
}


def file_actions(documents: Documents) -> tuple[Action | Panel, ...]:
    def action(
        name: str,
        text: str,
        run: Callable[["_Files"], object],
        group: int,
        *keys: str | _Key,
        enabled: Callable[[Store], bool] = lambda store: True,
        applies: Callable[[State], bool] = always,
    ) -> Action:
        def start(host: Host) -> None:
            run(_Files(host, documents))

        return Action(
            f"file.{name}", text, start, "File", group, keys, enabled=enabled, applies=applies
        )

    imported = partial(action, enabled=_own, applies=_is_imported)
    pictured = partial(action, applies=lambda state: has_pictures(state.pool))
    predicting = partial(action, group=35, enabled=_has_answers)
    return (
        action("new", "New", lambda _: documents.start(lambda: Pool([])), 10, "Ctrl+N"),
        action("open", "Open…", _Files.open, 10, "Ctrl+O"),
        action("open-folder", "Open a folder of pictures…", _Files.open_folder, 10),
        action("paste", "Paste a table…", _Files.paste, 10, "Ctrl+V"),
        action("save", "Save", _Files.save, 20, "Ctrl+S", enabled=_own),
        action("save-as", "Save as…", _Files.save_as, 20, "Ctrl+Shift+S", enabled=_own),
        imported("add", "Add rows from a file…", _Files.add_file, 25),
        pictured("add-folder", "Add a folder of pictures…", _Files.add_folder, 25),
        imported("merge", "Merge a colleague's copy…", _Files.merge, 25),
        pictured("locate", "Find the pictures' folder…", _Files.locate, 25),
        action("export", "Export the labels…", _Files.export, 30, "Ctrl+E", enabled=_has_rows),
        action("export-part", "Export a part…", _Files.export_part, 30, enabled=_has_rows),
        pictured("export-pictures", "Copy the pictures into class folders…", _Files.sort, 30),
        predicting("line", "Export the line…", _Files.export_line, applies=_has_line),
        predicting("apply", "Label new rows with this work…", _Files.apply, applies=_has_features),
        action("apply-saved", "Label new rows with a saved line…", _Files.apply_saved, 35),
        Action("file.quit", "Quit", lambda host: host.window().close(), "File", 90, ("Ctrl+Q",)),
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


class _Files:
    """One use of the File menu. Dialogs start in the folder of the work, or of its input."""

    def __init__(self, host: Host, documents: Documents) -> None:
        self._store, self._window, self._documents = host.store, host.window(), documents
        self._state, saved = host.store.state, documents.current.path
        self._inputs = [*([saved] if saved else []), *input_of(self._state.pool)]
        self._stem = Path(documents.title.replace("/", " ").replace(":", "")).stem or "Untitled"
        near = self._inputs or (documents.home.recent() if documents.home else [])
        self._folder = near[0].parent if near else Path.cwd()

    def open(self) -> None:
        kinds = "Tables, texts and saved work"
        self._ask_source("Open", kinds, (SUFFIX, *SUFFIXES), self._documents.open)

    def open_folder(self) -> None:
        self._ask_folder("Choose a folder of pictures", self._documents.open)

    def paste(self) -> None:
        if data := QGuiApplication.clipboard().mimeData():
            self._documents.take(data)

    def save(self) -> None:
        document = self._documents.current
        if document.path is None or document.failing:
            self.save_as()
        else:
            self._store.say(f"Every change is already saved in {document.path}.")

    def save_as(self) -> None:
        self._ask_target("Save as", self._stem, {SUFFIX: "algui work"}, self._documents.save_as)

    def add_file(self) -> None:
        self._ask_source("Choose the rows to add", "Tables and texts", SUFFIXES, self._add)

    def add_folder(self) -> None:
        self._ask_folder("Choose the pictures to add", self._add)

    def merge(self) -> None:
        def work(path: Path, before: State, report: Reporter) -> tuple[State, str]:
            merged = merge_answers(before, load_state(path), path.name)
            return merged.state, merge_summary(merged)

        def start(path: Path) -> None:
            self._change("Merging…", partial(work, path))

        self._ask_source("Choose your colleague's copy", "algui work", [SUFFIX], start)

    def locate(self) -> None:
        def start(folder: Path) -> None:
            found = f"The pictures are now read from {folder}."
            self._change("Looking…", lambda before, _: (with_pictures_in(before, folder), found))

        self._ask_folder("Choose the folder that now holds the pictures", start)

    def export(self, classes: list[str] | None = None, answered_only: bool = False) -> None:
        work = partial(self._export, classes=classes, answered_only=answered_only)
        self._write("Export the labels", f"{self._stem}-labels", _LABELS, work)

    def export_part(self) -> None:
        dialog = PartDialog(self._state, self._window)
        dialog.accepted.connect(
            lambda: self.export(dialog.chosen(), dialog.answered_only.isChecked())
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def sort(self) -> None:
        self._ask_folder("Choose an empty folder", partial(self._run, self._export))

    def export_line(self) -> None:
        def work(path: Path, report: Reporter) -> list[str]:
            line = line_of(self._state)
            write_line(line, path, self._inputs)
            return [f"Exported to {path.name}: {line}"]

        self._write("Export the line", f"{self._stem}-line", {".json": "JSON"}, work)

    def apply(self) -> None:
        def label(table: Path, path: Path, report: Reporter) -> list[str]:
            labels, _ = predict_rows_of(self._state, table, path, progress=report)
            return [str(Exported.of_predictions(path, labels))]

        self._label_new_rows(label)

    def apply_saved(self) -> None:
        def label(line: Line, table: Path, path: Path, report: Reporter) -> list[str]:
            labels = label_with_line(line, table, path, inputs=self._inputs, progress=report)
            return [str(Exported.of_predictions(path, labels))]

        def read(path: Path) -> None:
            self._in_background(
                "Reading…",
                lambda report: read_line(path),
                lambda line: self._label_new_rows(partial(label, line)),
            )

        self._ask_source("Choose a line that algui exported", "Lines", [".json"], read)

    def _export(
        self,
        path: Path,
        report: Reporter,
        classes: list[str] | None = None,
        answered_only: bool = False,
    ) -> list[str]:
        exported = export_labels(
            self._state,
            path,
            confidences=self._state.outcome.count(Source.PREDICTED) > 0 and not answered_only,
            classes=classes,
            answered_only=answered_only,
            inputs=self._inputs,
            progress=report,
        )
        text = str(exported)
        if exported.predicted:
            text += f" {exported.predicted:,} of the labels are only predicted."
            text += " Their accuracy is not measured." * is_unmeasured(self._state)
        return [text, *exported.warnings]

    def _add(self, path: Path) -> None:
        def work(before: State, report: Reporter) -> tuple[State, str]:
            after, notes = add_rows_from(before, path, progress=report)
            return after, " ".join([rows_added(before, after), *notes])

        self._change("Adding the rows…", work)

    def _change(self, title: str, work: Callable[[State, Reporter], tuple[State, str]]) -> None:
        """Make a slow change as one undo step, unless the work has changed in the meantime."""
        store, before = self._store, self._store.state

        def prepare(report: Reporter) -> tuple[State, str]:
            after, text = work(before, report)
            return warm(after), text

        def finish(result: tuple[State, str]) -> None:
            if store.state is not before or store.busy.value:
                store.warn("The work changed meanwhile, so that step was not made. Try it again.")
            elif store.apply(lambda state: result[0]):
                store.say(result[1])
                if result[0].disagreements != before.disagreements:
                    store.view.panel_requested.emit("answers")

        self._in_background(title, prepare, finish)

    def _label_new_rows(self, label: Callable[[Path, Path, Reporter], list[str]]) -> None:
        def ask(table: Path) -> None:
            self._folder = table.parent
            self._write(
                "Save the labeled rows", f"{table.stem}-labels", _LABELS, partial(label, table)
            )

        self._ask_source("Choose the table of new rows", "Tables", SUFFIXES, ask)

    def _write(
        self, title: str, stem: str, kinds: dict[str, str], work: Callable[..., list[str]]
    ) -> None:
        self._ask_target(title, stem, kinds, partial(self._run, work))

    def _run(self, work: Callable[[Path, Reporter], list[str]], path: Path) -> None:
        """``work`` returns what to say, and then any warnings."""

        def tell(said: list[str]) -> None:
            self._store.say(said[0])
            if said[1:]:
                self._store.warn(" ".join(said[1:]))

        self._in_background("Writing…", partial(work, path), tell)

    def _in_background(
        self, title: str, work: Callable[[Reporter], object], then: Callable[..., object]
    ) -> None:
        run_with_progress(self._store, self._window, title, work, then)

    def _ask_source(self, title: str, kind: str, suffixes: Iterable[str], then: Then) -> None:
        ask_source(self._window, title, self._folder, kind, suffixes, then)

    def _ask_folder(self, title: str, then: Then) -> None:
        ask_folder(self._window, title, self._folder, then)

    def _ask_target(self, title: str, stem: str, kinds: dict[str, str], then: Then) -> None:
        ask_target(self._window, title, self._folder / stem, kinds, then)
