"""What algui keeps for a user between runs: preferences, recent files and unnamed work."""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import quote, unquote, unquote_to_bytes

from PySide6.QtCore import QSettings, QStandardPaths

from algui.files.atomic import explained
from algui.files.work.session_file import SUFFIX, in_use, is_session_file

MOST_RECENT = 10
_MOST_FINISHED = 200
_NAME_BYTES = 60


@dataclass(frozen=True)
class EarlierWork:
    """Work on disk. The name of an autosave tells its pool, so that a list of them reads none."""

    path: Path
    time: float
    finished: bool
    """Whether nothing was left to ask when a window last showed it."""
    named: bool = False

    @property
    def title(self) -> str:
        if self.named:
            return self.path.name
        return unquote(self.path.stem.partition("-")[2], errors="ignore") or "Untitled"

    @property
    def when(self) -> str:
        return f"{datetime.fromtimestamp(self.time):%d %b %Y, %H:%M}"

    def __str__(self) -> str:
        return f"{self.title}, {self.when}"

    def is_of(self, name: str) -> bool:
        """Whether its pool has this name."""
        return self.path.stem.partition("-")[2] == _spelled(name)


class Home:
    """The user's own folders. Nothing is made in them until there is something to keep."""

    def __init__(self) -> None:
        places = QStandardPaths.StandardLocation
        config, data = (
            Path(QStandardPaths.writableLocation(place), "algui")
            for place in (places.GenericConfigLocation, places.GenericDataLocation)
        )
        self.preferences = QSettings(str(config / "window.ini"), QSettings.Format.IniFormat)
        self.autosave_folder = data / "autosave"

    def recent(self) -> list[Path]:
        """The files opened or saved last that still exist, the latest first."""
        return self._paths("recent")

    def note_recent(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent()]))
        self._keep_paths("recent", paths[:MOST_RECENT])

    def note_finished(self, path: Path, finished: bool) -> None:
        """Remember whether saved work has anything left to ask."""
        others = [other for other in self._paths("finished") if other != path]
        self._keep_paths("finished", [path] * finished + others[:_MOST_FINISHED])

    def earlier_work(self) -> list[EarlierWork]:
        """Recent and unnamed work that no window has open: unfinished first, then the latest."""
        named = (path for path in self.recent() if is_session_file(path))
        found = self._described(named, named=True) + self.autosaves()
        return sorted(found, key=lambda work: (work.finished, -work.time))

    def new_autosave(self, name: str) -> Path:
        """A free path for unnamed work on a pool of this name. Any thread may ask."""
        with explained(self.autosave_folder, "autosave in"):
            self.autosave_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.autosave_folder / f"{secrets.token_hex(4)}-{_spelled(name)}{SUFFIX}"

    def autosaves(self) -> list[EarlierWork]:
        """The unnamed work that no window has open, the latest first."""
        paths = self.autosave_folder.glob(f"[0-9a-f]*{SUFFIX}")
        return sorted(self._described(paths, named=False), key=lambda work: -work.time)

    def holds(self, path: Path) -> bool:
        """Whether a file is one of the autosaves."""
        return path.resolve().parent == self.autosave_folder.resolve()

    def _described(self, paths: Iterable[Path], *, named: bool) -> list[EarlierWork]:
        finished = self._paths("finished")
        free = (path for path in paths if not in_use(path))
        return [EarlierWork(p, _modified(p), p.resolve() in finished, named) for p in free]

    def _paths(self, key: str) -> list[Path]:
        self.preferences.sync()
        names = str(self.preferences.value(key, "")).split()
        paths = (Path(os.fsdecode(unquote_to_bytes(name))) for name in names)
        return [path for path in paths if _modified(path)]

    def _keep_paths(self, key: str, paths: list[Path]) -> None:
        self.preferences.setValue(key, " ".join(quote(bytes(path)) for path in paths))
        self.preferences.sync()


def _spelled(name: str) -> str:
    return quote(name.encode(errors="replace")[:_NAME_BYTES], safe=" ")


def _modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0
