"""What algui keeps for a user between runs: preferences, recent files and unnamed work."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import quote, unquote

from PySide6.QtCore import QSettings, QStandardPaths

from algui.files.atomic import explained
from algui.files.work.session_file import SUFFIX, in_use

MOST_RECENT = 10
_NAME_BYTES = 60


@dataclass(frozen=True)
class Autosave:
    """Unnamed work on disk. Its file's name tells the pool, so that a list of them reads none."""

    path: Path
    time: float

    def __str__(self) -> str:
        name = unquote(self.path.stem.partition("-")[2], errors="ignore") or "Untitled"
        return f"{name}, {datetime.fromtimestamp(self.time):%d %b %Y, %H:%M}"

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
        self.preferences.sync()
        names = str(self.preferences.value("recent", "")).split()
        paths = (Path(unquote(name, errors="surrogateescape")) for name in names)
        return [path for path in paths if _modified(path)]

    def note_recent(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent()]))[:MOST_RECENT]
        self.preferences.setValue("recent", " ".join(quote(bytes(path)) for path in paths))
        self.preferences.sync()

    def new_autosave(self, name: str) -> Path:
        """A free path for unnamed work on a pool of this name. Any thread may ask."""
        with explained(self.autosave_folder, "autosave in"):
            self.autosave_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.autosave_folder / f"{secrets.token_hex(4)}-{_spelled(name)}{SUFFIX}"

    def autosaves(self) -> list[Autosave]:
        """The unnamed work that no window has open, the latest first."""
        paths = self.autosave_folder.glob(f"[0-9a-f]*{SUFFIX}")
        found = [Autosave(path, _modified(path)) for path in paths if not in_use(path)]
        return sorted(found, key=lambda autosave: -autosave.time)

    def holds(self, path: Path) -> bool:
        """Whether a file is one of the autosaves."""
        return path.resolve().parent == self.autosave_folder.resolve()


def _spelled(name: str) -> str:
    return quote(name.encode(errors="replace")[:_NAME_BYTES], safe=" ")


def _modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0
