"""Writing a file so that a failure or a crash spares the one that was there."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from algui.errors import InputError

_TEMPORARY = re.compile(r"(\.algui-[0-9a-f]{12})(\.[^.]*)?")


def check_target(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the ``inputs`` under any name."""
    target = Path(path)
    with explained(target, "write"):
        if target.exists():
            if not target.is_file():
                raise InputError(f"Cannot write {target}: it is a folder or a device, not a file.")
            if any(Path(other).exists() and target.samefile(other) for other in inputs):
                raise InputError(f"Cannot write {target}: it is the input. Choose another name.")
            if not os.access(target, os.W_OK):
                raise InputError(f"Cannot write {target}: it is read-only.")
        check_folder(Path(os.path.realpath(target)).parent, target)


def check_folder(folder: Path, target: Path) -> None:
    """Refuse a folder in which ``target`` cannot be made."""
    if not folder.is_dir():
        raise InputError(f"Cannot write {target}: the folder {folder} does not exist.")
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {target}: the folder {folder} is read-only.")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield an empty file with the same suffix, which becomes ``path`` if the block succeeds."""
    check_target(path)
    target = Path(os.path.realpath(path))
    with explained(path, "write"), temporary_in(target.parent, Path(path).suffix) as temporary:
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        _flush(temporary, os.O_RDWR)
        try:
            temporary.replace(target)
        except PermissionError as error:  # Windows does not replace a file that is open.
            raise InputError(
                f"Cannot write {path}: permission denied. "
                "If another program has it open, close it there."
            ) from error
    with suppress(OSError):  # Not every system can flush a folder.
        _flush(target.parent, os.O_RDONLY)


@contextmanager
def temporary_in(folder: Path, suffix: str = "") -> Iterator[Path]:
    """Yield an unused hidden name. The file or folder of that name is removed afterwards.

    If the process is killed first, the next use of this folder removes it. A lock tells such
    leftovers from the files of a process that is still writing.
    """
    _remove_leftovers(folder)
    stem = f".algui-{secrets.token_hex(6)}"
    with _locking(folder / f"{stem}.lock"):
        try:
            yield folder / f"{stem}{suffix}"
        finally:
            _remove(folder / f"{stem}{suffix}")


@contextmanager
def explained(path: str | Path, verb: str) -> Iterator[None]:
    """Turn the system's errors into messages such as "Cannot read a.csv: permission denied."."""
    try:
        yield
    except OSError as error:
        cause = error.strerror.lower() if error.strerror else str(error)
        raise InputError(f"Cannot {verb} {path}: {cause.rstrip('.')}.") from error


def _remove_leftovers(folder: Path) -> None:
    with suppress(OSError), os.scandir(folder) as entries:
        for found in [match for entry in entries if (match := _TEMPORARY.fullmatch(entry.name))]:
            with _locking(folder / f"{found[1]}.lock") as abandoned:
                if abandoned and found[2] != ".lock":
                    _remove(folder / found[0])


@contextmanager
def _locking(path: Path) -> Iterator[bool]:
    """Try to hold a lock file. False if another has it, or if the disk has no locks."""
    from filelock import FileLock  # It imports asyncio, which `import algui` should not pay for.

    lock, busy = FileLock(path, timeout=0), False
    try:
        lock.acquire()
    except (OSError, NotImplementedError) as error:
        busy = isinstance(error, TimeoutError)
    try:
        yield lock.is_locked
    finally:
        lock.release()
        if not busy:
            _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # There, fsync stops at the drive's cache.
            import fcntl

            with suppress(OSError):  # Network drives lack it.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
