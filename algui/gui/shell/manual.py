"""The manual, read from the pages that ship with algui."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from algui.assets import MANUAL
from algui.gui.kit.widgets import MARGIN, button, frame, hbox, vbox

FIRST_PAGES = ("labeling", "smooth", "review", "window", "teaching", "classroom", "exploring")
"""These come first, in this order, and then the others by name."""

_PICTURE_WIDTH = 680


class ManualDialog(QDialog):
    """A list of the pages beside the open one. It needs no network."""

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        order = {name: place for place, name in enumerate(FIRST_PAGES)}
        self._paths = sorted(
            MANUAL.glob("*.md"), key=lambda path: (order.get(path.stem, len(order)), path.stem)
        )
        self.pages, self.text = QListWidget(), _Page()
        self.pages.setAccessibleName("Pages")
        self.pages.setProperty("role", "choices")
        self.pages.setFixedWidth(190)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for path in self._paths:
            self.pages.addItem(path.read_text("utf-8").partition("\n")[0].lstrip("# "))
        self.pages.currentRowChanged.connect(
            lambda place: self.text.show_page(self._paths[place].read_text("utf-8"))
        )
        self.text.anchorClicked.connect(self.follow)
        both = hbox(*(frame("card", vbox(part, margin=6)) for part in (self.pages, self.text)))
        both.setStretch(1, 1)
        self.setLayout(vbox(both, hbox(None, button("Close", self.accept)), margin=MARGIN))
        self.resize(990, 660)
        self.pages.setCurrentRow(0)

    def follow(self, link: QUrl) -> None:
        """Go to a page or a heading of the manual; leave any other link to the browser."""
        names = [path.name for path in self._paths]
        if not link.isRelative():
            QDesktopServices.openUrl(link)
            return
        if link.path() in names:
            self.pages.setCurrentRow(names.index(link.path()))
        self.text.scroll_to(link.fragment())


class _Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Page of the manual")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(MARGIN)

    def show_page(self, markdown: str) -> None:
        self.setMarkdown(markdown)
        cursor, block = QTextCursor(self.document()), self.document().begin()
        cursor.beginEditBlock()
        while block.isValid():
            if (style := block.blockFormat()).headingLevel():
                style.setTopMargin(18 if block.position() else 0)
                style.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(style)
            block = block.next()
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                cells = table.format()
                cells.setCellPadding(4)
                cells.setBorderBrush(self.palette().mid())
                cells.setBottomMargin(10)
                table.setFormat(cells)
        cursor.endEditBlock()

    def scroll_to(self, anchor: str) -> None:
        block = self.document().begin()
        while block.isValid():
            kept = "".join(c for c in block.text().lower() if c.isalnum() or c in "-_ ")
            if block.blockFormat().headingLevel() and kept.replace(" ", "-") == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
                return
            block = block.next()

    def loadResource(self, type: int, name: QUrl | str) -> object:  # noqa: N802
        if type != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture = QImage(str(MANUAL / QUrl(name).path()))
        if picture.width() > _PICTURE_WIDTH:
            width = round(_PICTURE_WIDTH * self.devicePixelRatio())
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(self.devicePixelRatio())
        return picture
