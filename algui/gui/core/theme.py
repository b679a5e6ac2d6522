"""Colours and type sizes. No view names a colour of its own."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QFont

from algui.views.colors import DARK_COLORS, LIGHT_COLORS, Colors

BODY_PIXELS = 13
PRESENTATION_SCALE = 1.45


@dataclass(frozen=True, kw_only=True)
class Theme(Colors):
    """The colours, and the size at which things are drawn."""

    scale: float = 1.0
    """Multiplies type, marks and line widths. Above 1 in presentation mode."""

    @property
    def series(self) -> tuple[str, ...]:
        """Colours for curves that are no class, such as strategies."""
        return (self.accent, self.good, self.negative, self.positive, self.muted, self.danger)

    def px(self, size: float) -> int:
        """A length in pixels at this scale."""
        return round(size * self.scale)

    def font(self, size: float = BODY_PIXELS, *, bold: bool = False) -> QFont:
        """The application's font, so many pixels high at scale 1."""
        font = QFont()
        font.setPixelSize(self.px(size))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def tint(self, color: str, share: float) -> str:
        """The opaque colour of so much ``color`` on the surface."""
        front, back = QColor(color), QColor(self.surface)
        channels = (QColor.red, QColor.green, QColor.blue)
        return QColor(*(round(share * c(front) + (1 - share) * c(back)) for c in channels)).name()


def faded(color: str, opacity: float) -> QColor:
    """A translucent colour."""
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


LIGHT = Theme(**vars(LIGHT_COLORS))
DARK = Theme(**vars(DARK_COLORS))
