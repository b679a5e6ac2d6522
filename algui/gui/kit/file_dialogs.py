"""Dialogs that ask for a file, and call back with it."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from algui.gui.kit.icons import icon

Then = Callable[[Path], object]

_ARROWS = {"backButton": "back", "forwardButton": "forward", "toParentButton": "chevron-up"}


def ask_source(
    parent: QWidget, title: str, folder: Path, kind: str, suffixes: Iterable[str], then: Then
) -> None:
    """Ask for a file to read."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    dialog = _dialog(parent, title, folder, [f"{kind} ({patterns})", "All files (*)"], then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_folder(parent: QWidget, title: str, start: Path, then: Then) -> None:
    """Ask for a folder."""
    dialog = _dialog(parent, title, start, [], then)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_target(parent: QWidget, title: str, stem: Path, kinds: dict[str, str], then: Then) -> None:
    """Ask for a file to write. ``kinds`` has a description for each suffix, the usual one first."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    usual = next(iter(kinds))
    dialog = _dialog(parent, title, stem.absolute().parent, filters, then)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(usual)
    dialog.selectFile(stem.name + usual)
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(filters[name]))
    dialog.open()


def _dialog(
    parent: QWidget, title: str, folder: Path, filters: Iterable[str], then: Then
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder), ";;".join(filters))
    dialog.resize(780, 500)
    # Where the system has no dialog, Qt's own has black arrows, which the dark theme would hide.
    for name, arrow in _ARROWS.items():
        if button := dialog.findChild(QToolButton, name):
            button.setIcon(icon(arrow, dialog.palette().text().color().name()))
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.finished.connect(dialog.deleteLater)
    return dialog
