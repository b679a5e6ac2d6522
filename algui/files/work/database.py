"""Opens the SQLite database of an ``.algui`` file, and puts its errors into plain words."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from algui.errors import InputError
from algui.files.atomic import explained
from algui.files.work.schema import APPLICATION_ID, SUFFIX, VERSION

WAIT_SECONDS = 3.0
"""How long a save waits for another program that holds the file."""

_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the disk is full or has failed",
    "SQLITE_READONLY_DBMOVED": "it has been moved or deleted",
    "SQLITE_READONLY": "it is read-only",
    "SQLITE_CANTOPEN": "it or its folder is gone or closed to you",
    "SQLITE_BUSY": "another program is holding it",
}
_SIGNS_OF_DAMAGE = (
    "no such table",
    "no such column",
    "unsupported file",
    "Could not decode",
)


class DamagedError(InputError):
    """Saved work fails its checks. Its answers may still be rescued."""

    def __init__(self, path: str | Path, cause: str | None = None) -> None:
        super().__init__(path, cause)
        self.path = Path(path)

    def __str__(self) -> str:
        path, cause = self.args
        found = f"is damaged ({cause})"
        if cause is None:
            found = "is not a file of algui's saved work, or its start is damaged"
        return (
            f"{path} {found}. It was left as it is. Try a backup of it, or use `algui rescue` to "
            "copy its readable answers into a new file."
        )


class FileChangedError(InputError):
    """Open work was replaced, deleted or written by somebody else. Nothing was written to it."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return (
            f"Cannot save {self.path}: {self.cause} since it was opened. "
            "Nothing was written to it. Save this work under another name."
        )


def address(path: str | Path) -> str:
    """The URI that opens an existing file and never creates one.

    Every separator is escaped, since SQLite takes the server of a network path for a URI's host.
    Readers need "rw" too, to roll back what a killed writer left.
    """
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"


@contextmanager
def connected(path: Path, wait: float) -> Iterator[sqlite3.Connection]:
    """A connection that rolls back what is not committed when the block ends."""
    database = sqlite3.connect(address(path), timeout=wait, isolation_level=None, uri=True)
    with closing(database):
        # EXTRA also flushes the journal's removal, which is the moment of the commit. Without
        # fullfsync, a flush on macOS stops at the drive's cache.
        database.executescript(
            "PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
        )
        yield database


def version_of(database: sqlite3.Connection, path: str | Path) -> int:
    """The version of the file's format. A newer one than this release knows is refused."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise InputError(
            f"{path} was saved by a newer algui (format {version}; this one reads up to "
            f"{VERSION}). Update algui to open it."
        )
    if version < 1:
        raise DamagedError(path, "it names no version")
    return version


def has_identity(path: str | Path) -> bool:
    """Whether a file starts as saved work does."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        start = file.read(72)
    return start.startswith(b"SQLite format 3\0") and start.endswith(APPLICATION_ID)


def check_identity(path: str | Path) -> None:
    with explained(path, "open"):
        Path(path).stat()
        if has_identity(path):
            return
        if Path(path).is_file() and Path(path).suffix.casefold() == SUFFIX:
            raise DamagedError(path)
    raise InputError(
        f"{path} is not a file of algui's saved work, whose name ends in {SUFFIX}. "
        "To label a table or a folder, give it to `algui label`."
    )


@contextmanager
def explained_sqlite(path: str | Path, verb: str) -> Iterator[None]:
    """Turn SQLite's errors into messages such as "Cannot save a.algui: the disk is full."."""
    try:
        yield
    except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes.
        raise DamagedError(path, "its tables cannot be read") from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        damaged = code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
        if damaged or str(error).startswith(_SIGNS_OF_DAMAGE):
            raise DamagedError(path, str(error)) from error
        known = (words for start, words in _CAUSES.items() if code.startswith(start))
        cause = next(known, f"SQLite reports {str(error)!r}")
        kept = " What was saved before is unharmed." * (verb == "save" and "moved" not in cause)
        raise InputError(f"Cannot {verb} {path}: {cause}.{kept}") from error
