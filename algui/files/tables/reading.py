"""From a file to a pool."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.errors import InputError
from algui.files.messages import blamed
from algui.files.tables.columns import Header
from algui.files.tables.hypotheses import table_pool
from algui.files.tables.labels import GUESSED, existing_labels
from algui.files.tables.npy import is_npy, open_npy
from algui.files.tables.numbers import decimal_marks, read_numbers
from algui.files.tables.options import Column, Layout, Roles
from algui.files.tables.sheet import Sheet, listing, read_sheet
from algui.pools.cells import is_blank, is_missing, key, quoted
from algui.pools.items import Items
from algui.pools.labelings import Table
from algui.pools.pool import MAX_COLUMNS, About, Pool, check_pool_size
from algui.progress import Progress, silent
from algui.session.answer import Answer
from algui.session.settings import Settings
from algui.session.state import State

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".npy")
"""What tables are usually called. A file's content decides how it is read."""

_ROLES = 4
_NO_MEASURE = re.compile(r"labels?|class|target|outcome|(.+[ _.-])?id|sample number")
_WITH_UNIT = re.compile(r"\s*[-+−]?\d[\d.,]*\s?[^\d\s]{1,8}\s*")


@dataclass(frozen=True)
class Imported:
    """A pool, the answers that came with it, and what the user should know about the reading."""

    pool: Pool
    answers: tuple[Answer, ...] = ()
    notes: tuple[str, ...] = ()
    positive: str | None = field(default=None, kw_only=True)
    """The value of the label column that was read as positive."""

    def state(self, settings: Settings | None = None) -> State:
        """The start of a run."""
        return State(self.pool, settings or Settings(), self.answers)


def read_pool(
    path: str | Path,
    columns: Sequence[Column] | None = None,
    *,
    hypotheses: str | None = None,
    items: str | Path | None = None,
    id_column: Column | None = None,
    text_column: Column | None = None,
    image_column: Column | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    footer: int | None = None,
) -> Pool:
    """Read a pool from CSV or other delimited text, from xlsx, or from an npy array.

    ``columns`` are the features, by header or by number from 1. The default is ``x`` and ``y``,
    or else every numeric column that has no other role. ``hypotheses="table"`` reads a 0/1 matrix
    of hypotheses by queries. ``items`` is a table with a row for each row of an npy array.
    The last six keywords override what is otherwise found in the file; ``header`` is the
    header's line, or 0 for none, and ``footer`` counts the last rows that are not data.
    """
    roles = Roles(
        columns=columns,
        id_column=id_column,
        text_column=text_column,
        image_column=image_column,
    )
    layout = Layout(
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        decimal=decimal,
        header=header,
        footer=footer,
    )
    return read_input(path, roles, layout, hypotheses=hypotheses, items=items).pool


def read_input(
    path: str | Path,
    roles: Roles | None = None,
    layout: Layout | None = None,
    *,
    hypotheses: str | None = None,
    items: str | Path | None = None,
    progress: Progress = silent,
) -> Imported:
    """Read a file with everything that it brings."""
    if not isinstance(path, str) and not hasattr(path, "__fspath__"):
        raise InputError(f"A pool is read from a path, not from {type(path).__name__}.")
    array = is_npy(path)
    if items is not None and not array:
        raise InputError(f"A table of items goes beside an npy array, and {path} is none.")
    table = items if array else path
    layout = layout or Layout()
    if hypotheses == "table" and layout.footer is None:
        layout = replace(layout, footer=0)  # A last hypothesis that is cut short is no footnote.
    roles, sheet = roles or Roles(), None
    if table is not None:
        by_default = roles.columns is None and not array and hypotheses != "table"
        vet = partial(_check_default_features, str(table)) if by_default else None
        sheet = read_sheet(table, layout, lambda done: progress(0.6 * done), vet)
    return interpret(
        sheet,
        roles,
        array=Path(path) if array else None,
        hypotheses=hypotheses,
        progress=lambda done: progress(0.6 + 0.4 * done),
    )


def interpret(
    sheet: Sheet | None,
    roles: Roles,
    *,
    array: Path | None = None,
    hypotheses: str | None = None,
    progress: Progress = silent,
) -> Imported:
    """Give a sheet's columns their roles. With an ``array``, the features come from there."""
    Settings(hypotheses=hypotheses)
    source = sheet.path if sheet else None
    file = array or source
    about = About(name=file.name if file else "Pasted text", hypotheses=hypotheses, source=source)
    if array is not None:
        pool = _array_pool(array, sheet, roles, about)
    else:
        assert sheet is not None
        pool = _sheet_pool(sheet, roles, about, progress)
    existing = existing_labels(pool, roles)
    classes = _checked_classes(roles.classes or existing.classes)
    if classes != about.classes:
        pool = pool.replace(about=replace(about, classes=classes))
    notes = [*(sheet.notes if sheet else ()), *_unusable_notes(pool)]
    if sheet and pool.items and pool.items.features and roles.columns is None:
        notes += _default_notes(sheet, pool.items)
    if count := len(existing.answers):
        took = f"{count:,} existing labels as answers" if count > 1 else "1 existing label"
        notes.append(f"Took {took}, with {quoted(existing.positive or '')} as positive.")
        if existing.guessed:
            notes.append(GUESSED)
    progress(1.0)
    return Imported(pool, existing.answers, tuple(notes), positive=existing.positive)


