"""Saving, resuming and exporting a ``Session`` from a script."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from algui.errors import InputError
from algui.files.exports.labels import export_labels
from algui.files.work.session_file import SessionFile, check_same_pool
from algui.session.history import History
from algui.session.session import Session


@contextmanager
def open_session(path: str | Path, start: Session | None = None) -> Iterator[Session]:
    """Resume the run in an ``.algui`` file, or store ``start`` there if there is no such file.

    Within the ``with`` block, each change is on disk before its call returns. A resumed run keeps
    its own settings, and must be about the same rows as ``start``.
    """
    if start is not None:
        _check_session(start)
    if start is None or Path(path).exists():
        file = SessionFile.open(path)
        session = Session._of(History(file.state))
    else:
        file, session = SessionFile.create(path, start._history.state), start
    with file:
        if start is not None:
            check_same_pool(session.pool, start.pool, path)
        session._history.listeners.append(file.save)
        try:
            yield session
        finally:
            session._history.listeners.remove(file.save)


def write_labels(session: Session, path: str | Path, *, confidences: bool = False) -> None:
    """Write every input row and column, with ``algui_label`` and ``algui_source``, as CSV or xlsx.

    ``confidences`` adds the column ``algui_confidence``.
    """
    _check_session(session)
    export_labels(session._history.state, path, confidences=confidences)


def _check_session(session: Session) -> None:
    if not isinstance(session, Session):
        raise InputError(f"A run is an algui.Session, not {type(session).__name__}.")
