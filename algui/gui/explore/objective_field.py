"""The choice among the built-in objectives and those of the user's plugin."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from algui.gui.core.store import Store
from algui.gui.kit.widgets import plain_tip
from algui.lab.objectives import OBJECTIVES, Objective, objective_of


class ObjectiveField(QComboBox):
    """A drop-down list of objectives. ``currentData`` is the chosen one's name."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Objective")
        self._plugin = store.view.plugin
        self._objectives: dict[str, Objective] = {}
        self._plugin.changed.connect(self._add_objectives)
        self._add_objectives()

    @property
    def chosen(self) -> Objective:
        return self._objectives[self.currentData()]

    def _add_objectives(self) -> None:
        own = map(objective_of, self._plugin.value.objectives.values())
        for objective in (*OBJECTIVES.values(), *own):
            if objective.name not in self._objectives:
                self._objectives[objective.name] = objective
                self.addItem(objective.title, objective.name)
                tip = plain_tip(objective.meaning)
                self.setItemData(self.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)
