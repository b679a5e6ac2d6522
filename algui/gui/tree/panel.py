"""The tree panel: the run's own tree as it grows, or the strategy's whole tree."""

import time
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QProgressBar, QSizePolicy, QStackedLayout

from algui.errors import InputError
from algui.gui.core.applies import has_labelings, is_smooth
from algui.gui.core.entries import Action, Host, Panel, Place
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.kit.widgets import MARGIN, IconButton, View, button, hbox, label, set_tip, vbox
from algui.gui.tree.browser import TreeBrowser
from algui.gui.tree.class_grower import ClassGrower
from algui.pools.pool import Pool
from algui.search.tree import NONE
from algui.session.questions import Asking
from algui.session.state import State
from algui.views.tree.camera import Camera
from algui.views.tree.diagram import Shown
from algui.views.tree.explored import (
    Explored,
    ExploredNode,
    Finding,
    Task,
    findings,
    origins,
    steps_of,
)
from algui.views.tree.whole_tree import Drawn, bare, draw_whole, is_quick
from algui.views.wording import counted
from algui.workers import Reporter, in_process

_DRAG_REST_MS = 200
_BATCH_SECONDS = 0.25
_PATIENCE_SECONDS = 0.004
_NOTHING = State(Pool([]))


class TreePanel(View):
    """The Query tree panel. It only draws: all counting is done in the background."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._explored = Explored(_NOTHING)
        self._nodes: list[ExploredNode] = []
        """Those of the diagram on screen; none while it is a whole tree."""
        self._followed: State | None = None
        self._whole: Drawn | None = None
        self._whole_of: object = None
        self._reader, self._builder = Job(self), Job(self)
        self._switch = store.view.whole_tree
        self._rest = QTimer(self, singleShot=True, interval=_DRAG_REST_MS)
        self._build_widgets()
        self._classes = ClassGrower(store, self.tree)
        self._rest.timeout.connect(self._catch_up)
        self._reader.reported.connect(self._record)
        self._reader.done.connect(self._finish_reading)
        self._reader.failed.connect(store.warn)
        self._builder.done.connect(self._arrive)
        self._builder.failed.connect(self._explain)
        self._builder.progressed.connect(lambda done: self._bar.setValue(round(100 * done)))
        self._builder.running_changed.connect(self._bar.setVisible)
        self.tree.picked.connect(self._describe)
        self.tree.open_requested.connect(self._open)
        self.tree.fold_requested.connect(self._fold)
        self.whole.toggled.connect(self._switch.set)
        self._switch.changed.connect(self._follow_switch)
        store.loaded.connect(self._forget)
        store.view.outlook.changed.connect(self._take_outlook)
        self.watch(store.view.suggesting.changed)

    def _build_widgets(self) -> None:
        self.tree = TreeBrowser(self.store, "Query tree")
        self.whole = QCheckBox("Whole tree")
        self.whole.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.whole.setChecked(self._switch.value)
        set_tip(self.whole, "Show what would be asked for every possible labeling")
        self.caption = label(role="caption")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.fold = button("Fold", lambda: self._fold(self.tree.marks.picked), "quiet")
        self.go = button("", self.tree.go, "quiet", "Take this node's answers as yours. Undoable.")
        self.home = IconButton(self.store, "fit", "Show the current node, or all of the tree")
        self.home.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.home.clicked.connect(self._recentre)
        self.notice = label(role="muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.setMargin(2 * MARGIN)
        self._bar = QProgressBar()
        self._bar.setMaximumWidth(120)
        self._bar.hide()
        self._pages = QStackedLayout()
        self._pages.addWidget(self.tree)
        self._pages.addWidget(self.notice)
        footer = hbox(self.whole, self.caption, self._bar, self.fold, self.go, self.home, gap=4)
        footer.setStretch(1, 1)
        footer.setContentsMargins(MARGIN, 0, MARGIN // 2, 4)
        page = vbox(self._pages, footer, gap=2)
        page.setStretch(0, 1)
        self.setLayout(page)

    def refresh(self) -> None:
        if not self.store.in_gesture:
            self._rest.stop()
            self._update()
        elif not self._rest.isActive():
            self.tree.set_stale(True)
            self._rest.start()

    def settle(self) -> None:
        """Block until all is counted and nothing moves."""
        self._reader.wait()
        self._builder.wait()
        self._classes.settle()
        self.tree.finish_glide()

    def _catch_up(self) -> None:
        """During a drag, work only now and then, and never on two states at once."""
        if self._reader.running or self._builder.running:
            self._rest.start()
        else:
            self._update()

    def _update(self) -> None:
        suggesting, smooth = self.store.view.suggesting.value, is_smooth(self.store.state)
        self.whole.setVisible(not smooth)
        if smooth:
            self._update_classes()
            return
        self._classes.stop()
        self.whole.setEnabled(suggesting)
        self._explored.follow(self.store.state, suggesting=suggesting)
        if self.whole.isChecked() and suggesting:
            self._update_whole()
        else:
            self._builder.cancel()
            self._whole_of = self._whole and self._whole_of
            self._read()

    def _update_classes(self) -> None:
        self._reader.cancel()
        self._builder.cancel()
        self._nodes, self._followed = [], None
        self._classes.follow()
        self._pages.setCurrentWidget(self.tree)
        self._describe()

    def _take_outlook(self) -> None:
        if self.store.view.outlook.value:
            self.invalidate()

    def _follow_switch(self) -> None:
        self.whole.setChecked(self._switch.value)
        self.tree.release()
        self._followed = None
        self.invalidate()

    def _forget(self) -> None:
        self._explored, self._followed = Explored(_NOTHING), None

    def _tasks(self) -> list[Task]:
        explored, store = self._explored, self.store
        tasks, question = explored.tasks(), store.view.question.value
        coming = question and question.why is Asking.QUERY and not store.view.outlook.value
        if coming and not store.in_gesture:
            # The store is working out both answers already.
            return [task for task in tasks if task[0].parent is not explored.current]
        return tasks

    def _read(self) -> None:
        store = self.store
        self._reader.start(partial(_read_in_batches, self._explored.state, self._tasks()))
        patience = store.patience and _PATIENCE_SECONDS
        if not store.in_gesture and not self._reader.wait(patience):
            self._draw_explored()

    def _record(self, batch: list[Finding]) -> None:
        self._explored.record(batch)
        self._draw_explored()

    def _finish_reading(self, batch: list[Finding]) -> None:
        self._record(batch)
        # A query that was just found has children, which are still to be counted.
        if self._tasks():
            self._read()

    def _draw_explored(self) -> None:
        explored = self._explored
        diagram, nodes = explored.diagram()
        grows = self._nodes[:1] == nodes[:1]
        were, self._nodes = origins(self._nodes, nodes) if grows else None, nodes
        self.tree.wheel_zooms = False
        if not grows:
            self.tree.stay()  # Or the path would take over the zoom of the whole tree's overview.
        self.tree.show_diagram(diagram, nodes.index(explored.current), were)
        if self._followed is not explored.state:
            self._followed = explored.state
            self.tree.look_at_current(glide=grows)
        self._present()

    def _open(self, place: int) -> None:
        self._nodes[place].opened = True
        self._read()

    def _fold(self, place: int) -> None:
        if self._foldable(place):
            self._explored.fold(self._nodes[place])
            self._draw_explored()

    def _foldable(self, place: int) -> bool:
        diagram = self.tree.diagram
        if not self._nodes or diagram is None or place == NONE or diagram.row[place] == NONE:
            return False
        return place not in diagram.ancestry(self.tree.marks.current)

    def _update_whole(self) -> None:
        state = self.store.state
        self._reader.cancel()
        if self._whole_of == (state.root, state.settings.strategy):
            self._draw_whole()
            return
        self._whole, self._whole_of = None, (state.root, state.settings.strategy)
        try:
            work = partial(draw_whole, bare(state))
        except InputError as error:
            self._builder.cancel()
            self._explain(str(error))
            return
        quick = is_quick(state) and state.settings.strategy == "greedy"
        self._bar.setValue(0)
        self.tree.set_stale(True)
        self._builder.start(work if quick else in_process(work))
        if not self.store.in_gesture and not self._builder.wait(self.store.patience):
            self._notify("Building the whole tree…")

    def _arrive(self, whole: Drawn) -> None:
        self._whole = whole
        self._draw_whole()

    def _draw_whole(self) -> None:
        if self._whole is None:
            return
        state, diagram = self._explored.state, self._whole.diagram
        # Rows at one position are one query, which the tree names by the first of them.
        first_row, point_of_row = state.pool.first_row, state.pool.point_of_row
        steps = [(int(first_row[point_of_row[row]]), said) for row, said in steps_of(state)]
        current = diagram.follow(steps)
        if self.tree.diagram is not diagram:
            self._nodes, self.tree.wheel_zooms = [], True
            self.tree.show_diagram(diagram, current)
            self.tree.look(Camera.overview, glide=False)
        elif current != self.tree.marks.current:
            self.tree.mark(current=current)
            if self.tree.camera != (self.tree.camera and self.tree.camera.overview()):
                self.tree.look_at_current()
        self._present()

    def _explain(self, problem: str) -> None:
        self._whole_of = None
        self._notify(f"{problem}\nSwitch Whole tree off to open branches one by one.")

    def _notify(self, text: str) -> None:
        self._nodes = []
        self.tree.show_diagram(None)
        self.notice.setText(text)
        self._pages.setCurrentWidget(self.notice)
        self._describe()

    def _present(self) -> None:
        self.tree.set_stale(self._explored.state is not self.store.state or self.store.in_gesture)
        self._pages.setCurrentWidget(self.tree)
        self._describe()

    def _describe(self) -> None:
        way, picked = self.tree.way(), self.tree.marks.picked
        self.go.setText(way)
        self.go.setVisible(bool(way))
        self.fold.setVisible(self._foldable(picked))
        self.home.setEnabled(self.tree.diagram is not None)
        self.caption.setText("" if way else self._summary())

    def _summary(self) -> str:
        diagram, state = self.tree.diagram, self._explored.state
        if diagram is None:
            return ""
        if diagram.of_classes:
            return self._classes.caption
        if self._nodes or self._whole is None:
            return f"Nodes: query and {diagram.shown}"
        if (followed := diagram.depth[self.tree.marks.current]) < len(steps_of(state)):
            return f"Your run leaves it after {counted(followed, 'answer')}"
        masses = " · nodes show mass" if diagram.shown is Shown.MASS else ""
        return f"Q = {float(self._whole.expected_queries):.3f} · worst {diagram.levels - 1}{masses}"

    def _recentre(self) -> None:
        """To the current node at full size; from there, to all of the tree."""
        camera, node = self.tree.camera, self.tree.marks.current
        self.tree.release()
        if camera and camera.zoom == 1 and camera == camera.on(node):
            self.tree.look(Camera.overview)
        else:
            self.tree.look(lambda camera: camera.actual_size().on(self.tree.marks.current))


def _read_in_batches(state: State, tasks: list[Task], report: Reporter) -> list[Finding]:
    batch: list[Finding] = []
    due = time.monotonic() + _BATCH_SECONDS
    for finding in findings(state, tasks):
        report.check()
        batch.append(finding)
        if time.monotonic() > due:
            report.partial(batch)
            batch, due = [], time.monotonic() + _BATCH_SECONDS
    return batch


def _toggle_whole(host: Host) -> None:
    switch = host.store.view.whole_tree
    switch.set(not switch.value)
    host.store.view.panel_requested.emit("tree")


ENTRIES = (
    Panel("tree", "Query tree", TreePanel, Place.SIDE, order=10),
    Action(
        "tree.whole",
        "Show the whole tree",
        _toggle_whole,
        menu="View",
        group=40,
        keys=("W",),
        icon="tree",
        enabled=lambda store: store.view.suggesting.value,
        checked=lambda store: store.view.whole_tree.value,
        applies=has_labelings,
    ),
)
