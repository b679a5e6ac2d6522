"""The dialog that adds a class, or renames one, merges it or gives it a key."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QWidget

from algui.errors import InputError
from algui.gui.core.jobs import Job, stop_jobs
from algui.gui.core.store import Store
from algui.gui.kit.class_marks import class_icon
from algui.gui.kit.fields import form
from algui.gui.kit.widgets import button, hbox, label, set_role, vbox
from algui.session import classes
from algui.session.state import State
from algui.views.wording import counted

_KEEP = -1


class ClassDialog(QDialog):
    """With no ``index`` it adds a class. What it does is one undo step."""

    def __init__(self, store: Store, index: int | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._state, self._adding = store, store.state, index is None
        self._job = Job(self)
        self.which, self.into = _choice("Class"), _choice("Merge into")
        self.name, self.key = QLineEdit(), QLineEdit(maxLength=1, placeholderText="Optional")
        self.name.setAccessibleName("Name")
        self.key.setAccessibleName("Key")
        self.message = label(role="muted", wrap=True)
        self.into.addItem("Keep it separate", _KEEP)
        for number, name in enumerate(store.state.classes):
            for field in (self.which, self.into):
                field.addItem(class_icon(number, store.view.theme.value), name, number)
        confirm = button("Add" if self._adding else "Apply", self.accept, "primary")
        confirm.setDefault(True)
        fields = (
            (self.name, self.key) if self._adding else (self.which, self.name, self.key, self.into)
        )
        rows = form(*fields)
        rows.setVerticalSpacing(8)
        foot = hbox(None, button("Cancel", self.reject), confirm)
        self.setLayout(vbox(rows, self.message, None, foot, margin=18, gap=12))
        self.setWindowTitle("New class" if self._adding else "Classes")
        self.setMinimumWidth(420)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._job.done.connect(self._apply)
        self._job.failed.connect(partial(self._tell, role="danger"))
        if index is not None:
            self.which.setCurrentIndex(index)
            self.which.currentIndexChanged.connect(self._show_class)
            self.into.currentIndexChanged.connect(self._show_merge)
            self._show_class()
        self.name.setFocus()

    def accept(self) -> None:
        index = None if self._adding else self.which.currentIndex()
        typed = self.name.text(), self.key.text().strip().lower(), self.into.currentData()
        state = self._store.state
        # Looking up what a name means may load the text model, which takes a moment.
        self._job.start(lambda report: _edited(state, index, *typed))
        self._job.wait(self._store.patience)

    def done(self, result: int) -> None:
        stop_jobs(self, 0)
        super().done(result)

    def _show_class(self) -> None:
        name = self._state.classes[self.which.currentIndex()]
        self.name.setText(name)
        self.name.selectAll()
        self.key.setText(dict(self._state.keys).get(name, ""))
        self.into.setCurrentIndex(0)
        self._show_merge()

    def _show_merge(self) -> None:
        index, into = self.which.currentIndex(), self.into.currentData()
        answers = counted(list(self._state.said.values()).count(index), "answer")
        for field in (self.name, self.key):
            field.setEnabled(into == _KEEP)
        text = f"It has {answers}."
        if into != _KEEP:
            text = f"Its {answers} will count as “{self._state.classes[into]}”, and it is removed."
        self._tell(text, "muted")

    def _apply(self, state: State) -> None:
        if self._store.apply(lambda _: state):
            super().accept()

    def _tell(self, text: str, role: str) -> None:
        self.message.setText(text)
        set_role(self.message, role)


def _edited(state: State, index: int | None, name: str, key: str, into: int) -> State:
    if index is not None and into != _KEEP:
        return classes.merge_classes(state, index, into)
    if key and not key.isalnum():
        raise InputError("A class's key is a letter or a digit.")
    if index is None:
        state, index = classes.add_class(state, name), len(state.classes)
    elif name.strip() != state.classes[index]:
        state = classes.rename_class(state, index, name)
    same = key == dict(state.keys).get(state.classes[index], "")
    return state if same else classes.set_key(state, index, key)


def _choice(name: str) -> QComboBox:
    field = QComboBox(maxVisibleItems=16)
    field.setAccessibleName(name)
    field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return field
