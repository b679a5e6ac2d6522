"""The sphere of separators of a state, and the direction from which it is seen."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from algui.arrays import Bools, Floats
from algui.errors import InputError, TooLargeError
from algui.geometry.sphere import SphereCells, arrange
from algui.pools.pool import Pool
from algui.session.state import State
from algui.spaces.base import PointAnswers
from algui.spaces.build import hypotheses_of
from algui.spaces.frame import Frame

MAX_POINTS = 120
MAX_ZOOM = 400


@dataclass(frozen=True, eq=False)
class SphereCamera:
    """From where the sphere is seen, and how closely."""

    axes: Floats = field(default_factory=lambda: np.eye(3))
    """The directions right, up and towards the viewer, as columns."""
    zoom: float = 1.0

    @classmethod
    def whole(cls) -> "SphereCamera":
        """The all-positive cell is up, and tipped a little towards the viewer."""
        return cls().facing(np.array([0.0, -0.9, 0.45])).facing(np.array([0.25, -0.9, 0.45]))

    def facing(self, centre: Floats, share: float = 1) -> "SphereCamera":
        """Turned the shortest way towards a direction, by this share of the angle."""
        towards = self.axes[:, 2]
        axis = np.cross(towards, centre)
        sine = float(np.linalg.norm(axis))
        angle = share * math.atan2(sine, towards @ centre)
        turn = np.cross(np.eye(3), axis / sine if sine > 1e-12 else self.axes[:, 1])
        rotation = np.eye(3) + math.sin(angle) * turn + (1 - math.cos(angle)) * turn @ turn
        return replace(self, axes=rotation @ self.axes)

    def zoomed(self, factor: float) -> "SphereCamera":
        return replace(self, zoom=min(MAX_ZOOM, max(0.8, self.zoom * factor)))


@dataclass(frozen=True, eq=False)
class Dual:
    """A pool's arrangement, and the part of it that fits some answers."""

    pool: Pool
    cells: SphereCells
    answers: PointAnswers
    tolerant: bool

    @classmethod
    def of(cls, state: State, earlier: "Dual | None" = None) -> "Dual":
        pool, space = state.pool, state.space
        if hypotheses_of(pool, state.settings.hypotheses) != "linear" or len(pool.columns) > 2:
            raise InputError("The sphere shows lines, so it needs a pool in the plane.")
        TooLargeError.check(len(pool.points), MAX_POINTS, "points to draw on the sphere")
        cells = earlier.cells if earlier and earlier.pool is pool else _arrangement(pool.points)
        return cls(pool, cells, space.answers, space.tolerant)

    @cached_property
    def fitting(self) -> Bools:
        """For each cell, whether it fits every answer."""
        points, labels = np.array(self.answers, np.intp).reshape(-1, 2).T
        fitting: Bools = np.all(self.cells.labelings[:, points] == labels, axis=1)
        return fitting

    @property
    def sides(self) -> Floats:
        """The poles of the hemispheres that the answers leave."""
        poles = [self.cells.poles[point] * (1 if label else -1) for point, label in self.answers]
        return np.reshape(poles, (-1, 3))

    def best_view(self, camera: SphereCamera) -> SphereCamera:
        """The view that the version space fills."""
        if not self.answers or not self.fitting.any():
            return SphereCamera.whole()
        centre, radius = self.cells.cap(self.fitting)
        zoom = 0.85 / math.sin(min(max(radius, 1e-6), math.pi / 2))
        return replace(camera.facing(centre), zoom=min(MAX_ZOOM, max(1, zoom)))


def _arrangement(points: Floats) -> SphereCells:
    """In the volume prior's coordinates, so that a cell's area is its mass under that prior."""
    if not len(points):
        return arrange(points, np.empty((0, 3)))
    frame = Frame(points)
    lifted = np.zeros((len(points), 3))
    lifted[:, [*frame.kept, 2]] = frame.lift(points)
    return arrange(points, lifted)
