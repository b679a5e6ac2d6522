"""Fits an encoding to a table's columns, and applies one to other rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Bools, Floats
from algui.errors import InputError
from algui.pools.cells import is_blank, is_missing, quoted
from algui.pools.encoders import plain
from algui.pools.encoders.batches import Item, Runner
from algui.pools.encoders.embedding import Encoder, choose_encoders, embed, fit_embedding
from algui.pools.encoders.fitted import PIXELS, WORDS, EncodedColumns, Encoding
from algui.pools.encoders.hub import TEXT_MODEL
from algui.pools.encoders.pictures import PICTURE_SUFFIXES, picture_path
from algui.pools.encoders.words import looks_english
from algui.pools.items import Cell, Items
from algui.pools.kinds import ColumnKind
from algui.pools.pool import check_pool_size
from algui.pools.rows import chunks

_EMBEDDED = (ColumnKind.TEXT, ColumnKind.PICTURE)
_WIDE = (*_EMBEDDED, ColumnKind.VECTOR)
_CATEGORIES = (ColumnKind.CATEGORY, ColumnKind.BOOLEAN)
_COLUMNS_WORTH_A_TEXT = 3
_ROWS_AT_A_TIME = 4_096
_ROWS_NAMED = 5
_LONGEST_PATH = 60

_Block = tuple[NDArray[Any], Bools]
"""One part's coordinates before they are weighted, and the rows that have a gap there."""


@dataclass(frozen=True)
class SourceColumns:
    """The columns to encode, by name, and what there is to say about them."""

    items: Items
    places: Mapping[str, int]
    parsed: Mapping[int, Floats] = field(default_factory=dict)
    """Columns of numbers that need no parsing, by place."""
    notes: list[str] = field(default_factory=list)

    def cells(self, name: str) -> list[Cell]:
        place, blocks = self.places[name], chunks(self.items.rows, len(self.items.header))
        return [cell for _, columns in blocks for cell in columns[place]]

    def numbers(self, names: Sequence[str]) -> Floats:
        """These columns as (rows, columns), with NaN where a cell is no finite number."""
        check_pool_size(len(self.items.rows), len(names))
        values = np.empty((len(self.items.rows), len(names)))
        unparsed: dict[int, list[int]] = {}
        for column, name in enumerate(names):
            if self.places[name] in self.parsed:
                values[:, column] = self.parsed[self.places[name]]
            else:
                unparsed[column] = []
        for start, block in chunks(self.items.rows if unparsed else [], len(self.items.header)):
            for column, odd in unparsed.items():
                cells = block[self.places[names[column]]]
                found = plain.parsed_numbers(cells, self.items.decimal_mark)
                values[start : start + len(cells), column] = found
                gaps = np.flatnonzero(~np.isfinite(found)).tolist()
                odd += [start + row for row in gaps if not is_missing(cells[row])]
        for column, odd in unparsed.items():
            self.report(names[column], odd, "could not be read as a number")
        values[np.isinf(values)] = np.nan
        return values

    def embeddable(self, part: EncodedColumns) -> list[Item | None]:
        """A column's texts or picture paths, with None for a blank cell."""
        texts = (None if is_blank(c) else str(c).strip() for c in self.cells(part.columns[0]))
        if part.kind is ColumnKind.TEXT:
            return list(texts)
        return [None if text is None else picture_path(text, self.items.folder) for text in texts]

    def report(self, name: str, rows: Sequence[int], trouble: str) -> None:
        """Note that these rows' cells could not be used."""
        if rows:
            cells = [(row, self.items.rows[row][self.places[name]]) for row in rows[:_ROWS_NAMED]]
            listed = ", ".join(f"{_shown(cell)} (row {row})" for row, cell in cells)
            more = f" and {len(rows) - len(cells):,} more" if len(rows) > len(cells) else ""
            self.notes.append(f"In {name}, {listed}{more} {trouble}.")


