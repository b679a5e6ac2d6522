"""How the nodes of one diagram move to their places in the next. Free of Qt."""

from dataclasses import dataclass

import numpy as np

from algui.arrays import Floats, Indices
from algui.search.tree import NONE
from algui.views.tree.diagram import Diagram


@dataclass(frozen=True)
class Motion:
    """Where each node is on its way to its place, and how far it has faded in."""

    x: Floats
    depth: Floats
    opacity: Floats

    @classmethod
    def at_rest(cls, diagram: Diagram) -> "Motion":
        return cls(diagram.x, diagram.depth.astype(np.float64), np.ones(len(diagram)))

    def into(self, diagram: Diagram, origins: Indices) -> "Motion":
        """The start of the way to a diagram whose nodes were ``origins`` here, or else ``NONE``.

        A new node starts unseen, in the place of its nearest old ancestor.
        """
        source = origins.copy()
        for node in np.flatnonzero(origins == NONE).tolist():
            source[node] = source[diagram.parent[node]]
        opacity = np.where(origins == NONE, 0.0, self.opacity[source])
        return Motion(self.x[source], self.depth[source], opacity)

    def towards(self, diagram: Diagram, part: float) -> "Motion":
        """So much of the way to rest."""
        return Motion(
            self.x + (diagram.x - self.x) * part,
            self.depth + (diagram.depth - self.depth) * part,
            self.opacity + (1 - self.opacity) * part,
        )
