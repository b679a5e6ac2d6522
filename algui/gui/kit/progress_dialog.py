"""Work on files, with a progress dialog if it takes long."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QProgressDialog, QWidget

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.kit.time_left import TimeLeft
from algui.workers import Work

_SHOW_AFTER_MS = 400


def run_with_progress(
    store: Store, parent: QWidget, title: str, work: Work, then: Callable[[Any], object]
) -> None:
    """Call ``then`` with the result, unless the work is cancelled. A failure is shown."""
    dialog = QProgressDialog(title, "Cancel", 0, 0, parent)
    dialog.setWindowTitle("algui")
    dialog.setAutoReset(False)
    dialog.setMinimumDuration(_SHOW_AFTER_MS)
    dialog.setValue(0)
    time_left = TimeLeft()

    def advance(done: float) -> None:
        dialog.setLabelText(f"{title}\n{time_left.words(done)}")
        dialog.setMaximum(100)
        dialog.setValue(round(100 * done))

    job = Job(dialog)
    job.progressed.connect(advance)
    job.done.connect(then)
    job.failed.connect(store.warn)
    dialog.canceled.connect(job.cancel)
    job.start(work)
    job.running_changed.connect(dialog.reset)
    job.running_changed.connect(dialog.deleteLater)
    job.wait(store.patience)


def write_in_background(store: Store, parent: QWidget, path: Path, work: Work) -> None:
    """Do work that writes a file, and then say how it went."""
    run_with_progress(store, parent, "Writing…", work, lambda _: store.say(f"Saved {path}"))
