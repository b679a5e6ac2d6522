"""The manual, read from the pages that ship with algui."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from algui.assets import MANUAL
from algui.gui.core.store import Store
from algui.gui.kit.widgets import MARGIN, button, frame, hbox, label, vbox
from algui.gui.shell.manual_page import ManualPage

_ORDER = (
    *("labeling", "smooth", "review", "saved-work", "window", "formats", "encoders"),
    *("teaching", "classroom", "exploring", "paper", "commands", "api", "install"),
)
"""Any other page follows these."""
_SIZE, _LIST_WIDTH = (1000, 680), 210


class ManualDialog(QDialog):
    """A list of the pages beside the open one, with a search of them all. It needs no network."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        order = {name: place for place, name in enumerate(_ORDER)}
        paths = sorted(MANUAL.glob("*.md"), key=lambda p: (order.get(p.stem, len(order)), p.stem))
        self.names = [path.name for path in paths]
        self._sources = [path.read_text("utf-8") for path in paths]

        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.pages, self.text = QListWidget(), ManualPage(store)
        self.pages.setAccessibleName("Pages")
        self.pages.setProperty("role", "choices")
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.addItems([source.partition("\n")[0].lstrip("# ") for source in self._sources])
        self.found = label(role="muted")
        contents = frame("card", vbox(self.search, self.pages, margin=6, gap=6))
        contents.setFixedWidth(_LIST_WIDTH)
        both = hbox(contents, frame("card", vbox(self.text, margin=4)))
        foot = hbox(self.found, None, button("Close", self.accept))
        self.setLayout(vbox(both, foot, margin=MARGIN))
        self.resize(*_SIZE)
        self.resize(self.size().boundedTo(parent.screen().availableSize() * 0.94))

        self.pages.currentRowChanged.connect(self._show_page)
        self.text.anchorClicked.connect(self.follow)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._next_match)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.pages.setCurrentRow(0)

    def follow(self, link: QUrl) -> None:
        """Go to a page or a heading of the manual. A link to the web opens in the browser."""
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif link.path() in ("", *self.names):
            self.search.clear()
            if link.path():
                self.pages.setCurrentRow(self.names.index(link.path()))
            self.text.scroll_to(link.fragment())
        else:
            self.found.setText("That file is in algui's source code, not in the manual.")

    def _show_page(self, place: int) -> None:
        if place >= 0:
            self.text.show_page(self._sources[place])
            self.text.highlight(self.search.text().strip())

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        # A phrase may run over the end of a line.
        holds = [wanted in " ".join(source.split()).casefold() for source in self._sources]
        current = self.pages.currentRow()
        for place, shown in enumerate(holds):
            self.pages.setRowHidden(place, not shown)
        stays = holds[current] or not any(holds)
        self.pages.setCurrentRow(current if stays else holds.index(True))
        self.text.highlight(wanted)
        found = "Enter goes to the next match." if any(holds) else "No page has those words."
        self.found.setText(found if wanted else "")

    def _next_match(self) -> None:
        if not self.text.next_match():
            count, current = self.pages.count(), self.pages.currentRow()
            later = ((current + step) % count for step in range(1, count + 1))
            place = next((place for place in later if not self.pages.isRowHidden(place)), current)
            self.pages.setCurrentRow(place)
            self.text.highlight(self.search.text().strip())


def show_manual(store: Store, window: QWidget) -> None:
    """Open the manual beside the window, or raise it if it is open."""
    shown = (dialog for dialog in window.findChildren(ManualDialog) if dialog.isVisible())
    dialog = next(shown, None) or ManualDialog(store, window)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
