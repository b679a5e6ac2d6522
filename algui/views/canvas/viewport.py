"""Which part of the plane lies under which pixel.

Qt only ever sees pixels, so coordinates of any size draw alike. *Unit* coordinates run from -1 to
1 across the view, with y upwards.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algui.arrays import Floats
from algui.geometry.regions import Box

UNIT_BOX = (-1.0, -1.0, 1.0, 1.0)
TICK_PIXELS = 70
"""The least distance between grid lines."""

Pair = tuple[float, float]

_FAR = 1e12
_LARGEST = float(np.finfo(np.float64).max)


@dataclass(frozen=True)
class Viewport:
    """``size`` pixels that show ``centre`` plus or minus ``half``."""

    size: Pair
    centre: Pair
    half: Pair

    @classmethod
    def fitting(cls, box: Box, size: Pair, margins: Box, *, equal: bool) -> "Viewport":
        """The closest view that shows the box within margins; ``equal`` keeps circles round."""
        pixels = np.maximum(size, 1.0)
        low, high = np.array(box[:2]) / 2, np.array(box[2:]) / 2
        before, after = np.array(margins[:2]), np.array(margins[2:])
        room = np.maximum(pixels - before - after, pixels / 3)
        pixel = (high - low) / room * 2
        if equal or not pixel.all():
            pixel = np.where(equal | (pixel == 0), pixel.max(), pixel)
        middle = low + high
        if not pixel.any():
            pixel[:] = (np.abs(middle).max() or 1) / room.min() * 2
        pixel = np.clip(pixel, np.abs(middle) * 1e-18 + 1e-305, _LARGEST / pixels)
        centre = middle - (before - after) / 2 * pixel
        return cls(_pair(pixels), _pair(centre), _pair(pixel * (pixels / 2)))

    def part(self, unit_box: Box) -> "Viewport":
        """The view of a box that is given in this view's unit coordinates."""
        low, high = np.array(unit_box[:2]), np.array(unit_box[2:])
        with np.errstate(over="ignore"):
            half = np.minimum((high - low) / 2 * self.half, _LARGEST / 2)
        return replace(self, centre=_pair(self.from_unit((low + high) / 2)), half=_pair(half))

    @cached_property
    def box(self) -> Box:
        (left, bottom), (right, top) = self.from_unit(np.reshape(UNIT_BOX, (2, 2))).tolist()
        return left, bottom, right, top

    @cached_property
    def pixel(self) -> Pair:
        """The length of a pixel along each axis."""
        return _pair(np.divide(self.half, self.size) * 2)

    @cached_property
    def grid(self) -> Pair:
        """The distance between grid lines: 1, 2 or 5 times a power of ten."""
        return round_step(self.pixel[0] * TICK_PIXELS), round_step(self.pixel[1] * TICK_PIXELS)

    @cached_property
    def lattice(self) -> Pair:
        """The finer steps that points snap to: a half or a fifth of the ``grid``."""
        across, up = (step / (5 if f"{step:e}"[0] == "5" else 2) for step in self.grid)
        return float(f"{across:.0e}"), float(f"{up:.0e}")

    def unit(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            unit: Floats = np.clip((points - self.centre) / self.half, -_FAR, _FAR)
        return unit

    def unit_line(self, normal: Floats, offset: float) -> Floats:
        """The line ``normal @ x + offset = 0`` as (a, b, c) in unit coordinates."""
        line = np.r_[normal * self.half, normal @ self.centre + offset]
        scaled: Floats = line / (np.abs(line[:2]).max() or 1)
        return scaled

    def lines_from(self, other: "Viewport", lines: Floats) -> Floats:
        """Lines in the unit coordinates of another view, in those of this one."""
        normals, shift = lines[:, :2], other.unit(np.array(self.centre))
        return np.column_stack(
            [normals * np.divide(self.half, other.half), normals @ shift + lines[:, 2]]
        )

    def unit_pixels(self, unit: Floats) -> Floats:
        pixels: Floats = (unit * (1, -1) + 1) * self.size / 2
        return pixels

    def pixels(self, points: Floats) -> Floats:
        return self.unit_pixels(self.unit(points))

    def along(self, axis: int, values: Floats) -> Floats:
        """One column of ``pixels``, at a fraction of the cost."""
        with np.errstate(over="ignore"):
            pixels = values - self.centre[axis]
            pixels /= self.pixel[axis] * (-1 if axis else 1)
        pixels += self.size[axis] / 2
        return pixels

    def position(self, pixels: Floats) -> Floats:
        """The inverse of ``pixels``."""
        return self.from_unit((pixels / self.size * 2 - 1) * (1, -1))

    def multiples(self, axis: int, step: float) -> Floats:
        """The multiples of a step that are in view along an axis."""
        first, last = math.ceil(self.box[axis] / step), math.floor(self.box[axis + 2] / step)
        return np.array([n * step for n in range(first, last + 1)], float)

    def ticks(self, axis: int) -> list[tuple[float, str]]:
        """The grid lines in view along an axis, as (pixel, label)."""
        step, low, high = self.grid[axis], self.box[axis], self.box[axis + 2]
        values = self.multiples(axis, step)
        decimals = -math.floor(math.log10(step))
        digits = math.floor(math.log10(max(-low, high, step))) + decimals + 1
        form = f",.{max(0, decimals)}f" if -7 < decimals < 7 and digits < 10 else f".{digits}g"
        labels = [format(value, form).replace("-", "−") if value else "0" for value in values]
        return list(zip(self.along(axis, values).tolist(), labels, strict=True))

    def from_unit(self, unit: Floats) -> Floats:
        with np.errstate(over="ignore"):
            position: Floats = np.clip(unit * self.half + self.centre, -_LARGEST, _LARGEST)
        return position


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least ``least``."""
    power = math.floor(math.log10(least))
    return next(s for lead in (1, 2, 5, 10) if (s := float(f"{lead}e{power}")) >= least)


def _pair(values: Floats) -> Pair:
    return float(values[0]), float(values[1])
