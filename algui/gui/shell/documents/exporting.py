"""The commands that write files: the labels, a part, the pictures, the line, and predictions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from algui.files.exports.labels import Exported, export_labels
from algui.files.exports.line import Line, label_with_line, line_of, read_line, write_line
from algui.files.exports.pictures import is_empty
from algui.files.more_rows import predict_rows_of
from algui.files.paths import unused_path
from algui.files.tables.reading import SUFFIXES
from algui.gui.shell.documents.export_part import PartDialog
from algui.gui.shell.documents.task import FileTask, options_belong_to
from algui.session.outcome import Source
from algui.views.verdict import is_unmeasured
from algui.workers import Reporter

_LABELS = {
    ".csv": "CSV",
    ".xlsx": "Excel workbook",
    ".tsv": "Tab-separated text",
    ".jsonl": "JSON Lines",
    ".parquet": "Parquet",
}

_Said = list[str]
"""What to say once a file is written, and then any warnings."""
_Write = Callable[[Path, Reporter], _Said]
_Label = Callable[[Path, Path, Reporter], _Said]


class Exporting(FileTask):
    """The export commands. Each writes the work as it stood when the command was chosen."""

    def labels(self, classes: list[str] | None = None, answered_only: bool = False) -> None:
        write = partial(self._export, classes=classes, answered_only=answered_only)
        ending = "part" if classes else "labels"
        self._ask_and_write("Export the labels", f"{self.stem}-{ending}", _LABELS, write)

    def part(self) -> None:
        dialog = PartDialog(self.state, self.window)
        dialog.accepted.connect(
            lambda: self.labels(dialog.chosen(), dialog.answered_only.isChecked())
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def pictures(self) -> None:
        def write(folder: Path, report: Reporter) -> _Said:
            target = folder if is_empty(folder) else unused_path(folder, f"{self.stem}-sorted")
            return self._export(f"{target}/", report)

        self.ask_folder("Choose where the class folders go", partial(self._write, write))

    def line(self) -> None:
        def write(path: Path, report: Reporter) -> _Said:
            line = line_of(self.state)
            write_line(line, path, self.inputs)
            return [f"Exported to {path.name}: {line}"]

        self._ask_and_write("Export the line", f"{self.stem}-line", {".json": "JSON"}, write)

    def predict_file(self) -> None:
        self.with_models(partial(self._ask_for_rows, self._predict))

    def predict_folder(self) -> None:
        then = partial(self._label_rows, self._predict)
        self.with_models(partial(self.ask_folder, "Choose the folder of new pictures", then))

    def predict_by_saved_line(self) -> None:
        def label(line: Line, table: Path, path: Path, report: Reporter) -> _Said:
            labels = label_with_line(line, table, path, inputs=self.inputs, progress=report)
            return [_sentence(Exported.of_predictions(path, labels), measured=False)]

        def read(path: Path) -> None:
            self.in_background(
                "Reading…",
                lambda report: read_line(path),
                lambda line: self._ask_for_rows(partial(label, line)),
            )

        self.ask_source("Choose a line that algui exported", "Lines", [".json"], read)

    def _export(
        self,
        path: Path | str,
        report: Reporter,
        classes: list[str] | None = None,
        answered_only: bool = False,
    ) -> _Said:
        exported = export_labels(
            self.state,
            path,
            confidences=self.state.outcome.count(Source.PREDICTED) > 0 and not answered_only,
            classes=classes,
            answered_only=answered_only,
            inputs=self.inputs,
            progress=report,
        )
        return [_sentence(exported, measured=not is_unmeasured(self.state)), *exported.warnings]

    def _predict(self, rows: Path, path: Path, report: Reporter) -> _Said:
        with options_belong_to("predict"):
            labels, notes = predict_rows_of(self.state, rows, path, progress=report)
        return [_sentence(Exported.of_predictions(path, labels), measured=False), *notes]

    def _ask_for_rows(self, label: _Label) -> None:
        then = partial(self._label_rows, label)
        self.ask_source("Choose the new rows", "Tables and texts", SUFFIXES, then)

    def _label_rows(self, label: _Label, rows: Path) -> None:
        self.folder, stem = rows.parent, f"{rows.stem}-labels"
        self._ask_and_write("Save the labeled rows", stem, _LABELS, partial(label, rows))

    def _ask_and_write(self, title: str, stem: str, kinds: dict[str, str], write: _Write) -> None:
        self.ask_target(title, stem, kinds, partial(self._write, write))

    def _write(self, write: _Write, path: Path) -> None:
        def tell(said: _Said) -> None:
            self.store.say(said[0])
            if said[1:]:
                self.store.warn(" ".join(said[1:]))

        self.in_background("Writing…", partial(write, path), tell)


def _sentence(exported: Exported, *, measured: bool) -> str:
    """With the file's name alone, so that it fits the status line."""
    text = str(replace(exported, path=Path(exported.path.name)))
    return text + " Accuracy not measured." * bool(exported.predicted and not measured)
