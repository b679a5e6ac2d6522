"""The dialog for typing a point's exact coordinates."""

import math

import numpy as np
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from algui.arrays import Floats
from algui.errors import InputError
from algui.gui.canvas.gestures import rows_at
from algui.gui.core.store import Store
from algui.gui.kit.widgets import MARGIN, button, hbox, label, set_role, vbox
from algui.pools.pool import Shape
from algui.session import pool_edits
from algui.session.shapes import place, shape_of
from algui.session.state import State
from algui.views.wording import row_name


class CoordinatesDialog(QDialog):
    """Moves the selected point, or adds points one after another until it is closed."""

    def __init__(self, store: Store, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._store, self._row = store, store.view.selected.value
        pool, adding = store.state.pool, self._row is None
        self.setWindowTitle(
            "Add points" if self._row is None else f"Move {row_name(pool, self._row)}"
        )
        form = QFormLayout()
        self.fields: dict[int, QLineEdit] = {}
        for column, name in enumerate(pool.columns[: 1 if shape_of(pool) is Shape.LINE else None]):
            text = "" if self._row is None else repr(float(pool.coordinates[self._row, column]))
            self.fields[column] = QLineEdit(text.removesuffix(".0"))
            self.fields[column].setAccessibleName(name)
            form.addRow(label(name), self.fields[column])
        circle = shape_of(pool) is Shape.CIRCLE
        hint = (
            "It lands on the nearest free spot of the circle." if circle else "Decimals are exact."
        )
        self.note = label(hint, "muted", wrap=True)
        confirm = button("Add" if adding else "Move", self._confirm, "primary")
        confirm.setDefault(True)
        buttons = hbox(None, button("Close" if adding else "Cancel", self.reject), confirm)
        self.setLayout(vbox(form, self.note, buttons, margin=MARGIN + 4, gap=MARGIN))
        self.setMinimumWidth(store.view.theme.value.px(340))
        self.fields[0].selectAll()

    def _confirm(self) -> None:
        try:
            position = place(self._store.state.pool, self._typed(), moving=self._row)
        except InputError as error:
            self._tell(str(error), "danger")
            return
        if not self._store.apply(lambda state: self._placed(state, position)):
            self.reject()
        elif self._row is not None:
            self.accept()
        else:
            self._tell(f"Added ({', '.join(f'{value:.15g}' for value in position)}).", "muted")
            for field in self.fields.values():
                field.clear()
            self.fields[0].setFocus()

    def _placed(self, state: State, position: Floats) -> State:
        if self._row is None:
            return pool_edits.add_rows(state, [position])
        rows = rows_at(state.pool, [state.pool.point_of_row[self._row]])
        return pool_edits.move_rows(state, rows, [position] * len(rows))

    def _typed(self) -> Floats:
        values = []
        for field in self.fields.values():
            try:
                values.append(float(field.text().replace("−", "-")))
            except ValueError:
                values.append(math.nan)
            if not math.isfinite(values[-1]):
                field.setFocus()
                field.selectAll()
                raise InputError(
                    f"{field.accessibleName()} must be a finite number such as -2.5 or 1e-3, "
                    f"not “{field.text()}”."
                )
        return np.array(values)

    def _tell(self, text: str, role: str) -> None:
        self.note.setText(text)
        set_role(self.note, role)
