"""Chooses the columns to learn from, without encoding them, and warns of doubtful choices."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from algui.errors import InputError
from algui.files.tables.columns import Header, is_picture_name
from algui.files.tables.options import NO_DELIMITER, Roles
from algui.files.tables.sheet_data import Sheet, listing
from algui.pools.cells import (
    any_number,
    is_added,
    is_blank,
    is_missing,
    is_number,
    is_vector,
    key,
    quoted,
)
from algui.pools.items import Cell, Items
from algui.pools.kinds import ColumnKind, absent_pictures, kind_of, kinds_of
from algui.pools.pool import Pool
from algui.session.settings import MAX_CLASSES

_ID_NAME = re.compile(
    r"(?i:(.+[ _.-])?(id|uuid|guid)|id_.+|no\.|nr\.?|index|(sample|row|record)[ _]?(number|no))"
    r"|.*[a-z](Id|ID)"
)
_LABEL_NAME = re.compile(r"(.+[ _.-])?(labels?|class|target|outcome|included)|label[ _.-].+")
_CLASS_NAME = re.compile(r"category|intent|sentiment|species|truth|survived|diagnosis")
_YEAR_NAME = re.compile(r"(.+[ _.-])?(year|jahr)")
_WITH_UNIT = re.compile(r"\s*[-+−]?\d[\d.,]*\s?[^\d\s]{1,8}\s*")
_LISTED = 12


def sheet_items(sheet: Sheet, roles: Roles) -> Items:
    """A sheet's cells with their id, text, picture and label columns, and no features yet."""
    places = Header(sheet.header, sheet.name).assign(roles)
    if roles.image_column is None and places["image_column"] is None:
        free = (p for p in sheet.used if p not in places.values() and p not in sheet.numeric)
        pictures = (p for p in free if _share(sheet.sample[p], is_picture_name) > 0.5)
        places["image_column"] = next(pictures, None)
    delimiter = sheet.layout.delimiter
    return Items(
        header=sheet.header,
        rows=sheet.rows,
        folder=sheet.folder,
        delimiter="," if delimiter in (None, NO_DELIMITER) else str(delimiter),
        decimal_mark=sheet.layout.decimal or ".",
        **places,  # type: ignore[arg-type]
    )


def choose_features(sheet: Sheet, roles: Roles, *, smooth: bool = False) -> Items:
    """The items with their features: those that ``roles`` names, or else the default ones.

    The default is the numeric columns. With ``smooth``, with an encoder, or if there are none, it
    is every column that has no other role and is not an id.
    """
    items, header = sheet_items(sheet, roles), Header(sheet.header, sheet.name)
    if roles.columns is not None:
        features = header.find_all(roles.columns)
    else:
        features = [] if smooth or roles.encoder else _numeric_default(sheet, items)
        features = features or _columns_of_any_kind(sheet, items)
    if not sheet.rows and (not features or not set(features) <= set(number_columns(sheet))):
        raise InputError(f"{sheet.name} has a header but no rows of data.")
    if not features:
        raise InputError(
            f"{sheet.name} has no column to learn from. Choose the features (--columns), or check "
            "the delimiter (--delimiter) and the header's line (--header)."
        )
    if items.label_column in features:
        raise InputError(f"{sheet.name}: the column of labels cannot also be a feature.")
    return replace(items, features=tuple(features))


def number_columns(sheet: Sheet) -> list[int]:
    """The columns that a line reads as numbers: the mostly numeric ones, and the empty ones."""
    empty = (p for p, cells in enumerate(sheet.sample) if all(map(is_missing, cells)))
    return sorted({*sheet.numeric, *empty})


def learned_from(pool: Pool) -> str:
    """A sentence that names the columns behind a pool's features; empty if it has none."""
    items = pool.items
    names = list(pool.columns)
    if items and items.features:
        names = [Header(items.header, "").title(place) for place in items.features]
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return f"Learning from: {', '.join(names[:_LISTED])}{more}." if names else ""


