"""Keeps the canvas's heat map in step with the selected point."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from algui.arrays import Floats
from algui.errors import InputError
from algui.geometry.regions import Box
from algui.gui.core.applies import is_smooth
from algui.gui.core.jobs import Job
from algui.gui.core.layers import HeatMap
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.lab.heat import check_heat_map, heat_map
from algui.lab.objectives import Objective
from algui.pools.pool import Pool
from algui.session.settings import Settings
from algui.views.wording import row_name
from algui.workers import in_process, reporting

_REST_MS = 200


@dataclass(frozen=True)
class _Subject:
    """What a heat map depends on. Where its own row stands is no part of that."""

    others: bytes
    row: int
    settings: Settings
    objective: Objective
    pool: Pool = field(compare=False)


class HeatMapper(QObject):
    """Computes the heat map, and clears it on any change but a drag of its own point."""

    changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.note = ""
        self.job = Job(self)
        self._store, self._layers = store, store.view.layers
        self._objective: Objective | None = None
        self._subject: _Subject | None = None
        self._box: Box | None = None
        self._rest = QTimer(self)
        self._rest.setSingleShot(True)
        self._rest.setInterval(_REST_MS)
        self._rest.timeout.connect(self._start)
        self.job.reported.connect(self._show)
        self.job.done.connect(self._show)
        self.job.failed.connect(self._tell)
        self.job.running_changed.connect(self.changed)
        for signal in (store.changed, store.view.selected.changed, store.view.workspace.changed):
            signal.connect(self._update)
        self._layers.visible_box.changed.connect(self._rest.start)

    def set_objective(self, objective: Objective | None) -> None:
        """Map this objective; nothing if None."""
        self._objective = objective
        self._update()

    def _update(self) -> None:
        try:
            subject, note = self._wanted(), ""
        except InputError as error:
            subject, note = None, str(error)
        if subject != self._subject:
            self._subject, self._box = subject, None
            self.job.cancel()
            self._layers.heat.set(None)
            self._rest.start()
        if subject is not None:
            note = f"Drag {row_name(subject.pool, subject.row)} towards yellow."
        self._tell(note)

    def _wanted(self) -> _Subject | None:
        state, row, objective = self._store.state, self._store.view.selected.value, self._objective
        if objective is None or self._store.view.workspace.value is not Workspace.EXPLORE:
            return None
        if is_smooth(state):
            return None
        check_heat_map(state.pool, state.settings, objective)
        if row is None:
            raise InputError("Click a point for its map.")
        others = np.delete(state.pool.coordinates, row, axis=0).tobytes()
        return _Subject(others, row, state.settings, objective, state.pool)

    def _start(self) -> None:
        subject, box = self._subject, self._layers.visible_box.value
        if subject is None or box is None or box == self._box:
            return
        self._box, pool = box, subject.pool.replace(items=None)
        work = partial(heat_map, pool, subject.settings, subject.row, subject.objective, box)
        self.job.start(in_process(partial(reporting, work, "show")))

    def _show(self, values: Floats) -> None:
        if self._subject is not None and self._box is not None:
            subject = self._subject
            title = f"{subject.objective.title}, moving {row_name(subject.pool, subject.row)}"
            title += " (rough)" if self.job.running else ""
            self._layers.heat.set(HeatMap(values, self._box, title))

    def _tell(self, note: str) -> None:
        self.note = note
        self.changed.emit()
