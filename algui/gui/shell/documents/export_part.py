"""The dialog that chooses which rows to export."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QWidget

from algui.gui.kit.widgets import button, frame, hbox, label, vbox
from algui.session.state import State
from algui.views.verdict import tally

_Check = Qt.CheckState


class PartDialog(QDialog):
    """Every class starts ticked."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self._names = state.classes
        self.classes = QListWidget()
        self.classes.setAccessibleName("Classes to export")
        self.classes.setSpacing(2)
        for text in tally(state):
            QListWidgetItem(text, self.classes).setCheckState(_Check.Checked)
        self.answered_only = QCheckBox("Only the rows that a person answered")
        self.confirm = button("Export…", self.accept, "primary")
        self.confirm.setDefault(True)
        self.classes.itemChanged.connect(lambda: self.confirm.setEnabled(bool(self.chosen())))
        heading = hbox(
            label("Export these classes", "heading"),
            None,
            button("All", lambda: self._tick(_Check.Checked), "quiet"),
            button("None", lambda: self._tick(_Check.Unchecked), "quiet"),
            gap=0,
        )
        buttons = hbox(None, button("Cancel", self.reject), self.confirm)
        ticks = frame("card", vbox(self.classes, margin=6))
        self.setLayout(vbox(heading, ticks, self.answered_only, buttons, margin=18, gap=10))
        self.setWindowTitle("Export a part")
        self.resize(420, 380)

    def chosen(self) -> list[str]:
        """The names of the ticked classes."""
        ticks = (self.classes.item(place).checkState() for place in range(len(self._names)))
        return [
            name for name, tick in zip(self._names, ticks, strict=True) if tick is _Check.Checked
        ]

    def _tick(self, tick: Qt.CheckState) -> None:
        for place in range(self.classes.count()):
            self.classes.item(place).setCheckState(tick)
