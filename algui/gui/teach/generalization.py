"""The panel that plots the error on fresh points, for active and for passive learning."""

from algui.gui.core.entries import Panel, Place
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.widgets import MARGIN, View, label, vbox
from algui.gui.teach.race_chart import Chart, Curve
from algui.lab.generalization import (
    FEWEST_POINTS,
    MOST_POINTS,
    TARGETS,
    Generalization,
    generalization,
)
from algui.session.state import State


class GeneralizationPanel(View):
    """The Fresh points tab. It depends on the pool alone, and not on the answers."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.chart, self.note = (
            Chart(store, "Error on fresh points"),
            label(role="muted", wrap=True),
        )
        page = vbox(self.chart, self.note, margin=MARGIN // 2)
        page.setStretch(0, 1)
        self.setLayout(page)
        self._job = Job(self)
        self._job.done.connect(self._draw)
        self._job.failed.connect(self.note.setText)

    def refresh(self) -> None:
        pool = self.store.state.pool
        self.note.setText("Measuring…")
        self._job.start(lambda report: generalization(pool))
        self._job.wait(self.store.patience)

    def _draw(self, found: Generalization) -> None:
        self.chart.show_fresh_errors(
            [
                Curve("active", found.labels, (100 * found.active).tolist(), 0),
                Curve("passive", found.labels, (100 * found.passive).tolist(), 4),
            ]
        )
        self.note.setText(f"Means over {TARGETS} hidden lines. Half of the points are kept fresh.")


def _applies(state: State) -> bool:
    few = FEWEST_POINTS <= len(state.pool.points) <= MOST_POINTS
    return few and state.hypotheses == "linear" and len(state.pool.columns) <= 2


ENTRIES = (
    Panel(
        "generalization",
        "Fresh points",
        GeneralizationPanel,
        Place.BELOW,
        (Workspace.TEACH,),
        70,
        _applies,
    ),
)
