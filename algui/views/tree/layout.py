"""Where the nodes of a binary tree stand, so that none overlap."""

from dataclasses import dataclass

import numpy as np

from algui.arrays import Floats, Indices


@dataclass(slots=True)
class _Outline:
    """One side of a subtree, deepest level first. True positions are ``edges`` plus ``shift``."""

    edges: list[float]
    shift: float = 0.0

    def covering(self, behind: "_Outline") -> "_Outline":
        """This outline, continued by the one behind it where that goes deeper. Consumes both."""
        if len(behind.edges) <= len(self.edges):
            return self
        difference = self.shift - behind.shift
        behind.edges[-len(self.edges) :] = [edge + difference for edge in self.edges]
        return behind


def tidy(first_child: Indices, widths: Floats, gap: float) -> Floats:
    """The centre of each node, with the root at 0, by Reingold and Tilford's rule.

    A node's children are ``first_child`` and the node after it, and come later than the node;
    a leaf has -1. Each parent is midway between its children, and sibling subtrees are as close
    as ``gap`` allows. The time is linear, whatever the depth.
    """
    children: list[int] = first_child.tolist()
    halves: list[float] = (widths / 2).tolist()
    reach = [0.0] * len(children)
    outlines: dict[int, tuple[_Outline, _Outline]] = {}
    for node in reversed(range(len(children))):
        child, half = children[node], halves[node]
        if child < 0:
            outlines[node] = _Outline([-half]), _Outline([half])
            continue
        (left, left_inner), (right_inner, right) = outlines.pop(child), outlines.pop(child + 1)
        facing = zip(reversed(left_inner.edges), reversed(right_inner.edges), strict=False)
        overlap = max(a - b for a, b in facing) + left_inner.shift - right_inner.shift
        reach[node] = (overlap + gap) / 2
        for outline in (left, left_inner):
            outline.shift -= reach[node]
        for outline in (right_inner, right):
            outline.shift += reach[node]
        left, right = left.covering(right_inner), right.covering(left_inner)
        left.edges.append(-half - left.shift)
        right.edges.append(half - right.shift)
        outlines[node] = left, right
    x = [0.0] * len(children)
    for node, child in enumerate(children):
        if child >= 0:
            x[child], x[child + 1] = x[node] - reach[node], x[node] + reach[node]
    return np.array(x)


def least_spread(x: Floats, depth: Indices, widths: Floats, gap: float) -> Floats:
    """For each node, the smallest factor on ``x`` at which it keeps ``gap`` from its neighbours.

    The nodes are listed level by level, from left to right.
    """
    beside = np.flatnonzero(np.diff(depth) == 0)
    needed = np.zeros(len(x) + 1)
    needed[beside + 1] = ((widths[beside] + widths[beside + 1]) / 2 + gap) / np.diff(x)[beside]
    return np.maximum(needed[:-1], needed[1:])
