"""The greedy tree beside the optimal one."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QDialog, QLayout, QWidget

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.figures.dialog import FigureDialog
from algui.gui.kit.widgets import MARGIN, button, frame, hbox, label, vbox
from algui.gui.panels.analysis_job import Analyst
from algui.gui.tree.browser import TreeBrowser
from algui.lab.gallery import gap_ties
from algui.search.analysis import Analysis
from algui.search.solve import TIES
from algui.search.tree import QueryTree
from algui.views.tree.diagram import Diagram
from algui.views.tree.whole_tree import diagrams
from algui.workers import in_process

_HINT = "Drag to pan, scroll to zoom. A click previews a node on the canvas."


class SideBySide(QDialog):
    """Follows the analysis, so a better tree shows as soon as it is found."""

    def __init__(self, store: Store, analyst: Analyst, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Greedy and optimal trees")
        self._store, self._analyst = store, analyst
        self._shown: tuple[QueryTree, ...] = ()
        self._job = Job(self)
        self.views = TreeBrowser(store, "Greedy tree"), TreeBrowser(store, "Optimal tree")
        self.figures = label(role="muted"), label(role="muted")
        self.heading = label(role="heading")
        self.ties = QComboBox()
        self.ties.setAccessibleName("Greedy's ties")
        self.ties.addItems([f"{ties} ties" for ties in TIES])
        self._usual_ties = "first"
        self.note = label(role="caption", wrap=True)
        self.go = button("", self._go, "quiet")
        save = button("Save figure…", lambda: FigureDialog(store, self).open())
        left = self._card(0, hbox(label("Greedy", "heading"), self.ties))
        right = self._card(1, hbox(self.heading))
        self.heading.setMinimumHeight(self.ties.sizeHint().height())
        footer = hbox(self.note, self.go, save, button("Close", self.close))
        footer.setStretch(0, 1)
        cards = hbox(left, right)
        cards.setStretch(0, 1)
        cards.setStretch(1, 1)
        page = vbox(cards, footer, margin=MARGIN)
        page.setStretch(0, 1)
        self.setLayout(page)
        self.resize(parent.window().size().expandedTo(self.minimumSizeHint()) * 0.86)
        self._job.done.connect(self._show)
        self._job.failed.connect(self.note.setText)
        self.ties.currentIndexChanged.connect(self._refresh)
        self._analyst.changed.connect(self._refresh)
        self._analyst.watch(self)
        # The trees would give greedy's queries away.
        store.view.suggesting.changed.connect(self.close)

    def _card(self, side: int, title: QLayout) -> QWidget:
        view = self.views[side]
        view.wheel_zooms = True
        view.picked.connect(self._offer)
        layout = vbox(hbox(title, None, self.figures[side], margin=6), view, margin=6, gap=0)
        layout.setStretch(1, 1)
        return frame("card", layout)

    def _refresh(self) -> None:
        analyst, analysis = self._analyst, self._analyst.analysis
        if not self.isVisible():
            return
        if (usual := gap_ties(self._store.state.pool)) != self._usual_ties:
            self._usual_ties = usual
            self.ties.setCurrentIndex(TIES.index(usual))
        self.note.setText(analyst.problem or ("Still searching…" if analyst.running else _HINT))
        trees: tuple[QueryTree, ...] = () if analysis is None else self._label(analysis)
        if analyst.stale or trees != self._shown:
            self._job.cancel()
            self._shown = ()
            for view in self.views:
                view.set_stale(True)
        if not analyst.stale and trees != self._shown and not self._store.in_gesture:
            self._shown = trees
            work = partial(diagrams, trees, self._store.state.pool.replace(items=None))
            self._job.start(work if len(trees[0]) < 5_000 else in_process(work))
        if analysis is None:
            self._show((None, None))

    def _label(self, analysis: Analysis) -> tuple[QueryTree, QueryTree]:
        """Write the headings, and return the two trees that they tell of."""
        tied = (None, analysis.best_ties, analysis.worst_ties)[self.ties.currentIndex()]
        trees = tied.tree if tied else analysis.greedy, analysis.optimal.tree
        self.heading.setText("Optimal" if analysis.optimal.proven else "Best found, not proven")
        for text, tree in zip(self.figures, trees, strict=True):
            text.setText(f"Q = {float(tree.expected_queries):.4f} · worst {tree.worst_queries}")
        if tied and not tied.proven:
            self.figures[0].setText(f"so far: {self.figures[0].text()}")
        return trees

    def _show(self, pair: tuple[Diagram | None, ...]) -> None:
        levels = max(diagram.levels if diagram else 0 for diagram in pair)
        for view, diagram in zip(self.views, pair, strict=True):
            view.release()
            view.show_diagram(diagram)
            view.look(lambda camera: replace(camera, least_levels=levels).overview(), glide=False)
            view.set_stale(False)

    def _offer(self) -> None:
        self.go.setText(self.views[0].way() or self.views[1].way())
        self.go.setVisible(bool(self.go.text()))

    def _go(self) -> None:
        for view in self.views:
            view.go()
