"""The panel that races strategies on the same hidden targets."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from algui.arrays import Floats
from algui.gui.core.applies import is_smooth
from algui.gui.core.entries import Panel, Place
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.fields import Column, choice_field, form, number_field, progress_bar
from algui.gui.kit.widgets import GAP, View, button, hbox, label, set_role, vbox
from algui.gui.teach.race_chart import Chart, Curve
from algui.lab.parameters import Parameter
from algui.lab.race import (
    FEW_LABELINGS,
    MAX_TARGETS,
    ORACLE_RUNS,
    TARGETS,
    Lane,
    Race,
    growth,
    has_true_classes,
    usual_strategies,
)
from algui.search.strategies import STRATEGIES
from algui.session import edits
from algui.session.state import State
from algui.views.wording import counted
from algui.workers import in_process, reporting

_AT_FIRST = ("greedy", "random", "margin", "committee")
_PLOTS = (
    ("left", "Labelings left", "Per answer, as a geometric mean over the targets"),
    ("errors", "Errors", "The rows that the best guess gets wrong, per answer"),
    ("growth", "As the pool grows", "The answers needed on random parts of the pool"),
)
_INVITATION = "Each strategy meets the same targets, drawn from the prior."
_COLUMN_INVITATION = "Each strategy starts with no answers, and the known labels answer it."
_NEEDS_COLUMN = "A race needs the true classes. Open a table that has a column of them."


class RacePanel(View):
    """The Race tab. Its result stays until the pool or the settings change."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.races: tuple[Race, ...] = ()
        """From the smallest part that has been raced so far, up to the whole pool."""
        self.job = Job(self)
        self._subject: State | None = None
        self._problem = ""
        self._menu = menu = QMenu(self)
        self.entrants: dict[str, QAction] = {}
        self._add_entrants()
        store.view.plugin.changed.connect(self._add_entrants)
        strategies = QPushButton("Strategies")
        strategies.setMenu(menu)
        self.targets = number_field(Parameter("targets", "Targets", 0, 0, MAX_TARGETS))
        self.targets.setSpecialValueText("auto")
        self.targets.setToolTip(
            f"Auto: each of up to {FEW_LABELINGS} equally likely labelings, or else {TARGETS} "
            f"draws. Under the smooth class, {ORACLE_RUNS} seeds"
        )
        self.start = button("Race", self._toggle, "primary")
        self.bar = progress_bar(self.job, "Progress of the race")
        self.plot = choice_field("Plot", _PLOTS)
        self.chart = Chart(store, "Race")
        self.note = label(role="caption", wrap=True)
        controls = hbox(strategies, self.start), form(self.targets), self.plot, self.bar
        layout = hbox(Column(vbox(*controls, self.note, None, gap=4)), self.chart, margin=GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.job.reported.connect(self._arrive)
        self.job.done.connect(self._arrive)
        self.job.failed.connect(self._refuse)
        self.watch(self.job.running_changed, self.plot.currentIndexChanged)

    def _add_entrants(self) -> None:
        for name in (*STRATEGIES, *self.store.view.plugin.value.strategies):
            if name not in self.entrants:
                entrant = self.entrants[name] = self._menu.addAction(name)
                entrant.setCheckable(True)
                entrant.setChecked(name in _AT_FIRST or name not in STRATEGIES)

    def refresh(self) -> None:
        if self._subject is not None and self._subject != edits.restart(self.store.state):
            self._subject, self.races, self._problem = None, (), ""
            self.job.cancel()
        running = self.job.running
        state, smooth = self.store.state, is_smooth(self.store.state)
        ready = len(state.pool.points) > 0 and (not smooth or has_true_classes(state.pool))
        self.start.setEnabled(ready or running)
        self.plot.setVisible(not smooth)
        for name in STRATEGIES:
            self.entrants[name].setVisible(name in usual_strategies(state))
        self.start.setText("Stop" if running else "Race")
        set_role(self.start, "" if running else "primary")
        self.chart.setAccessibleName(f"Race: {self.plot.currentText().lower()}")
        set_role(self.note, "danger" if self._problem else "caption")
        if self.races and self.races[-1].lanes:
            remark = self._draw(self.races[-1])
        elif smooth:
            self.chart.show_errors([])
            remark = "Racing…" if running else _COLUMN_INVITATION if ready else _NEEDS_COLUMN
        else:
            self.chart.show_labelings([], state.root.size or 1)
            remark = "Racing…" if running else _INVITATION
        left_out = self.races[-1].left_out if self.races else {}
        reasons = "".join(f" Left out {name}: {reason}" for name, reason in left_out.items())
        self.note.setText(self._problem or remark + reasons)

    def _draw(self, whole: Race) -> str:
        """Plot the races, and return a caption."""
        plot, targets = str(self.plot.currentData()), counted(whole.targets, "drawn target")
        if is_smooth(self.store.state):
            return self._draw_smooth(whole)
        if plot == "growth":
            races = self.races
            self.chart.show_growth(self._growth_curves(races), [race.points for race in races])
            if len(races) == 1 and not self.job.running:
                return "Only the whole pool has been raced."
            return "Means on random parts of the pool."
        means = f"Mean answers ± standard error, over {targets}."
        if not whole.drawn:
            means = f"Mean answers over all {counted(whole.targets, 'labeling')}."
        if plot == "left" and whole.labelings and whole.lanes[0].left is not None:
            curves = [self._curve(whole, x, x.left) for x in whole.lanes if x.left is not None]
            self.chart.show_labelings(curves, whole.labelings)
            return means + " The larger counts are estimates." * (not whole.exact)
        self.chart.show_errors([self._curve(whole, lane, lane.errors) for lane in whole.lanes])
        return means + " The labelings are not counted here, so these are errors." * (
            plot == "left"
        )

    def _draw_smooth(self, race: Race) -> str:
        """There are no labelings to count. With a budget, only the errors tell lanes apart."""
        curves, seeds = [], counted(race.targets, "seed")
        budgeted = self.store.state.settings.budget is not None
        for lane in race:
            curve = self._curve(race, lane, lane.errors)
            wrong = f"{lane.strategy} {lane.errors[-1]:.1f}"
            curves.append(replace(curve, name=wrong) if budgeted else curve)
        self.chart.show_errors(curves)
        return f"Mean {'wrong rows at the end' if budgeted else 'answers'}, over {seeds}."

    def _toggle(self) -> None:
        if self.job.running:
            self.job.cancel()
            return
        self.targets.interpretText()
        state = self._subject = edits.restart(self.store.state)
        self.races, self._problem = (), ""
        own = self.store.view.plugin.value.strategies
        ticked = [name for name, e in self.entrants.items() if e.isChecked() and e.isVisible()]
        work = partial(
            growth,
            # Hints and a user's strategy may read the items. Lines need only the coordinates.
            state.pool if is_smooth(state) or own else state.pool.replace(items=None),
            [own.get(name, name) for name in ticked],
            settings=state.settings,
            targets=int(self.targets.value()) or None,
            lenient=True,
        )
        self.job.start(in_process(partial(reporting, work, "show")))

    def _arrive(self, races: tuple[Race, ...]) -> None:
        self.races = races
        self.invalidate()

    def _refuse(self, problem: str) -> None:
        self._problem = problem
        self.invalidate()

    def _look(self, strategy: str) -> int:
        """A strategy keeps its colour and symbol, whichever others race."""
        return list(self.entrants).index(strategy)

    def _curve(self, race: Race, lane: Lane, values: Floats) -> Curve:
        mean = f"{lane.mean:.1f}" if race.drawn else f"{lane.mean:.2f}"
        if race.drawn and race.targets > 1:
            mean += f"±{lane.standard_error:.1f}"
        return Curve.per_answer(f"{lane.strategy} {mean}", values, self._look(lane.strategy))

    def _growth_curves(self, races: tuple[Race, ...]) -> list[Curve]:
        curves = []
        for name in (lane.strategy for lane in races[-1].lanes):
            means = {r.points: lane.mean for r in races for lane in r if lane.strategy == name}
            curves.append(Curve(name, list(means), list(means.values()), self._look(name)))
        bits = {race.points: math.log2(race.labelings) for race in races if race.labelings}
        return curves + [Curve("log₂ labelings", list(bits), list(bits.values()), -1)] * bool(bits)


ENTRIES = (Panel("race", "Race", RacePanel, Place.BELOW, (Workspace.TEACH,), 70),)
