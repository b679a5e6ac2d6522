"""Puts a theme on the application: its palette and the one stylesheet."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from algui.assets import RESOURCES
from algui.gui.core.theme import Theme

_TINTS = {"faint": 0.08, "soft": 0.17, "edge": 0.45}


def apply_theme(theme: Theme) -> None:
    """Restyle every widget. Views that paint for themselves watch ``ViewState.theme``."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = _stylesheet(theme)
    if sheet == app.styleSheet():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
        font = app.font()
        font.setFamilies(["Inter", *font.families()])
        app.setFont(font)
    app.setPalette(_palette(theme))
    app.setStyleSheet(sheet)


def _stylesheet(theme: Theme) -> str:
    names = asdict(theme) | {f"px{size}": f"{theme.px(size)}px" for size in range(1, 25)}
    for color in ("accent", "negative", "positive", "danger"):
        for name, share in _TINTS.items():
            names[f"{color}_{name}"] = theme.tint(names[color], share)
    names["hover"] = theme.tint(theme.text, 0.09)
    names["icons"] = (RESOURCES / "icons").as_posix()
    names["shade"] = "dark" if theme.dark else "light"
    return Template((RESOURCES / "style.qss").read_text("utf-8")).substitute(names)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    colors = dict.fromkeys(texts, theme.text) | {
        role.Base: theme.surface,
        role.AlternateBase: theme.raised,
        role.ToolTipBase: theme.raised,
        role.PlaceholderText: theme.neutral,
        role.Mid: theme.border,
        role.Highlight: theme.accent,
        role.HighlightedText: theme.surface,
        role.Accent: theme.accent,
        role.Link: theme.accent,
    }
    for key, color in colors.items():
        palette.setColor(key, QColor(color))
    for key in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, key, QColor(theme.neutral))
    return palette
