"""Saving, resuming and exporting a ``Session`` from a script."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from algui.errors import InputError
from algui.files.exports.labels import export_labels
from algui.files.work.session_file import SessionFile, check_same_pool
from algui.session.history import History
from algui.session.session import Session


@contextmanager
def open_session(path: str | Path, start: Session | None = None) -> Iterator[Session]:
    """Resume saved work, or begin to save a run, in a ``with`` block.

    Within the block, each change is on disk before its call returns. A call that cannot be saved
    raises, and changes nothing.

    Parameters
    ----------
    path : str or Path
        An ``.algui`` file. One from an earlier release is rewritten only when something changes.
    start : Session, optional
        The run to store if there is no such file. If there is, the saved run goes on with its own
        settings, and must be about the same rows.

    Yields
    ------
    Session
        The saved run, or ``start``. It stays usable after the block, but is no longer saved.

    Raises
    ------
    InputError
        If the file is missing, damaged, about other rows, or open for writing elsewhere. Later
        calls raise it if the disk is full or the file has been replaced. To keep the run then,
        pass it as ``start`` with a new path.

    Examples
    --------
    >>> with open_session("work.algui", Session(pool)) as session:  # doctest: +SKIP
    ...     session.answer(session.next_query(), True)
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


def write_labels(
    session: Session,
    path: str | Path,
    *,
    confidences: bool = False,
    classes: Iterable[int | str] | None = None,
    answered_only: bool = False,
) -> None:
    """Write the input's rows and columns with their labels, or sort its pictures by class.

    The column ``algui_label`` holds the name of the class, and ``algui_source`` says whether it was
    asked, inferred, predicted or simulated. ``algui_note`` and ``algui_by`` follow if answers have
    notes or people's names. The file appears whole or not at all.

    Parameters
    ----------
    session : Session
        The run. It need not be finished.
    path : str or Path
        A name that ends in .csv, .tsv, .xlsx, .jsonl or .parquet (which needs pyarrow). A new or
        empty folder, such as ``"sorted/"``, gets copies of the pictures in a folder for each class.
    confidences : bool, default False
        Add ``algui_confidence``, an estimate of the chance that each label is right.
    classes : list of str or int, optional
        Write only the rows of these classes, given by name or index.
    answered_only : bool, default False
        Write only the rows that were answered, and not by a simulation.

    Raises
    ------
    InputError
        If the path cannot be written or is the input, or if a class is unknown.

    Warns
    -----
    UserWarning
        If some answers were simulated, or some pictures could not be copied.

    Examples
    --------
    >>> write_labels(session, "bugs.csv", classes=["bug"])  # doctest: +SKIP
    """
    _check_session(session)
    exported = export_labels(
        session._history.state,
        path,
        confidences=confidences,
        classes=classes,
        answered_only=answered_only,
    )
    for warning in exported.warnings:
        warnings.warn(warning, stacklevel=2)


def _check_session(session: Session) -> None:
    if not isinstance(session, Session):
        raise InputError(f"A run is an algui.Session, not {type(session).__name__}.")
