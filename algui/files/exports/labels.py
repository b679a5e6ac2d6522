"""Exports the labels of a run, or its predictions for new rows. The path chooses the format."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from algui.arrays import UNKNOWN, Labels
from algui.errors import InputError
from algui.files.atomic import check_target, replacing
from algui.files.exports import pictures, records
from algui.files.exports.delimited import write_delimited
from algui.files.exports.table import LabeledTable, Result
from algui.files.items import has_pictures
from algui.files.work.session_file import input_of, is_session_file
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.session.state import State

EXPORT_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".parquet")


@dataclass(frozen=True)
class Exported:
    """What an export wrote. As text, it is a sentence for the user."""

    path: Path
    rows: int
    unlabeled: int
    predicted: int
    warnings: tuple[str, ...] = ()
    """Sentences that the user must see."""
    noun: str = "row"

    @classmethod
    def of_predictions(cls, path: str | Path, labels: Labels) -> Self:
        unlabeled = int(np.count_nonzero(labels == UNKNOWN))
        return cls(Path(path), len(labels), unlabeled, len(labels) - unlabeled)

    def __str__(self) -> str:
        labeled = self.rows - self.unlabeled
        text = f"Wrote {self.rows:,} {self.noun}{'s' * (self.rows != 1)} to {self.path}"
        text += f": {labeled:,} labeled, {self.unlabeled:,} not." if self.unlabeled else "."
        if self.predicted:
            verb = "is" if self.predicted == 1 else "are"
            text += f" {self.predicted:,} of the labels {verb} only predicted."
        return text


def export_labels(
    state: State,
    path: str | Path,
    *,
    confidences: bool = False,
    classes: Iterable[int | str] | int | str | None = None,
    answered_only: bool = False,
    inputs: Iterable[str | Path] = (),
    progress: Progress = silent,
) -> Exported:
    """Write a run's labels and where each comes from. ``write_labels`` explains the options."""
    check_export(state.pool, path, inputs, whole=classes is None and not answered_only)
    result = Result.of_run(
        state, confidences=confidences, classes=classes, answered_only=answered_only
    )
    return write_result(result, path, progress)


def check_export(
    pool: Pool, path: str | Path, inputs: Iterable[str | Path] = (), *, whole: bool = True
) -> None:
    """Refuse now what an export of the ``whole`` pool, or of a part, would refuse later."""
    if pictures.is_folder_target(path):
        pictures.check_pictures_export(pool, Path(path))
        return
    check_target(path, [*inputs, *input_of(pool)])
    if is_session_file(path):
        raise InputError(f"Cannot write labels to {path}: that name is for saved work.")
    if _suffix(path) not in EXPORT_SUFFIXES:
        folder = " For a folder of pictures, end it in a slash." * has_pictures(pool)
        raise InputError(
            f"Cannot write labels to {path}: end the name in .csv, .tsv, .xlsx, .jsonl or "
            f".parquet.{folder}"
        )
    if _suffix(path) == ".parquet":
        records.check_parquet(path)
    if _suffix(path) == ".xlsx":
        from algui.files.exports.xlsx import check_fits

        columns = len(pool.items.header if pool.items else pool.columns) + 5
        check_fits(len(pool) if whole else 0, columns)


def write_result(result: Result, path: str | Path, progress: Progress = silent) -> Exported:
    """Write to a path that ``check_export`` has passed."""
    if pictures.is_folder_target(path):
        copied, warnings = pictures.copy_pictures(result, Path(path), progress)
        predicted, warnings = result.count_predicted(copied), result.warnings + warnings
        return Exported(Path(path), len(copied), 0, predicted, warnings, "picture")
    table, suffix, rows = LabeledTable(result, progress), _suffix(path), result.rows
    with replacing(path) as temporary:
        if suffix == ".xlsx":
            from algui.files.exports.xlsx import check_fits, write_xlsx

            check_fits(len(rows), len(table.header))
            write_xlsx(temporary, table)
        elif suffix == ".parquet":
            records.write_parquet(temporary, table)
        elif suffix in (".jsonl", ".ndjson"):
            records.write_json_lines(temporary, table)
        else:
            write_delimited(temporary, table, tabs=suffix != ".csv")
    progress(1.0)
    unlabeled = int(np.count_nonzero(result.labels[rows] == UNKNOWN))
    return Exported(Path(path), len(rows), unlabeled, result.count_predicted(rows), result.warnings)


def _suffix(path: str | Path) -> str:
    return Path(path).suffix.casefold()
