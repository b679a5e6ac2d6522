"""Where the nodes of a tree stand, so that none overlap."""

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


def tidy(first_child: Indices, branches: Indices, widths: Floats, gap: float) -> Floats:
    """The centre of each node, with the root at 0, by Reingold and Tilford's rule.

    A node's children are ``branches`` nodes from ``first_child`` on, and come later than the node.
    Each parent stands above its middle child, or midway between the middle two, and sibling
    subtrees are as close as ``gap`` allows. The time is linear, whatever the depth.
    """
    firsts: list[int] = first_child.tolist()
    counts: list[int] = branches.tolist()
    halves: list[float] = (widths / 2).tolist()
    x = [0.0] * len(firsts)
    outlines: dict[int, tuple[_Outline, _Outline]] = {}
    for node in reversed(range(len(firsts))):
        first, count, half = firsts[node], counts[node], halves[node]
        if not count:
            outlines[node] = _Outline([-half]), _Outline([half])
            continue
        left, right = outlines.pop(first)
        for child in range(first + 1, first + count):
            near, far = outlines.pop(child)
            facing = zip(reversed(right.edges), reversed(near.edges), strict=False)
            x[child] = max(a - b for a, b in facing) + right.shift - near.shift + gap
            near.shift += x[child]
            far.shift += x[child]
            left, right = left.covering(near), far.covering(right)
        middle = (x[first + (count - 1) // 2] + x[first + count // 2]) / 2
        for child in range(first, first + count):
            x[child] -= middle
        left.shift -= middle
        right.shift -= middle
        left.edges.append(-half - left.shift)
        right.edges.append(half - right.shift)
        outlines[node] = left, right
    # So far each place is measured from the parent's.
    for node, (first, count) in enumerate(zip(firsts, counts, strict=True)):
        for child in range(first, first + count):
            x[child] += x[node]
    return np.array(x)


def least_spread(x: Floats, depth: Indices, widths: Floats, gap: float) -> Floats:
    """For each node, the smallest factor on ``x`` at which it keeps ``gap`` from its neighbours.

    The nodes are listed level by level, from left to right.
    """
    beside = np.flatnonzero(np.diff(depth) == 0)
    needed = np.zeros(len(x) + 1)
    needed[beside + 1] = ((widths[beside] + widths[beside + 1]) / 2 + gap) / np.diff(x)[beside]
    return np.maximum(needed[:-1], needed[1:])
