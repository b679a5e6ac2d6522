"""Copies a pool's pictures into a folder for each class."""

import os
import re
import shutil
import unicodedata
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from algui.arrays import UNKNOWN, Indices
from algui.errors import InputError
from algui.files.atomic import check_folder, explained, temporary_in
from algui.files.exports.table import Result
from algui.files.items import has_pictures, image_path
from algui.files.paths import found_path
from algui.pools.pool import Pool
from algui.progress import Progress

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³]) *(\.|$)", re.I)
_MAX_NAME_BYTES = 200
_SYSTEM_FILES = ("desktop.ini", "thumbs.db")


def is_folder_target(path: str | Path) -> bool:
    return str(path).endswith(("/", os.sep)) or os.path.isdir(path)  # noqa: PTH112 (never raises)


def is_empty(folder: Path) -> bool:
    """Whether this is a folder with nothing in it but hidden files."""
    with explained(folder, "write"):
        return folder.is_dir() and all(map(_is_hidden, folder.iterdir()))


def check_pictures_export(pool: Pool, target: Path) -> None:
    """Refuse a folder with anything in it, since old copies would stay under their old classes."""
    if not has_pictures(pool):
        raise InputError(
            f"Cannot write {target}: it is a folder, and these rows have no pictures to copy into "
            "it. Name a file, such as labels.csv."
        )
    real, source = Path(os.path.realpath(target)), pool.about.source
    with explained(target, "write"):
        around = (folder for folder in (real, *real.parents) if folder.exists())
        if source and source.is_dir() and any(source.samefile(folder) for folder in around):
            raise InputError(
                f"Cannot copy pictures into {target}: it is within the input. "
                f"Choose a folder outside {source}."
            )
        if real.exists() and not is_empty(real):
            raise InputError(
                f"Cannot copy pictures into {target}: it is not empty. "
                "Choose a new or empty folder."
            )
        check_folder(real if real.exists() else real.parent, target)


def copy_pictures(
    result: Result, target: Path, progress: Progress
) -> tuple[Indices, tuple[str, ...]]:
    """Return the rows that were copied, and warnings. The folders appear once all are complete."""
    rows = result.rows[result.labels[result.rows] != UNKNOWN]
    folders = list(map(_NameChooser().choose, result.classes))
    choosers = [_NameChooser() for _ in folders]
    copied, missing = list[int](), list[int]()
    with explained(target, "write"), ExitStack() as on_failure:
        if not target.exists():
            target.mkdir()
            on_failure.callback(_remove_if_empty, target)
        with temporary_in(target) as scratch:
            scratch.mkdir()
            for number, row in enumerate(rows.tolist()):
                progress(number / len(rows))
                label = result.labels[row]
                folder = found_path(folders[label], scratch)
                found = _copy(result.pool, row, folder, choosers[label])
                (copied if found else missing).append(row)
            if missing and not copied:
                raise InputError(
                    f"None of the pictures was found; {_where(result.pool, missing[0])}. "
                    "If their folder has moved, put it back or point to it in the window."
                )
            for folder in list(scratch.iterdir()):
                folder.rename(target / folder.name)
        on_failure.pop_all()
    progress(1.0)
    warnings = []
    if missing:
        where = _where(result.pool, missing[0])
        warnings.append(f"{len(missing):,} of the pictures could not be read; {where}.")
    if unlabeled := len(result.rows) - len(rows):
        warnings.append(f"{unlabeled:,} of the pictures had no label, and so were not copied.")
    return np.array(copied, np.intp), tuple(warnings)


class _NameChooser:
    """Chooses names within one folder that every system allows and tells apart."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def choose(self, stem: str, suffix: str = "") -> str:
        stem = stem.encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore")
        stem = "_" * bool(_DEVICE.match(stem)) + _FORBIDDEN.sub("_", stem)
        suffix = suffix and "." + _FORBIDDEN.sub("_", suffix[1:20])
        name = first = stem + suffix
        while self._folded(name) in self._uses:
            self._uses[self._folded(first)] += 1
            name = f"{stem}-{self._uses[self._folded(first)]}{suffix}"
        self._uses[self._folded(name)] = 1
        return name

    @staticmethod
    def _folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).upper().casefold()


def _copy(pool: Pool, row: int, folder: Path, chooser: _NameChooser) -> bool:
    """False if the row's picture cannot be read."""
    assert pool.items is not None
    if pool.items.pictures is not None:
        from PIL import Image

        folder.mkdir(exist_ok=True)
        Image.fromarray(255 - pool.items.pictures[row]).save(folder / f"{row}.png")
        return True
    source = image_path(pool, row)
    if source is None or not (os.access(source, os.R_OK) and source.is_file()):
        return False
    folder.mkdir(exist_ok=True)
    stem = os.fsencode(source.stem).decode(errors="replace")
    shutil.copyfile(source, found_path(chooser.choose(stem, source.suffix), folder))
    return True


def _where(pool: Pool, row: int) -> str:
    path = image_path(pool, row)
    return f"row {row} names {path or 'no file'}"


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name.casefold() in _SYSTEM_FILES


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
