"""Which part of a diagram is in view, and how large. Free of Qt."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from algui.arrays import Floats
from algui.views.tree.diagram import NODE_HEIGHT, Diagram

BORDER = 12
_HEADROOM = BORDER + NODE_HEIGHT / 2
_MAX_ZOOM = 2.5
_SIGNED_PITCH, _LEAST_PITCH = 47, 33
"""Distances between levels: the least at which an edge shows its + or −, and the least of all."""

_Place = TypeVar("_Place", float, Floats)


@dataclass(frozen=True)
class Camera:
    """A view of ``width`` by ``height`` pixels onto a diagram.

    Zooming out moves the nodes closer and keeps their size, so that the top of a huge tree stays
    legible. The levels move closer only until all of them fit.
    """

    diagram: Diagram
    width: float
    height: float
    scale: float = 1.0
    """The theme's."""
    zoom: float = 1.0
    x: float = 0.0
    """The diagram's ``x`` in the middle of the view."""
    top: float = 0.0
    """The depth that stands where the root does at first."""
    least_levels: int = 0
    """How many levels an overview leaves room for, so that two trees can be compared by depth."""
    closeness: float = 1.0
    """Below 1, the levels stand closer than usual."""

    @property
    def unit(self) -> float:
        """Pixels for each of a node's own."""
        return self.scale * max(1.0, self.zoom)

    @property
    def pitch(self) -> float:
        """Pixels from one level to the next."""
        return self.diagram.pitch * self.closeness * self.scale * max(self.zoom, self._upright_zoom)

    @property
    def rows(self) -> float:
        """How many steps from level to level fit into the view."""
        return max(1.0, self.height - 2 * _HEADROOM * self.unit) / self.pitch

    @property
    def overview_zoom(self) -> float:
        """The zoom at which all of the diagram is in view."""
        diagram = self.diagram
        room = max(1.0, self.width / self.scale - 2 * BORDER)
        if diagram.right - diagram.left <= room:
            return self._upright_zoom
        # Nodes keep their size, so the outermost ones need their room at any zoom.
        squeezed = max(1.0, room - diagram.width.max()) / max(1.0, float(np.ptp(diagram.x)))
        return float(min(squeezed, self._upright_zoom))

    def across(self, x: _Place) -> _Place:
        """The diagram's ``x`` in pixels from the left."""
        return self.width / 2 + (x - self.x) * (self.zoom * self.scale)

    def down(self, depth: _Place) -> _Place:
        """A depth in pixels from the top."""
        return _HEADROOM * self.unit + (depth - self.top) * self.pitch

    def depth_at(self, down: float) -> float:
        return self.top + (down - _HEADROOM * self.unit) / self.pitch

    def clamped(self) -> "Camera":
        """The nearest camera that wastes no room, except to centre the levels that are in view."""
        diagram, stretch = self.diagram, self.zoom * self.scale
        top = max(0.0, min(self.top, diagram.levels - 1 - self.rows))
        half = (diagram.width / 2 + BORDER) * (self.unit / stretch)
        left, right, reach = diagram.x - half, diagram.x + half, self.width / 2 / stretch
        low, high = left.min() + reach, right.max() - reach
        if low > high:
            return replace(self, x=float(low + high) / 2, top=top)
        seen = slice(*np.searchsorted(diagram.depth, [int(top), int(top + self.rows) + 2]))
        middle = (left[seen].min() + right[seen].max()) / 2
        return replace(self, x=float(np.clip(self.x, min(low, middle), max(high, middle))), top=top)

    def panned(self, right: float, down: float) -> "Camera":
        """After the diagram is dragged by so many pixels."""
        x = self.x - right / (self.zoom * self.scale)
        return replace(self, x=x, top=self.top - down / self.pitch).clamped()

    def zoomed(self, factor: float, across: float, down: float) -> "Camera":
        """After a zoom that leaves what is at this pixel in its place."""
        new = replace(self, zoom=min(_MAX_ZOOM, max(self.zoom * factor, self.overview_zoom)))
        x = self.x + (across - self.width / 2) / (self.zoom * self.scale)
        return new.panned(across - new.across(x), down - new.down(self.depth_at(down)))

    def overview(self) -> "Camera":
        return replace(self, zoom=self.overview_zoom, closeness=1.0).clamped()

    def actual_size(self) -> "Camera":
        return replace(self, zoom=1.0)

    def on(self, node: int) -> "Camera":
        """Centred on a node, with its children at the bottom and as much of its past as fits."""
        diagram = self.diagram
        top = diagram.depth[node] - max(0.0, self.rows - 1)
        near = diagram.x[diagram.ancestry(node)[-1 - int(self.rows) :]]
        return replace(self, x=(near.min() + near.max()) / 2, top=float(top)).showing(node)

    def from_root(self, node: int) -> "Camera":
        """Like ``on``, but tries to keep the root in view too.

        The levels move closer together first. Then all shrinks, but not below a scale of 1.
        """
        diagram, room = self.diagram, 2 * _HEADROOM
        steps = max(1, int(diagram.depth[node]) + bool(diagram.children(node)))
        across = self.width / (diagram.right - diagram.left + 2 * BORDER)
        upright = self.height / (room + steps * min(diagram.pitch, _SIGNED_PITCH))
        scale = min(self.scale, max(1.0, min(across, upright)))
        pitch = min(diagram.pitch, max(_LEAST_PITCH, (self.height / scale - room) / steps))
        return replace(self, scale=scale, closeness=pitch / diagram.pitch, zoom=1.0).on(node)

    def showing(self, node: int) -> "Camera":
        """Moved as little as will show a node and, if they fit too, its children."""
        diagram, x, top = self.diagram, self.x, self.top
        for each in (*diagram.children(node), node):
            slack = self.width / 2 - (diagram.width[each] / 2 + BORDER) * self.unit
            reach = max(0.0, slack) / (self.zoom * self.scale)
            x = min(max(x, diagram.x[each] - reach), diagram.x[each] + reach)
            top = min(max(top, diagram.depth[each] - self.rows), diagram.depth[each])
        return replace(self, x=float(x), top=float(top)).clamped()

    def towards(self, other: "Camera", part: float) -> "Camera":
        """So much of the way to another camera."""
        zoom = self.zoom * (other.zoom / self.zoom) ** part
        # Moving in step with the width in view keeps the destination from swinging out of sight.
        narrowing = 1 / other.zoom - 1 / self.zoom
        along = (1 / zoom - 1 / self.zoom) / narrowing if abs(narrowing) > 1e-6 else part
        x, top = self.x + (other.x - self.x) * along, self.top + (other.top - self.top) * part
        scale = self.scale + (other.scale - self.scale) * part
        closeness = self.closeness + (other.closeness - self.closeness) * part
        return replace(other, zoom=zoom, x=x, top=top, scale=scale, closeness=closeness)

    @property
    def _upright_zoom(self) -> float:
        room = max(1.0, self.height / self.scale - 2 * _HEADROOM)
        steps = max(1, self.diagram.levels - 1, self.least_levels - 1)
        return min(1.0, room / (self.diagram.pitch * steps))
