"""The panel whose Q, worst depth and gap follow a drag, with the switch for the heat map."""

from PySide6.QtWidgets import QCheckBox

from algui.gui.core.store import Store
from algui.gui.explore.heat import HeatMapper
from algui.gui.explore.objective_field import ObjectiveField
from algui.gui.explore.proof import PROOF_TIP, export_proof
from algui.gui.kit.fields import Readout, progress_bar
from algui.gui.kit.widgets import GAP, View, button, hbox, label, scrolled, set_tip, vbox
from algui.gui.panels.analysis_job import Analyst
from algui.lab.objectives import OBJECTIVES
from algui.search.analysis import Analysis
from algui.search.bounds import format_bound, format_range
from algui.views.tree.whole_tree import is_quick

_TILES = ("q", "depth", "gap")
_PLACES = 4


class MeasuresPanel(View):
    """The Measures tab, for the pool and the prior. What is not proven reads as a bound."""

    def __init__(self, store: Store, analyst: Analyst) -> None:
        super().__init__(store)
        self.analyst, self.mapper = analyst, HeatMapper(store, self)
        self.tiles = {name: Readout(OBJECTIVES[name].title) for name in _TILES}
        self.heat = QCheckBox("Heat map of")
        set_tip(self.heat, "What the objective would be if the selected point stood elsewhere")
        self.objective = ObjectiveField(store)
        self.proof = button("Proof…", lambda: export_proof(store, self.window()), tip=PROOF_TIP)
        self.bar = progress_bar(self.mapper.job, "Progress of the heat map")
        self.note = label(role="caption", wrap=True)
        tiles = hbox()
        for name, tile in self.tiles.items():
            set_tip(tile, OBJECTIVES[name].meaning)
            tiles.addWidget(tile, 2 if name == "gap" else 1)
        switch = hbox(self.heat, self.objective, vbox(self.note, self.bar, gap=2), self.proof)
        switch.setStretch(2, 1)
        self.setLayout(vbox(scrolled(vbox(tiles, switch, None, margin=GAP))))
        self.heat.toggled.connect(self._choose)
        self.objective.currentIndexChanged.connect(self._choose)
        self.analyst.watch(self)
        self.watch(self.analyst.changed, self.mapper.changed)

    def refresh(self) -> None:
        analyst, analysis, quick = self.analyst, self.analyst.analysis, is_quick(self.store.state)
        shown = readout(analysis) if analysis else dict.fromkeys(_TILES, ("–", ""))
        for name, tile in self.tiles.items():
            tile.show_value(*shown[name])
            # A drag is always a little ahead of its figures, which must not flicker for that.
            tile.setEnabled(not analyst.stale or (self.store.in_gesture and quick))
        self.note.setText(self.mapper.note or analyst.problem or "Drag a point, and these follow.")

    def _choose(self) -> None:
        self.mapper.set_objective(self.objective.chosen if self.heat.isChecked() else None)


def readout(analysis: Analysis) -> dict[str, tuple[str, str]]:
    """Each objective's value, and how far it is proven."""
    greedy, exact = analysis.greedy, "first ties" if analysis.exact else "from sampled masses"
    return {
        "q": (f"{float(greedy.expected_queries):.{_PLACES}f}", exact),
        "depth": (f"{greedy.worst_queries:,}", exact),
        "gap": _gap(analysis),
    }


def _gap(analysis: Analysis) -> tuple[str, str]:
    worst, optimal = analysis.worst_ties, analysis.optimal
    greedy, best = worst.tree.expected_queries, optimal.tree.expected_queries
    low = greedy / best if best else 1
    if worst.proven and optimal.proven:
        return (
            f"{float(low):.{_PLACES}f}",
            f"proven: worst ties {float(greedy):.3f}, optimal {float(best):.3f}",
        )
    if not worst.proven or not optimal.lower_bound:
        first = f"first ties: at most {format_bound(analysis.ratio[1], _PLACES, up=True)}"
        return f"≥ {format_bound(low, _PLACES, up=False)}", f"not yet proven; {first}"
    return format_range(low, greedy / optimal.lower_bound, _PLACES), "bounds, not yet proven"
