"""Paths that are kept inside files and must work on any machine, and names for new files."""

import os
from itertools import count
from pathlib import Path


def stored_path(path: Path, folder: Path) -> str:
    """A path relative to ``folder``, as text."""
    try:
        path = Path(os.path.relpath(os.path.realpath(path), folder))
    except ValueError:  # On another drive.
        path = path.absolute()
    return path_as_text(path)


def path_as_text(path: Path) -> str:
    """With forward slashes, as the text that its bytes spell."""
    return os.fsencode(path.as_posix()).decode(errors="surrogateescape")


def found_path(text: str, folder: Path) -> Path:
    """Undo ``stored_path``. Names on disk are taken for UTF-8, whatever the locale says."""
    return folder / os.fsdecode(text.encode(errors="surrogateescape"))


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """The first of STEM, STEM-2, STEM-3 and so on that the folder does not hold."""
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
