"""A plot of named curves, with a legend that is part of the figure."""

import html
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from algui.gui.core.store import Store
from algui.gui.kit.plot import Plot
from algui.views.ticks import power_ticks, whole_ticks

_SYMBOLS = (("o", "●"), ("s", "■"), ("t1", "▲"), ("d", "◆"), ("t", "▼"))
"""As pyqtgraph names them, and as the legend writes them. One fewer than the theme's colours,
so that no two curves look alike."""
_GUIDES = {-1: ((4, 4), "--"), -2: ((1, 3), "···")}
_LEGEND_COLUMN = 3
_SHORT_LEGEND = 7
_MOST_SYMBOLS = 40
_CHART_EMS = 30
"""In a presentation the legend grows only as far as leaves room for the curves."""


@dataclass(frozen=True)
class Curve:
    """A name and its points."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    look: int
    """From 0, a colour and a symbol. Below 0, a grey guide."""

    @classmethod
    def per_answer(cls, name: str, values: Iterable[float], look: int) -> "Curve":
        y = list(values)
        return cls(name, range(len(y)), y, look)


class Chart(Plot):
    """A plot with a legend. Each ``show_`` method refills it; call it again for a new theme."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store, name)
        self.shown: list[Curve] = []
        self._lines: list[str] = []
        self._legend = pg.LabelItem(justify="left")
        self.sigDeviceRangeChanged.connect(self._write_legend)
        # Beside the plot, where it hides no curve.
        self.plotItem.layout.addItem(self._legend, 1, _LEGEND_COLUMN, 3, 1)
        self.plotItem.setContentsMargins(2, 6, 2, 3)

    def show_labelings(self, curves: list[Curve], labelings: int) -> None:
        """Labelings left per answer, on a logarithmic axis, against perfect halving."""
        bits = math.log2(labelings)
        halving = Curve("halving", [0, bits], [labelings, 1], -1)
        self._draw([*curves, halving], log_y=True)
        self._frame("labelings left", max(bits, 1), power_ticks(max(bits, 1)))

    def show_errors(self, curves: list[Curve]) -> None:
        """Wrongly predicted rows per answer."""
        self._draw(curves)
        top = max([1, *(max(curve.y) for curve in curves)])
        self._frame("rows wrong", top, whole_ticks(top, 4))

    def show_growth(self, curves: list[Curve], sizes: list[int]) -> None:
        """Answers needed per size of pool, on a logarithmic axis, against asking every point."""
        every = np.geomspace(sizes[0], sizes[-1], 200).tolist()
        self._draw([*curves, Curve("m", every, every, -2)], log_x=True)
        top = 1.15 * max(1, *(max(curve.y) for curve in curves))
        low, high = math.log2(sizes[0]), math.log2(sizes[-1])
        self.name_axes("points, m", "mean answers")
        self.setRange(xRange=(low, max(high, low + 0.1)), yRange=(0, top), padding=0.05)
        self.getAxis("bottom").setTicks([[(math.log2(size), f"{size:,}") for size in sizes]])
        self.getAxis("left").setTicks([whole_ticks(top, 4)])

    def show_fresh_errors(self, curves: list[Curve]) -> None:
        """The percentage of wrong fresh points per answer, on a logarithmic axis of answers."""
        self._draw(curves, log_x=True)
        top, most = max(1, *(max(curve.y) for curve in curves)), math.log2(curves[0].x[-1])
        self.name_axes("answers", "% of fresh points wrong")
        self.setRange(xRange=(1, most), yRange=(0, top), padding=0.05)
        self.getAxis("bottom").setTicks([power_ticks(most)])
        self.getAxis("left").setTicks([whole_ticks(top, 4)])

    def _frame(self, name: str, top: float, ticks: list[tuple[float, str]]) -> None:
        longest = max([1, *(math.ceil(curve.x[-1]) for curve in self.shown)])
        self.name_axes("answers", name)
        self.setRange(xRange=(0, longest), yRange=(0, top), padding=0.06)
        self.getAxis("bottom").setTicks([whole_ticks(longest, 6)])
        self.getAxis("left").setTicks([ticks])

    def _draw(self, curves: list[Curve], *, log_x: bool = False, log_y: bool = False) -> None:
        theme, self.shown, lines = self._store.view.theme.value, curves, []
        self.plotItem.clear()
        for place, curve in enumerate(curves):
            x, y = np.array(curve.x, float), np.array(curve.y, float)
            x, y = np.log2(x) if log_x else x, np.log2(y) if log_y else y
            item = self.plotItem.plot(x, y, antialias=True)
            item.setZValue(-place)
            if curve.look < 0:
                color, (dashes, glyph) = theme.muted, _GUIDES[curve.look]
                item.setPen(pg.mkPen(color, width=theme.px(1), dash=dashes))
            else:
                color = theme.series[curve.look % len(theme.series)]
                symbol, glyph = _SYMBOLS[curve.look % len(_SYMBOLS)]
                item.setPen(pg.mkPen(color, width=theme.px(2)))
                if len(x) <= _MOST_SYMBOLS:
                    item.setSymbol(symbol)
                    item.setSymbolSize(theme.px(7))
                    item.setSymbolBrush(color)
                    item.setSymbolPen(None)
            lines.append(f'<span style="color: {color}">{glyph}</span> {html.escape(curve.name)}')
        self._lines = lines
        self._write_legend()

    def _write_legend(self) -> None:
        theme, usual = self._store.view.theme.value, 12 if len(self._lines) <= _SHORT_LEGEND else 10
        size = min(theme.px(usual), max(usual, self.width() // _CHART_EMS))
        self._legend.setText("<br>".join(self._lines), color=theme.text, size=f"{size}px")
        self.plotItem.layout.setColumnFixedWidth(_LEGEND_COLUMN, self._legend.itemRect().width())
