"""Qt's actions and menus, made from the table of actions."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from algui.gui.core.entries import Action, Host
from algui.gui.core.values import Value
from algui.gui.kit.icons import icon
from algui.gui.kit.widgets import literal, plain_tip

_BAR = ("&File", "&Edit", "&Run", "E&xamples", "&View", "&Help")


class Menus(QObject):
    """Keeps each ``QAction`` in step with the store. Keys work with the menu bar hidden too."""

    def __init__(self, host: Host, table: Iterable[Action], bar: QMenuBar) -> None:
        super().__init__(bar)
        self._host = host
        self.table = {action.id: action for action in table}
        self.actions = {name: self._made(action) for name, action in self.table.items()}
        self.menus = {title.replace("&", ""): bar.addMenu(title) for title in _BAR}
        host.window().addActions(list(self.actions.values()))
        self._fill()
        store = host.store
        store.changed.connect(self.refresh)
        store.view.theme.changed.connect(self._tint)
        shared = (
            store.view.selected,
            store.view.question,
            store.view.check,
            store.view.target,
            store.view.playing,
        )
        modes = (
            store.view.tool,
            store.view.workspace,
            store.view.presenting,
            store.view.plot_hidden,
            store.view.maximised,
            store.view.suggesting,
        )
        others = store.busy, store.view.snap, store.view.stepper
        self._watched: tuple[Value[Any], ...] = (*shared, *modes, *others)
        self._seen: list[object] = []
        for value in self._watched:
            value.changed.connect(self._follow_values)
        self._tint()
        self.refresh()

    def trigger(self, name: str) -> None:
        """Run an action, if it is enabled."""
        action = self.table[name]
        try:
            if action.applies(self._host.store.state) and action.enabled(self._host.store):
                action.run(self._host)
        finally:
            self.refresh()

    def refresh(self) -> None:
        store = self._host.store
        self._seen = [value.value for value in self._watched]
        for name, action in self.table.items():
            applies = action.applies(store.state)
            self.actions[name].setVisible(applies)
            self.actions[name].setEnabled(applies and action.enabled(store))
            if applies and action.checked:
                self.actions[name].setChecked(action.checked(store))
        for path, menu in self.menus.items():
            if "/" in path:
                menu.menuAction().setVisible(not menu.isEmpty())

    def _follow_values(self) -> None:
        """One answer changes several values, which the refresh for its state has already seen."""
        pairs = zip(self._watched, self._seen, strict=True)
        if any(value.value is not seen for value, seen in pairs):
            self.refresh()

    def _made(self, action: Action) -> QAction:
        made = QAction(literal(action.text), self)
        keys = key_sequences(action)
        made.setShortcuts(keys)
        made.setCheckable(action.checked is not None)
        made.setIconVisibleInMenu(False)
        made.setMenuRole(QAction.MenuRole.NoRole)
        hint = f" ({keys[0].toString(QKeySequence.SequenceFormat.NativeText)})" if keys else ""
        made.setToolTip(plain_tip((action.tip or action.text.removesuffix("…")) + hint))
        made.triggered.connect(partial(self._triggered, action.id))
        return made

    def _triggered(self, name: str, checked: bool = False) -> None:
        self.trigger(name)

    def _fill(self) -> None:
        listed = sorted((a for a in self.table.values() if a.menu), key=lambda a: a.group)
        for _, group in groupby(listed, lambda action: action.group):
            for menu in self.menus.values():
                if not menu.isEmpty():
                    menu.addSeparator()  # Qt shows none at an end, and one of several.
            for action in group:
                self._menu(action.menu).addAction(self.actions[action.id])
        for menu in self.menus.values():
            menu.aboutToShow.connect(self.refresh)

    def _menu(self, path: str) -> QMenu:
        if path not in self.menus:
            parent, _, title = path.rpartition("/")
            self.menus[path] = self._menu(parent).addMenu(literal(title))
        return self.menus[path]

    def _tint(self) -> None:
        for name, action in self.table.items():
            if action.icon:
                self.actions[name].setIcon(
                    icon(action.icon, self._host.store.view.theme.value.text)
                )


def key_sequences(action: Action) -> list[QKeySequence]:
    """An action's keys on this platform, each once."""
    found: list[QKeySequence] = []
    for key in action.keys:
        more = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        found += [sequence for sequence in more if sequence not in found]
    return found
