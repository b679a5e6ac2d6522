"""A group of tabbed panels, each built when it is first shown."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QTabBar, QWidget

from algui.gui.core.entries import Panel
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.widgets import IconButton, hbox, label, literal, vbox

_ANY_HEIGHT = 2**24 - 1


class Dock(QFrame):
    """Shows the panels of the workspace. Each workspace remembers its tab, and if it is folded.

    While a check is blind a notice takes their place, since most of them show labels.
    """

    folded_changed = Signal()

    def __init__(
        self,
        store: Store,
        name: str,
        panels: Iterable[Panel],
        widget_of: Callable[[str], QWidget],
        folded_in: Iterable[Workspace] = (),
    ) -> None:
        super().__init__()
        self._store, self._widget_of = store, widget_of
        self.panels = sorted(panels, key=lambda panel: panel.order)
        self._chosen: dict[Workspace, str] = {}
        self._folded_in = set(folded_in)
        self.tabs, self.pages = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName(name)
        self.tabs.setExpanding(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # Panels must make do with the room there is, or one of them would widen the window.
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._blind_notice = label(
            "Hidden during the check, so that it stays blind.", "muted", wrap=True
        )
        self._blind_notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pages.addWidget(self._blind_notice)
        self._fold = IconButton(store, "chevron-down", "")
        self._fold.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._enlarge = IconButton(store, "enlarge", "")
        self._enlarge.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        head = hbox(self.tabs, self._enlarge, self._fold, gap=0)
        head.setContentsMargins(6, 0, 4, 0)
        head.setStretch(0, 1)
        self._head = QWidget()
        self._head.setLayout(head)
        self.setLayout(vbox(self._head, self.pages, margin=3, gap=0))
        self.setProperty("role", "card")
        self.tabs.currentChanged.connect(self._choose)
        self.tabs.tabBarClicked.connect(self._choose)
        self._fold.clicked.connect(self.toggle)
        self._enlarge.clicked.connect(self._toggle_maximised)
        store.view.workspace.changed.connect(self._list)
        store.view.maximised.changed.connect(self._show)
        # Before any panel is built, so that one that no longer applies is hidden before it draws.
        store.loaded.connect(self._drop_or_add_tabs)
        store.changed.connect(self._drop_or_add_tabs)
        store.view.theme.changed.connect(self._show)
        store.view.presenting.changed.connect(self._show)
        store.view.question.changed.connect(self._hide_if_blind)
        self._list()

    @property
    def folded(self) -> bool:
        return self._store.view.workspace.value in self._folded_in or not self.tabs.count()

    @property
    def current(self) -> str | None:
        """The id of the panel whose tab is chosen."""
        name: str | None = self.tabs.tabData(self.tabs.currentIndex())
        return name

    @property
    def maximised(self) -> bool:
        return any(panel.id == self._store.view.maximised.value for panel in self.panels)

    def toggle(self) -> None:
        if self.maximised:
            self._store.view.maximised.set(None)
        self._folded_in ^= {self._store.view.workspace.value}
        self._show()

    def open(self, name: str) -> None:
        """Show a panel of the present workspace."""
        workspace = self._store.view.workspace.value
        self._chosen[workspace] = name
        self._folded_in.discard(workspace)
        self._list()

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._chosen[self._store.view.workspace.value] = self.tabs.tabData(index)
            self._folded_in.discard(self._store.view.workspace.value)
            self._show()

    def _toggle_maximised(self) -> None:
        self._store.view.maximised.set(None if self.maximised else self.current)

    def _wanted(self) -> list[Panel]:
        workspace, state = self._store.view.workspace.value, self._store.state
        return [p for p in self.panels if workspace in p.workspaces and p.applies(state)]

    def _drop_or_add_tabs(self) -> None:
        listed = [self.tabs.tabData(index) for index in range(self.tabs.count())]
        if listed != [panel.id for panel in self._wanted()]:
            self._list()

    def _list(self) -> None:
        workspace = self._store.view.workspace.value
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for panel in self._wanted():
            index = self.tabs.addTab(literal(panel.title))
            self.tabs.setTabData(index, panel.id)
            if panel.id == self._chosen.get(workspace):
                self.tabs.setCurrentIndex(index)
        self.tabs.blockSignals(False)
        self._show()

    def _hide_if_blind(self) -> None:
        if not self.folded and self._store.view.blind != (
            self.pages.currentWidget() is self._blind_notice
        ):
            self._show()

    def _show(self) -> None:
        folded, was_folded = self.folded, self.tabs.property("folded")
        if not folded:
            widget = self._widget_of(self.tabs.tabData(self.tabs.currentIndex()))
            if self.pages.indexOf(widget) < 0:
                self.pages.addWidget(widget)
            self.pages.setCurrentWidget(self._blind_notice if self._store.view.blind else widget)
        self.pages.setHidden(folded)
        self._head.setHidden(self._store.view.presenting.value and not folded)
        self._fold.show_icon(*(("chevron-up", "Unfold") if folded else ("chevron-down", "Fold")))
        restore, maximise = ("shrink", "Restore (F4)"), ("enlarge", "Fill the window (F4)")
        self._enlarge.show_icon(*(restore if self.maximised else maximise))
        self.tabs.setProperty("folded", folded)
        self.tabs.style().polish(self.tabs)
        self.tabs.update()
        bar = self._store.view.theme.value.px(32) + 8
        self.setMinimumHeight(bar if folded else bar + 100)
        self.setMaximumHeight(bar if folded else _ANY_HEIGHT)
        if folded != was_folded:
            self.folded_changed.emit()
