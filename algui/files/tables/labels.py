"""Labels that a table already has: an oracle's, the user's own, or those of an earlier export."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from algui.arrays import UNKNOWN, Labels, label_type
from algui.errors import InputError
from algui.files.tables.columns import Header
from algui.files.tables.options import Column, Roles
from algui.pools.cells import BY, LABEL, NOTE, SOURCE, any_number, is_blank, is_missing, key, quoted
from algui.pools.items import Cell, Items
from algui.pools.pool import About, Pool
from algui.pools.rows import Row, chunks
from algui.progress import Progress, silent
from algui.session.answer import Answer, Origin
from algui.session.settings import MAX_CLASSES

GUESSED = "An export does not tell which class was positive, so check that (--positive)."

_POSITIVE = {"positive", "pos", "p", "true", "t", "yes", "y", "1", "+"}
_NEGATIVE = {"negative", "neg", "n", "false", "f", "no", "0", "-1", "-", "other", "rest"}
_GIVEN_SOURCES = ("asked", "imported", "oracle", "")
"""In an export, the sources of answers. A label without a source was filled in by hand."""


@dataclass(frozen=True)
class ExistingLabels:
    """What a column of labels brings to a new run."""

    answers: tuple[Answer, ...] = ()
    classes: tuple[str, ...] | None = None
    positive: str | None = None
    """The value that was read as positive, if the classes are a positive and a negative one."""
    notes: tuple[str, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes about a value that may have been meant as no label."""
        return tuple(note for note in self.notes if "(--unlabeled" in note)


class LabelColumn:
    """A column of labels, held as its distinct texts and a number for each row."""

    def __init__(
        self,
        header: Sequence[str],
        rows: Sequence[Row],
        place: int,
        progress: Progress = silent,
        unlabeled: Sequence[str] | None = None,
    ) -> None:
        self.title = Header(header, "").title(place)
        self.exported = key(self.title) == LABEL
        self._unlabeled = set(map(_class_key, unlabeled or ()))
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

    def gap_notes(self, roles: Roles) -> tuple[str, ...]:
        """Tell of words that were read as no label, since NA may also be North America."""
        words = {t.strip() for t in self._texts if t.strip().isalpha() and self._is_unlabeled(t)}
        words = {word for word in words if _class_key(word) not in self._unlabeled}
        if not words or roles.classes or roles.positive is not None:
            return ()
        return (
            f"In {quoted(self.title)}, {_listed(sorted(words))} is read as no label. If it is a "
            "class, name all the classes (--classes).",
        )

    def text(self, row: int) -> str:
        """A row's cell, trimmed."""
        return self._texts[int(self._codes[row])].strip()

    def labels(self, positive: str) -> Labels:
        """For each row, 1 for this value, 0 for any other and -1 for none."""
        wanted = _class_key(positive)
        meanings = [
            1 if _class_key(text) == wanted else UNKNOWN if self._is_unlabeled(text) else 0
            for text in self._texts
        ]
        return np.array(meanings, np.int8)[self._codes]

    def numbered(self, classes: Sequence[str], name: str) -> Labels:
        """For each row, the place of its value among ``classes``, or -1 for none."""
        places = {_class_key(value): place for place, value in enumerate(classes)}
        if unknown := [value for value in self.values if _class_key(value) not in places]:
            raise InputError(
                f"{name}: the column {quoted(self.title)} has {_listed(unknown)}, but the classes "
                f"are {_listed(classes)}. Name every class (--classes), or say which values mean "
                "no label (--unlabeled)."
            )
        meanings = [places.get(_class_key(text), UNKNOWN) for text in self._texts]
        return np.array(meanings, label_type(len(classes)))[self._codes]

    def read(self, roles: Roles, name: str) -> tuple[tuple[str, ...], Labels, str | None]:
        """The classes, each row's class or -1, and the positive value if there is one."""
        values, positive, given = self.values, roles.positive, roles.classes
        if positive is not None and given and len(given) != 2:
            raise InputError(f"--positive makes two classes, but --classes names {len(given)}.")
        if positive is None and given and len(given) == 2:
            positive = _named_positive(values, given)
        if positive is None and (not given or len(given) == 2):
            positive = usual_positive(values, self.exported)
            if positive is not None and given and _crosses(values, given, positive):
                positive = None
        if positive is not None:
            labels = self.labels(positive)
            if len(values) > 1 and not (labels == 1).any():
                raise self.lacks(positive, name)
            if given and given != About().classes and _class_key(positive) == _class_key(given[0]):
                # The value has a class of its own name, although that one comes first.
                labels = np.where(labels == UNKNOWN, labels, 1 - labels)
            return given or class_names(values, positive), labels, positive
        if not given and not 2 <= len(values) <= MAX_CLASSES:
            cause = f"{len(values):,} different values" if values[1:] else "only one class"
            raise InputError(
                f"{name}: the column {quoted(self.title)} has {cause} ({_listed(values)}), and a "
                f"run takes 2 to {MAX_CLASSES} classes. Choose another column, name the classes "
                "(--classes), or say which value is positive (--positive)."
            )
        classes = given or tuple(sorted(values, key=_natural_order))
        return classes, self.numbered(classes, name), None

    def lacks(self, positive: str, name: str) -> InputError:
        """The error for a positive value that no row has."""
        return InputError(
            f"{name}: no row has {quoted(positive)} in the column {quoted(self.title)}. "
            f"It has: {_listed(self.values) or 'nothing'}."
        )

    def _is_unlabeled(self, text: str) -> bool:
        """A class may be called "-" or "none", and in an export anything at all."""
        if _class_key(text) in self._unlabeled:
            return True
        if self.exported:
            return is_blank(text)
        return is_missing(text) and key(text) not in ("-", "none")


