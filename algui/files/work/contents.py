"""Reads a whole state from the database, and writes what differs between two states."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from algui.files.work import schema
from algui.files.work.answer_rows import AnswerRow, answer_of, changed_answer_rows, checked_record
from algui.files.work.pieces import PartReader, Pieces, part_checksums, put_part
from algui.files.work.pool_parts import changed_pool_parts, stored_pool
from algui.files.work.run_parts import changed_run_parts, stored_hints, stored_run, stored_settings
from algui.session.answer import Answer
from algui.session.state import State

DAMAGE = (ValueError, KeyError, IndexError, TypeError, OverflowError)
"""What reading a damaged part may raise, beside SQLite's own errors."""


@dataclass(frozen=True)
class Contents:
    """What a file holds, with the checksums that let the next save write only what changed."""

    state: State
    version: int
    part_checksums: Mapping[str, Sequence[int]]
    """Of every part but the seal."""
    answer_checksums: Sequence[int]
    seal: bytes
    """A checksum of everything in the file. Two files with the same one hold the same work."""


def read_contents(reader: PartReader) -> Contents:
    """Read and check everything. Damage raises one of ``DAMAGE``."""
    rows = reader.database.execute("SELECT * FROM answers ORDER BY position").fetchall()
    skips = frozenset(row for (row,) in reader.database.execute("SELECT row FROM skips"))
    parts = part_checksums(reader.database)
    parts.pop("seal", None)
    checksums = [row[-1] for row in rows] if reader.version > 1 else []
    expected = _seal(parts, checksums, skips) if reader.version > 1 else _seal_1(parts, rows, skips)
    if next(reader.pieces("seal"), None) != expected:
        raise ValueError("its contents do not match their checksum")
    said: tuple[list[Answer], list[Answer]] = ([], [])
    for row in rows:
        fields = checked_record(row, reader.version)
        said[bool(fields["spot_check"])].append(answer_of(fields))
    state = State(
        pool=stored_pool(reader),
        settings=stored_settings(reader),
        answers=tuple(said[0]),
        skips=skips,
        spot_checks=tuple(said[1]),
        hints=stored_hints(reader),
        **stored_run(reader),
    )
    seal = current_seal(reader.database, reader.version)
    return Contents(state, reader.version, parts, checksums, seal)


def current_seal(database: sqlite3.Connection, version: int) -> bytes:
    """The ``seal`` that reading the file would give, found without reading it."""
    if version == 1:  # Its stored seal does not cover the pool and the settings.
        return _seal(part_checksums(database), [], [])
    found = database.execute("SELECT data FROM parts WHERE name = 'seal'").fetchone()
    return found[0] if found else b""


def write_contents(
    database: sqlite3.Connection, saved: Contents | None, new: State, folder: Path
) -> Contents:
    """Within a transaction, turn a file that holds ``saved`` (or nothing) into one of ``new``.

    A file of an older version is migrated, unless nothing differs.
    """
    old = saved.state if saved else None
    parts, rows = _changed_parts(old, new, folder), changed_answer_rows(old, new)
    skips, count = old.skips if old else frozenset(), _answer_count(new)
    checksums = dict(saved.part_checksums if saved else {})
    if saved is None:
        database.execute(f"PRAGMA application_id = {int.from_bytes(schema.APPLICATION_ID)}")
        for statement in (schema.CREATE_PARTS, schema.CREATE_SKIPS, schema.CREATE_ANSWERS):
            database.execute(statement)
    elif not (parts or rows or skips != new.skips) and count == _answer_count(saved.state):
        return replace(saved, state=new)
    elif saved.version < schema.VERSION:
        database.execute("DROP TABLE answers")
        database.execute(schema.CREATE_ANSWERS)
        parts, rows = _changed_parts(None, new, folder), changed_answer_rows(None, new)

    database.execute(f"PRAGMA user_version = {schema.VERSION}")
    checksums |= {name: put_part(database, name, pieces) for name, pieces in parts.items()}
    checksums = {name: pieces for name, pieces in checksums.items() if pieces}
    answers = [*(saved.answer_checksums if saved else ()), *[0] * len(rows)][:count]
    for row in rows:
        answers[row[0]] = row[-1]
    places = ", ".join("?" * (len(schema.FIELDS["answer"]) + 1))
    database.executemany(f"REPLACE INTO answers VALUES ({places})", rows)
    database.execute("DELETE FROM answers WHERE position >= ?", (count,))
    database.executemany("DELETE FROM skips WHERE row = ?", zip(map(int, skips - new.skips)))
    database.executemany("INSERT INTO skips VALUES (?)", zip(map(int, new.skips - skips)))
    seal = _seal(checksums, answers, new.skips)
    put_part(database, "seal", [seal])
    return Contents(new, schema.VERSION, checksums, answers, seal)


def _seal_1(parts: Mapping[str, object], rows: Sequence[AnswerRow], skips: Iterable[int]) -> bytes:
    """Version 1's checksum of the answers, the skips, and which optional parts there are."""
    present = bytes(name in parts for name in ("items", "pictures", "table"))
    said = np.array(rows, "<f8").tobytes() + np.array(sorted(skips), "<i8").tobytes()
    return zlib.crc32(said + present).to_bytes(4)


def _seal(
    parts: Mapping[str, Sequence[int]], answers: Sequence[int], skips: Iterable[int]
) -> bytes:
    digest = hashlib.sha256()
    for name, numbers in [*sorted(parts.items()), ("answers", answers), ("skips", sorted(skips))]:
        digest.update(f"{name} {len(numbers)}\n".encode() + np.array(numbers, "<i8").tobytes())
    return digest.digest()


def _changed_parts(old: State | None, new: State, folder: Path) -> dict[str, Pieces]:
    of_pool = changed_pool_parts(old.pool if old else None, new.pool, folder)
    return dict(of_pool) | dict(changed_run_parts(old, new))


def _answer_count(state: State) -> int:
    return len(state.answers) + len(state.spot_checks)
