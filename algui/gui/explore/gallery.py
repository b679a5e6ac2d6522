"""The panel of the hardest pools that the hunt has found."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QListWidget

from algui.gui.core.store import Store
from algui.gui.core.theme import Theme
from algui.gui.explore.sketch import paint_pool, tile_icon
from algui.gui.kit.widgets import MARGIN, View, button, hbox, label, scrolled, vbox
from algui.lab.gallery import GalleryPool, gallery
from algui.session.state import State

_ICON = 40


class GalleryPanel(View):
    """Each pool with its value, and the commands that verify it."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._drawn_in: Theme | None = None
        self.pools = QListWidget()
        self.pools.setAccessibleName("Hard pools")
        self.pools.setSpacing(1)
        self.pools.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.value = label(role="heading", wrap=True)
        self.meaning = label(role="caption", wrap=True)
        self.commands = label(role="notice", wrap=True)
        self.commands.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.open = button("Open", self._open, "primary", "Put this pool on the canvas")
        self.copy = button(
            "Copy commands",
            self._copy,
            tip="Two print the values of Q, and the third writes a proof",
        )
        text = scrolled(vbox(self.value, self.meaning, self.commands, None, gap=4))
        details = vbox(text, hbox(self.open, self.copy, None), gap=4)
        layout = hbox(self.pools, details, margin=MARGIN, gap=MARGIN)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        for hard in gallery():
            self.pools.addItem(f"{hard.title}\n{float(hard.value):.4f}")
        self.pools.currentRowChanged.connect(self._describe)
        self.pools.itemActivated.connect(self._open)
        self.pools.setCurrentRow(0)

    def refresh(self) -> None:
        theme = self.store.view.theme.value
        if theme == self._drawn_in:
            return
        self._drawn_in, side = theme, theme.px(_ICON)
        self.pools.setIconSize(QSize(side, side))
        for place, hard in enumerate(gallery()):
            paint = partial(paint_pool, theme=theme, pool=hard.pool(), width=side, height=side)
            self.pools.item(place).setIcon(tile_icon(theme, side, paint))

    @property
    def _chosen(self) -> GalleryPool:
        return gallery()[self.pools.currentRow()]

    def _describe(self) -> None:
        hard = self._chosen
        self.value.setText(f"{hard.text} = {float(hard.value):.4f}")
        self.meaning.setText(f"{hard.objective.meaning}. To verify it:")
        self.commands.setText("\n".join([*hard.commands, hard.proof_command]))

    def _open(self) -> None:
        self.store.load(State(self._chosen.pool()))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.commands.text() + "\n")
        self.store.say("The commands are on the clipboard.")
