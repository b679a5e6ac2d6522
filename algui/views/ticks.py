"""Ticks for the axes of plots."""

import math

from algui.views.canvas.viewport import round_step


def whole_ticks(top: float, most: int) -> list[tuple[float, str]]:
    step = max(1, round(round_step(top / most)))
    return [(value, f"{value:,}") for value in range(0, int(top) + 1, step)]


def power_ticks(top: float) -> list[tuple[float, str]]:
    """Powers of two, or of ten for a long axis, on an axis of base-2 logarithms."""
    base = 2 if top < 10 else 10
    powers = whole_ticks(top / math.log2(base), 5)
    return [(power * math.log2(base), _short(base ** int(power))) for power, _ in powers]


def _short(power: int) -> str:
    exponent = str(len(str(power)) - 1).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{power:,}" if power < 10**5 else f"10{exponent}"
