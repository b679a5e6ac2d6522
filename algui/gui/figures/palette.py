"""The 256 colours or fewer that a GIF may use."""

import numpy as np
from PIL import Image, ImageColor
from PySide6.QtGui import QImage

from algui.gui.core.theme import Theme

_SHADES = 30
_UNSEEN = 255


class Palette:
    """A theme's colours in shades, most of them faint. With one for all frames, nothing flickers.

    Pillow's own mapping to a palette is coarse enough to turn white into grey, so this is exact.
    """

    def __init__(self, theme: Theme) -> None:
        inks = (theme.text, theme.muted, theme.neutral, theme.accent, theme.good, theme.danger)
        shares = [(step / _SHADES) ** 1.5 for step in range(1, _SHADES + 1)]
        shades = [theme.tint(c, s) for c in (*inks, theme.negative, theme.positive) for s in shares]
        names = dict.fromkeys([theme.surface, theme.window, theme.raised, theme.border, *shades])
        self._colors = np.array([ImageColor.getrgb(name) for name in names])
        self._nearest = np.full(2**24, _UNSEEN, np.uint8)

    def convert(self, image: QImage) -> Image.Image:
        """A 32-bit image with each pixel in its nearest colour."""
        pixels, colors = np.frombuffer(image.constBits(), np.uint32) & 0xFFFFFF, self._colors
        new = np.unique(pixels[self._nearest[pixels] == _UNSEEN])
        channels = new[:, None] >> np.array([16, 8, 0]) & 255
        self._nearest[new] = ((colors**2).sum(axis=1) - 2 * channels @ colors.T).argmin(axis=1)
        size = image.width(), image.height()
        result = Image.frombytes("P", size, self._nearest[pixels].tobytes())
        result.putpalette(colors.astype(np.uint8).tobytes())
        return result
