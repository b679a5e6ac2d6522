"""The fields and figures that panels and dialogs share."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QLayout,
    QProgressBar,
    QScrollArea,
    QWidget,
)

from algui.gui.core.jobs import Job
from algui.gui.core.theme import BODY_PIXELS
from algui.gui.kit.widgets import GAP, label, plain_tip, set_role, vbox
from algui.lab.objectives import OBJECTIVES
from algui.lab.parameters import Parameter

_ACCURACIES = 0.8, 0.9, 0.95, 0.98, 0.99
_PANEL_EMS = 38
_SMALL_TYPE = '* {{ font-size: {0}px; }} QLabel[role="figure"] {{ font-size: {1}px; }}'


class Readout(QFrame):
    """A large figure between its title and a remark."""

    def __init__(self, title: str) -> None:
        super().__init__()
        set_role(self, "tile")
        self.title, self.remark = label(title, "caption"), label("", "caption", wrap=True)
        self.value = label("–", "figure")
        layout = vbox(self.title, self.value, self.remark, None, gap=0)
        layout.setContentsMargins(GAP + 2, GAP - 3, GAP, GAP - 3)
        self.setLayout(layout)

    def show_value(self, value: str, remark: str) -> None:
        self.value.setText(value)
        self.remark.setText(remark)
        self.setAccessibleName(f"{self.title.text()}: {value}, {remark}")


class Column(QScrollArea):
    """Controls that are never cut at the side, and scroll where the panel is too low.

    In a presentation their type grows only as far as leaves room for the picture beside them.
    """

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._page, self._content = QWidget(), layout
        self._page.setObjectName("page")
        self._page.setLayout(layout)
        self.setWidget(self._page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def minimumSizeHint(self) -> QSize:
        width = self._page.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
        return QSize(width, super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._limit_type()
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show):
            # A page that changed its type size while hidden keeps its old layout otherwise.
            self._content.setGeometry(self._page.rect())
            self.updateGeometry()
        return super().event(event)

    def _limit_type(self) -> None:
        panel = self.parentWidget() or self
        most = max(BODY_PIXELS, panel.width() // _PANEL_EMS)
        sheet = _SMALL_TYPE.format(most, 2 * most) if most < panel.font().pixelSize() else ""
        if sheet != self._page.styleSheet():
            self._page.setStyleSheet(sheet)


def number_field(parameter: Parameter) -> QDoubleSpinBox:
    """A field that keeps to a parameter's limits, and signals only a fully typed value."""
    field = QDoubleSpinBox()
    field.setAccessibleName(parameter.meaning)
    field.setKeyboardTracking(False)
    field.setDecimals(0 if parameter.whole else 3)
    field.setSingleStep(1 if parameter.whole else 0.05)
    field.setRange(parameter.low, parameter.high)
    field.setValue(parameter.default)
    field.setToolTip(parameter.limits)
    field.setMinimumWidth(72)
    return field


def choice_field(name: str, choices: Iterable[tuple[str, str, str]]) -> QComboBox:
    """A choice among (key, text, tooltip); ``currentData`` is the key."""
    field = QComboBox()
    field.setAccessibleName(name)
    field.setMaxVisibleItems(20)
    for key, text, tip in choices:
        field.addItem(text, str(key))
        field.setItemData(field.count() - 1, plain_tip(tip), Qt.ItemDataRole.ToolTipRole)
    return field


def list_field(name: str, options: Iterable[tuple[object, str]]) -> QComboBox:
    """A choice among (value, text) that stays narrow, however long the user's texts are."""
    field = QComboBox(minimumContentsLength=6, maxVisibleItems=14)
    field.setAccessibleName(name)
    field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    refill(field, options, None)
    return field


def refill(field: QComboBox, options: Iterable[tuple[object, str]], current: object) -> None:
    """Replace a field's options without a signal."""
    with QSignalBlocker(field):
        field.clear()
        for value, text in options:
            field.addItem(text, value)
        field.setCurrentIndex(0 if current is None else max(0, field.findData(current)))


def objective_field() -> QComboBox:
    return choice_field("Objective", ((o.name, o.title, o.meaning) for o in OBJECTIVES.values()))


def progress_bar(job: Job, name: str) -> QProgressBar:
    """A bar that shows only while the job runs."""
    bar = QProgressBar()
    bar.setAccessibleName(name)
    bar.setMinimumWidth(60)
    bar.hide()
    job.running_changed.connect(bar.setVisible)
    job.running_changed.connect(bar.reset)
    job.progressed.connect(lambda done: bar.setValue(round(100 * done)))
    return bar


def form(*fields: QWidget) -> QFormLayout:
    """Fields beside their accessible names."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(GAP)
    layout.setVerticalSpacing(GAP // 2)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        layout.addRow(field.accessibleName(), field)
    return layout


class MouseChoice(QComboBox):
    """A choice that no stray key or turn of the wheel changes. A menu offers it to the keyboard."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class AccuracyField(MouseChoice):
    """How accurate the labels must be."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Accuracy")
        self.show_accuracy(None)

    @property
    def accuracy(self) -> float | None:
        chosen: float | None = self.currentData()
        return chosen

    def show_accuracy(self, accuracy: float | None) -> None:
        if self.count() and accuracy == self.accuracy:
            return
        self.clear()
        shares = sorted({*_ACCURACIES, accuracy or _ACCURACIES[0]})
        for share in shares:
            self.addItem(f"{100 * share:.10g}% right", share)
        self.addItem("Not set", None)
        self.setCurrentIndex(len(shares) if accuracy is None else shares.index(accuracy))
