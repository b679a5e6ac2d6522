"""The Examples menu, and the dialog for an example's parameters."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from algui.gui.core.entries import Action, Host
from algui.gui.kit.fields import form, number_field
from algui.gui.kit.widgets import button, hbox, label, vbox
from algui.gui.shell.documents.documents import Documents
from algui.lab.examples import EXAMPLES, Example, Group

_ORDER = (Group.DATA, Group.GENERATORS, Group.PAPER, Group.GALLERY)


class ExampleDialog(QDialog):
    """Asks for the parameters, which start at their defaults."""

    def __init__(self, example: Example, parent: QWidget) -> None:
        super().__init__(parent)
        self.fields = {parameter.name: number_field(parameter) for parameter in example.parameters}
        confirm = button("Open", self.accept, "primary")
        confirm.setDefault(True)
        about = label(example.description, "muted", wrap=True)
        words = vbox(label(example.title, "title"), about, gap=4)
        buttons = hbox(None, button("Cancel", self.reject), confirm)
        self.setLayout(vbox(words, form(*self.fields.values()), buttons, margin=18, gap=16))
        self.setWindowTitle("Example")
        self.setMinimumWidth(420)
        next(iter(self.fields.values())).selectAll()

    def values(self) -> dict[str, float]:
        for field in self.fields.values():
            field.interpretText()
        return {name: field.value() for name, field in self.fields.items()}


def example_actions(documents: Documents) -> tuple[Action, ...]:
    return tuple(
        Action(
            f"example.{example.name}",
            example.title + "…" * bool(example.parameters),
            partial(_open, documents, example),
            f"Examples/{example.group}" if example.group in _ORDER[2:] else "Examples",
            min(2, _ORDER.index(example.group)),
            tip=example.description,
        )
        for example in EXAMPLES.values()
    )


def _open(documents: Documents, example: Example, host: Host) -> None:
    if not example.parameters:
        documents.start(example.pool)
        return
    dialog = ExampleDialog(example, host.window())
    dialog.accepted.connect(lambda: documents.start(partial(example.pool, **dialog.values())))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
