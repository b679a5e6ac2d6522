"""The dual picture: a separator is a point of a sphere, and a pool's point is a great circle.

The circles cut the sphere into one cell for each labeling. Which cells exist is decided exactly;
where their corners lie is computed in floats, for drawing.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import shapely

from algui.arrays import Bools, Floats, Indices
from algui.geometry.exact import ExactPoints

_Direction = tuple[int, int]
_ARC = np.linspace(0, math.pi, 257)
_AXES = {(1, 0): (1.0, 0.0, 0.0), (0, 1): (0.0, 1.0, 0.0)}


@dataclass(frozen=True, eq=False)
class SphereCells:
    """The cells of the sphere. A separator ``w`` calls point i positive if ``w @ poles[i] > 0``."""

    poles: Floats
    """A unit vector for each point."""
    labelings: Bools
    """As (cells, points)."""
    walls: Bools
    """As (cells, points): whether the point's circle bounds the cell."""
    rim: Floats
    """Unit vectors along the cells' boundaries, among them every corner."""
    rim_cells: Indices
    """The cell of each vector of ``rim``."""

    def __len__(self) -> int:
        return len(self.labelings)

    def find(self, labeling: Bools) -> int | None:
        """The cell of a labeling; None if no line gives it."""
        return self._cells.get(labeling.tobytes())

    def cell_at(self, separator: Floats) -> int | None:
        """The cell that holds a separator; None if rounding puts it in none."""
        return self.find(self.poles @ separator > 0)

    def sides(self, cell: int) -> Floats:
        """The poles of the hemispheres whose intersection is the cell."""
        signs = np.where(self.labelings[cell], 1.0, -1.0)
        return np.compress(self.walls[cell], self.poles * signs[:, None], axis=0)

    def cap(self, cells: Bools) -> tuple[Floats, float]:
        """The centre and the angular radius of a cap round cells whose union is convex."""
        rim = self.rim[cells[self.rim_cells]]
        centre = rim.sum(axis=0)
        if np.linalg.norm(centre) <= 1e-9 * len(rim):
            # The rim is symmetric, so this is a hemisphere or the whole sphere.
            sides = self.sides(int(cells.argmax()))
            return (sides[0] if len(sides) else np.array([0.0, 0.0, 1.0])), math.pi / 2
        centre = _unit(centre)
        # Steps towards the farthest vector, ever shorter, close in on the smallest cap.
        for step in range(2, 24):
            centre = _unit(centre + (rim[(rim @ centre).argmin()] - centre) / (step + 2))
        return centre, math.acos(np.clip((rim @ centre).min(), -1, 1))

    @cached_property
    def _cells(self) -> dict[bytes, int]:
        return {labeling.tobytes(): cell for cell, labeling in enumerate(self.labelings)}


def arrange(points: Floats, lifted: Floats) -> SphereCells:
    """The cells that the circles of distinct (x, y) points cut the sphere into.

    ``lifted`` holds the same points, shifted and scaled in any way, with a constant appended.
    """
    grid = [(x, y) for x, y, _ in ExactPoints(points).vectors(np.arange(len(points)))]
    cells: dict[int, int] = {} if grid else {0: 0}
    arcs, ends = [], []
    for pivot in range(len(grid)):
        lefts, steps = _turn_about(pivot, grid, lifted)
        corners = np.cross(lifted[pivot], steps)
        for side in (0, 1 << pivot):
            arcs += [(cells.setdefault(left | side, len(cells)), pivot) for left in lefts]
            ends.append(np.stack([corners, np.roll(corners, -1, axis=0)], axis=1))
    cell, wall = np.array(arcs, np.intp).reshape(-1, 2).T
    walls = np.zeros((len(cells), len(grid)), np.bool_)
    walls[cell, wall] = True
    width = len(grid) // 8 + 1
    packed = np.frombuffer(b"".join(bits.to_bytes(width, "little") for bits in cells), np.uint8)
    labelings = np.unpackbits(packed.reshape(-1, width), 1, len(grid), "little").astype(np.bool_)
    rim = _unit(np.concatenate(ends).reshape(-1, 3)) if ends else np.empty((0, 3))
    return SphereCells(_unit(lifted), labelings, walls, rim, np.repeat(cell, 2))


def front_arc(pole: Floats) -> Floats:
    """The half of a great circle that faces a viewer on the z axis, as (x, y) points."""
    towards, across = _bearing(pole)
    arc: Floats = np.outer(np.cos(_ARC), across) - np.outer(np.sin(_ARC) * pole[2], towards)
    return arc


def front_region(poles: Floats) -> shapely.Geometry:
    """The intersection of hemispheres, as that viewer sees it. It holds within the unit disc."""
    sides = [shapely.box(-2, -2, 2, 2)]
    for pole in poles:
        towards, across = _bearing(pole)
        beyond = np.array([[-2, 0], [-2, 2], [2, 2], [2, 0]]) @ np.array([across, towards])
        sides.append(shapely.Polygon(np.vstack([front_arc(pole), beyond])))
    return shapely.intersection_all(sides)


def _bearing(pole: Floats) -> tuple[Floats, Floats]:
    angle = math.atan2(pole[1], pole[0])
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([cos, sin]), np.array([-sin, cos])


def _turn_about(pivot: int, grid: list[_Direction], lifted: Floats) -> tuple[list[int], Floats]:
    """Turn a line once about a point, which walks along that point's circle.

    It stops at every other point, and at the axes so that no arc is a half turn. Gives the points
    on its left after each stop, as bits, and its lifted direction at each stop.
    """
    met: dict[_Direction, int] = defaultdict(int, dict.fromkeys(_AXES, 0))
    steps: dict[_Direction, Floats] = {axis: np.array(step) for axis, step in _AXES.items()}
    left = 0
    for other, (x, y) in enumerate(grid):
        dx, dy = x - grid[pivot][0], y - grid[pivot][1]
        if other != pivot:
            upper = (dy, dx) > (0, 0)
            common = math.gcd(dx, dy) * (1 if upper else -1)
            direction = (dx // common, dy // common)
            met[direction] |= 1 << other
            steps.setdefault(direction, (lifted[other] - lifted[pivot]) * (1 if upper else -1))
            left |= upper << other
    stops = sorted(met, key=lambda d: Fraction(-d[0], abs(d[0]) + d[1]))
    lefts = [left := left ^ met[stop] for stop in stops * 2]
    half = np.array([steps[stop] for stop in stops])
    return lefts, np.vstack([half, -half])


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    unit: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return unit
