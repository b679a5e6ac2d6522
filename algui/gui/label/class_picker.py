"""A pop-up list of the classes, in which a few letters find one."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from algui.gui.core.store import Store
from algui.gui.kit.class_marks import class_icon
from algui.gui.kit.widgets import vbox
from algui.views.class_lookup import find_classes
from algui.views.wording import named_class

_WIDTH, _MOST_LINES = 300, 10
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class ClassPicker(QFrame):
    """A pop-up list of classes. A click or Enter chooses, and Escape closes it."""

    chosen = Signal(int)

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._store = store
        self.field, self.classes = QLineEdit(placeholderText="Type to find a class"), QListWidget()
        self.field.setAccessibleName("Find a class")
        self.classes.setAccessibleName("Classes")
        self.classes.setProperty("role", "choices")
        self.classes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setProperty("role", "card")
        self.setLayout(vbox(self.field, self.classes, margin=6, gap=4))
        self.field.textChanged.connect(self._narrow)
        self.field.returnPressed.connect(self._choose)
        self.classes.itemClicked.connect(self._choose)
        store.changed.connect(self.hide)

    def open_above(self, anchor: QWidget, typed: str = "") -> None:
        self.field.setText(typed)
        self._narrow()
        lines = min(len(self._store.state.classes), _MOST_LINES)
        self.classes.setFixedHeight(lines * self._store.view.theme.value.px(25) + 4)
        self.setFixedWidth(self._store.view.theme.value.px(_WIDTH))
        self.adjustSize()
        corner = anchor.mapToGlobal(QPoint(anchor.width() - self.width(), -self.height()))
        screen = anchor.screen().availableGeometry()
        self.move(max(corner.x(), screen.left()), max(corner.y(), screen.top()))
        self.show()
        self.field.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _STEPS.get(Qt.Key(event.key()))) and self.classes.count():
            self.classes.setCurrentRow((self.classes.currentRow() + step) % self.classes.count())
        else:
            super().keyPressEvent(event)

    def _narrow(self) -> None:
        state, typed = self._store.state, self.field.text().strip()
        self.classes.clear()
        for label in find_classes(state.classes, typed) if typed else range(len(state.classes)):
            icon = class_icon(label, self._store.view.theme.value)
            item = QListWidgetItem(icon, named_class(state, label), self.classes)
            item.setData(Qt.ItemDataRole.UserRole, label)
        self.classes.setCurrentRow(0)

    def _choose(self) -> None:
        if self.classes.count():
            label = self.classes.currentItem().data(Qt.ItemDataRole.UserRole)
            self.hide()
            self.chosen.emit(label)
