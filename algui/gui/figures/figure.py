"""A drawing of a fixed size, and the files and clipboard data that it can become."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QMimeData, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from algui.errors import InputError
from algui.files.atomic import replacing
from algui.views.svg import portable

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
_DPI = 96
_SHARPNESS = 2
_MAX_PIXELS = 40_000_000


@dataclass(frozen=True)
class Figure:
    """``paint`` draws on ``background``, in pixels from the top left."""

    name: str
    width: int
    height: int
    background: str
    paint: Callable[[QPainter], None]
    of_widget: bool = False
    """If so, only the GUI thread may draw it."""

    def image(self, ratio: float = _SHARPNESS) -> QImage:
        """With so many pixels for each of the figure's, or fewer if the figure is huge."""
        ratio = min(ratio, math.sqrt(_MAX_PIXELS / (self.width * self.height)))
        size = QSize(math.ceil(self.width * ratio), math.ceil(self.height * ratio))
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(self.background)
        image.setDevicePixelRatio(ratio)
        with QPainter(image) as painter:
            self.paint(painter)
        return image

    def png(self) -> bytes:
        buffer = _buffer()
        self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        return _content(buffer)

    def svg(self) -> bytes:
        buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(_DPI)
        generator.setSize(QSize(self.width, self.height))
        generator.setViewBox(QRect(0, 0, self.width, self.height))
        generator.setTitle(self.name)
        generator.setDescription("Drawn by algui")
        self._play(generator)
        return portable(_content(buffer))

    def pdf(self) -> bytes:
        buffer = _buffer()
        writer = QPdfWriter(buffer)
        writer.setResolution(_DPI)
        writer.setTitle(self.name)
        writer.setCreator("algui")
        points = QSizeF(self.width, self.height) * (72 / _DPI)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exact))
        writer.setPageMargins(QMarginsF())
        self._play(writer)
        return _content(buffer)

    def save(self, path: Path) -> None:
        """Write the format that the suffix names, atomically."""
        check_suffix(path, FIGURE_SUFFIXES)
        encode = {".png": self.png, ".svg": self.svg, ".pdf": self.pdf}[path.suffix.lower()]
        with replacing(path) as temporary:
            temporary.write_bytes(encode())

    def mime_data(self) -> QMimeData:
        """For the clipboard: a picture, and vectors for the programs that take them."""
        data = QMimeData()
        data.setImageData(self.image())
        data.setData("image/svg+xml", self.svg())
        return data

    def _play(self, device: QPaintDevice) -> None:
        """Draw in vectors, by way of a recording.

        Drawn directly, a widget reaches a PDF as pixels, and an SVG never leaves an inner clip.
        """
        recording = QPicture()
        with QPainter(recording) as painter:
            self.paint(painter)
        with QPainter(device) as painter:
            # A PDF page is rounded to whole points, which may leave a sliver to cover.
            painter.fillRect(0, 0, self.width + 1, self.height + 1, QColor(self.background))
            # Playing scales from the screen's resolution to the device's.
            ratio = recording.logicalDpiX() / _DPI
            painter.scale(ratio, ratio)
            recording.play(painter)


def check_suffix(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: its name must end in one of {', '.join(suffixes)}.")


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
