"""The dialog that chooses which rows to export."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QWidget

from algui.gui.kit.widgets import button, frame, hbox, label, vbox
from algui.session.answer import Origin
from algui.session.state import State
from algui.views.verdict import class_sizes
from algui.views.wording import counted

_Check = Qt.CheckState


class PartDialog(QDialog):
    """Asks which rows to export. Every class starts ticked."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self._names, self._state = state.classes, state
        self.classes = QListWidget()
        self.classes.setAccessibleName("Classes to export")
        self.classes.setSpacing(2)
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for _ in self._names:
            QListWidgetItem(self.classes).setCheckState(_Check.Checked)
        self.answered_only = QCheckBox("Only the rows that a person answered")
        self.answered_only.toggled.connect(self._show_sizes)
        self._show_sizes()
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

    def _show_sizes(self) -> None:
        sizes = list(class_sizes(self._state))
        if self.answered_only.isChecked():
            given = self._state.answers + self._state.spot_checks
            counts = Counter(a.label for a in given if a.origin is not Origin.SIMULATION)
            sizes = [counts[place] for place in range(len(sizes))]
        for place, (name, size) in enumerate(zip(self._names, sizes, strict=True)):
            self.classes.item(place).setText(f"{name} ({counted(size, 'row')})")

    def _tick(self, tick: Qt.CheckState) -> None:
        for place in range(self.classes.count()):
            self.classes.item(place).setCheckState(tick)
