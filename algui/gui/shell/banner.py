"""A strip above the canvas, for a problem or an offer. It never takes the keyboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from algui.gui.core.store import Store
from algui.gui.kit.widgets import IconButton, button, hbox, label

_MOST_CHARACTERS = 600


class Banner(QFrame):
    """Roles: banner, problem. It is hidden until ``tell`` is called."""

    dismissed = Signal()

    def __init__(self, store: Store, role: str) -> None:
        super().__init__()
        self.words = label(wrap=True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.words.setMinimumWidth(1)
        self.choices: list[QPushButton] = []
        self._choices = hbox(gap=2)
        close = IconButton(store, "close", "Dismiss")
        close.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        close.clicked.connect(self.hide)
        close.clicked.connect(self.dismissed)
        row = hbox(self.words, self._choices, close)
        row.setContentsMargins(12, 5, 5, 5)
        row.setStretch(0, 1)
        self.setLayout(row)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.hide()

    def tell(self, text: str, *choices: tuple[str, Callable[[], object]]) -> None:
        """Show a message, and buttons that also close the banner."""
        for old in self.choices:
            old.hide()
            old.deleteLater()
        self.choices = [button(name, partial(self._take, run), "quiet") for name, run in choices]
        for choice in self.choices:
            self._choices.addWidget(choice)
            choice.show()
        self.words.setText(text[:_MOST_CHARACTERS])
        self.setAccessibleName(text)
        self.show()

    def _take(self, run: Callable[[], object]) -> None:
        self.hide()
        run()
