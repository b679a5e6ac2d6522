"""The dialog that saves or copies any figure on screen."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QWidget

from algui.errors import InputError
from algui.gui.core.store import Store
from algui.gui.figures.figure import Figure
from algui.gui.figures.paper_form import PaperForm
from algui.gui.figures.subjects import figures_in, widget_figure
from algui.gui.kit.file_dialogs import ask_target
from algui.gui.kit.progress_dialog import write_in_background
from algui.gui.kit.widgets import MARGIN, button, frame, hbox, label, vbox

_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
_PREVIEW = 560, 360
_FOR_A_PAPER = "Whole tree, for a paper"


class FigureDialog(QDialog):
    """Offers the canvas, trees and plots that a window shows, the window, and whole trees."""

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
        self.paper: PaperForm | None = None
        if store.view.suggesting.value and not store.view.blind:
            with suppress(InputError):
                self.paper = PaperForm(store.state)
                self.paper.changed.connect(self._show_preview)
                self.finished.connect(self.paper.job.cancel)
                self.choice.addItem(_FOR_A_PAPER)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        self.copy = button("Copy", self._copy, tip="To the clipboard, as a picture and as SVG")
        self.save = button("Save…", self._ask, "primary", "As PNG, SVG or PDF")
        self.save.setDefault(True)
        self.setLayout(
            vbox(
                hbox(label("Figure"), self.choice, None),
                hbox(frame("card", vbox(self.preview, margin=8)), *filter(None, [self.paper])),
                hbox(None, button("Cancel", self.reject), self.copy, self.save),
                margin=MARGIN + 4,
                gap=MARGIN,
            )
        )
        self.choice.currentIndexChanged.connect(self._choose)
        self._choose()

    @property
    def _figure(self) -> Figure | None:
        """None while a tree for a paper is not ready."""
        if self.paper and self.choice.currentIndex() == len(self._figures):
            return self.paper.figure
        return self._figures[self.choice.currentIndex()]

    def _choose(self) -> None:
        if self.paper:
            for_a_paper = self.choice.currentIndex() == len(self._figures)
            self.paper.setVisible(for_a_paper)
            self.adjustSize()
            if for_a_paper:
                self.paper.redraw()
                self.paper.job.wait(self._store.patience)
        self._show_preview()

    def _show_preview(self) -> None:
        figure, ratio = self._figure, self.devicePixelRatio()
        for widget in (self.preview, self.copy, self.save):
            widget.setEnabled(figure is not None)
        if figure is None:
            return
        fit = min(1, _PREVIEW[0] / figure.width, _PREVIEW[1] / figure.height)
        # Drawn larger and then scaled down, since text and hairlines suffer in a small drawing.
        picture = QPixmap.fromImage(figure.image(2 * fit * ratio))
        picture = picture.scaledToWidth(
            round(figure.width * fit * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)

    def _copy(self) -> None:
        if figure := self._figure:
            QGuiApplication.clipboard().setMimeData(figure.mime_data())
            self._store.say(f"Copied: {figure.name}")
            self.accept()

    def _ask(self) -> None:
        if figure := self._figure:
            stem = "-".join(re.findall(r"\w+", figure.name.lower()))
            ask_target(self, "Save the figure", Path(stem), _KINDS, partial(self._write, figure))

    def _write(self, figure: Figure, path: Path) -> None:
        if figure.of_widget:
            try:
                figure.save(path)
                self._store.say(f"Saved {path}")
            except InputError as error:
                self._store.warn(str(error))
        else:
            write_in_background(self._store, self._window, path, lambda report: figure.save(path))
        self.accept()
