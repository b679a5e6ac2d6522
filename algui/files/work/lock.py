"""One writer at a time. The system frees the lock when its process ends, however that happens."""

import os
from contextlib import suppress
from pathlib import Path

from algui.errors import InputError
from algui.files.atomic import explained


class InUseError(InputError):
    """Another writer has the file."""


class WriterLock:
    """Holds a hidden file beside ``path``, from construction until ``release``, in any thread."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock, Timeout  # It imports asyncio, which scripts should not pay.

        self._file = path.with_name(f".{path.name}.lock")
        self._lock = FileLock(self._file, timeout=0, thread_local=False)
        with explained(path, "write"):
            # The last holder removes the file, and a lock on a removed file keeps nobody out.
            with self._file.open("a") as opened, suppress(Timeout, FileNotFoundError):
                self._lock.acquire()
                if os.path.samestat(os.fstat(opened.fileno()), self._file.stat()):
                    return
            self._lock.release()
        raise InUseError(
            f"{path} is open in another algui window or command. Close it there first."
        )

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._file.unlink()
            self._lock.release()
