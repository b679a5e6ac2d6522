"""From a file or a folder to a pool."""

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.errors import InputError
from algui.files.messages import blamed
from algui.files.tables import features as choice
from algui.files.tables.columns import Header
from algui.files.tables.hypotheses import table_pool
from algui.files.tables.labels import ExistingLabels, existing_labels
from algui.files.tables.npy import is_npy, open_npy
from algui.files.tables.numbers import decimal_marks, read_numbers
from algui.files.tables.options import NO_DELIMITER, Column, Layout, Roles
from algui.files.tables.sheet import read_sheet
from algui.files.tables.sheet_data import Sheet
from algui.pools.cells import is_vector
from algui.pools.encoding import encoded_pool
from algui.pools.items import Items
from algui.pools.labelings import Table
from algui.pools.pool import MAX_COLUMNS, About, Pool, check_pool_size
from algui.progress import Progress, part_of, silent
from algui.session.answer import Answer
from algui.session.settings import SMOOTH, Settings, class_names
from algui.session.state import State

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".json", ".jsonl", ".ndjson", ".gz"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".npy"),
)
"""What tables are usually called. A file's content decides how it is read."""

_ROLES = 4
_READING_SHARE = 0.3
"""The part of the progress that goes to reading the cells."""


@dataclass(frozen=True)
class Imported:
    """A pool, the answers that came with it, and what the user should know about the reading."""

    pool: Pool
    answers: tuple[Answer, ...] = ()
    notes: tuple[str, ...] = ()
    positive: str | None = field(default=None, kw_only=True)
    """The value of the label column that was read as positive."""
    warnings: tuple[str, ...] = field(default=(), kw_only=True)
    """Those of the notes that a script must not miss."""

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
    encoder: str | Callable[..., Any] | None = None,
    missing: str | None = None,
    executor: Executor | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    quotes: bool | None = None,
    decimal: str | None = None,
    skip: int | None = None,
    header: int | None = None,
    footer: int | None = None,
) -> Pool:
    """Read a pool from a table, an array or a folder of pictures.

    Parameters
    ----------
    path : str or Path
        CSV or other delimited text, one text on each line, JSON, JSON Lines, any of these with
        gzip, a workbook (xlsx, xls, ods), Parquet, or npy. A folder gives a table of its
        pictures, with the columns ``image`` and ``folder``.
    columns : list of str or int, optional
        The features, by header or by number from 1: numbers, categories, dates, texts, paths of
        pictures or vectors. The default is ``x`` and ``y``, or else every numeric column that
        has no other role. Under the smooth class, with an ``encoder``, or if no column is
        numeric, it is every column that has no other role and is not an id.
    hypotheses : {"linear", "thresholds", "smooth", "table"}, optional
        The pool's hypothesis class. It is "smooth" by default if a feature is not a number.
        "table" reads a 0/1 matrix of hypotheses by queries.
    items : str or Path, optional
        A table with a row for each row of an npy array.
    id_column, text_column, image_column : str or int, optional
        The columns that name a row, and that are shown as its text and its picture.
    encoder : str or callable, optional
        For texts and pictures: "words", "pixels", an ONNX model's hub name or folder, or a
        function from a list of items to an array. The default models are downloaded on first use.
    missing : {"fill", "skip"}, optional
        Whether a row that lacks a feature gets a value filled in, or is never asked. The default
        is "skip" if all features are numbers and the smooth class was not asked for.
    executor : concurrent.futures.Executor, optional
        Where texts and pictures are encoded. The default is this machine's cores.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1.
    encoding, delimiter, decimal : str, optional
        Override what is found in the file. The delimiter "none" reads one text on each line.
    quotes : bool, optional
        Whether double quotes enclose cells. If False, they are text like any other.
    skip : int, optional
        The table starts after this many lines.
    header : int, optional
        The header's line, counted from 1 at the top of the file, or 0 for none.
    footer : int, optional
        How many of the last rows are not data. With 0, totals are kept too.

    Returns
    -------
    Pool
        Its ``notes`` say what was left out or guessed.

    Raises
    ------
    InputError
        If the file cannot be read or is ambiguous. The message names the place and the cause.

    Warns
    -----
    UserWarning
        If a row is left out, or the text is not Unicode and was read as Windows-1252.

    Examples
    --------
    >>> pool = read_pool("tickets.csv", columns=["text", "channel"])  # doctest: +SKIP
    """
    roles = Roles(
        columns=columns,
        id_column=id_column,
        text_column=text_column,
        image_column=image_column,
        encoder=encoder,
        missing=missing,
    )
    layout = Layout(
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        quotes=quotes,
        decimal=decimal,
        skip=skip,
        header=header,
        footer=footer,
    )
    imported = read_input(
        path, roles, layout, hypotheses=hypotheses, items=items, executor=executor
    )
    for warning in imported.warnings:
        warnings.warn(f"{path}: {warning}", stacklevel=2)
    return imported.pool


