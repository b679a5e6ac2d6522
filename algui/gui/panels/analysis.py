"""The analysis panel: what greedy costs on this pool, and how far that is from the optimum."""

import math
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QProgressBar, QWidget

from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Action, Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.plot import Plot
from algui.gui.kit.widgets import MARGIN, View, button, frame, hbox, label, scrolled, set_tip, vbox
from algui.gui.panels.analysis_claims import show_claims
from algui.gui.panels.analysis_job import DEFAULT_SECONDS, Analyst
from algui.gui.panels.analysis_trees import SideBySide
from algui.lab.gallery import gap_ties
from algui.search.analysis import Analysis
from algui.search.bounds import format_bound, format_range
from algui.search.solve import Solution
from algui.views.wording import counted

_LIMITS = {"2 s": 2, "10 s": 10, "1 min": 60, "10 min": 600}
_TILES = {
    "Greedy's Q": "The expected number of queries, under the prior",
    "Optimal Q": "The least Q of any tree; a range until it is proven",
    "Worst depth": "The most queries that greedy needs for any target",
}
_SECTIONS = {
    "Greedy over the optimum": {
        "True ratio": "Greedy's Q divided by the optimal Q",
        "Theorem 3's guarantee": "4 ln(1 / least prior): no pool has a larger ratio",
    },
    "Greedy's Q, as its ties fall": {
        "Best ties": "If every tie between equally good queries falls well",
        "Worst ties": "If every tie between equally good queries falls badly",
    },
    "No tree has a smaller Q than": {
        "Entropy": "Of the prior, in bits",
        "Huffman": "The optimum if any set of labelings could be asked about",
        "Lemma 7": "(1 − collision probability) / the largest shrinkage of any query",
    },
}


