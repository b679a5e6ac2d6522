"""From a table's cells to a pool: what readers, sessions and the window need of the encoders."""

import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError
from algui.pools.coordinates import adopted
from algui.pools.encoders.batches import Runner
from algui.pools.encoders.embedding import Encoder, downloads
from algui.pools.encoders.hub import Download, local_folder
from algui.pools.encoders.models import OnnxModel
from algui.pools.encoders.plain import coordinate_names
from algui.pools.encoders.table import SourceColumns, column_names, fit_and_encode
from algui.pools.items import Items
from algui.pools.joining import coordinates_like, joined
from algui.pools.kinds import ColumnKind, kinds_of
from algui.pools.pool import About, Pool
from algui.progress import Progress, silent

__all__ = [
    "MISSING_RULES",
    "Download",
    "Encoder",
    "coordinates_like",
    "downloads",
    "encoded_pool",
    "joined",
    "name_vectors",
]

MISSING_RULES = ("fill", "skip")
_WORD_BREAK = re.compile(r"[\s_./:|-]+|(?<=[a-z])(?=[A-Z][a-z])")


def encoded_pool(
    items: Items,
    *,
    numbers: Mapping[int, Floats] | None = None,
    kinds: Mapping[int, ColumnKind] | None = None,
    encoder: Encoder = None,
    missing: str | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
    about: About | None = None,
    notes: Iterable[str] = (),
) -> Pool:
    """The pool of the columns ``items.features``.

    ``numbers`` holds columns that are parsed already, and ``kinds`` those whose kind is known, by
    place. Numbers alone stay as they are, unless they have gaps and ``missing`` is "fill".
    """
    if missing not in (None, *MISSING_RULES):
        raise InputError(f"missing must be fill or skip, not {missing!r}.")
    if not items.features:
        raise InputError("There is no column to learn from: each is empty, or holds ids.")
    if not items.rows:
        raise InputError("There are no rows.")
    known = dict.fromkeys(numbers or (), ColumnKind.NUMBER) | dict(kinds or {})
    if unknown := [place for place in items.features if place not in known]:
        known |= kinds_of(items, unknown)
    # Such columns are here only because the user named them.
    instead = {ColumnKind.ID: ColumnKind.TEXT, ColumnKind.EMPTY: ColumnKind.CATEGORY}
    names = column_names(items)
    by_name = {names[place]: instead.get(known[place], known[place]) for place in items.features}
    places = {names[place]: place for place in items.features}
    source = SourceColumns(items, places, numbers or {}, list(notes))

    if set(by_name.values()) == {ColumnKind.NUMBER}:
        values = source.numbers(list(places))
        if missing != "fill" or not np.isnan(values).any():
            items = replace(items, features=tuple(places.values()))
            return Pool(adopted(values), list(places), about=about, items=items, notes=source.notes)
        source = replace(source, parsed=dict(zip(places.values(), values.T, strict=True)))

    runner = Runner(executor, progress)
    encoding, values = fit_and_encode(
        source, by_name, encoder, runner, fills_gaps=missing != "skip"
    )
    columns = [name for part in encoding.parts for name in coordinate_names(part)]
    items = _with_roles(items, {places[name]: kind for name, kind in by_name.items()})
    progress(1.0)
    return Pool(
        adopted(values), columns, about=about, items=items, encoding=encoding, notes=source.notes
    )


def name_vectors(pool: Pool, names: Sequence[str]) -> Floats | None:
    """Where these class names would lie as texts of the pool, with NaN in its other coordinates.

    None if no model encoded its texts, or if that model is not on this computer.
    """
    vectors, start = np.full((len(names), len(pool.columns)), np.nan), 0
    texts = [_WORD_BREAK.sub(" ", name).strip() for name in names]
    for part in pool.encoding.parts if pool.encoding and names else ():
        if part.kind is ColumnKind.TEXT and part.fingerprint:
            model = OnnxModel(part.encoder, part.fingerprint, for_pictures=False)
            try:
                if local_folder(part.encoder) is None:
                    return None
                vectors[:, start : start + part.width] = np.array(model(texts)) * part.weight
            except (InputError, OSError):
                return None
        start += part.width
    return None if np.isnan(vectors).all() else vectors


def _with_roles(items: Items, kinds: Mapping[int, ColumnKind]) -> Items:
    """Show the longest texts and the first pictures on the card, unless others were chosen."""
    sample = items.rows[:50]
    texts = [place for place, kind in kinds.items() if kind is ColumnKind.TEXT]
    pictures = [place for place, kind in kinds.items() if kind is ColumnKind.PICTURE]
    if items.text_column is None and texts:
        longest = max(texts, key=lambda place: sum(len(str(row[place])) for row in sample))
        items = replace(items, text_column=longest)
    if items.image_column is None and pictures:
        items = replace(items, image_column=pictures[0])
    return items
