"""The pyqtgraph plot that all charts start from."""

import html

import pyqtgraph as pg

from algui.gui.core.store import Store


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A plot whose background and axes follow the theme. It neither pans nor zooms."""

    def __init__(self, store: Store, name: str, x: str = "", y: str = "") -> None:
        super().__init__(enableMenu=False)
        self._store = store
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.setContentsMargins(4, 8, 12, 4)
        self.name_axes(x, y)
        store.view.theme.changed.connect(self._restyle)

    def name_axes(self, x: str, y: str) -> None:
        self._names = {"bottom": x, "left": y}
        self._restyle()

    def _restyle(self) -> None:
        theme = self._store.view.theme.value
        self.setBackground(theme.surface)
        for side, name in self._names.items():
            axis = self.plotItem.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=theme.font(11), maxTickLevel=1)
            css = {"color": theme.muted, "font-size": f"{theme.px(12)}px"}
            axis.setLabel(html.escape(name), **css)
