"""The File menu: opening, saving and exporting."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QKeySequence

from algui.files.exports.labels import export_labels
from algui.files.exports.line import Line, label_with_line, line_of, read_line, write_line
from algui.files.tables.reading import SUFFIXES
from algui.files.work.session_file import SUFFIX, input_of
from algui.gui.core.entries import Action, Host
from algui.gui.core.store import Store
from algui.gui.kit.file_dialogs import Then, ask_source, ask_target
from algui.gui.kit.progress_dialog import run_with_progress
from algui.gui.shell.documents.documents import Documents
from algui.pools.pool import Pool
from algui.session.outcome import Source
from algui.views.wording import counted
from algui.workers import Reporter

_Key = QKeySequence.StandardKey
_LABELS = {".csv": "CSV", ".xlsx": "Excel workbook", ".tsv": "Tab-separated text"}


def file_actions(documents: Documents) -> tuple[Action, ...]:
    def action(
        name: str,
        text: str,
        run: Callable[["_Files"], object],
        group: int,
        *keys: str | _Key,
        enabled: Callable[[Store], bool] = lambda store: True,
    ) -> Action:
        def start(host: Host) -> None:
            run(_Files(host, documents))

        return Action(f"file.{name}", text, start, "File", group, keys, enabled=enabled)

    return (
        action("new", "New", lambda _: documents.start(lambda: Pool([])), 10, "Ctrl+N"),
        action("open", "Open…", _Files.open, 10, "Ctrl+O"),
        action("paste", "Paste a table…", _Files.paste, 10, "Ctrl+V"),
        action("save", "Save", _Files.save, 20, "Ctrl+S", enabled=_own),
        action("save-as", "Save as…", _Files.save_as, 20, "Ctrl+Shift+S", enabled=_own),
        action("export", "Export the labels…", _Files.export, 30, "Ctrl+E", enabled=_has_rows),
        action("line", "Export the line…", _Files.export_line, 30, enabled=_has_line),
        action("apply", "Label new rows with this line…", _Files.apply, 30, enabled=_has_line),
        action("apply-saved", "Label new rows with a saved line…", _Files.apply_saved, 30),
        Action("file.quit", "Quit", lambda host: host.window().close(), "File", 90, ("Ctrl+Q",)),
    )


def _own(store: Store) -> bool:
    return not store.borrowed.value


def _has_rows(store: Store) -> bool:
    return len(store.state.pool) > 0


def _has_line(store: Store) -> bool:
    return store.state.pool.table is None and bool(store.state.answers) and not store.view.blind


class _Files:
    """One use of the File menu. Dialogs start in the folder of the work, or of its input."""

    def __init__(self, host: Host, documents: Documents) -> None:
        self._store, self._window, self._documents = host.store, host.window(), documents
        saved = documents.current.path
        self._inputs = [*([saved] if saved else []), *input_of(host.store.state.pool)]
        self._stem = Path(documents.title.replace("/", " ").replace(":", "")).stem or "Untitled"
        near = self._inputs or (documents.home.recent() if documents.home else [])
        self._folder = near[0].parent if near else Path.cwd()

    def open(self) -> None:
        kinds = "Tables and saved work"
        self._ask_source("Open", kinds, (SUFFIX, *SUFFIXES), self._documents.open)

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

    def export(self) -> None:
        def work(path: Path, report: Reporter) -> str:
            outcome = state.outcome
            guesses = outcome.count(Source.PREDICTED)
            export_labels(state, path, confidences=guesses > 0, inputs=inputs, progress=report)
            caution = f" {guesses:,} of the labels are only predicted." if guesses else ""
            return f"Exported {counted(len(state.pool), 'row')} to {path}.{caution}"

        state, inputs = self._store.state, self._inputs
        self._write("Export the labels", f"{self._stem}-labels", _LABELS, work)

    def export_line(self) -> None:
        def work(path: Path, report: Reporter) -> str:
            line = line_of(state)
            write_line(line, path, self._inputs)
            return f"Exported to {path.name}: {line}"

        state = self._store.state
        self._write("Export the line", f"{self._stem}-line", {".json": "JSON"}, work)

    def apply(self) -> None:
        state = self._store.state
        self._with_line(lambda report: line_of(state))

    def apply_saved(self) -> None:
        def read(path: Path) -> None:
            self._with_line(lambda report: read_line(path))

        self._ask_source("Choose a line that algui exported", "Lines", [".json"], read)

    def _with_line(self, find: Callable[[Reporter], Line]) -> None:
        def ask(line: Line) -> None:
            title = "Choose the table of new rows"
            self._ask_source(title, "Tables", SUFFIXES, partial(self._label, line))

        run_with_progress(self._store, self._window, "Finding the line…", find, ask)

    def _label(self, line: Line, table: Path) -> None:
        def work(path: Path, report: Reporter) -> str:
            labels = label_with_line(line, table, path, inputs=self._inputs, progress=report)
            return f"Wrote {counted(len(labels), 'row')} with predicted labels to {path}."

        self._folder = table.parent
        self._write("Save the labeled rows", f"{table.stem}-labels", _LABELS, work)

    def _write(
        self, title: str, stem: str, kinds: dict[str, str], work: Callable[[Path, Reporter], str]
    ) -> None:
        def start(path: Path) -> None:
            store = self._store
            run_with_progress(store, self._window, "Writing…", partial(work, path), store.say)

        self._ask_target(title, stem, kinds, start)

    def _ask_source(self, title: str, kind: str, suffixes: Iterable[str], then: Then) -> None:
        ask_source(self._window, title, self._folder, kind, suffixes, then)

    def _ask_target(self, title: str, stem: str, kinds: dict[str, str], then: Then) -> None:
        ask_target(self._window, title, self._folder / stem, kinds, then)
