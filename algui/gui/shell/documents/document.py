"""The file behind the open work."""

import threading
from contextlib import suppress
from pathlib import Path

from algui.errors import InputError
from algui.files.work.session_file import FileChangedError, SessionFile
from algui.gui.shell.documents.user_folder import Home
from algui.session.state import State


class Document:
    """Saves each state that a store is about to show. Any thread may use it.

    Unnamed work goes to an autosave from its first change on; with no ``home`` it goes nowhere.
    If it ends as it began, the autosave is deleted again. If its file is replaced or deleted,
    it is kept in a spare autosave until it can be saved again.
    """

    def __init__(self, state: State, home: Home | None, file: SessionFile | None = None) -> None:
        self._state, self._home, self._file = state, home, file
        self._lock = threading.Lock()
        self._closed = False
        self._spare: SessionFile | None = None
        self._untouched = None if file else state
        self.worth_keeping = file is not None
        self.failing = False
        """Whether the last attempt to save a change failed."""
        self.path = None if file is None or (home and home.holds(file.path)) else file.path
        """The name that the person gave it, if any."""

    def __call__(self, state: State) -> None:
        """Write a state durably, or raise."""
        with self._lock:
            # An autosave is not made for work that was only looked at.
            if self._closed or state is self._state or (not self._file and state == self._state):
                return
            try:
                self._write(state)
            except InputError as error:
                self.failing = True
                if isinstance(error, FileChangedError) and self._keep_spare():
                    raise InputError(
                        f"Cannot save {error.path.name}: {error.cause}. The last change was not "
                        "made. Everything before it is kept as unnamed work."
                    ) from error
                raise InputError(f"{error} The last change was not made.") from error
            self._drop_spare()
            self._state, self.failing = state, False
            self.worth_keeping = self.path is not None or state != self._untouched

    @property
    def saved_at(self) -> Path | None:
        """The file that holds the work, named or not."""
        return self._file.path if self._file else None

    def is_at(self, path: Path) -> bool:
        return self._file is not None and self._file.path == path.resolve()

    def prepare(self) -> None:
        """Write the autosave ahead of the first change, which would otherwise wait for it."""
        with self._lock, suppress(InputError):  # The first change will tell of it.
            if not self._closed:
                self._write(self._state)

    def save_as(self, path: Path) -> None:
        """Go on in another file. If that fails, the present one stays in use."""
        with self._lock:
            if self._closed:
                raise InputError(f"{path} was not saved, because other work has been opened.")
            old = self._file
            if old and self.is_at(path):
                old.close()  # It may have been deleted or replaced, so it is written afresh.
            self._file = SessionFile.create(path, self._state, overwrite=True)
            self._drop_spare()
            if old and old.path != self._file.path:
                _close(old, delete=self.path is None)
            self.path, self.worth_keeping, self.failing = self._file.path, True, False

    def close(self) -> None:
        with self._lock:
            if self._file and not self._closed:
                _close(self._file, delete=not self.worth_keeping)
            if self._spare:
                self._spare.close()
            self._closed = True

    def _keep_spare(self) -> bool:
        if self._home and not self._spare:
            name = self.path.name if self.path else self._state.pool.about.name
            with suppress(InputError):
                self._spare = SessionFile.create(self._home.new_autosave(name), self._state)
        return self._spare is not None

    def _drop_spare(self) -> None:
        if self._spare:
            _close(self._spare, delete=True)
            self._spare = None

    def _write(self, state: State) -> None:
        if self._file:
            self._file.save(state)
        elif self._home:
            self._file = SessionFile.create(self._home.new_autosave(state.pool.about.name), state)


def _close(file: SessionFile, *, delete: bool) -> None:
    file.close()
    if delete:
        with suppress(OSError):
            file.path.unlink()