def known_classes(pool: Pool, column: Column, roles: Roles) -> tuple[tuple[str, ...], Labels]:
    """An oracle column's classes, and each row's class or -1.

    Of ``roles``, ``positive``, ``classes`` and ``unlabeled`` count. Without the first two, each
    value is a class.
    """
    items, name = pool.items, pool.about.name or "The pool"
    if items is None:
        raise InputError(f"{name} has only coordinates, and no column {quoted(column)} of labels.")
    place = Header(items.header, name).find(column)
    known = LabelColumn(items.header, items.rows, place, unlabeled=roles.unlabeled)
    if not known.values and roles.positive is None:
        raise InputError(f"{name}: the column {quoted(known.title)} holds no label.")
    classes, labels, _ = known.read(roles, name)
    if roles.positive is not None and not (known.labels(roles.positive) == 1).any():
        raise known.lacks(roles.positive, name)
    return classes, labels


def existing_labels(items: Items | None, roles: Roles, name: str) -> ExistingLabels:
    """The answers in the label column. Of an export, only those that were given count."""
    if items is None or items.label_column is None:
        return ExistingLabels()
    if not roles.answered and (roles.label_column is None or roles.positive is not None):
        return ExistingLabels()
    column = LabelColumn(items.header, items.rows, items.label_column, unlabeled=roles.unlabeled)
    values = column.values
    if not values or (not roles.answered and not 2 <= len(values) <= MAX_CLASSES):
        return ExistingLabels()
    classes, labels, positive = column.read(roles, name)
    if not roles.answered:
        return ExistingLabels(classes=classes, notes=column.gap_notes(roles))

    def added(title: str) -> Callable[[int], str]:
        place = Header(items.header, name).named(title) if column.exported else None
        return (
            (lambda _: "") if place is None else LabelColumn(items.header, items.rows, place).text
        )

    source, by, note = added(SOURCE), added(BY), added(NOTE)
    rows = np.flatnonzero(labels != UNKNOWN).tolist()
    answers = tuple(
        Answer(row, int(labels[row]), origin=Origin.IMPORT, by=by(row), note=note(row))
        for row in rows
        if key(source(row)) in _GIVEN_SOURCES
    )
    notes = list(_notes(len(answers), values, roles, positive, column.title)) if answers else []
    if simulated := sum(key(source(row)) == "simulated" for row in rows):
        notes.append(f"Simulated labels are not taken as answers. There are {simulated:,}.")
    return ExistingLabels(answers, classes, positive, (*notes, *column.gap_notes(roles)))


def _notes(
    answers: int, values: Sequence[str], roles: Roles, positive: str | None, title: str
) -> Iterator[str]:
    took = f"{answers:,} existing labels as answers" if answers > 1 else "1 existing label"
    advice = "If one of them means no label, say so (--unlabeled {})."
    if positive is None:
        yield f"Took {took}, with the classes {_listed(sorted(values, key=_natural_order))}."
        if "-1" in map(_class_key, values):
            yield f"'-1' in {quoted(title)} is taken for a class. " + advice.format("-1")
        return
    yield f"Took {took}, with {quoted(positive)} as positive."
    others = [value for value in values if _class_key(value) != _class_key(positive)]
    if others[1:]:
        suspect = "-1" if "-1" in map(_class_key, others) else "VALUE"
        yield f"In {quoted(title)}, {_listed(others)} all count as negative. " + advice.format(
            suspect
        )
    named = roles.positive is not None or _named_positive(values, roles.classes or ()) is not None
    if not named and usual_positive(values) is None:
        yield GUESSED


def _natural_order(value: str) -> tuple[bool, float, str]:
    """Numbers by size, and then names by the alphabet."""
    size = any_number(value)
    return size is None, size or 0, key(value)


def _named_positive(values: Sequence[str], classes: Sequence[str]) -> str | None:
    """Classes that are named after the column's own values say which of them is positive."""
    named = set(map(_class_key, values)) <= set(map(_class_key, classes))
    return classes[-1] if named and classes else None


def _crosses(values: Sequence[str], classes: Sequence[str], positive: str) -> bool:
    """Whether this positive value would put a value that names one class into the other."""
    wanted, names = _class_key(positive), list(map(_class_key, classes))
    return any(value == names[value != wanted] for value in map(_class_key, values))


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
    negative, usual = About().classes
    return negative if name == usual else f"not {name}", name


def _class_key(cell: Cell) -> str:
    """What labels are compared by: ``key``, but numbers by their value, so that 1.0 equals 1."""
    value = any_number(cell)
    return key(cell) if value is None or abs(value) > 1e14 else f"{value:.15g}"


def _listed(values: Sequence[str]) -> str:
    return ", ".join(map(quoted, values[:10])) + " …" * (len(values) > 10)
