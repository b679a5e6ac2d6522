"""Gives other rows the coordinates of a pool, and appends them to it."""

import hashlib
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path

import numpy as np

from algui.arrays import Bools, Floats
from algui.errors import InputError
from algui.pools.cells import ADDED_COLUMNS, is_blank, key, number
from algui.pools.coordinates import adopted
from algui.pools.encoders.batches import Runner
from algui.pools.encoders.embedding import Encoder, embed
from algui.pools.encoders.fitted import FUNCTION, EncoderFunction
from algui.pools.encoders.pictures import picture_path
from algui.pools.encoders.table import SourceColumns, column_names, encode
from algui.pools.items import Cell, Items
from algui.pools.kinds import ColumnKind, kinds_of
from algui.pools.pool import Pool, default_columns
from algui.pools.rows import PackedRows, Row
from algui.progress import Progress, silent

_ROWS_TO_COMPARE = 8
_NAMES_SHOWN = 8
_DECIMAL = re.compile(r"-?\d+\.\d+")
_TRUTH_SPELLINGS = {"TRUE": "True", "true": "True", "FALSE": "False", "false": "False"}


def coordinates_like(
    pool: Pool,
    other: Pool | Items,
    *,
    encoder: Encoder = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Floats:
    """The other rows' coordinates, encoded as the pool's were. Columns are found by name.

    ``encoder`` gives the pool's function again, or the folder where its model now is.
    A cell that cannot be read, and is filled in like a gap, raises a warning.
    """
    encoder, runner = _encoder(pool, other, encoder), Runner(executor, progress)
    coordinates, notes = _coordinates(pool, other, encoder, runner)
    told = other.notes if isinstance(other, Pool) else ()
    if pool.encoding and pool.encoding.fills_gaps:
        for note in (note for note in notes if note not in told):
            warnings.warn(note, stacklevel=3)
    return coordinates


def joined(
    pool: Pool,
    other: Pool | Items,
    *,
    encoder: Encoder = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Pool:
    """The pool with the other rows at its end; the pool itself if none of them is new.

    A row that the pool holds n times is passed over n times, so a file that has grown adds only
    its new rows, equal ones included.
    """
    encoder, runner = _encoder(pool, other, encoder), Runner(executor, progress)
    coordinates, notes = _coordinates(pool, other, encoder, runner)
    items, more = pool.items, other if isinstance(other, Items) else other.items
    if items is not None and more is not None:
        items, rows, compared = _aligned(pool, items, more)
        earlier = _identities(items.rows, compared)
        later = _identities(rows, compared)
        if not items.features:  # The cells only describe coordinates that came from elsewhere.
            earlier = map(bytes.__add__, earlier, _hashes(pool.coordinates))
            later = map(bytes.__add__, later, _hashes(coordinates))
        new = _new_rows(earlier, later)
    else:
        new = _new_rows(_hashes(pool.coordinates), _hashes(coordinates))
        rows = PackedRows([])
        if items is not None:
            assert isinstance(other, Pool)
            items, rows, _ = _aligned(pool, items, _as_items(pool, other))
    if not new.any():
        return pool
    if items is not None:
        width = len(items.header)
        blocks = (PackedRows.of(some, width).blocks for some in (items.rows, compress(rows, new)))
        items = replace(items, rows=PackedRows(chain(*blocks)))
        if (pictures := items.pictures) is not None:
            added = np.zeros((len(new), *pictures.shape[1:]), np.uint8)
            if more and more.pictures is not None and more.pictures.shape == added.shape:
                added = more.pictures
            items = replace(items, pictures=np.concatenate([pictures, added[new]]))
    coordinates = adopted(np.concatenate([pool.coordinates, coordinates[new]]))
    notes = [f"Of the added rows: {note}" for note in notes]
    return pool.replace(coordinates, items=items, notes=(*pool.notes, *notes))


def _coordinates(
    pool: Pool, other: Pool | Items, encoder: Encoder, runner: Runner
) -> tuple[Floats, list[str]]:
    """The other rows' coordinates, and notes on their cells."""
    if not pool.has_geometry or (isinstance(other, Pool) and not other.has_geometry):
        raise InputError("A table of hypotheses has no coordinates, so rows cannot be matched.")
    if isinstance(other, Pool) and other.encoding is pool.encoding:
        if pool.encoding is not None:
            return other.coordinates, []
        order = _order_of_columns(pool, other)
        if order is not None:
            return other.coordinates[:, order], []
        if other.items is None or not other.items.features:
            raise _other_columns(pool.columns, other.columns)
    items = other if isinstance(other, Items) else other.items or _as_items(pool, other)
    source = SourceColumns(items, _feature_places(pool, items))
    if pool.encoding is None:
        return source.numbers(pool.columns) + 0.0, source.notes
    return encode(pool.encoding, source, encoder, runner) + 0.0, source.notes


def _order_of_columns(pool: Pool, other: Pool) -> list[int] | None:
    """For two raw pools, where the other has each column. An array's columns go by position."""
    wanted, given = ([key(name) for name in p.columns] for p in (pool, other))
    if wanted == given:
        return list(range(len(wanted)))
    if set(wanted) <= set(given) and len(set(wanted)) == len(wanted):
        unnamed = other.columns == default_columns(len(given)) and other.items is None
        if len(wanted) == len(given) or not unnamed:
            return [given.index(name) for name in wanted]
    unnamed = any(
        p.columns == default_columns(len(p.columns)) and not (p.items and p.items.features)
        for p in (pool, other)
    )
    return list(range(len(wanted))) if unnamed and len(wanted) == len(given) else None


def _feature_places(pool: Pool, items: Items) -> dict[str, int]:
    """Where the items have each column that the pool's coordinates come from."""
    wanted = pool.encoding.columns if pool.encoding else pool.columns
    names = column_names(items)
    exact = {name: place for place, name in enumerate(names)}
    loose = {key(name): place for place, name in enumerate(names)}
    if pool.encoding is None and pool.items and pool.items.features:
        # A raw pool may call an untitled column by another name than column_names does.
        own = column_names(pool.items)
        aliases = zip(wanted, (key(own[place]) for place in pool.items.features), strict=False)
        loose |= {key(name): loose[alias] for name, alias in aliases if alias in loose}
    if all(key(name) in loose for name in wanted):
        return {name: exact.get(name, loose[key(name)]) for name in wanted}
    if pool.encoding and len(wanted) == len(names) == 1:  # A bare list of texts or pictures.
        kind = pool.encoding.parts[0].kind
        if kind in (ColumnKind.TEXT, ColumnKind.PICTURE) and kinds_of(items)[0] is kind:
            return {wanted[0]: 0}
    raise _other_columns(wanted, names)


def _other_columns(wanted: Sequence[str], given: Sequence[str]) -> InputError:
    def listed(names: Sequence[str]) -> str:
        more = len(names) - _NAMES_SHOWN
        return ", ".join(names[:_NAMES_SHOWN]) + f" and {more:,} more" * (more > 0)

    have = set(map(key, given))
    absent = [name for name in wanted if key(name) not in have]
    if not absent:
        return InputError(f"The new rows have {len(given)} columns, but {len(wanted)} are needed.")
    return InputError(
        f"The new rows lack columns that were learned from: {listed(absent)}. "
        f"They have: {listed(given)}."
    )


def _as_items(pool: Pool, other: Pool) -> Items:
    """A bare array as a table, under the pool's names if it has none of its own."""
    names = pool.encoding.columns if pool.encoding else pool.columns
    header = other.columns
    if header == default_columns(len(names)) and set(header) != set(names):
        header = names
    rows = (tuple("" if v != v else v for v in row.tolist()) for row in other.coordinates)
    return Items(header=header, rows=PackedRows.of(rows, len(header)))


def _encoder(pool: Pool, other: Pool | Items, given: Encoder) -> Encoder:
    """The encoder for more rows. A function that is given anew must repeat the pool's vectors."""
    encoding, items = pool.encoding, pool.items
    if encoding is None:
        return given
    if all(part.encoder != FUNCTION for part in encoding.parts):
        # The other pool may know where the same model is now.
        ours = {part.fingerprint for part in encoding.parts} - {""}
        theirs = other.encoding.parts if isinstance(other, Pool) and other.encoding else ()
        names = {part.encoder for part in theirs if part.fingerprint in ours}
        return given or ",".join(sorted(names)) or None
    if given is None and encoding.function is not None:
        return encoding.function
    if given is None and isinstance(other, Pool) and other.encoding:
        given = other.encoding.function
    if callable(given) and items is not None:
        _check_same_function(pool, items, given)
    return given


def _check_same_function(pool: Pool, items: Items, function: EncoderFunction) -> None:
    """Refuse a function unless it repeats the vectors of a few items in each of its columns."""
    source, end = SourceColumns(items, _feature_places(pool, items)), 0
    for part in pool.encoding.parts if pool.encoding else ():
        end += part.width
        if part.encoder != FUNCTION:
            continue
        known = source.embeddable(part)
        filled = [row for row, item in enumerate(known) if item is not None]
        rows = filled[:: 1 + len(filled) // _ROWS_TO_COMPARE]
        again = embed(part, [known[row] for row in rows], function, Runner())
        if again.shape[1] != part.width:
            continue  # The pictures are gone, or the width differs, which has its own message.
        before = pool.coordinates[rows, end - part.width : end] / part.weight
        if np.nansum((again - before) ** 2) > 0.01**2 * np.nansum(before**2):
            raise InputError(
                "This function gives other vectors than the one that encoded the earlier rows, so "
                "their coordinates cannot be mixed."
            )


def _aligned(pool: Pool, items: Items, more: Items) -> tuple[Items, PackedRows, list[int]]:
    """The pool's items with any new columns, the other rows under that header, and the columns
    that tell whether two rows are the same.
    """
    names, theirs = column_names(items), column_names(more)
    by_key = {key(name): place for place, name in enumerate(theirs)}
    sources = [theirs.index(n) if n in theirs else by_key.get(key(n)) for n in names]
    if pool.encoding:
        for name, place in _feature_places(pool, more).items():
            sources[names.index(name)] = place
    elif items.features and set(items.features) <= {p for p, s in enumerate(sources) if s is None}:
        for place, source in zip(items.features, more.features or range(len(theirs)), strict=False):
            sources[place] = source  # An array's columns, which were matched by position.
    compared = [
        place
        for place, source in enumerate(sources)
        if source is not None
        and place != items.label_column
        and key(names[place]) not in ADDED_COLUMNS
    ]
    if pool.encoding and all(part.kind is ColumnKind.PICTURE for part in pool.encoding.parts):
        # A picture's subfolder is named from the folder that was opened, which may be another now.
        compared = [p for p in compared if names[p] != "folder" or p in items.features]
    if extra := sorted(set(range(len(theirs))) - set(sources)):
        header = (*items.header, *(more.header[place] for place in extra))
        widened = (row + ("",) * len(extra) for row in items.rows)
        items = replace(items, header=header, rows=PackedRows.of(widened, len(header)))
        sources += extra

    parts = pool.encoding.parts if pool.encoding else ()
    paths = {names.index(p.columns[0]) for p in parts if p.kind is ColumnKind.PICTURE}
    paths |= {items.image_column} - {None}  # type: ignore[arg-type]
    numeric = {names.index(n) for p in parts if p.kind is ColumnKind.NUMBER for n in p.columns}
    numeric = numeric if parts else set(items.features)

    def converted(place: int, cell: Cell) -> Cell:
        if place in paths and more.folder != items.folder and not is_blank(cell):
            return _path_from(items.folder, picture_path(str(cell), more.folder))
        if place in numeric and more.decimal_mark != items.decimal_mark and isinstance(cell, str):
            value = number(cell, more.decimal_mark)
            return cell if value is None else _spelled(value).replace(".", items.decimal_mark)
        return cell

    rows = (
        ["" if source is None else converted(p, row[source]) for p, source in enumerate(sources)]
        for row in more.rows
    )
    return items, PackedRows.of(rows, len(sources)), compared


def _path_from(folder: Path | None, path: Path) -> str:
    """The path from the folder if it lies inside, and otherwise in full."""
    path = Path(os.path.normpath(path))
    inside = folder is not None and path.is_relative_to(folder)
    return (path.relative_to(folder) if folder and inside else path).as_posix()


def _spelled(cell: Cell) -> str:
    """A cell's text, alike whether it comes from a workbook, a data frame or a text file.

    >>> [_spelled(cell) for cell in (7.0, "1.50", "TRUE", "2020-01-31 00:00:00", "007")]
    ['7', '1.5', 'True', '2020-01-31', '007']
    """
    text = str(cell).strip()
    if text.endswith("0") and _DECIMAL.fullmatch(text):
        return text.rstrip("0").rstrip(".")
    return _TRUTH_SPELLINGS.get(text) or text.removesuffix(" 00:00:00")


def _identities(rows: Iterable[Row], places: Sequence[int]) -> Iterator[bytes]:
    for row in rows:
        text = "\0".join(_spelled(row[place]) for place in places)
        yield hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _hashes(coordinates: Floats) -> Iterator[bytes]:
    return (hashlib.blake2b(row.tobytes(), digest_size=16).digest() for row in coordinates)


def _new_rows(earlier: Iterable[bytes], later: Iterable[bytes]) -> Bools:
    held = Counter(earlier)
    new = []
    for identity in later:
        held[identity] -= 1
        new.append(held[identity] < 0)
    return np.array(new, np.bool_)
