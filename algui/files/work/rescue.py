"""Copies what can still be read of damaged work into a new file."""

import csv
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from algui.errors import InputError
from algui.files.atomic import check_target, explained, replacing
from algui.files.paths import unused_path
from algui.files.work import pool_parts, run_parts, schema
from algui.files.work.answer_rows import answer_of, checked_record
from algui.files.work.contents import DAMAGE, read_contents
from algui.files.work.database import version_of
from algui.files.work.pieces import PartReader
from algui.files.work.session_file import SUFFIX, SessionFile
from algui.pools.cells import LABEL, NOTE, guard
from algui.pools.pool import About, Pool
from algui.session.answer import Answer
from algui.session.settings import MAX_CLASSES, Settings
from algui.session.state import State

_UNREADABLE = (*DAMAGE, sqlite3.Error, MemoryError)
_LONGEST_GAP = 20_000
"""The search for answers ends after so many positions in a row without one."""

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Rescued:
    """What a rescue wrote. As text, it is the whole message for the user."""

    path: Path
    answers: int
    notes: tuple[str, ...]
    """What was lost, a sentence each."""
    resumable: bool = True
    """False if the rows were lost, so that ``path`` is only a CSV list of the answers."""

    def __str__(self) -> str:
        done = f"Rescued {self.answers:,} answer{'s' * (self.answers != 1)} into {self.path}."
        return " ".join([done, *self.notes])


def rescue(path: str | Path, target: str | Path | None = None, pool: Pool | None = None) -> Rescued:
    """Write a new file, by default NAME-rescued.algui. The damaged one stays as it is.

    ``pool`` is the work's table, read again. It is used if the file's own copy is damaged.
    """
    path = Path(path)
    target = Path(target or unused_path(path.parent, f"{path.stem}-rescued", SUFFIX))
    check_target(target, [path])
    with _copy_of(path) as reader:
        salvage = _Salvage(reader)
        answers, spot_checks = salvage.answers()
        settings = salvage.part(run_parts.stored_settings, "the settings") or Settings()
        about, pool = salvage.pool(pool)
        if pool is None and not answers:
            raise InputError(f"Nothing can be read from {path}. Try a backup of it.")
        settings = _with_enough_classes(settings, about, answers + spot_checks)
        if pool is None:
            names = about.classes if settings.classes is None else settings.classes
            return _write_list(answers + spot_checks, names, target, salvage.notes)
        state = salvage.state(pool, settings, answers, spot_checks)
        whole = salvage.is_whole()
    if not whole:
        # What is missing at the end leaves no trace, and a certificate must rest on every check.
        state = replace(state, round=None)
        salvage.notes.append("Damage can hide answers, so look through the last ones you gave.")
    SessionFile.create(target, state).close()
    return Rescued(target, len(state.answers) + len(state.spot_checks), tuple(salvage.notes))


class _Salvage:
    """Reads each part on its own, and notes those that are lost."""

    def __init__(self, reader: PartReader) -> None:
        self._reader = reader
        self.notes: list[str] = []

    def is_whole(self) -> bool:
        """Whether the copy passes every check, as it does if only the header was damaged."""
        with suppress(*_UNREADABLE):
            return bool(read_contents(self._reader))
        return False

    def part(self, read: Callable[[PartReader], _Value], what: str) -> _Value | None:
        try:
            return read(self._reader)
        except _UNREADABLE:
            self.notes.append(f"Could not read {what}.")
            return None

    def answers(self) -> tuple[list[Answer], list[Answer]]:
        """The answers and the spot checks. Each is looked up alone, to get past damaged pages."""
        said: tuple[dict[int, Answer], dict[int, Answer]] = ({}, {})
        query, position, last = "SELECT * FROM answers WHERE position = ?", 0, -1
        while position <= last + _LONGEST_GAP:
            with suppress(*_UNREADABLE):
                if row := self._reader.database.execute(query, (position,)).fetchone():
                    last = position
                    fields = checked_record(row, self._reader.version)
                    if _is_plausible(answer := answer_of(fields)):
                        said[bool(fields["spot_check"])][answer.row] = answer
            position += 1
        spot_checks = [check for row, check in said[1].items() if row not in said[0]]
        if lost := last + 1 - len(said[0]) - len(spot_checks):
            self.notes.append(f"Could not read {lost:,} more.")
        return list(said[0].values()), spot_checks

    def pool(self, given: Pool | None) -> tuple[About, Pool | None]:
        described = self.part(pool_parts.stored_description, "the pool's description") or {}
        about = described.get("about", About())
        with suppress(*_UNREADABLE):
            return about, pool_parts.stored_pool(self._reader)
        coordinates = self.part(pool_parts.stored_coordinates, "the rows")
        if given is not None:
            if coordinates is not None and len(coordinates) != len(given):
                raise InputError(
                    f"The damaged work has {len(coordinates):,} rows, and the table has "
                    f"{len(given):,}. Give the table that the work began with."
                )
            self.notes.append("The rows were taken from the table instead.")
            classes = about.classes if described else given.about.classes
            return about, given.replace(about=replace(given.about, classes=classes))
        items = self.part(pool_parts.stored_items, "the rows' cells, which --pool TABLE restores")
        table = self.part(pool_parts.stored_table, "the table of hypotheses")
        encoding = self.part(pool_parts.stored_encoding, "how the rows were encoded")
        with suppress(InputError):
            if coordinates is not None:
                pool = Pool(coordinates, items=items, table=table, encoding=encoding, **described)
                return about, pool
        return about, None

    def state(
        self, pool: Pool, settings: Settings, answers: list[Answer], spot_checks: list[Answer]
    ) -> State:
        def skips(reader: PartReader) -> frozenset[int]:
            rows = reader.database.execute("SELECT row FROM skips")
            return frozenset(row for (row,) in rows if 0 <= row < len(pool))

        if outside := sum(answer.row >= len(pool) for answer in answers + spot_checks):
            self.notes.append(f"{outside:,} more were for rows that the pool does not have.")
        run: dict[str, Any] = self.part(run_parts.stored_run, "the keys and random checks") or {}
        if "disagreements" in run:
            run["disagreements"] = tuple(a for a in run["disagreements"] if a.row < len(pool))
        return State(
            pool=pool,
            settings=settings,
            answers=tuple(answer for answer in answers if answer.row < len(pool)),
            skips=self.part(skips, "which rows were skipped") or frozenset(),
            spot_checks=tuple(check for check in spot_checks if check.row < len(pool)),
            hints=self.part(run_parts.stored_hints, "the hints") or (),
            **run,
        )


