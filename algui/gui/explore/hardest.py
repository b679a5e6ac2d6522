"""The panel of the targets that need the most answers, each one click from being played."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from algui.errors import InputError
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.explore.sketch import tile_icon
from algui.gui.kit.widgets import GAP, View, label, vbox
from algui.gui.panels.listing import Listing
from algui.lab.hardest import HardTarget, hardest_targets
from algui.lab.targets import labeling_target
from algui.pools.labelings import Table
from algui.search.own_strategy import strategy_name
from algui.session import edits
from algui.session.state import State
from algui.views.canvas.placement import lay_out
from algui.views.tree.whole_tree import bare, is_quick
from algui.views.wording import counted, percent
from algui.workers import in_process

COUNT = 24
_ICON = 80


class HardestPanel(View):
    """The Hardest tab. It updates with the pool and the settings, but not with answers."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.targets: list[HardTarget] = []
        self.job = Job(self)
        self.note = label(role="muted", wrap=True)
        self.tiles = QListWidget()
        self.tiles.setViewMode(QListView.ViewMode.IconMode)
        self.tiles.setSpacing(4)
        self.tiles.setAccessibleName("Hardest targets")
        self.tiles.setMovement(QListView.Movement.Static)
        self.tiles.setResizeMode(QListView.ResizeMode.Adjust)
        self.tiles.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tiles.setMouseTracking(True)
        self.setLayout(vbox(self.note, self.tiles, margin=GAP, gap=4))
        self._subject: State | None = None
        self._highlighter = store.view.highlighter
        self.job.done.connect(self._arrive)
        self.job.failed.connect(self.note.setText)
        self.tiles.itemClicked.connect(self._play)
        self.tiles.itemActivated.connect(self._play)
        self.tiles.itemEntered.connect(self._preview)
        store.view.theme.changed.connect(self._draw)

    def refresh(self) -> None:
        subject = edits.restart(self.store.state)
        self.tiles.setEnabled(not self.store.in_gesture)
        if self.store.in_gesture or subject == self._subject:
            return
        self._subject, self.targets = subject, []
        self.job.cancel()
        self.tiles.clear()
        try:
            sent = bare(subject)
        except InputError as error:
            self.note.setText(str(error))
            return
        self.note.setText("Growing the whole tree…")
        work = partial(hardest_targets, sent.pool, sent.settings, COUNT)
        quick = is_quick(subject) and subject.settings.strategy == "greedy"
        self.job.start(work if quick else in_process(work))

    def leaveEvent(self, event: QEvent) -> None:
        self._highlighter.hover(None)

    def _arrive(self, targets: list[HardTarget]) -> None:
        self.targets = targets
        strategy = strategy_name(self.store.state.settings.strategy)
        self.note.setText(f"Hardest for the {strategy} strategy. Click to play.")
        self._draw()

    def _draw(self) -> None:
        if self._subject is None or not self.targets:
            return
        theme, places = self.store.view.theme.value, np.arange(len(self.targets))
        table = Table.uniform(np.array([target.labeling for target in self.targets]))
        layout = lay_out(self._subject.pool)
        listing = Listing(self._subject, layout, table, places, 0 * places, whole=False)
        side = theme.px(_ICON)
        self.tiles.clear()
        self.tiles.setIconSize(QSize(side, side))
        for place, target in enumerate(self.targets):
            icon = tile_icon(
                theme, side, partial(listing.sketch, theme=theme, place=place, side=side)
            )
            tile = QListWidgetItem(icon, counted(target.answers, "answer"), self.tiles)
            positives = counted(int(target.labeling.sum()), "point")
            tile.setToolTip(f"{positives} positive · {percent(target.mass)} of the prior")

    def _preview(self, tile: QListWidgetItem) -> None:
        self._highlighter.hover(self.targets[self.tiles.row(tile)].labeling)

    def _play(self, tile: QListWidgetItem) -> None:
        store, labeling = self.store, self.targets[self.tiles.row(tile)].labeling
        if not store.busy.value and store.apply(edits.restart):
            self._highlighter.hover(None)
            # A selected point would be asked in place of the strategy's first query.
            store.view.selected.set(None)
            store.view.check.set(None)
            store.view.target.set(labeling_target(store.state.pool, labeling))
            store.view.playing.set(True)
