"""What the import dialog does in the background: read a source, plan a run, and build its state."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from algui.errors import InputError
from algui.files.tables import features
from algui.files.tables.columns import Header
from algui.files.tables.labels import LabelColumn, usual_positive
from algui.files.tables.npy import is_npy, open_npy
from algui.files.tables.options import Layout, Roles
from algui.files.tables.reading import interpret, plan
from algui.files.tables.sheet import Sheet, SheetError, pasted_sheet, read_sheet
from algui.gui.core.prefetch import warm
from algui.pools.cells import is_missing
from algui.pools.encoders.hub import TEXT_MODEL
from algui.pools.encoders.words import looks_english
from algui.pools.encoding import Download, downloads
from algui.pools.items import Cell
from algui.pools.kinds import ColumnKind, kinds_of
from algui.pools.pool import check_pool_size
from algui.session.classes import set_classes, with_hints
from algui.session.settings import MAX_CLASSES, SMOOTH, Settings, class_names
from algui.session.state import State
from algui.views.wording import counted
from algui.workers import Reporter

PREVIEW_ROWS = 200
LINEAR, TABLE = "linear", "table"

_NOT_ENGLISH = "The texts do not look English, and the model knows only English."


@dataclass(frozen=True, kw_only=True)
class Content:
    """What was read, with a first guess at what its columns are for."""

    sheet: Sheet | None = None
    array: Path | None = None
    rows: int
    titles: tuple[str, ...] = ()
    """The sheet's columns."""
    candidates: tuple[tuple[str, ColumnKind], ...]
    """The columns that could be learned from: the array's, or else the sheet's."""
    preview: list[tuple[Cell, ...]]
    roles: dict[str, int | None]


@dataclass(frozen=True)
class LabelValues:
    """What a column of existing labels holds."""

    classes: tuple[str, ...] = ()
    """Its values in their usual order; empty if there are too many to be classes."""
    values: tuple[str, ...] = ()
    """The commonest first."""
    positive: str | None = None
    unfinished: bool = False
    """Whether someone has begun to label: some cells are blank, or the table is an export."""


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Everything that the person has said."""

    roles: Roles
    hypotheses: str
    classes: tuple[str, ...]
    accuracy: float | None


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What some choices would give."""

    features: tuple[int, ...]
    notes: tuple[str, ...]
    encoded: tuple[ColumnKind, ...] = ()
    """Texts, pictures or both, if they have yet to be encoded."""
    models: tuple[Download, ...] = ()
    """The models that would encode them."""
    missing: tuple[Download, ...] = ()
    """Those of the models that are not on this computer."""
    state: State | None = None
    """None if something has yet to be encoded."""


def split_names(text: str) -> tuple[str, ...]:
    """Names between commas or on lines of their own. Quotes keep a comma within a name.

    >>> split_names('cat, "bird, small",\\ndog')
    ('cat', 'bird, small', 'dog')
    """
    try:
        lines = list(csv.reader(text.splitlines(), skipinitialspace=True))
    except csv.Error:
        raise InputError("That is too long to be the name of a class.") from None
    return tuple(name.strip() for line in lines for name in line if name.strip())


def join_names(names: Iterable[str]) -> str:
    """The text that ``split_names`` reads as these names."""

    def written(name: str) -> str:
        text = io.StringIO()
        csv.writer(text).writerow([name])
        return text.getvalue().strip()

    return ", ".join(map(written, names))


def read(
    source: Path | str, items: Path | None, layout: Layout, report: Reporter
) -> Content | SheetError:
    """Read a file, a folder or pasted text. ``items`` is a table beside an array."""
    try:
        if isinstance(source, str):
            return _content_of(pasted_sheet(source, layout, report))
        if not is_npy(source):
            return _content_of(read_sheet(source, layout, report))
        array = open_npy(source)
        check_pool_size(*array.shape)
        columns = tuple((f"column {n + 1}", ColumnKind.NUMBER) for n in range(array.shape[1]))
        if items is not None:
            beside = _content_of(read_sheet(items, layout, report))
            return replace(beside, array=source, candidates=columns, rows=len(array))
        rows: list[tuple[Cell, ...]] = [tuple(map(str, row)) for row in array[:PREVIEW_ROWS]]
        return Content(array=source, rows=len(array), candidates=columns, preview=rows, roles={})
    except InputError as error:
        return error if isinstance(error, SheetError) else SheetError(str(error))


