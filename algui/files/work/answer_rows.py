"""Answers as rows of the table ``answers``."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from algui.files.work import schema
from algui.files.work.schema import Record
from algui.session.answer import Answer, Origin
from algui.session.state import State

AnswerRow = tuple[Any, ...]


def changed_answer_rows(old: State | None, new: State) -> list[AnswerRow]:
    """The rows to write. Spot checks come after the answers."""
    before, after = old.answers + old.spot_checks if old else (), new.answers + new.spot_checks
    asked_before, asked = len(old.answers) if old else 0, len(new.answers)
    # Edits keep the answers that they do not touch. Equality would miss a change of name or time.
    places = [n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a is not b]
    places += range(min(asked, asked_before), len(after))
    rows = []
    for place in sorted(set(places)):
        row = _row(place, after[place], place >= asked)
        if place >= len(before) or row != _row(place, before[place], place >= asked_before):
            rows.append(row)
    return rows


def checked_record(row: Sequence[Any], version: int) -> Record:
    """A stored row as a record of the newest version. Damage raises ``ValueError``."""
    if version > 1:
        *row, checksum = row
        if checksum != _checksum(row):
            raise ValueError("an answer does not match its checksum")
    names = schema.SCHEMAS[version].fields["answer"]
    return schema.upgraded("answer", dict(zip(names, row, strict=True)), version)


def answer_of(fields: Record) -> Answer:
    return Answer(
        row=fields["row"],
        label=fields["label"],
        time=fields["time"],
        confirmed=bool(fields["confirmed"]),
        exception=bool(fields["exception"]),
        origin=Origin(fields["origin"]),
        by=fields["by"],
        note=fields["note"],
        corrected=bool(fields["corrected"]),
    )


def _row(position: int, answer: Answer, spot_check: bool) -> AnswerRow:
    """The values as SQLite gives them back, and their checksum."""
    whole = ("row", "positive", "confirmed", "exception", "label", "corrected")
    fields = schema.record(
        "answer",
        position=position,
        spot_check=int(spot_check),
        time=float(answer.time),
        origin=answer.origin.value,
        by=_storable(answer.by),
        note=_storable(answer.note),
        **{name: int(getattr(answer, name)) for name in whole},
    )
    values = list(fields.values())
    return (*values, _checksum(values))


def _storable(text: str) -> str:
    """SQLite refuses the lone surrogates that undecodable input leaves in a text."""
    return text.encode(errors="replace").decode()


def _checksum(values: Sequence[Any]) -> int:
    return zlib.crc32(json.dumps(values).encode())
