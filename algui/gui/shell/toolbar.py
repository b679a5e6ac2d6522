"""The toolbar, whose buttons lose their text as the window narrows."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from algui.gui.core.applies import at_desk
from algui.gui.core.store import Store
from algui.gui.core.values import Tool, Workspace
from algui.gui.kit.fields import MouseChoice
from algui.gui.kit.widgets import frame, hbox, label, remeasure, set_role, set_tip
from algui.gui.shell.answerers import Answerer
from algui.gui.shell.player import Player
from algui.pools.pool import Shape
from algui.session.shapes import can_reshape


class Toolbar(QWidget):
    """Buttons for some of the window's actions, and the choice of who answers."""

    def __init__(self, store: Store, actions: dict[str, QAction], player: Player) -> None:
        super().__init__()
        self._store, self._actions, self._player = store, actions, player
        self.buttons: dict[str, QToolButton] = {}
        shapes, tools = [f"shape.{s}" for s in Shape], [f"tool.{t}" for t in Tool]
        spaces = [f"workspace.{workspace}" for workspace in Workspace]
        self._wordy = (["run.step", "run.play"], shapes, tools)
        self._caption = label("Answers from", "muted")
        self.answerer = MouseChoice()
        self.answerer.setAccessibleName("Answers from")
        set_tip(self.answerer, "Who answers: you, a column of known labels, or a simulation")
        self._shapes, self._tools = self._segments(shapes), self._segments(tools)
        self._offered: object = None
        self._row = hbox(
            self._shapes,
            self._tools,
            hbox(*map(self._button, ("edit.undo", "edit.redo")), gap=0),
            None,
            hbox(self._caption, self.answerer, *map(self._button, self._wordy[0]), gap=6),
            None,
            self._button("file.export"),
            self._segments(spaces),
            self._button("run.settings"),
            gap=10,
        )
        self.setLayout(self._row)
        self.setAccessibleName("Toolbar")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.answerer.textActivated.connect(self._choose)
        player.answerer.changed.connect(self._show_answerer)
        store.loaded.connect(self._show_answerer)
        store.view.theme.changed.connect(self._fit)
        store.changed.connect(self._show_what_applies)
        player.answerer.changed.connect(self._show_what_applies)
        self._show_what_applies()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _button(self, name: str) -> QToolButton:
        button = self.buttons[name] = QToolButton()
        button.setDefaultAction(self._actions[name])
        button.setAccessibleName(self._actions[name].iconText())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setProperty("role", "tool")
        return button

    def _segments(self, names: list[str]) -> QFrame:
        return frame("segments", hbox(*map(self._button, names), margin=2, gap=1))

    def _choose(self, text: str) -> None:
        self._player.choose(Answerer(text))
        self._show_answerer()

    def _show_what_applies(self) -> None:
        state = self._store.state
        shown = {name: self._actions[name].isVisible() for name in self.buttons}
        shown["file.export"] = at_desk(state)
        if at_desk(state) and self._player.answerer.value is Answerer.ME:
            shown["run.step"] = shown["run.play"] = False
        answerers = [str(who) for who in Answerer if who.applies(state)]
        if (shown, answerers) == self._offered:
            return
        self._offered = shown, answerers
        for name, button in self.buttons.items():
            button.setVisible(shown[name])
        self._tools.setVisible(shown["tool.select"])
        self.answerer.clear()
        self.answerer.addItems(answerers or [Answerer.ME])
        self.answerer.setVisible(bool(answerers))
        self._show_answerer()
        self._fit()

    def _show_answerer(self) -> None:
        self.answerer.setCurrentText(self._player.answerer.value)

    def _fit(self) -> None:
        side = self._store.view.theme.value.px(18)
        for button in self.buttons.values():
            button.setIconSize(QSize(side, side))
        _word(self.buttons["file.export"], True)
        for worded in range(len(self._wordy), -2, -1):
            self._caption.setVisible(worded > 0 and not self.answerer.isHidden())
            # In the narrowest layout, the shapes are only in the Edit menu.
            self._shapes.setVisible(worded >= 0 and can_reshape(self._store.state.pool))
            for place, names in enumerate(self._wordy):
                for name in names:
                    _word(self.buttons[name], place < worded)
            remeasure(self)
            if self._row.sizeHint().width() <= self.width():
                break


def _word(button: QToolButton, shown: bool) -> None:
    set_role(button, "worded" if shown and not button.icon().isNull() else "tool")
    styles = Qt.ToolButtonStyle
    button.setToolButtonStyle(
        styles.ToolButtonTextBesideIcon if shown else styles.ToolButtonIconOnly
    )
