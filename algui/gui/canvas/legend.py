"""The key to the marks that are in use."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from algui.gui.canvas import marks, pens
from algui.gui.core.theme import Theme, faded
from algui.views.canvas.scene import Mark, Scene

HEIGHT = 36
"""Of the strip above the picture."""

_SLOT = 16

Swatch = Callable[[QPainter, Theme, QPointF, float], None]


@dataclass(frozen=True)
class Entry:
    text: str
    swatches: tuple[Swatch, ...]


def result_pen(theme: Theme) -> QPen:
    return pens.pen(theme.text, 1.8 * theme.scale)


def hidden_pen(theme: Theme) -> QPen:
    return pens.pen(theme.good, 1.8 * theme.scale, (3, 3.5))


def highlight_pen(theme: Theme) -> QPen:
    return pens.pen(theme.accent, 2.2 * theme.scale)


def entries(scene: Scene) -> Iterator[Entry]:
    """The classes, then each other kind of mark that the scene holds."""
    if scene.blind:
        return
    negative, positive = scene.state.classes
    yield Entry(negative, (mark_swatch(Mark.ASKED_NEGATIVE),))
    yield Entry(positive, (mark_swatch(Mark.ASKED_POSITIVE),))
    present = np.bincount(scene.marks, minlength=len(Mark))
    for low in (Mark.INFERRED_NEGATIVE, Mark.PREDICTED_NEGATIVE):
        if present[low : low + 2].any():
            word = low.word if scene.highlight is None else "in this labeling"
            yield Entry(word, (mark_swatch(low), mark_swatch(Mark(low + 1))))
    for mark in (Mark.OPEN, Mark.SKIPPED):
        if present[mark]:
            yield Entry(mark.word, (mark_swatch(mark),))
    extras: list[tuple[object, str, Swatch]] = [
        (len(scene.ties) > 1, "as good a query", marks.draw_tie),
        (len(scene.conflict), "conflict", marks.draw_conflict),
        (len(scene.exceptions), "exception", marks.draw_exception),
        (scene.result, "widest margin", _line(result_pen)),
        (scene.hidden, "hidden line", _line(hidden_pen)),
    ]
    yield from (Entry(text, (swatch,)) for shown, text, swatch in extras if shown)


def draw_legend(
    painter: QPainter, theme: Theme, choices: Iterable[list[Entry]], width: float
) -> None:
    """Draw the first list of entries that fits the strip at the top, or else the last."""
    painter.setFont(theme.font(12))
    placed, height, slot = list[tuple[Entry, QRectF, float]](), 0.0, theme.px(_SLOT)
    for choice in choices:
        placed = _flow(painter, theme, choice, width)
        if (height := placed[-1][1].bottom() if placed else 0) <= theme.px(HEIGHT):
            break
    top = max(2, (theme.px(HEIGHT) - height) / 2)
    for entry, rect, length in placed:
        rect.translate(0, top)
        painter.fillRect(rect.adjusted(-4, 0, 4, 0), faded(theme.surface, 0.85))
        for place, swatch in enumerate(entry.swatches):
            at = QPointF(rect.left() + (place + 0.5) * slot, rect.center().y())
            swatch(painter, theme, at, 6.5 * theme.scale)
        painter.setPen(QColor(theme.muted))
        pens.write(painter, rect.adjusted(rect.width() - length, 0, 0, 0), entry.text)


def mark_swatch(mark: Mark) -> Swatch:
    return lambda painter, theme, at, radius: marks.draw_mark(painter, theme, mark, at, radius)


def _flow(
    painter: QPainter, theme: Theme, entries: list[Entry], width: float
) -> list[tuple[Entry, QRectF, float]]:
    """Each entry with its place and the length of its text. Entries wrap onto further rows."""
    margin, row = theme.px(12), theme.px(17)
    placed, x, y = [], float(margin), 0
    for entry in entries:
        length = min(pens.text_width(painter, entry.text), theme.px(120))
        whole = theme.px(_SLOT) * len(entry.swatches) + theme.px(4) + length
        if x + whole > width and x > margin:
            x, y = margin, y + row
        placed.append((entry, QRectF(x, y, whole, row), length))
        x += whole + margin
    return placed


def _line(pen_of: Callable[[Theme], QPen]) -> Swatch:
    def draw(painter: QPainter, theme: Theme, at: QPointF, radius: float) -> None:
        painter.setPen(pen_of(theme))
        painter.drawLine(QLineF(-radius, 0, radius, 0).translated(at))

    return draw