def _shown(cell: Cell) -> str:
    """A cell as a note shows it. A long path loses its start, since the file's name is its end."""
    text = str(cell).strip()
    if len(text) > _LONGEST_PATH and PurePath(text).suffix.lower() in PICTURE_SUFFIXES:
        return quoted("…" + text[1 - _LONGEST_PATH :])
    return quoted(cell)


def column_names(items: Items) -> list[str]:
    """A distinct name for each column: its title or, if it has none, its number."""
    seen: Counter[str] = Counter()
    names = []
    for place, title in enumerate(items.header):
        name = title.strip() or f"column {place + 1}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def fit_and_encode(
    source: SourceColumns,
    kinds: Mapping[str, ColumnKind],
    encoder: Encoder,
    runner: Runner,
    *,
    fills_gaps: bool,
) -> tuple[Encoding, Floats]:
    """Learn an encoding from these columns, and return it with their coordinates."""
    encoders = choose_encoders(kinds.values(), encoder, runner)
    fitted: list[tuple[EncodedColumns, _Block]] = []
    if numeric := [name for name, kind in kinds.items() if kind is ColumnKind.NUMBER]:
        values = source.numbers(numeric)
        part = plain.fit_numbers(numeric, values)
        fitted.append((part, plain.encode_numbers(part, values)))
    stages = _stages([name for name, kind in kinds.items() if kind in _EMBEDDED], runner)
    for name, kind in kinds.items():
        if kind in _WIDE:
            part = EncodedColumns(
                kind=kind, columns=(name,), width=0, encoder=encoders.get(kind, "")
            )
            fitted.append(_fit_wide(part, source, encoder, stages.get(name, runner)))
        elif kind is not ColumnKind.NUMBER:
            if kind is ColumnKind.DATE:
                part = plain.fit_dates(name, source.cells(name), source.notes)
            else:
                part = plain.fit_categories(name, kind, source.cells(name))
            fitted.append((part, _block(part, source, encoder, runner)))
        check_pool_size(len(source.items.rows), sum(part.width for part, _ in fitted))
    function = encoder if callable(encoder) else None
    encoding = Encoding(parts=_weighted(fitted), fills_gaps=fills_gaps, function=function)
    return encoding, _side_by_side(encoding, [block for _, block in fitted])


def encode(encoding: Encoding, source: SourceColumns, encoder: Encoder, runner: Runner) -> Floats:
    """The coordinates of other rows under an encoding."""
    stages = _stages([p.columns[0] for p in encoding.parts if p.kind in _EMBEDDED], runner)
    blocks = [_block(p, source, encoder, stages.get(p.columns[0], runner)) for p in encoding.parts]
    return _side_by_side(encoding, blocks)


def _stages(names: Sequence[str], runner: Runner) -> dict[str, Runner]:
    count = len(names)
    return {name: runner.between(n / count, (n + 1) / count) for n, name in enumerate(names)}


def _fit_wide(
    part: EncodedColumns, source: SourceColumns, encoder: Encoder, runner: Runner
) -> tuple[EncodedColumns, _Block]:
    """Fit a column of texts, pictures or vectors. Its gaps get the mean vector."""
    [name] = part.columns
    if part.kind in _EMBEDDED:
        items = source.embeddable(part)
        if not any(items):
            raise InputError(f"The column {name} holds no {part.kind}s: all its cells are blank.")
        if part.encoder == TEXT_MODEL and not looks_english([str(item or "") for item in items]):
            source.notes.append(
                f"The texts in {name} do not look English, and the default model knows only "
                "English. Try --encoder words, or a multilingual model."
            )
        fitting = 0.3 if part.encoder in (WORDS, PIXELS) else 0
        part = fit_embedding(part, items, runner.between(0, fitting))
        runner = runner.between(fitting, 1)
    vectors, gaps = _block(part, source, encoder, runner)
    if gaps.all():
        where = f" Paths start from {source.items.folder}." * (part.kind is ColumnKind.PICTURE)
        raise InputError(" ".join([f"No {part.kind} could be read.", *source.notes[-1:]]) + where)
    filler = np.asarray(np.mean(vectors, axis=0, dtype=np.float64, where=~gaps[:, None]))
    part = replace(part, width=vectors.shape[1], arrays={**part.arrays, "filler": filler})
    return part, (vectors, gaps)