@contextmanager
def _copy_of(path: Path) -> Iterator[PartReader]:
    """A scratch copy of the database, under a sound header."""
    real = Path(os.path.realpath(path))
    with explained(path, "read"), tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "work")
        shutil.copyfile(real, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{real}-journal", f"{copy}-journal")
        with copy.open("r+b") as file:
            header = _sound_header(file.read(100))
            file.seek(0)
            file.write(header)
        try:
            with closing(sqlite3.connect(copy, isolation_level=None)) as database:
                # The first setting lets SQLite pass over a table whose definition is damaged.
                database.executescript("PRAGMA writable_schema = ON; PRAGMA trusted_schema = OFF;")
                if not database.execute("PRAGMA user_version").fetchone()[0]:
                    database.execute(f"PRAGMA user_version = {_version_by_contents(database)}")
                yield PartReader(database, version_of(database, path), real.parent)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise InputError(f"Nothing can be read from {path}. Try a backup of it.") from error


def _version_by_contents(database: sqlite3.Connection) -> int:
    """The version of a file whose header no longer tells it."""
    width = len(database.execute("PRAGMA table_info(answers)").fetchall())
    if width == len(schema.SCHEMAS[1].fields["answer"]):
        return 1
    with suppress(*_UNREADABLE):  # Later versions differ from 2 only in their rounds of checks.
        run_parts.stored_run(PartReader(database, 2, Path()))
        return 2
    return schema.VERSION


def _sound_header(old: bytes) -> bytes:
    """The first 100 bytes as algui writes them, without a page count, which may be too high.

    The version is kept if the bytes around it are intact, and is 0 otherwise.
    """
    intact = old[:16] == b"SQLite format 3\0" and old[68:72] == schema.APPLICATION_ID
    header = bytearray(100)
    header[:24] = b"SQLite format 3\0\x10\x00\x01\x01\x00\x40\x20\x20"
    if intact:
        header[16:18], header[63] = old[16:18], old[63]
    header[47], header[59], header[68:72] = 4, 1, schema.APPLICATION_ID
    return bytes(header)


def _is_plausible(answer: Answer) -> bool:
    """Version 1 has no checksum for each answer."""
    whole = type(answer.row) is int and type(answer.label) is int and type(answer.time) is float
    return whole and answer.row >= 0 and 0 <= answer.label < MAX_CLASSES


def _with_enough_classes(settings: Settings, about: About, answers: list[Answer]) -> Settings:
    """If the names were lost, number the classes."""
    needed = 1 + max((answer.label for answer in answers), default=-1)
    if needed <= len(about.classes if settings.classes is None else settings.classes):
        return settings
    return Settings(classes=tuple(f"class {number + 1}" for number in range(needed)))


def _write_list(
    answers: list[Answer], classes: tuple[str, ...], target: Path, notes: list[str]
) -> Rescued:
    path = unused_path(target.parent, target.stem, ".csv")
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        rows = ((a.row, guard(classes[a.label]), guard(a.note)) for a in answers)
        csv.writer(file).writerows([("row", LABEL, NOTE), *rows])
    advice = (
        "So this is only a list of answers, with rows counted from 0. To go on with the work, "
        "run `algui rescue WORK --pool TABLE` with the table that it began with."
    )
    return Rescued(path, len(answers), (*notes, advice), resumable=False)
