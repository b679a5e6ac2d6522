"""Lists a folder of pictures as a table."""

import os
import re
from pathlib import Path

from algui.errors import InputError, TooLargeError
from algui.files.tables.columns import is_picture_name
from algui.files.tables.options import Layout
from algui.files.tables.sheet_data import Sheet
from algui.pools.cells import quoted
from algui.pools.rows import PackedRows

MAX_FILES = 2_000_000


def folder_sheet(root: Path, name: str) -> Sheet:
    """A row for each picture in or below a folder: its path and its subfolder, both from there."""
    rows: list[tuple[str, str]] = []
    others: list[str] = []
    unread: list[str] = []
    waiting, seen, count = [""], {root.resolve()}, 0
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(root / folder) as entries:
                for entry in entries:
                    if (count := count + 1) > MAX_FILES:
                        raise TooLargeError(
                            f"{name} is past the limit of {MAX_FILES:,} files. Choose a subfolder."
                        )
                    path = f"{folder}/{entry.name}".lstrip("/")
                    if entry.name.startswith((".", "__MACOSX")):
                        continue
                    if not entry.is_dir():
                        if is_picture_name(entry.name):
                            rows.append((path, folder))
                        else:
                            others.append(path)
                    elif (real := Path(entry.path).resolve()) not in seen:  # Links may loop.
                        seen.add(real)
                        waiting.append(path)
        except OSError:
            if not folder:
                raise
            unread.append(f"Left out the folder {quoted(folder)}, which cannot be read.")
    if not rows:
        raise InputError(
            f"Cannot read {name}: the folder has no pictures, such as PNG or JPEG files."
        )
    notes = list(unread)
    if others:
        files = f"{len(others):,} files that are" if others[1:] else "1 file that is"
        notes.append(f"Passed over {files} no picture, such as {quoted(min(others))}.")
    rows.sort(key=_natural_order)
    return Sheet(
        name=name,
        header=("image", "folder"),
        rows=PackedRows.of(rows, 2),
        lines=range(1, len(rows) + 1),
        layout=Layout(),
        notes=tuple(notes),
        warnings=tuple(unread),
        path=root,
        folder=root,
        keyed=True,
    )


def _natural_order(row: tuple[str, str]) -> tuple[str, str]:
    """2.png comes before 10.png."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), row[0]), row[0]