class AnalysisPanel(View):
    """The Analysis tab, for the pool and the prior. Answers do not change it."""

    def __init__(self, store: Store, analyst: Analyst) -> None:
        super().__init__(store)
        self.analyst = analyst
        self.values: dict[str, QLabel] = {}
        self.side_by_side: SideBySide | None = None
        self._drawn: object = None
        self.note = label(role="muted", wrap=True)
        self.ties = label(role="caption", wrap=True)
        self.body = self._build_body()
        self.limit = QComboBox()
        self.limit.setAccessibleName("Time limit")
        self.limit.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.limit.addItems(list(_LIMITS))
        self.limit.setCurrentIndex(list(_LIMITS.values()).index(DEFAULT_SECONDS))
        set_tip(self.limit, "How long to search for the optimum and the ties")
        self.run = button("", self._run_or_stop, "quiet")
        self.bar = QProgressBar()
        self.bar.setAccessibleName("Progress of the analysis")
        self.bar.setMinimumWidth(30)
        self.compare = button("Compare trees", self._compare, "quiet", "Greedy beside optimal")
        footer = hbox(self.compare, None, self.bar, self.limit, self.run, gap=6)
        footer.setContentsMargins(MARGIN // 2, 0, MARGIN // 2, 6)
        self.setLayout(
            vbox(scrolled(vbox(self.body, self.note, None, margin=MARGIN)), footer, gap=4)
        )
        self.limit.currentTextChanged.connect(self._set_limit)
        self.analyst.progressed.connect(lambda done: self.bar.setValue(round(100 * done)))
        self.analyst.watch(self)
        self.watch(self.analyst.changed, store.view.suggesting.changed)

    def _build_body(self) -> QWidget:
        tiles = hbox()
        for name, tip in _TILES.items():
            self.values[name] = label(role="figure")
            tile = frame("tile", vbox(label(name, "caption"), self.values[name], margin=8, gap=0))
            set_tip(tile, tip)
            tiles.addWidget(tile, 1)
        self.plot = Plot(self.store, "Depth histogram", "Queries needed", "% of the prior")
        self.bars = [pg.BarGraphItem(x=[], height=[], width=1) for _ in range(2)]
        self._legend = self.plot.addLegend(offset=(-1, 1))
        for bars in self.bars:
            self.plot.addItem(bars)
        ratios, *others = (self._build_section(*section) for section in _SECTIONS.items())
        body = QWidget()
        body.setLayout(vbox(tiles, self.ties, ratios, self.plot, *others))
        return body

    def _build_section(self, heading: str, rows: dict[str, str]) -> QLayout:
        section = vbox(label(heading, "caption"), gap=3)
        for name, tip in rows.items():
            term, self.values[name] = label(name), label()
            set_tip(term, tip)
            section.addLayout(hbox(term, None, self.values[name]))
        return section

    def refresh(self) -> None:
        analyst, analysis = self.analyst, self.analyst.analysis
        self.body.setVisible(analysis is not None)
        self.body.setEnabled(not analyst.stale)
        self.compare.setEnabled(analysis is not None and self.store.view.suggesting.value)
        self.bar.setVisible(analyst.running)
        if not analyst.running:
            self.bar.setValue(0)
        unfinished = analyst.running or not (analysis.proven if analysis else analyst.refused)
        self.run.setText("Stop" if analyst.running else "Search")
        self.run.setVisible(unfinished)
        self.limit.setVisible(unfinished)
        ties = gap_ties(self.store.state.pool)
        self.ties.setVisible(ties != "first")
        self.ties.setText(f"Greedy takes its {ties} ties here, which make this pool's gap.")
        self.note.setText(analyst.problem or (_footnote(analysis) if analysis else "Analysing…"))
        if analysis and self._drawn != (analysis, ties, self.store.view.theme.value):
            self._drawn = analysis, ties, self.store.view.theme.value
            tied = {"best": analysis.best_ties, "worst": analysis.worst_ties}.get(ties)
            shown = replace(analysis, greedy=tied.tree) if tied else analysis
            for name, text in readout(shown).items():
                self.values[name].setText(text)
            self._draw_histogram(shown)

    def _draw_histogram(self, analysis: Analysis) -> None:
        theme = self.store.view.theme.value
        self.plot.setFixedHeight(theme.px(150))
        self._legend.clear()
        self._legend.setLabelTextColor(theme.muted)
        best = "Optimal" if analysis.optimal.proven else "Best found"
        for bars, name, tree, color, shift in (
            (self.bars[0], "Greedy", analysis.greedy, theme.series[0], -0.2),
            (self.bars[1], best, analysis.optimal.tree, theme.series[1], 0.2),
        ):
            depths = np.flatnonzero(tree.depth_counts)
            heights = 100 * tree.depth_masses[depths]
            bars.setOpts(
                x=depths + shift, height=heights, width=0.38, brush=color, pen=pg.mkPen(None)
            )
            self._legend.addItem(bars, name)
        depths = np.flatnonzero(analysis.greedy.depth_counts)
        low, high = depths[0] - 1, max(depths[-1], analysis.optimal.tree.worst_queries) + 1
        self.plot.setXRange(max(-0.6, low), high + 0.3 * (high - low), padding=0)
        step = max(1, round((high - low) / 8))
        self.plot.getAxis("bottom").setTickSpacing(levels=[(step, 0)])

    def _run_or_stop(self) -> None:
        if self.analyst.running:
            self.analyst.cancel()
        else:
            self.analyst.search()

    def _set_limit(self, text: str) -> None:
        self.analyst.seconds = _LIMITS[text]
        self.analyst.search()

    def _compare(self) -> None:
        self.side_by_side = self.side_by_side or SideBySide(self.store, self.analyst, self)
        self.side_by_side.show()
        self.side_by_side.raise_()


def readout(analysis: Analysis) -> dict[str, str]:
    """Each figure by its name. What is not proven is a bound, and is rounded to the safe side."""
    optimal, bounds, guarantee = analysis.optimal, analysis.bounds, analysis.guarantee
    best = optimal.tree.expected_queries
    return {
        "Greedy's Q": f"{float(analysis.greedy.expected_queries):.3f}",
        "Optimal Q": f"{float(best):.3f}"
        if optimal.proven
        else format_range(optimal.lower_bound, best, 2),
        "Worst depth": f"{analysis.greedy.worst_queries:,}",
        "True ratio": f"{analysis.ratio[0]:.4f}"
        if optimal.proven
        else format_range(*analysis.ratio, 4),
        "Theorem 3's guarantee": "none" if guarantee in (0, math.inf) else f"{guarantee:.1f}",
        "Best ties": _tied(analysis.best_ties, up=True),
        "Worst ties": _tied(analysis.worst_ties, up=False),
        "Entropy": f"{bounds.entropy:.3f}",
        "Huffman": f"{float(bounds.huffman):.3f}",
        "Lemma 7": f"{float(bounds.lemma7):.3f}",
    }


def _tied(solution: Solution, *, up: bool) -> str:
    value = solution.tree.expected_queries
    if solution.proven:
        return f"{float(value):.3f}"
    return f"at {'most' if up else 'least'} {format_bound(value, 3, up=up)}"


def _footnote(analysis: Analysis) -> str:
    text = f"Over all {counted(analysis.labelings, 'labeling')}, from the first query on."
    return text if analysis.exact else f"{text} Their masses are estimated by sampling."


def entries(analyst: Analyst) -> tuple[Action | Panel, ...]:
    return (
        Panel(
            "analysis",
            "Analysis",
            lambda store: AnalysisPanel(store, analyst),
            Place.SIDE,
            (Workspace.TEACH, Workspace.EXPLORE),
            order=30,
            applies=has_labelings,
        ),
        Action(
            "example.claims",
            "Check the paper's results",
            show_claims,
            menu="Examples",
            group=90,
            tip="Recompute each result, and show it beside the paper's bound",
        ),
    )