def _block(part: EncodedColumns, source: SourceColumns, encoder: Encoder, runner: Runner) -> _Block:
    name = part.columns[0]
    if part.kind is ColumnKind.NUMBER:
        return plain.encode_numbers(part, source.numbers(part.columns))
    cells = source.cells(name)
    if part.kind in _CATEGORIES:
        return plain.encode_categories(part, cells)
    values: NDArray[Any]
    if part.kind is ColumnKind.DATE:
        values, gaps = plain.encode_dates(part, cells)
    else:
        if part.kind is ColumnKind.VECTOR:
            values = plain.parsed_vectors(name, cells, part.width or None)
        else:
            values = embed(part, source.embeddable(part), encoder, runner)
        if not values.shape[1]:
            values = np.full((len(cells), part.width or 1), np.nan)
        elif part.width not in (0, values.shape[1]):
            raise InputError(
                f"The encoder gave {values.shape[1]} numbers for each item, but the earlier rows "
                f"have {part.width}. Use the same encoder."
            )
        gaps = np.isnan(values[:, 0])
    odd = [row for row in np.flatnonzero(gaps).tolist() if not is_missing(cells[row])]
    source.report(name, odd, f"could not be read as a {part.kind}")
    return values, gaps


def _weighted(fitted: Sequence[tuple[EncodedColumns, _Block]]) -> tuple[EncodedColumns, ...]:
    """Give the parts comparable shares of the variance.

    A column of texts, pictures or vectors gets 1. Beside such a column, so do all the categories
    together, and all the numbers and dates together, but none of those gets more than a third.
    """
    parts = [part for part, _ in fitted]
    if len(parts) == 1 or not any(part.kind in _WIDE for part in parts):
        return tuple(parts)
    columns = Counter(
        p.kind in _CATEGORIES for p in parts if p.kind not in _WIDE for _ in p.columns
    )

    def variance(part: EncodedColumns, vectors: NDArray[Any], gaps: Bools) -> float:
        if part.kind not in _WIDE:
            return max(_COLUMNS_WORTH_A_TEXT, columns[part.kind in _CATEGORIES])
        rows = np.flatnonzero(~gaps)
        sample = vectors[rows[:: 1 + len(rows) // _ROWS_AT_A_TIME]]
        # Without the subtraction, rounding gives equal vectors a tiny variance and a huge weight.
        return float((sample - sample[0]).var(axis=0, dtype=np.float64).sum()) or 1

    return tuple(replace(p, weight=p.weight * variance(p, *block) ** -0.5) for p, block in fitted)


def _side_by_side(encoding: Encoding, blocks: Sequence[_Block]) -> Floats:
    rows, width = len(blocks[0][1]), sum(part.width for part in encoding.parts)
    check_pool_size(rows, width)
    coordinates, start = np.empty((rows, width)), 0
    for part, (values, gaps) in zip(encoding.parts, blocks, strict=True):
        place = coordinates[:, start : start + part.width]
        place[:] = values
        if part.kind in _WIDE:
            place[gaps] = part.arrays["filler"]
        place *= part.weight
        start += part.width
    if not encoding.fills_gaps:
        coordinates[np.any([gaps for _, gaps in blocks], axis=0)] = np.nan
    elif all(part.kind is ColumnKind.PICTURE for part in encoding.parts):
        # Broken pictures are not alike, so they must not become one point with one label.
        coordinates[np.all([gaps for _, gaps in blocks], axis=0)] = np.nan
    return coordinates
