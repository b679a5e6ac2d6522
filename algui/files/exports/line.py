"""The separating line (a hyperplane, in more columns) as a file, and labeling new rows with it."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from algui.arrays import UNKNOWN, Floats, Labels
from algui.errors import InputError, TooLargeError
from algui.files.atomic import check_target, explained, replacing
from algui.files.exports.labels import check_export, write_result
from algui.files.exports.table import Result
from algui.files.tables.options import Column, Layout, Roles
from algui.files.tables.reading import read_input
from algui.files.work.session_file import is_session_file
from algui.learners.exact import ExactLearner
from algui.progress import Progress, part_of, silent
from algui.session.state import State

_FORMAT, _VERSION = "algui-line", 1
_MAX_BYTES = 10_000_000


@dataclass(frozen=True)
class Line:
    """A row is positive where its weighted columns and the offset sum to more than zero."""

    columns: tuple[str, ...]
    weights: tuple[float, ...]
    offset: float
    classes: tuple[str, str]

    def heights(self, coordinates: Floats) -> Floats:
        """That sum for each row."""
        with np.errstate(all="ignore"):
            return np.asarray(coordinates @ np.array(self.weights) + self.offset)

    def labels(self, coordinates: Floats) -> Labels:
        """1 or 0 for each row, and ``UNKNOWN`` where a coordinate is missing."""
        heights = self.heights(coordinates)
        return np.where(np.isnan(heights), UNKNOWN, heights > 0).astype(np.int8)

    def __str__(self) -> str:
        pairs = zip(self.weights, self.columns, strict=True)
        terms = [f"{weight:+.6g} × {name}" for weight, name in pairs]
        if len(terms) > 6:
            terms[5:] = [f"+… ({len(terms) - 5:,} more)"]
        spaced = " ".join(f"{term[0]} {term[1:]}" for term in terms).removeprefix("+ ")
        return f"{self.classes[1]} where {spaced} > {-self.offset + 0.0:.6g}"


def line_of(state: State) -> Line:
    """The line with the widest margin between the two classes of a run's result."""
    if not isinstance(state.learner, ExactLearner):
        raise InputError(
            "The smooth class has no line. Label new rows with the saved work itself: "
            "algui predict WORK NEW --out LABELS."
        )
    found, (negative, positive) = state.learner.separator(), state.classes
    weights = tuple(found.normal.tolist())
    return Line(state.pool.columns, weights, found.offset, (negative, positive))


def check_line_target(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """The refusals of ``write_line``, to call before a run begins."""
    if Path(path).suffix.casefold() != ".json" or is_session_file(path):
        raise InputError(f"Cannot write the line to {path}: choose a new name that ends in .json.")
    check_target(path, inputs)


def write_line(line: Line, path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    check_line_target(path, inputs)
    named = {name: getattr(line, name) for name in ("columns", "weights", "offset", "classes")}
    fields = {"format": _FORMAT, "version": _VERSION, **named}
    with replacing(path) as temporary:
        text = json.dumps(fields, indent=2, ensure_ascii=False)
        temporary.write_text(text + "\n", "utf-8", errors="replace")


def read_line(path: str | Path) -> Line:
    with explained(path, "read"):
        TooLargeError.check(Path(path).stat().st_size, _MAX_BYTES, f"bytes for a line in {path}")
        data = Path(path).read_bytes()
    try:
        fields = json.loads(data, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a line that algui exported ({error}).") from None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise InputError(
            f'{path} is not a line that algui exported: its "format" is not {_FORMAT}.'
        )
    if fields.get("version") != _VERSION:
        raise InputError(f"{path} is a line from a newer algui. Update algui to read it.")

    def listed(name: str, kind: type[Any], count: int | None, what: str) -> tuple[object, ...]:
        values = [fields.get(name)] if name == "offset" else fields.get(name)
        if (
            not isinstance(values, list)
            or len(values) != (count or len(values) or 1)
            or not all(type(v) is kind and (kind is str or math.isfinite(v)) for v in values)
        ):
            raise InputError(f'{path}: "{name}" must be {what}.')
        return tuple(values)

    width = len(listed("columns", str, None, "a list of names"))
    listed("weights", float, width, "a list with a finite number for each column")
    listed("offset", float, 1, "a finite number")
    listed("classes", str, 2, "a list of two names")
    columns, weights, classes = (tuple(fields[n]) for n in ("columns", "weights", "classes"))
    return Line(columns, weights, fields["offset"], classes)


def label_with_line(
    line: Line,
    table_path: str | Path,
    out_path: str | Path,
    layout: Layout | None = None,
    *,
    items: str | Path | None = None,
    columns: Sequence[Column] | None = None,
    inputs: Iterable[str | Path] = (),
    progress: Progress = silent,
) -> Labels:
    """Label a table's rows, each as predicted. ``columns`` stand in for the line's, in order."""
    roles = Roles(columns=columns or line.columns, answered=False, numbers_only=True)
    pool = read_input(
        table_path, roles, layout, items=items, progress=part_of(progress, 0, 0.5)
    ).pool
    if len(pool.columns) != len(line.columns):
        raise InputError(f"The line needs {len(line.columns)} columns: {', '.join(line.columns)}.")
    check_export(pool, out_path, [*inputs, table_path])
    labels = line.labels(pool.coordinates)
    result = Result.of_predictions(pool, line.classes, labels)
    write_result(result, out_path, part_of(progress, 0.5, 1))
    return labels
