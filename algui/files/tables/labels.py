"""Labels that a table already has: an oracle's, the user's own, or those of an earlier export."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from algui.arrays import UNKNOWN, Labels
from algui.errors import InputError
from algui.files.tables.columns import Header
from algui.files.tables.options import Column, Roles
from algui.pools.cells import LABEL, SOURCE, any_number, is_blank, is_missing, key, quoted
from algui.pools.items import Cell
from algui.pools.pool import About, Pool
from algui.pools.rows import Row, chunks
from algui.progress import Progress, silent
from algui.session.answer import Answer

GUESSED = "An export does not tell which class was positive, so check that (--positive)."

_POSITIVE = {"positive", "pos", "p", "true", "t", "yes", "y", "1", "+"}
_NEGATIVE = {"negative", "neg", "n", "false", "f", "no", "0", "-1", "-", "other", "rest"}


@dataclass(frozen=True)
class Existing:
    """What a column of labels brings to a new run."""

    answers: tuple[Answer, ...] = ()
    classes: tuple[str, str] = field(default_factory=lambda: About().classes)
    positive: str | None = None
    """The value that was read as positive."""
    guessed: bool = False
    """Whether nothing spoke for that value over the other."""


class LabelColumn:
    """A column of labels, held as its distinct texts and a number for each row."""

    def __init__(
        self, header: Sequence[str], rows: Sequence[Row], place: int, progress: Progress = silent
    ) -> None:
        self.title = header[place]
        self.exported = key(self.title) == LABEL
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._codes = np.empty(len(rows), np.int32)
        for start, columns in chunks(rows, len(header)):
            progress(start / len(rows))
            codes = [numbers[str(cell)] for cell in columns[place]]
            self._codes[start : start + len(codes)] = codes
        self._texts = list(numbers)

    @cached_property
    def values(self) -> list[str]:
        """The distinct labels, commonest first, each in its commonest spelling."""
        spellings: dict[str, str] = {}
        for code in np.argsort(-np.bincount(self._codes), kind="stable").tolist():
            if not self._is_unlabeled(text := self._texts[code]):
                spellings.setdefault(_class_key(text), text.strip())
        return list(spellings.values())

    def labels(self, positive: str) -> Labels:
        """For each row, 1 for this value, 0 for any other and -1 for none."""
        wanted = _class_key(positive)
        meanings = [
            1 if _class_key(text) == wanted else UNKNOWN if self._is_unlabeled(text) else 0
            for text in self._texts
        ]
        return np.array(meanings, np.int8)[self._codes]

    def lacks(self, positive: str, name: str) -> InputError:
        return InputError(
            f"{name}: no row has {quoted(positive)} in the column {quoted(self.title)}. "
            f"It has: {_listed(self.values) or 'nothing'}."
        )

    def _is_unlabeled(self, text: str) -> bool:
        """A class may be called "-" or "none", and in an export anything at all."""
        if self.exported:
            return is_blank(text)
        return is_missing(text) and key(text) not in ("-", "none")


def known_labels(pool: Pool, column: Column, positive: str) -> Labels:
    """For each row, 1 where the column has this value, 0 for any other and -1 for none."""
    items, name = pool.items, pool.about.name or "The pool"
    if items is None:
        raise InputError(f"{name} has only coordinates, and no column {quoted(column)} of labels.")
    known = LabelColumn(items.header, items.rows, Header(items.header, name).find(column))
    labels = known.labels(positive)
    if not (labels == 1).any():
        raise known.lacks(positive, name)
    return labels


def existing_labels(pool: Pool, roles: Roles) -> Existing:
    """The answers in the pool's label column. Of an export, only the asked rows count."""
    items, name = pool.items, pool.about.name
    if items is None or items.label_column is None or not roles.answered:
        return Existing()
    column = LabelColumn(items.header, items.rows, items.label_column)
    values, positive = column.values, roles.positive
    if not values:
        return Existing()
    if positive is None and roles.classes:
        positive = _named_positive(values, roles.classes)
    guessed = positive is None and usual_positive(values) is None
    if positive is None and (positive := usual_positive(values, column.exported)) is None:
        raise InputError(
            f"{name}: say which value of {quoted(column.title)} is positive (--positive). "
            f"It has: {_listed(values)}."
        )
    labels = column.labels(positive)
    if len(values) > 1 and not (labels == 1).any():
        raise column.lacks(positive, name)
    source = Header(items.header, name).named(SOURCE)
    if column.exported and source is not None:
        labels[LabelColumn(items.header, items.rows, source).labels("asked") != 1] = UNKNOWN
    labels[pool.unusable_rows] = UNKNOWN
    rows = np.flatnonzero(labels != UNKNOWN)
    answers = map(Answer, rows.tolist(), (labels[rows] == 1).tolist())
    return Existing(tuple(answers), class_names(values, positive), positive, guessed)


def _named_positive(values: Sequence[str], classes: Sequence[str]) -> str | None:
    """Classes that are named after the column's own values say which of them is positive."""
    named = set(map(_class_key, values)) <= set(map(_class_key, classes))
    return classes[-1] if named else None


def usual_positive(values: Sequence[str], exported: bool = False) -> str | None:
    """The value that plainly means positive. An export has only two, so either will do."""
    keys = [_class_key(value) for value in values]
    others = [
        value
        for value, known in zip(values, keys, strict=True)
        if known not in _NEGATIVE and not known.startswith("not ")
    ]
    if len(values) > 2:
        return None
    if not others:
        return About().classes[1] if len(values) == 1 else None
    plain = [value for value in others if _class_key(value) in _POSITIVE]
    if plain or len(others) < len(values) or exported:
        return max(plain or others, key=key)
    return None


def class_names(values: Sequence[str], positive: str) -> tuple[str, str]:
    """Names for the negative and the positive class, from a column's values."""
    others = [value for value in values if _class_key(value) != _class_key(positive)]
    name = next((value for value in values if value not in others), positive)
    if len(others) == 1:
        return others[0], name
    return About().classes if name == About().classes[1] else (f"not {name}", name)


def _class_key(cell: Cell) -> str:
    """As ``key``, and 1.0 is 1."""
    value = any_number(cell)
    return key(cell) if value is None or abs(value) > 1e14 else f"{value:.15g}"


def _listed(values: Sequence[str]) -> str:
    return ", ".join(map(quoted, values[:10])) + " …" * (len(values) > 10)
