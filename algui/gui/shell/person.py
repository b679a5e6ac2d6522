"""The name that is recorded with a person's answers."""

import getpass
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from algui.gui.core.entries import Host

_MOST_CHARACTERS = 80


def login_name() -> str:
    """The name to use until the person gives another; empty if the system has none."""
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""


def ask_name(host: Host) -> None:
    person, dialog = host.store.view.person, QInputDialog(host.window())
    dialog.setWindowTitle("Your name")
    dialog.setLabelText("The name to record with your answers from now on")
    dialog.setTextValue(person.value)
    dialog.textValueSelected.connect(lambda name: person.set(name.strip()[:_MOST_CHARACTERS]))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