def default_notes(sheet: Sheet, items: Items) -> Iterator[str]:
    """Tell of the columns on which the default choice of features may be wrong."""
    header, features = Header(items.header, ""), items.features
    if [key(header.names[place]) for place in features] == ["x", "y"]:
        return
    choose = "If so, leave it out of the features (--columns)"
    classes, chosen, pictures = _class_columns(sheet, features), set(features), items.image_column
    for place, cells in enumerate(sheet.sample):
        name = quoted(header.title(place))
        if place in classes:
            yield (
                f"{name} is taken for a feature, but looks like a class. {choose}, or name it as "
                "existing labels (--labels) or as the true answers (--oracle)."
            )
        elif place in chosen:
            if _is_id(sheet, place):
                yield f"{name} is taken for a feature, but looks like an id. {choose}."
            elif word := _number_read_as_word(cells):
                yield f"{name} is read as words, not numbers, since it holds {quoted(word)}."
        elif place in (items.id_column, items.label_column) or is_added(header.names[place]):
            continue
        elif _lacks_its_pictures(items, place, cells):
            pictures = None
            yield f"{name} is not learned from, and its pictures were not found."
        elif reason := _why_left_out(sheet, place, cells):
            yield f"{name} {reason}"
    texts = [p for p in sheet.used if p not in chosen and _share(sheet.sample[p], _is_prose) > 0.5]
    only_year = len(features) == 1 and _YEAR_NAME.fullmatch(key(header.names[features[0]]))
    unused = [p for p in (pictures, *texts) if p not in (None, items.label_column)]
    if only_year or (len(features) == 1 and set(unused) - chosen):
        yield (
            f"Only {quoted(header.title(features[0]))} is learned from. To learn from texts, "
            "pictures and categories too, use --hypotheses smooth, or choose features (--columns)."
        )


def likely_label_column(sheet: Sheet, items: Items) -> int | None:
    """The column that most looks as if it held the rows' classes, if one does."""
    taken = (items.id_column, items.text_column, items.image_column)
    free = [place for place in sheet.used if place != items.id_column]
    found = _class_columns(sheet, free)
    if sheet.is_headed:  # A named column, such as "channel", needs more than a few values.
        found = [place for place in found if _is_named_like_classes_or_binary(sheet, place)]
    else:
        found += [place for place in free[-1:] if place not in sheet.numeric]
    if items.image_column is not None:
        found += Header(sheet.header, "").matches("folder")
    found.sort(key=lambda place: not _LABEL_NAME.fullmatch(key(sheet.header[place])))
    for place in found if free[1:] else ():
        cells = sheet.sample[place]
        values = {key(cell) for cell in cells if not is_missing(cell)}
        few = len(values) <= min(MAX_CLASSES, max(3, len(cells) / 2))
        begun = _is_partly_labeled(sheet, place)
        is_axis = key(sheet.header[place]) in ("x", "y")
        if few and (len(values) > 1 or begun) and place not in taken and not is_axis:
            return place
    return None


def unusable_notes(pool: Pool) -> Iterator[str]:
    """Tell of the rows that lack a feature, and of the column that most of them lack."""
    if not (rows := pool.unusable_rows.tolist()):
        return
    lack = (
        f"{len(rows):,} rows lack a feature, and are"
        if rows[1:]
        else "1 row lacks a feature, and is"
    )
    note = f"{lack} kept but never asked: {listing('row', rows)}."
    if pool.items and len(pool.items.features) == len(pool.columns) and rows[1:]:
        gaps = np.isnan(pool.coordinates[rows]).sum(axis=0)
        note += f" {gaps.max():,} of them lack {quoted(pool.columns[gaps.argmax()])}."
        if 4 * gaps.max() > len(pool):
            note += " If that column holds labels, say so (--labels)."
        note += " To fill the gaps, use --missing fill."
    yield note


def _numeric_default(sheet: Sheet, items: Items) -> list[int]:
    taken = [items.id_column, items.text_column, items.image_column, items.label_column]
    numeric = [
        place
        for place in sheet.numeric
        if place not in sheet.mixed and not _is_partly_labeled(sheet, place)
    ]
    features = Header(sheet.header, sheet.name).default_features(numeric, taken)
    if features and not sheet.keyed:
        return features
    free = (place for place in sheet.used if place not in taken and place not in sheet.numeric)
    vectors = [place for place in free if _share(sheet.sample[place][:20], is_vector) > 0.5]
    return sorted([*features, *vectors]) if vectors else features