def _sheet_pool(sheet: Sheet, roles: Roles, about: About, progress: Progress) -> Pool:
    header = Header(sheet.header, sheet.name)
    features = None if roles.columns is None else header.find_all(roles.columns)
    if about.hypotheses == "table":
        return table_pool(sheet, features, about, progress)
    places = header.assign(roles)
    if features is None:
        features = header.default_features(sheet.numeric, list(places.values()))
    if not features and not sheet.rows:
        raise InputError(f"{sheet.name} has a header but no rows of data.")
    if not features:
        raise InputError(
            f"{sheet.name} has no column of numbers. Choose the features (--columns), or check "
            "the delimiter (--delimiter) and the header's line (--header)."
        )
    if places["label_column"] in features:
        raise InputError(f"{sheet.name}: the column of labels cannot also be a feature.")
    _check_size(sheet.name, len(sheet.rows), len(features))
    marks = decimal_marks(sheet, features)
    return Pool(
        read_numbers(sheet, features, marks, progress),
        columns=[header.title(place) for place in features],
        about=about,
        items=_items(sheet, places, features, "," if "," in marks else "."),
    )


def _array_pool(path: Path, sheet: Sheet | None, roles: Roles, about: About) -> Pool:
    array = open_npy(path)
    names = [f"column {place + 1}" for place in range(array.shape[1])]
    if roles.columns is not None:
        chosen = Header(names, str(path)).find_all(roles.columns)
        _check_size(str(path), len(array), len(chosen))
        array, names = array[:, chosen], [names[place] for place in chosen]
    items = None
    if sheet is not None:
        if len(sheet.rows) != len(array):
            raise InputError(
                f"{path} has {len(array):,} rows, but {sheet.name} has {len(sheet.rows):,}. "
                "Check the table's header line (--header; 0 for none)."
            )
        items = _items(sheet, Header(sheet.header, sheet.name).assign(roles), [], ".")
    elif any((roles.id_column, roles.text_column, roles.image_column, roles.label_column)):
        raise InputError(f"{path} holds only features. Give a table of items with it (--items).")
    with blamed(str(path)):
        if about.hypotheses == "table":
            return Pool.of_table(Table.merged(array), about=about)
        check_pool_size(*array.shape)
        return Pool(_as_printed(array), columns=names, about=about, items=items)


def _as_printed(array: NDArray[Any]) -> NDArray[Any]:
    """In the plane a coordinate means the decimal that it prints, and so a float32's 0.1 is 0.1."""
    short = array.dtype.kind == "f" and array.dtype.itemsize < 8
    return array.astype("S16").astype(np.float64) if short and array.shape[1] <= 2 else array


def _items(sheet: Sheet, places: dict[str, Any], features: list[int], mark: str) -> Items:
    return Items(
        header=sheet.header,
        rows=sheet.rows,
        features=tuple(features),
        folder=sheet.path and sheet.path.parent,
        delimiter=sheet.layout.delimiter or (";" if mark == "," else ","),
        decimal_mark=mark,
        **places,
    )


def _check_size(name: str, rows: int, columns: int) -> None:
    try:
        check_pool_size(rows, columns)
    except InputError as error:
        raise type(error)(f"{name}: {error} Choose fewer columns (--columns).") from None


def _check_default_features(name: str, header: Sequence[str], numeric: Sequence[int]) -> None:
    """Refuse, before the rows are read, more features than any choice of roles leaves room for."""
    count = len(Header(header, name).default_features(numeric, []))
    if count > MAX_COLUMNS + _ROLES:
        _check_size(name, 0, count)


def _checked_classes(classes: tuple[str, str]) -> tuple[str, str]:
    keys = {key(name) for name in classes}
    if len(classes) != 2 or len(keys) != 2 or "" in keys:
        raise InputError("The two classes need two different names.")
    return classes[0].strip(), classes[1].strip()


def _default_notes(sheet: Sheet, items: Items) -> Iterator[str]:
    """Tell of the columns on which the default choice of features may be wrong."""
    header = Header(items.header, "")
    chose_pair = [key(header.names[place]) for place in items.features] == ["x", "y"]
    for place, cells in enumerate([] if chose_pair else sheet.sample):
        name = quoted(header.title(place))
        present = [str(cell) for cell in cells[:50] if not is_missing(cell)]
        if place in items.features:
            if _NO_MEASURE.fullmatch(key(header.names[place])):
                yield f"{name} is taken for a feature. If it is none, choose them (--columns)."
        elif place in sheet.numeric:
            if header.is_date(place):
                yield f"{name} is no feature, since its numbers stand for dates."
        elif present and all(map(_WITH_UNIT.fullmatch, present)):
            yield f"{name} is no feature, since it holds text such as {quoted(present[0])}."
        elif sheet.sheets and key(header.names[place]) and all(map(is_blank, cells)):
            yield f"{name} is empty. If it holds formulas, save the workbook from a spreadsheet."


def _unusable_notes(pool: Pool) -> list[str]:
    rows = pool.unusable_rows.tolist()
    if not rows:
        return []
    lack = (
        "1 row lacks a feature, and is"
        if len(rows) == 1
        else f"{len(rows):,} rows lack a feature, and are"
    )
    return [f"{lack} kept but never asked: {listing('row', rows)}."]
