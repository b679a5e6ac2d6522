"""The panel that draws the hypotheses of Claims 4 and 5 as the paper does."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from algui.files.items import row_id
from algui.gui.core.entries import Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.widgets import MARGIN, View, label, vbox
from algui.session.state import State
from algui.views.paper_layout import paper_boxes


class PaperLayoutPanel(View):
    """A box for each hypothesis. Those that would say yes to the query on the card are filled."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.caption, self._boxes = label(role="muted", wrap=True), _Boxes(store)
        page = vbox(self._boxes, self.caption, margin=MARGIN)
        page.setStretch(0, 1)
        self.setLayout(page)
        self.watch(store.view.question.changed)

    def refresh(self) -> None:
        question, text = self.store.view.question.value, "Area is mass. Grey boxes are ruled out."
        if question:
            text += f" Those marked + say yes to {row_id(self.store.state.pool, question.row)}."
        self.caption.setText(text)
        self._boxes.update()


class _Boxes(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store

    def paintEvent(self, event: QPaintEvent) -> None:
        state, view = self._store.state, self._store.view
        boxes, table, theme = paper_boxes(state.pool), state.pool.table, view.theme.value
        if boxes is None or table is None or not table.names:
            return
        question, size = view.question.value, (self.width() - 1, self.height() - 1) * 2
        fitting = table.mistakes([(answer.row, answer.positive) for answer in state.learned]) == 0
        hypotheses = zip(table.names, table.matrix, fitting, boxes * size, strict=True)
        with QPainter(self) as painter:
            painter.setFont(theme.font(14))
            for name, says, fits, box in hypotheses:
                yes = fits and question is not None and says[question.row]
                tint = theme.tint(theme.positive, 0.35) if yes else theme.tint(theme.negative, 0.1)
                painter.setBrush(QColor(tint if fits else theme.border))
                painter.setPen(QPen(QColor(theme.neutral), 1))
                painter.drawRect(rectangle := QRectF(*box))
                painter.setPen(QColor(theme.text if fits else theme.muted))
                texts = (f"{name}  +", "+") if yes else (name,)
                for text in texts:
                    needs = painter.fontMetrics().size(0, text)
                    if needs.width() < rectangle.width() and needs.height() <= rectangle.height():
                        painter.drawText(rectangle, Qt.AlignmentFlag.AlignCenter, text)
                        break


def _applies(state: State) -> bool:
    return paper_boxes(state.pool) is not None


ENTRIES = (
    Panel(
        "layout",
        "Paper's figure",
        PaperLayoutPanel,
        Place.SIDE,
        (Workspace.TEACH,),
        60,
        _applies,
        needs_plot=False,
    ),
)
