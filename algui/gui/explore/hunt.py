"""The panel that runs a hunt, and shows its best pool as it goes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.explore.objective_field import ObjectiveField
from algui.gui.explore.sketch import Sketch
from algui.gui.kit.fields import (
    Column,
    choice_field,
    form,
    number_field,
    progress_bar,
)
from algui.gui.kit.widgets import GAP, button, hbox, label, set_role, vbox
from algui.lab.hunt import MIN_POINTS, SECONDS, Find, hunt
from algui.lab.parameters import Parameter
from algui.pools.pool import Pool
from algui.session.state import State
from algui.spaces.build import PRIORS
from algui.views.wording import counted
from algui.workers import reporting

_UNITS = ("seconds", "steps")
_ORIGINS = (
    ("random", "Random", "Each climb starts afresh"),
    ("open", "The open pool", "Move the points that are on the canvas"),
    (
        "grow",
        "The open pool + 1 point",
        "Add a point to those on the canvas, and then move them all",
    ),
)
_INVITATION = "Finds pools on which greedy does badly."


class HuntPanel(QWidget):
    """The Hunt tab. A hunt goes on while other tabs show, and stopping it keeps its best pool."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.best: Find | None = None
        self.job = Job(self)
        self._meaning = ""
        self.objective = ObjectiveField(store)
        self.origin = choice_field("Start from", _ORIGINS)
        self.prior = choice_field("Prior", ((name, name.title(), "") for name in PRIORS))
        self.points = number_field(Parameter("points", "Points", 8, MIN_POINTS, 8))
        self.points.setSuffix(" points")
        self.length = number_field(Parameter("length", "Run for", int(SECONDS), 1, 10**7))
        self.unit = choice_field("Unit", ((unit, unit, "Steps repeat exactly") for unit in _UNITS))
        self.seed = number_field(Parameter("seed", "Seed", 0, 0, 10**6))
        self.start = button("Hunt", self._toggle, "primary", "Search for a hard pool, on all cores")
        self.open = button("Open", self._open, tip="Put the best pool on the canvas")
        self.grow = button(
            "Grow", self._grow, tip="Hunt on from the best pool, with one more point"
        )
        self.sketch = Sketch(store, "The hunt's best pool")
        self.value = label("", "figure")
        self.note = label(_INVITATION, "caption", wrap=True)
        self.bar = progress_bar(self.job, "Progress of the hunt")
        self._lay_out()
        self.objective.currentIndexChanged.connect(self._limit_points)
        self.origin.currentIndexChanged.connect(self._limit_points)
        self.job.reported.connect(self._show)
        self.job.done.connect(self._show)
        self.job.failed.connect(store.warn)
        self.job.running_changed.connect(self._switch)
        self._limit_points()
        self._switch(False)

    def _lay_out(self) -> None:
        fields = form(self.objective, self.prior, self.seed)
        fields.insertRow(1, "Start from", hbox(self.origin, self.points, gap=4))
        fields.addRow("Run for", hbox(self.length, self.unit, gap=4))
        self._settings = Column(vbox(fields, None))
        best = hbox(self.sketch, vbox(self.value, self.note, None, self.bar, gap=6))
        layout = hbox(
            self._settings, vbox(best, hbox(self.start, self.grow, self.open), gap=6), margin=GAP
        )
        for row, stretches in ((best, (1, 1)), (layout, (3, 4))):
            for place, stretch in enumerate(stretches):
                row.setStretch(place, stretch)
        self.setLayout(layout)

    def _limit_points(self) -> None:
        self.points.setMaximum(self.objective.chosen.max_points)
        self.points.setVisible(self.origin.currentData() == "random")
        self.points.setToolTip(f"{MIN_POINTS} to {self.points.maximum():.0f}")

    def _toggle(self) -> None:
        if self.job.running:
            self.job.cancel()
            return
        self.points.interpretText()
        origin, pool = self.origin.currentData(), self.store.state.pool
        if origin == "random":
            self._hunt(int(self.points.value()), None)
        else:
            self._hunt(len(pool.points) + (origin == "grow"), pool)

    def _grow(self) -> None:
        if self.best is not None:
            self._hunt(len(self.best.points) + 1, self.best.pool)

    def _hunt(self, points: int, start: Pool | None) -> None:
        for field in (self.length, self.seed):
            field.interpretText()
        objective = self.objective.chosen
        self._meaning = objective.meaning
        options = {
            "points": points,
            "start": start,
            "objective": objective.function or objective.name,
            "prior": self.prior.currentData(),
            "seed": int(self.seed.value()),
            self.unit.currentData(): int(self.length.value()),
        }
        self.note.setText("Starting the workers…" if self.best is None else "The last hunt's best.")
        self.job.start(partial(reporting, partial(hunt, **options), "on_best"))

    def _switch(self, running: bool) -> None:
        self.start.setText("Stop" if running else "Hunt")
        set_role(self.start, "" if running else "primary")
        self._settings.setEnabled(not running)
        self.open.setEnabled(self.best is not None)
        self.grow.setEnabled(self.best is not None and not running)
        if not running and self.best is None:
            self.note.setText(_INVITATION)

    def _show(self, find: Find) -> None:
        self.best = find
        self.sketch.show_pool(find.pool)
        self.value.setText(f"{float(find.value):.5g}")
        size, tried = counted(len(find.points), "point"), counted(find.steps, "pool")
        self.note.setText(f"{self._meaning}: {find.text}\n{size}, after {tried}")
        self.grow.setEnabled(not self.job.running)
        self.open.setEnabled(True)

    def _open(self) -> None:
        if self.best is not None:
            self.store.load(State(self.best.pool))
