"""Keeps vectors on disk, so that an interrupted run resumes and no item is encoded twice."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

MAX_CACHE_BYTES = 2_500_000_000
"""Room for a million vectors of the default models."""


def cache_file() -> Path:
    folder = os.environ.get("ALGUI_CACHE_DIR") or platformdirs.user_cache_dir("algui", False)
    return Path(folder) / "vectors.sqlite"


class VectorCache:
    """Bytes by key. When it is full, the oldest quarter goes.

    A cache that cannot be read or written is treated as empty: that only costs time.
    """

    def __init__(self) -> None:
        self._database: sqlite3.Connection | None = None
        file = cache_file()
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(mode=0o600)  # Vectors say something about their items.
            self._database = database = sqlite3.connect(file, timeout=10)
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """What is stored under any of up to 999 keys."""
        query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(keys))})"
        try:
            return dict(self._database.execute(query, keys)) if self._database else {}
        except sqlite3.Error as error:
            self._give_up(error)
            return {}

    def store(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        if self._database is None:
            return
        try:
            with self._database as database:
                database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", entries)
                pages, free, size = (
                    database.execute(f"PRAGMA {name}").fetchone()[0]
                    for name in ("page_count", "freelist_count", "page_size")
                )
                if (pages - free) * size > MAX_CACHE_BYTES:
                    database.execute(
                        "DELETE FROM vectors WHERE rowid <= "
                        "(SELECT (3 * min(rowid) + max(rowid)) / 4 FROM vectors)"
                    )
        except sqlite3.Error as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self.close()
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            with suppress(OSError):
                cache_file().unlink()  # The next run starts a new one.
