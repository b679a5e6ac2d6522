"""Where a pool's points lie in the picture."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from algui.arrays import Floats
from algui.geometry.regions import Box
from algui.pools.pool import Pool, Shape
from algui.session.shapes import shape_of
from algui.spaces.projection import project
from algui.views.canvas.viewport import Viewport
from algui.views.wording import percent

_STEEPEST = math.radians(89)


class PlotKind(Enum):
    """How a pool is pictured."""

    PLANE = auto()
    CIRCLE = auto()
    LINE = auto()
    SOLID = auto()
    """Three columns, in a cube or on a ball that turns."""
    PROJECTION = auto()
    MAP = auto()
    """Like rows lie together, and the axes mean nothing."""
    MATRIX = auto()
    """No geometry: point j is the column from x = j to j + 1."""


@dataclass(frozen=True, eq=False)
class Cube:
    """Three columns scaled to run from -1 to 1, seen from some direction."""

    centre: Floats
    half: Floats
    points: Floats
    ball: bool = False
    """Whether all points lie on the unit sphere, which is then drawn in place of the walls."""
    yaw: float = math.radians(-28)
    pitch: float = math.radians(20)

    @cached_property
    def axes(self) -> Floats:
        """The directions right, up and towards the viewer, as columns."""
        right = np.array([math.cos(self.yaw), -math.sin(self.yaw), 0])
        level = np.cross(right, [0, 0, 1])
        towards = level * math.cos(self.pitch) + np.array([0, 0, math.sin(self.pitch)])
        return np.column_stack([right, np.cross(towards, right), towards])


@dataclass(frozen=True, eq=False)
class Placement:
    """The position of each of a pool's points."""

    kind: PlotKind
    points: Floats
    """As (points, 2), with each column contiguous."""
    names: tuple[str, ...] = ()
    """Of the axes; none where they are just x and y."""
    caption: str = ""
    cube: Cube | None = field(default=None, repr=False)

    @property
    def editable(self) -> bool:
        """Whether a position in the picture is a position in the pool."""
        return self.kind in (PlotKind.PLANE, PlotKind.CIRCLE, PlotKind.LINE)

    @cached_property
    def box(self) -> Box:
        """What a fitted view shows."""
        if self.cube is not None and not self.cube.ball:
            return -1.5, -1.5, 1.5, 1.5
        if self.kind in (PlotKind.CIRCLE, PlotKind.SOLID) or not len(self.points):
            return -1.0, -1.0, 1.0, 1.0
        x, y = self.points.T
        return float(x.min()), float(y.min()), float(x.max()), float(y.max())

    @property
    def equal(self) -> bool:
        """Whether both axes take one scale. Named columns, and a map's, each take their own."""
        left, bottom, right, top = self.box
        narrow, wide = sorted((right / 2 - left / 2, top / 2 - bottom / 2))
        free = self.kind is PlotKind.MAP or (self.kind is PlotKind.PLANE and self.names)
        return not free and wide / 1000 <= narrow

    @cached_property
    def frame(self) -> Viewport:
        """Its unit coordinates are of modest size, whatever the pool's are."""
        return Viewport.fitting(self.box, (100, 100), (0, 0, 0, 0), equal=self.equal)

    def turned(self, yaw: float, pitch: float) -> "Placement":
        """The cube turned further by these angles."""
        assert self.cube is not None
        pitch = min(_STEEPEST, max(-_STEEPEST, self.cube.pitch + pitch))
        cube = replace(self.cube, yaw=self.cube.yaw + yaw, pitch=pitch)
        return replace(self, cube=cube, points=(cube.axes[:, :2].T @ cube.points.T).T)


def lay_out(pool: Pool) -> Placement:
    """The picture of a pool. It can take a second for a large one."""
    points, width = pool.points, len(pool.columns)
    if not pool.has_geometry:
        return Placement(
            PlotKind.MATRIX, np.c_[np.arange(len(points)) + 0.5, np.zeros(len(points))]
        )
    if width <= 2:
        names = () if pool.columns == ("x", "y")[:width] else pool.columns
        kinds = {
            Shape.PLANE: PlotKind.PLANE,
            Shape.CIRCLE: PlotKind.CIRCLE,
            Shape.LINE: PlotKind.LINE,
        }
        flat = np.zeros((len(points), 2), order="F")
        flat[:, :width] = points
        return Placement(kinds[shape_of(pool)], flat, names)
    if not len(points):
        return Placement(PlotKind.PROJECTION, np.empty((0, 2)))
    if width == 3:
        return Placement(PlotKind.SOLID, points, pool.columns, cube=_cube(points)).turned(0, 0)
    projection = project(pool)
    caption = (
        f"A projection of {width:,} columns, with {percent(round(projection.shown, 2))} of their "
        "variance. The questions use all of them."
    )
    return Placement(PlotKind.PROJECTION, np.asfortranarray(projection.points), caption=caption)


def _cube(points: Floats) -> Cube:
    if np.allclose(np.hypot.reduce(points, axis=1), 1):
        return Cube(np.zeros(3), np.ones(3), points, ball=True)
    low, high = points.min(axis=0) / 2, points.max(axis=0) / 2
    centre, half = low + high, np.where(high > low, high - low, 1)
    return Cube(centre, half, (points - centre) / half)
