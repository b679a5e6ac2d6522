"""The dialog that saves or copies any figure on screen."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QWidget

from algui.errors import InputError
from algui.gui.core.store import Store
from algui.gui.figures.figure import Figure
from algui.gui.figures.subjects import figures_in, widget_figure
from algui.gui.kit.file_dialogs import ask_target
from algui.gui.kit.progress_dialog import write_in_background
from algui.gui.kit.widgets import MARGIN, button, frame, hbox, label, vbox

_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
_PREVIEW = 560, 360


class FigureDialog(QDialog):
    """Offers the canvas, trees and plots that a window shows, and the window itself."""

    def __init__(self, store: Store, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Save or copy a figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._window = store, window
        theme = store.view.theme.value
        self._figures = [*figures_in(window, theme), widget_figure(window, theme, "Whole window")]
        self.choice = QComboBox()
        self.choice.setAccessibleName("Figure")
        self.choice.setMinimumWidth(220)
        self.choice.addItems([figure.name for figure in self._figures])
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        self.copy = button("Copy", self._copy, tip="To the clipboard, as a picture and as SVG")
        self.save = button("Save…", self._ask, "primary", "As PNG, SVG or PDF")
        self.save.setDefault(True)
        self.setLayout(
            vbox(
                hbox(label("Figure"), self.choice, None),
                frame("card", vbox(self.preview, margin=8)),
                hbox(None, button("Cancel", self.reject), self.copy, self.save),
                margin=MARGIN + 4,
                gap=MARGIN,
            )
        )
        self.choice.currentIndexChanged.connect(self._show_preview)
        self._show_preview()

    @property
    def _figure(self) -> Figure:
        return self._figures[self.choice.currentIndex()]

    def _show_preview(self) -> None:
        figure, ratio = self._figure, self.devicePixelRatio()
        fit = min(1, _PREVIEW[0] / figure.width, _PREVIEW[1] / figure.height)
        # Drawn larger and then scaled down, since text and hairlines suffer in a small drawing.
        picture = QPixmap.fromImage(figure.image(2 * fit * ratio))
        picture = picture.scaledToWidth(
            round(figure.width * fit * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setMimeData(self._figure.mime_data())
        self._store.say(f"Copied: {self._figure.name}")
        self.accept()

    def _ask(self) -> None:
        stem = "-".join(filter(str.isalnum, self._figure.name.lower().split()))
        ask_target(self, "Save the figure", Path(stem), _KINDS, self._write)

    def _write(self, path: Path) -> None:
        figure = self._figure
        if figure.of_widget:
            try:
                figure.save(path)
                self._store.say(f"Saved {path}")
            except InputError as error:
                self._store.warn(str(error))
        else:
            write_in_background(self._store, self._window, path, lambda report: figure.save(path))
        self.accept()
