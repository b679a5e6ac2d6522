"""The ``.algui`` file: one SQLite database that holds a whole run."""

import os
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from algui.errors import InputError
from algui.files.atomic import check_target, explained, replacing
from algui.files.work import parts
from algui.files.work.lock import InUseError, WriterLock
from algui.pools.pool import Pool
from algui.session.answer import Answer
from algui.session.state import State

__all__ = [
    "SUFFIX",
    "InUseError",
    "SessionFile",
    "check_same_pool",
    "in_use",
    "is_session_file",
    "load_state",
]

SUFFIX = ".algui"
VERSION = 1

_APPLICATION_ID = b"algu"
_SCHEMA = f"""
PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)};
PRAGMA user_version = {VERSION};
CREATE TABLE parts (
    name TEXT NOT NULL, piece INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (name, piece)
);
CREATE TABLE answers (
    position INTEGER PRIMARY KEY, row INTEGER NOT NULL, positive INTEGER NOT NULL,
    time REAL NOT NULL, confirmed INTEGER NOT NULL, exception INTEGER NOT NULL,
    spot_check INTEGER NOT NULL
);
CREATE TABLE skips (row INTEGER PRIMARY KEY);
"""


class SessionFile:
    """A run on disk, open for writing. Any thread may save, and ``save`` suits a ``History``."""

    def __init__(self, path: Path, state: State, lock: WriterLock) -> None:
        self.path = path
        self.state = state
        """What is on disk."""
        self._lock, self._turn = lock, threading.Lock()
        with _explained(path, "open"):
            self._database: sqlite3.Connection | None = _connect(path)

    @classmethod
    def create(cls, path: str | Path, state: State, *, overwrite: bool = False) -> Self:
        """Store a run in a new file, which appears whole or not at all."""
        check_target(path, input_of(state.pool))
        real = _real(path)
        with _locked(real) as lock:
            if real.exists() and not overwrite:
                raise InputError(f"{path} exists already. Open it, or choose another name.")
            with replacing(path) as temporary, _explained(path, "save"):
                with closing(_connect(temporary)) as database:
                    database.executescript("PRAGMA journal_mode = MEMORY;" + _SCHEMA)
                    _write(database, None, state, real.parent)
                # SQLite would play an earlier file's journal back into this one.
                real.with_name(f"{real.name}-journal").unlink(missing_ok=True)
            return cls(real, state, lock)

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Resume a run."""
        _check_identity(path)
        check_target(path)
        with _locked(_real(path)) as lock:
            return cls(_real(path), load_state(path), lock)

    def save(self, state: State) -> None:
        """Write what has changed, durably. After a failure the file still holds the last state."""
        with self._turn, _explained(self.path, "save"):
            if self._database is None:
                raise InputError(f"Cannot save {self.path}: it has been closed.")
            if state is not self.state:
                _write(self._database, self.state, state, self.path.parent)
                self.state = state

    def close(self) -> None:
        with self._turn:
            if self._database is not None:
                self._database.close()
                self._database = None
                self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def load_state(path: str | Path) -> State:
    """Read a run without the lock, so that it may be open elsewhere."""
    _check_identity(path)
    real = _real(path)
    with _explained(path, "open"), closing(_connect(real)) as database:
        database.executescript("PRAGMA query_only = ON; BEGIN;")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise InputError(
                f"{path} was saved by a newer algui (format {version}; this one reads {VERSION}). "
                "Update algui to open it."
            )
        try:
            return _read(database, real.parent)
        except InputError as error:  # Its checksums hold, and yet a value is refused.
            raise InputError(f"{path} may be from a newer algui. {error}") from error
        except (ValueError, KeyError, TypeError, StopIteration, OverflowError) as error:
            raise _damaged(path, str(error) or "a part is missing") from error


def is_session_file(path: str | Path) -> bool:
    """Whether a path names saved work, by its suffix or its first bytes."""
    try:
        return Path(path).suffix.casefold() == SUFFIX or _has_identity(path)
    except OSError:
        return False


def in_use(path: str | Path) -> bool:
    """Whether a running process has the file open for writing."""
    try:
        WriterLock(_real(path)).release()
    except InputError as error:
        return isinstance(error, InUseError)
    return False


def check_same_pool(saved: Pool, given: Pool, path: str | Path) -> None:
    """Refuse to resume a run with other rows than its own."""
    one, other = (pool.table.matrix if pool.table else np.empty(0) for pool in (saved, given))
    if not (parts.same_coordinates(saved, given) and np.array_equal(one, other)):
        raise InputError(
            f"{path} holds work on other rows or features ({saved.about.name or 'a pool'}, "
            f"{len(saved):,} rows). Open it alone to go on with that, or choose another name."
        )


def input_of(pool: Pool) -> list[Path]:
    """The file that a pool was read from, where that is known. Nothing may overwrite it."""
    return [pool.about.source] if pool.about.source else []


def _write(database: sqlite3.Connection, old: State | None, new: State, folder: Path) -> None:
    before, after = _answer_rows(old) if old else [], _answer_rows(new)
    changed = (row for n, row in enumerate(after) if n >= len(before) or row != before[n])
    skips = old.skips if old else frozenset()
    with database:
        database.execute("BEGIN IMMEDIATE")
        for name, pieces in parts.changed_parts(old, new, folder):
            _put(database, name, pieces)
        database.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)", changed)
        database.execute("DELETE FROM answers WHERE position >= ?", (len(after),))
        database.executemany("DELETE FROM skips WHERE row = ?", zip(skips - new.skips))
        database.executemany("INSERT INTO skips VALUES (?)", zip(map(int, new.skips - skips)))
        _put(database, "seal", [_seal(new, after)])


def _read(database: sqlite3.Connection, folder: Path) -> State:
    read = partial(_get, database)
    said: tuple[list[Answer], list[Answer]] = ([], [])
    rows = database.execute("SELECT * FROM answers ORDER BY position").fetchall()
    for _, row, positive, time, confirmed, exception, spot_check in rows:
        answer = Answer(row, bool(positive), time, bool(confirmed), bool(exception))
        said[bool(spot_check)].append(answer)
    skips = frozenset(row for (row,) in database.execute("SELECT row FROM skips"))
    pool, settings = parts.stored_pool(read, folder), parts.stored_settings(read)
    state = State(pool, settings, tuple(said[0]), skips, tuple(said[1]))
    if next(read("seal")) != _seal(state, rows):
        raise ValueError("the answers do not match their checksum")
    return state


def _answer_rows(state: State) -> list[tuple[Any, ...]]:
    asked = len(state.answers)
    return [
        (n, int(a.row), bool(a.positive), a.time, a.confirmed, a.exception, n >= asked)
        for n, a in enumerate(state.answers + state.spot_checks)
    ]


def _seal(state: State, answer_rows: list[tuple[Any, ...]]) -> bytes:
    """A checksum of what has none of its own: the answers, the skips, and which parts there are."""
    items, table = state.pool.items, state.pool.table
    present = [part is not None for part in (items, items and items.pictures, table)]
    said = np.array(answer_rows, "<f8").tobytes() + np.array(sorted(state.skips), "<i8").tobytes()
    return zlib.crc32(said + bytes(present)).to_bytes(4)


def _put(database: sqlite3.Connection, name: str, pieces: Iterable[bytes]) -> None:
    database.execute("DELETE FROM parts WHERE name = ?", (name,))
    rows = ((name, number, zlib.crc32(data), data) for number, data in enumerate(pieces))
    database.executemany("INSERT INTO parts VALUES (?, ?, ?, ?)", rows)


def _get(database: sqlite3.Connection, name: str) -> Iterator[bytes]:
    query = "SELECT piece, checksum, data FROM parts WHERE name = ? ORDER BY piece"
    for number, (piece, checksum, data) in enumerate(database.execute(query, (name,))):
        if (piece, checksum) != (number, zlib.crc32(data)):
            raise ValueError(f"the {name} do not match their checksum")
        yield data


def _connect(path: Path) -> sqlite3.Connection:
    # Readers need "rw" too, to roll back what a killed writer left. It never creates a file.
    address = f"{path.as_uri()}?mode=rw"
    database = sqlite3.connect(
        address, timeout=30, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        # EXTRA also flushes the journal's removal, which is the moment of the commit.
        database.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA;")
    except BaseException:
        database.close()
        raise
    return database


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _locked(path: Path) -> Iterator[WriterLock]:
    """Take the lock, and keep it unless the block fails."""
    lock = WriterLock(path)
    with ExitStack() as on_failure:
        on_failure.callback(lock.release)
        yield lock
        on_failure.pop_all()


def _has_identity(path: str | Path) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        start = file.read(72)
    return start.startswith(b"SQLite format 3\0") and start.endswith(_APPLICATION_ID)


def _check_identity(path: str | Path) -> None:
    with explained(path, "open"):
        Path(path).stat()
        if not _has_identity(path):
            raise InputError(
                f"{path} is not a file of algui's saved work, or its start is damaged."
            )


def _damaged(path: str | Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause}). It was left as it is; try a backup of it.")


@contextmanager
def _explained(path: str | Path, verb: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorname", "")
        causes = {
            "SQLITE_FULL": "the disk is full",
            "SQLITE_IOERR": "the disk is full or has failed",
            "SQLITE_READONLY_DBMOVED": "it has been moved or deleted",
            "SQLITE_READONLY": "it is read-only",
            "SQLITE_CANTOPEN": "it or its folder is gone or closed to you",
            "SQLITE_BUSY": "another program is holding it",
        }
        cause = next((words for start, words in causes.items() if code.startswith(start)), None)
        if cause is None:
            raise _damaged(path, str(error)) from error
        kept = " What was saved before is unharmed." if verb == "save" and "disk" in cause else ""
        raise InputError(f"Cannot {verb} {path}: {cause}.{kept}") from error
