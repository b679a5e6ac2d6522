"""The ``.algui`` file: one SQLite database that holds a whole run."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import numpy as np

from algui.errors import InputError
from algui.files.atomic import check_target, replacing
from algui.files.work import database as db
from algui.files.work.contents import DAMAGE, Contents, current_seal, read_contents, write_contents
from algui.files.work.database import DamagedError, FileChangedError
from algui.files.work.lock import InUseError, WriterLock
from algui.files.work.pieces import PartReader
from algui.files.work.pool_parts import same_coordinates
from algui.files.work.schema import APPLICATION_ID, SUFFIX
from algui.pools.pool import Pool
from algui.session.state import State

__all__ = [
    "SUFFIX",
    "DamagedError",
    "FileChangedError",
    "InUseError",
    "SessionFile",
    "check_same_pool",
    "in_use",
    "is_session_file",
    "load_state",
]

_READER_WAIT_SECONDS = 10.0
"""Longer than a writer waits, since the save that holds the file may be of a whole pool."""

_Stamp = tuple[int, ...]


class SessionFile:
    """A run on disk, open for writing. Any thread may save, and ``save`` suits a ``History``.

    Each save connects anew. A connection that stayed open would go on trusting its cache after
    the file had been overwritten, and so would damage it.
    """

    def __init__(self, path: Path, saved: Contents, stamp: _Stamp, lock: WriterLock) -> None:
        self.path = path
        self._saved, self._stamp, self._lock = saved, stamp, lock
        self._attempt = saved
        """The last save that got as far as its commit, which can take effect and still raise."""
        self._turn, self._closed = threading.Lock(), False

    @property
    def state(self) -> State:
        """What is on disk."""
        return self._saved.state

    @classmethod
    def create(cls, path: str | Path, state: State, *, overwrite: bool = False) -> Self:
        """Store a run in a new file, which appears whole or not at all."""
        check_target(path, input_of(state.pool))
        real = _real(path)
        with _locked(real) as lock:
            if real.exists() and not overwrite:
                raise InputError(f"{path} exists already. Open it, or choose another name.")
            with replacing(path) as temporary, db.explained_sqlite(path, "save"):
                with db.connected(temporary, db.WAIT_SECONDS) as database:
                    database.executescript("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE;")
                    saved = write_contents(database, None, state, real.parent)
                    database.commit()
                # SQLite would play an earlier file's journal back into this one.
                real.with_name(f"{real.name}-journal").unlink(missing_ok=True)
            return cls(real, saved, _stamp(real), lock)

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Resume a run. The file stays as it is until something changes."""
        db.check_identity(path)
        check_target(path)
        real = _real(path)
        with _locked(real) as lock:
            stamp = _stamp(real)
            return cls(real, _load(path), stamp, lock)

    def save(self, state: State) -> None:
        """Write what has changed, durably. After a failure the file still holds the last state.

        Raises ``FileChangedError``, and writes nothing, if the file no longer holds that state.
        """
        with self._turn:
            if self._closed:
                raise InputError(f"Cannot save {self.path}: it has been closed.")
            if state is self.state and self._attempt is self._saved:
                return
            try:
                self._write(state)
            except InputError as error:
                if not self.path.exists():
                    raise FileChangedError(self.path, "it has been moved or deleted") from error
                if isinstance(error, DamagedError):
                    raise FileChangedError(
                        self.path, "it has been overwritten or damaged"
                    ) from error
                raise

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, state: State) -> None:
        path = self.path
        with db.explained_sqlite(path, "save"), db.connected(path, db.WAIT_SECONDS) as database:
            database.execute("BEGIN IMMEDIATE")
            self._saved = self._found_in(database)
            self._attempt = write_contents(database, self._saved, state, path.parent)
            database.commit()
        self._saved, self._stamp = self._attempt, _stamp(path)

    def _found_in(self, database: sqlite3.Connection) -> Contents:
        """Check, within a save's transaction, that the file holds what this object wrote."""
        (version,) = database.execute("PRAGMA user_version").fetchone()
        for known in (self._saved, self._attempt):
            if version == known.version and current_seal(database, version) == known.seal:
                if _stamp(self.path) != self._stamp:
                    _check_whole(database, self.path)
                return known
        raise FileChangedError(self.path, "it has been replaced or changed elsewhere")


def load_state(path: str | Path) -> State:
    """Read a run without the lock, so that it may be open elsewhere."""
    db.check_identity(path)
    return _load(path).state


def is_session_file(path: str | Path) -> bool:
    """Whether a path names saved work, by its suffix or its first bytes."""
    try:
        return Path(path).suffix.casefold() == SUFFIX or db.has_identity(path)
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
    if not (same_coordinates(saved, given) and np.array_equal(one, other)):
        raise InputError(
            f"{path} holds work on other rows or features ({saved.about.name or 'a pool'}, "
            f"{len(saved):,} rows). Open it alone to go on with that, or choose another name."
        )


def input_of(pool: Pool) -> list[Path]:
    """The file that a pool was read from, where that is known. Nothing may overwrite it."""
    return [pool.about.source] if pool.about.source else []


def _load(path: str | Path) -> Contents:
    with (
        db.explained_sqlite(path, "open"),
        db.connected(_real(path), _READER_WAIT_SECONDS) as database,
    ):
        database.executescript("PRAGMA query_only = ON; BEGIN;")
        return _read(database, path)


def _read(database: sqlite3.Connection, path: str | Path) -> Contents:
    reader = PartReader(database, db.version_of(database, path), _real(path).parent)
    try:
        return read_contents(reader)
    except InputError as error:  # Its checksums hold, and yet a value is refused.
        raise InputError(f"{path} may be from a newer algui. {error}") from error
    except DAMAGE as error:
        raise DamagedError(path, str(error)) from error


def _check_whole(database: sqlite3.Connection, path: Path) -> None:
    """Something has touched the file and left its seal, as half a copy of it would."""
    (identity,) = database.execute("PRAGMA application_id").fetchone()
    if identity != int.from_bytes(APPLICATION_ID):
        raise DamagedError(path, "its start is damaged")
    _read(database, path)


def _stamp(path: Path) -> _Stamp:
    """Numbers that change whenever the file is written or replaced."""
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return ()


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
