"""What a drag does. Each is given pixels, and makes at most one undo step."""

from dataclasses import dataclass, field

import numpy as np

from algui.arrays import Floats
from algui.gui.canvas.pens import corners_of
from algui.gui.canvas.picture import Picture
from algui.gui.canvas.stage import Stage
from algui.gui.core.store import Store
from algui.pools.pool import Pool
from algui.session import pool_edits
from algui.session.shapes import Grain, place
from algui.views.canvas.lines import drawn_target
from algui.views.canvas.placement import PlotKind

BRUSH_PIXELS = 20
"""The standard deviation of the spray, and how far the pointer goes for each few points."""
_DROPS = 2
_DROP_GAP = 11
"""Drops of one stroke stay so many pixels apart, so that each can be seen and clicked."""
_ERASER_STEP = 4


def grain_of(store: Store, picture: Picture) -> Grain:
    view = picture.view
    steps = view.grid if picture.layout.kind is PlotKind.CIRCLE else view.lattice
    return Grain(view.pixel, steps if store.view.snap.value else None)


def holds(points: Floats, position: Floats) -> bool:
    """Whether one of the points lies exactly at a position."""
    return bool((points[points[:, 0] == position[0]] == position).all(1).any())


def rows_at(pool: Pool, points: list[int]) -> list[int]:
    """Every row of these points."""
    rows: list[int] = np.flatnonzero(np.isin(pool.point_of_row, points)).tolist()
    return rows


@dataclass
class Gesture:
    """A drag that pans or turns the picture, and the base of all others."""

    store: Store
    stage: Stage
    picture: Picture
    """As it was when the button went down. Drafts, too, start from its state."""
    start: Floats
    last: Floats = field(init=False)

    def __post_init__(self) -> None:
        self.last = self.start

    @property
    def pool(self) -> Pool:
        return self.picture.scene.state.pool

    def move(self, pixel: Floats) -> None:
        self.stage.drag(pixel - self.last)
        self.last = pixel

    def finish(self) -> None:
        self.store.end_gesture()


class Pan(Gesture):
    """Slides even a picture that could turn."""

    def move(self, pixel: Floats) -> None:
        self.stage.pan(pixel - self.last)
        self.last = pixel


@dataclass
class Move(Gesture):
    """Carries a point, with all its rows, by the spot where it was grasped."""

    point: int

    def move(self, pixel: Floats) -> None:
        view, rows = self.picture.view, rows_at(self.pool, [self.point])
        wanted = view.pixels(self.picture.layout.points[self.point]) + pixel - self.start
        inside = np.clip(wanted, *corners_of(self.picture.area))
        grain = grain_of(self.store, self.picture)
        position = place(self.pool, view.position(inside), grain, moving=rows[0])
        self.store.draft(lambda state: pool_edits.move_rows(state, rows, [position] * len(rows)))
        if self.store.busy.value:
            self.stage.cue(ghost=tuple(inside), spread=0)


@dataclass
class Erase(Gesture):
    """Removes every point that the pointer passes over."""

    points: set[int] = field(default_factory=set)

    def move(self, pixel: Floats) -> None:
        steps = 2 + int(np.hypot(*(pixel - self.last)) // _ERASER_STEP)
        hits = set(map(self.picture.pick, np.linspace(self.last, pixel, steps)))
        self.last = pixel
        if new := {point for point in hits if point is not None} - self.points:
            self.points |= new
            rows = rows_at(self.pool, list(self.points))
            self.store.draft(lambda state: pool_edits.erase_rows(state, rows))


@dataclass
class Spray(Gesture):
    """Scatters new points along the pointer's path."""

    drops: list[Floats] = field(default_factory=list)
    rng: np.random.Generator = field(default_factory=np.random.default_rng)

    def move(self, pixel: Floats) -> None:
        self.stage.cue(ghost=tuple(pixel), spread=2 * BRUSH_PIXELS)
        dabs = int(np.hypot(*(pixel - self.last)) // BRUSH_PIXELS) or int(not self.drops)
        if not dabs:
            return
        path = np.linspace(pixel, self.last, dabs, endpoint=False).repeat(_DROPS, axis=0)
        self.last = pixel
        for spot in self.rng.normal(path, BRUSH_PIXELS):
            self._drop(spot)
        if drops := self.drops.copy():
            self.store.draft(lambda state: pool_edits.add_rows(state, drops))

    def _drop(self, pixel: Floats) -> None:
        grain, wanted = grain_of(self.store, self.picture), self.picture.view.position(pixel)
        position = place(self.pool, wanted, grain, beside=self.drops)
        gap = _DROP_GAP * np.array(grain.pixel[: len(position)])
        crowded = any((np.abs(drop - position) < gap).all() for drop in self.drops)
        taken = crowded or holds(self.pool.points, position)
        if self.picture.area.contains(*pixel) and not taken:
            self.drops.append(position)


class Stroke(Gesture):
    """Draws the hidden line."""

    def move(self, pixel: Floats) -> None:
        self.last = pixel
        if (pixel != self.start).any():
            self.stage.cue(stroke=(tuple(self.start), tuple(pixel)))

    def finish(self) -> None:
        start, end = self.picture.view.position(np.array([self.start, self.last])).tolist()
        layers = self.store.view.layers
        if layers.drawing.value and start != end:
            self.store.view.target.set(drawn_target(self.pool, tuple(start), tuple(end)))
            layers.drawing.set(False)
            layers.line_drawn.emit()