def label_values(sheet: Sheet, place: int, roles: Roles, report: Reporter) -> LabelValues:
    column = LabelColumn(sheet.header, sheet.rows, place, report, roles.unlabeled)
    values = column.values
    classes = tuple(values) if len(values) < 2 else ()
    if 2 <= len(values) <= MAX_CLASSES:
        classes = column.read(Roles(), sheet.name)[0]
    positive = usual_positive(values, column.exported) if values else None
    blanks = bool(roles.unlabeled) or any(map(is_missing, sheet.sample[place]))
    return LabelValues(classes, tuple(values[:MAX_CLASSES]), positive, blanks or column.exported)


def make_plan(content: Content, choices: Choices, report: Reporter) -> Plan:
    """Try the choices as far as that is possible without encoding a text or a picture."""
    sheet, roles = content.sheet, choices.roles
    _check_classes(choices)
    if sheet is not None and content.array is None and choices.hypotheses != TABLE:
        items, existing = plan(sheet, roles, choices.hypotheses)
        kinds = kinds_of(items, items.features)
        texts = [p for p, kind in kinds.items() if kind in (ColumnKind.TEXT, ColumnKind.ID)]
        encoded = (ColumnKind.TEXT,) * bool(texts)
        encoded += (ColumnKind.PICTURE,) * (ColumnKind.PICTURE in kinds.values())
        if encoded:
            models = tuple(downloads(encoded, roles.encoder))
            notes = [*sheet.notes, *existing.notes]
            notes += features.default_notes(sheet, items) if roles.columns is None else ()
            if any(model.name == TEXT_MODEL for model in models):
                english = (looks_english(list(map(str, sheet.sample[p]))) for p in texts)
                notes += [] if all(english) else [_NOT_ENGLISH]
            return Plan(
                features=items.features,
                notes=tuple(notes),
                encoded=encoded,
                models=models,
                missing=tuple(model for model in models if not model.cached),
            )
    state = _state(content, choices, report)
    pool = state.pool
    chosen = pool.items.features if pool.items and content.array is None else ()
    if content.array is not None:
        every = range(1, len(content.candidates) + 1)
        chosen = tuple(int(number) - 1 for number in roles.columns or every)
    return Plan(features=chosen, notes=pool.notes, state=state)


def carry_out(content: Content, choices: Choices, planned: Plan, report: Reporter) -> Plan:
    """Download, encode, and find the first question. Each stage's title is a partial result."""
    state = planned.state
    if state is None:
        for model in planned.missing:
            report.partial(f"Downloading {model}")
            model.fetch(report)
        noun = planned.encoded[0] if len(planned.encoded) == 1 else "row"
        report.partial(f"Encoding {counted(content.rows, noun)}")
        state = _state(content, choices, report)
    report.partial("Choosing the first question")
    told = _NOT_ENGLISH in planned.notes
    new = [n for n in state.pool.notes if n not in planned.notes and not (told and "English" in n)]
    return replace(planned, state=warm(state), notes=(*new, *planned.notes), missing=())


def _content_of(sheet: Sheet) -> Content:
    items, header = features.sheet_items(sheet, Roles()), Header(sheet.header, sheet.name)
    titles = tuple(map(header.title, range(len(sheet.header))))
    names = ("id_column", "text_column", "image_column", "label_column")
    roles = {name: getattr(items, name) for name in names}
    kinds = kinds_of(items) | dict.fromkeys(sheet.numeric - sheet.mixed.keys(), ColumnKind.NUMBER)
    if items.id_column is not None:
        kinds[items.id_column] = ColumnKind.ID
    if items.label_column is None:
        roles["label_column"] = features.likely_label_column(sheet, items)
    return Content(
        sheet=sheet,
        rows=len(sheet.rows),
        titles=titles,
        candidates=tuple((title, kinds[place]) for place, title in enumerate(titles)),
        preview=sheet.rows[:PREVIEW_ROWS],
        roles=roles,
    )


def _check_classes(choices: Choices) -> None:
    count = len(class_names(choices.classes))
    if choices.hypotheses != SMOOTH and count not in (0, 2):
        what = "A straight line" if choices.hypotheses == LINEAR else "A table of hypotheses"
        raise InputError(f"{what} separates two classes, and you have named {count}.")


def _state(content: Content, choices: Choices, report: Reporter) -> State:
    hypotheses, classes = choices.hypotheses, choices.classes
    imported = interpret(
        content.sheet, choices.roles, array=content.array, hypotheses=hypotheses, progress=report
    )
    state = imported.state(Settings(accuracy=choices.accuracy))
    if classes or (hypotheses == SMOOTH and not state.answers):
        state = set_classes(state, classes)
    if state.hypotheses != SMOOTH:
        _ = state.first_learner  # Refuses now if these hypotheses do not work for the pool.
    return with_hints(state)