def _columns_of_any_kind(sheet: Sheet, items: Items) -> list[int]:
    taken = {items.id_column, items.label_column}
    if items.image_column is not None:  # The pictures' folder often is their class.
        taken.add(Header(sheet.header, "").named("folder"))
    free = [p for p in sheet.used if p not in taken and not is_added(sheet.header[p])]
    free = [p for p in free if not _is_id(sheet, p) and not _is_partly_labeled(sheet, p)]
    kinds = kinds_of(items, free)
    absent = absent_pictures(items, kinds)
    return [place for place, kind in kinds.items() if kind.is_feature and place not in absent]


def _is_id(sheet: Sheet, place: int) -> bool:
    """Whether a column looks like ids: by its name or, if it is the first, by counting the rows."""
    if _ID_NAME.fullmatch(sheet.header[place].strip()):
        return True
    values = [any_number(cell) for cell in sheet.sample[0][:50]] if place == 0 else []
    counts = values in (list(range(len(values))), list(range(1, len(values) + 1)))
    name = key(sheet.header[0])
    telling = len(values) > (1 if name.endswith("id") else 5)
    return counts and telling and len(sheet.header) > 1 and name != "x"


def _is_partly_labeled(sheet: Sheet, place: int) -> bool:
    named = _LABEL_NAME.fullmatch(key(sheet.header[place]))
    return bool(named) and any(map(is_blank, sheet.sample[place]))


def _class_columns(sheet: Sheet, features: Sequence[int]) -> list[int]:
    """The columns that look like classes: by name or, if first or last, by having few values."""
    found = []
    for place in features:
        name, cells = key(sheet.header[place]), sheet.sample[place]
        if _LABEL_NAME.fullmatch(name) or _CLASS_NAME.fullmatch(name):
            found.append(place)
        elif len(sheet.used) > 1 and place in (sheet.used[0], sheet.used[-1]):
            values = {key(cell) for cell in cells if not is_missing(cell)}
            few = len(values) == 2 or 1 < len(values) <= min(20, len(cells) / 10)
            small = all(value.lstrip("-").isdecimal() and len(value) < 3 for value in values)
            words = place not in sheet.numeric and len(features) == 2
            if few and len(cells) > 3 and (small or words):
                found.append(place)
    return found


def _is_named_like_classes_or_binary(sheet: Sheet, place: int) -> bool:
    name, values = key(sheet.header[place]), {key(cell) for cell in sheet.sample[place]}
    return bool(_LABEL_NAME.fullmatch(name) or _CLASS_NAME.fullmatch(name)) or values == {"0", "1"}


def _why_left_out(sheet: Sheet, place: int, cells: list[Cell]) -> str | None:
    present = [str(cell) for cell in cells[:300] if not is_missing(cell)]
    if present and _is_partly_labeled(sheet, place):
        return "is no feature, since it looks like labels. To take them as answers, use --labels."
    if place in sheet.numeric and Header(sheet.header, "").is_date(place):
        return "is no feature, since its numbers stand for dates."
    if place in sheet.mixed or (present and all(map(_WITH_UNIT.fullmatch, present))):
        words = (cell for cell in present if not is_number(cell))
        if word := sheet.mixed.get(place) or next(words, None):
            return f"is no feature, since it holds text such as {quoted(word)}."
    if sheet.sheets and key(sheet.header[place]) and all(map(is_blank, cells)):
        return "is empty. If it holds formulas, save the workbook from a spreadsheet."
    return None


def _number_read_as_word(cells: list[Cell]) -> str | None:
    """An example from a column of numbers whose units or signs keep it from being read as such."""
    words = [str(cell) for cell in cells[:300] if not is_missing(cell) and not is_number(cell)]
    if not words or not all(map(_WITH_UNIT.fullmatch, words)):
        return None
    return words[0] if kind_of(cells) in (ColumnKind.TEXT, ColumnKind.CATEGORY) else None


def _lacks_its_pictures(items: Items, place: int, cells: list[Cell]) -> bool:
    if place != items.image_column and not any(map(is_picture_name, cells[:1])):
        return False
    kinds = dict.fromkeys(items.features, ColumnKind.NUMBER) | {place: ColumnKind.PICTURE}
    return bool(absent_pictures(items, kinds))


def _is_prose(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell.split(maxsplit=4)) > 3 and not is_vector(cell)


def _share(cells: Sequence[Cell], test: Callable[[Cell], bool]) -> float:
    """The share of a column's first filled cells that pass a test."""
    present = [cell for cell in cells[:100] if not is_missing(cell)]
    return sum(map(test, present)) / max(1, len(present))
