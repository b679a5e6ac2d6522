"""Chooses the theme: the system's or the person's, and larger for a presentation."""

from dataclasses import replace
from enum import StrEnum

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication

from algui.gui.core.store import Store
from algui.gui.core.theme import DARK, LIGHT, PRESENTATION_SCALE
from algui.gui.kit.style import apply_theme


class Shade(StrEnum):
    """What the person has asked for."""

    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Appearance(QObject):
    """Leaves the store's colours as they are until a shade is chosen, or the system's changes."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self.shade = Shade.SYSTEM
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.follow_system)
        store.view.presenting.changed.connect(self._rescale)
        store.view.theme.changed.connect(self._apply)
        self._apply()

    def choose(self, shade: Shade) -> None:
        self.shade = shade
        self.follow_system(QGuiApplication.styleHints().colorScheme())

    def follow_system(self, scheme: Qt.ColorScheme) -> None:
        system = self.shade is Shade.SYSTEM
        self._set(dark=scheme == Qt.ColorScheme.Dark if system else self.shade is Shade.DARK)

    def _rescale(self) -> None:
        self._set(dark=self._store.view.theme.value.dark)

    def _set(self, *, dark: bool) -> None:
        scale = PRESENTATION_SCALE if self._store.view.presenting.value else 1.0
        theme = replace(DARK if dark else LIGHT, scale=scale)
        if theme != self._store.view.theme.value:
            apply_theme(theme)  # First, so that views measure the new type.
            self._store.view.theme.set(theme)

    def _apply(self) -> None:
        apply_theme(self._store.view.theme.value)