def read_input(
    path: str | Path,
    roles: Roles | None = None,
    layout: Layout | None = None,
    *,
    hypotheses: str | None = None,
    items: str | Path | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Imported:
    """Read a file with everything that it brings, and encode its features."""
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
        check = partial(_check_default_features, str(table)) if by_default else None
        sheet = read_sheet(table, layout, part_of(progress, 0, _READING_SHARE), check)
    return interpret(
        sheet,
        roles,
        array=Path(path) if array else None,
        hypotheses=hypotheses,
        executor=executor,
        progress=lambda done: progress(min(1, _READING_SHARE + (1 - _READING_SHARE) * done)),
    )


def read_items(
    path: str | Path, layout: Layout | None = None, progress: Progress = silent
) -> tuple[Items, tuple[str, ...]]:
    """Further rows for a pool that has its features already, and the reader's notes."""
    sheet = read_sheet(path, layout or Layout(), progress)
    items = choice.sheet_items(sheet, Roles())
    numeric = [place for place in sheet.numeric if place not in sheet.mixed]
    return _with_mark(items, sheet, decimal_marks(sheet, numeric)), sheet.notes


def plan(sheet: Sheet, roles: Roles, hypotheses: str | None = None) -> tuple[Items, ExistingLabels]:
    """A sheet's columns in their roles, and its labels. This is quick: nothing is encoded."""
    name = sheet.path.name if sheet.path else sheet.name
    existing = existing_labels(choice.sheet_items(sheet, roles), roles, name)
    smooth = _is_smooth(hypotheses, roles.classes or existing.classes)
    return choice.choose_features(sheet, roles, smooth=smooth), existing


def interpret(
    sheet: Sheet | None,
    roles: Roles,
    *,
    array: Path | None = None,
    hypotheses: str | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Imported:
    """Make a pool of a sheet. With an ``array``, the features come from there."""
    Settings(hypotheses=hypotheses)
    if roles.classes is not None:
        roles = replace(roles, classes=class_names(roles.classes))
    source = sheet.path if sheet else array and array.absolute()
    file = array or source
    about = About(name=file.name if file else "Pasted text", hypotheses=hypotheses, source=source)
    notes = list(sheet.notes if sheet else ())
    if array is not None:
        pool = _array_pool(array, sheet, roles, about)
        existing = existing_labels(pool.items, roles, about.name)
    elif hypotheses == "table" and sheet:
        header = Header(sheet.header, sheet.name)
        queries = None if roles.columns is None else header.find_all(roles.columns)
        pool, existing = table_pool(sheet, queries, about, progress), ExistingLabels()
    else:
        assert sheet is not None
        items, existing = plan(sheet, roles, hypotheses)
        smooth = _is_smooth(hypotheses, roles.classes or existing.classes)
        pool = _sheet_pool(sheet, items, roles, about, executor, progress, smooth=smooth)
        notes += choice.default_notes(sheet, items) if roles.columns is None else ()
    notes += [*choice.unusable_notes(pool), *pool.notes, *existing.notes]
    about = replace(pool.about, classes=roles.classes or existing.classes or about.classes)
    progress(1.0)
    return Imported(
        pool.replace(about=about, notes=tuple(notes)),
        existing.answers,
        tuple(notes),
        positive=existing.positive,
        warnings=(*(sheet.warnings if sheet else ()), *existing.warnings),
    )


def _is_smooth(hypotheses: str | None, classes: Sequence[str] | None) -> bool:
    return hypotheses == SMOOTH or (hypotheses is None and len(classes or ()) > 2)


def _sheet_pool(
    sheet: Sheet,
    items: Items,
    roles: Roles,
    about: About,
    executor: Executor | None,
    progress: Progress,
    *,
    smooth: bool,
) -> Pool:
    features, numeric = items.features, set(choice.number_columns(sheet))
    _check_size(sheet.name, len(sheet.rows), len(features))
    if roles.numbers_only:
        numeric, smooth = set(features), False
    elif smooth or roles.encoder or not numeric.issuperset(features):
        numeric = {p for p in numeric if not sheet.stray_words.get(p) and p not in sheet.mixed}
    places = [place for place in features if place in numeric]
    marks, plain = decimal_marks(sheet, places), len(places) == len(features)
    items = _with_mark(items, sheet, marks)
    values = read_numbers(sheet, places, marks, progress if plain else silent)
    missing = roles.missing or ("fill" if smooth else None)
    if plain and not roles.encoder and (missing != "fill" or not np.isnan(values).any()):
        columns = list(map(Header(sheet.header, "").title, features))
        return Pool(values, columns=columns, about=about, items=items)
    others = (sheet.sample[place] for place in features if place not in numeric)
    numbers_only = all(any(map(is_vector, cells[:20])) for cells in others)
    if about.hypotheses is None and (smooth or not numbers_only):
        about = replace(about, hypotheses=SMOOTH)
    with blamed(sheet.name):
        return encoded_pool(
            items,
            numbers=dict(zip(places, values.T, strict=True)),
            encoder=roles.encoder,
            missing=missing,
            executor=executor,
            progress=silent if plain else progress,
            about=about,
        )


def _with_mark(items: Items, sheet: Sheet, marks: Sequence[str]) -> Items:
    """An export keeps a decimal comma, and then needs another delimiter."""
    if "," not in marks:
        return items
    undivided = sheet.layout.delimiter in (None, NO_DELIMITER)
    return replace(items, decimal_mark=",", delimiter=";" if undivided else items.delimiter)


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
        items = choice.sheet_items(sheet, roles)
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
