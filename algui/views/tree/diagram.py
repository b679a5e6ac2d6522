"""A tree that is ready to be drawn: its nodes, their numbers and their places. Free of Qt."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import lru_cache

import numpy as np

from algui.arrays import Bools, Floats, Indices
from algui.pools.pool import Pool
from algui.search.tree import NONE, QueryTree
from algui.session.choose_learner import hypotheses_in_force
from algui.session.settings import Settings
from algui.views.tree.layout import least_spread, tidy

Step = tuple[int, bool]
"""An answer as the tree sees it: (row, positive)."""

# Lengths are in pixels, at a zoom of 1.
NODE_HEIGHT = 26
LEAF_SIZE = 16
BADGE_SIZE = NODE_HEIGHT - 4
PITCH = 60
_GAP = 12
_CHARACTER, _BOLD_DIGIT = 7.6, 8.4
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class NodeKind(IntEnum):
    """What a node is."""

    QUERY = 0
    STUB = 1
    """Its query is not shown."""
    LEAF = 2
    """One labeling is left."""
    END = 3
    """Several are left, but nothing more is asked."""
    EMPTY = 4
    """None is left."""
    CLASS = 5
    """Under the smooth class: a class that the question above it may get."""


class Shown(StrEnum):
    """The number that a diagram's nodes show, in the words of its key."""

    COUNT = "labelings left"
    MASS = "mass left"
    """Under an uneven prior, where the counts would contradict an even split."""
    CHANCE = "chance of the answer"
    """Where nothing is counted. Masses would soon be too small to mean anything."""


def _unset() -> Indices:
    return np.empty(0, np.intp)


@dataclass(eq=False, kw_only=True)
class Diagram:
    """Arrays per node, level by level from the left."""

    kind: Indices
    row: Indices
    """The row that is asked, or ``NONE``."""
    count: Indices
    """How many labelings reach the node; ``NONE`` if that is unknown or means nothing."""
    exact: Bools
    mass: Floats
    """NaN where it is unknown, like the next two. A class has its chance here."""
    shrinkage: Floats
    collision: Floats
    shown: Shown = Shown.COUNT
    positive_first: bool = False
    """Whether positive answers lead left, which keeps thresholds in the order of the line."""
    branches: Indices = field(default_factory=_unset)
    """How many children the node has. By default, a node with a row has two."""
    label: Indices = field(default_factory=_unset)
    """The class of the answer that leads to the node, or ``NONE``."""
    notes: Sequence[str] = ()
    """Texts to show in place of the numbers. Only a tree of classes has them."""
    tips: Sequence[str] = ()
    """Its tooltips."""
    pitch: float = PITCH
    """From one level to the next."""
    first_child: Indices = field(init=False)
    parent: Indices = field(init=False)
    depth: Indices = field(init=False)
    width: Floats = field(init=False)
    small_width: Floats = field(init=False)
    """Of a query without its note."""
    x: Floats = field(init=False)
    least_spread: Floats = field(init=False)
    """How far ``x`` may be squeezed before the node, drawn in full, would touch a neighbour."""
    least_small_spread: Floats = field(init=False)
    """The same, for nodes without their notes."""

    def __post_init__(self) -> None:
        nodes = np.arange(len(self))
        if not len(self.branches):
            self.branches = 2 * (self.row != NONE)
            self.label = np.r_[NONE, (nodes[:-1] + self.positive_first) % 2]
        before = np.r_[0, np.cumsum(self.branches)]
        self.first_child = np.where(self.branches > 0, 1 + before[:-1], NONE)
        self.parent = np.r_[NONE, np.repeat(nodes, self.branches)]
        starts = [0]
        while starts[-1] < len(self):
            starts.append(1 + int(before[starts[-1]]))
        self.depth = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        self.width = np.full(len(self), float(LEAF_SIZE))
        self.small_width = self.width.copy()
        for node in np.flatnonzero(self.kind != NodeKind.LEAF).tolist():
            self.small_width[node] = badge = self.badge_width(node)
            lead = badge or (14 if self.kind[node] in (NodeKind.STUB, NodeKind.CLASS) else 0)
            note = self.note(node)
            self.width[node] = max(lead + (16 + text_width(note) if note else 4), NODE_HEIGHT)
        self.x = tidy(self.first_child, self.branches, self.width, _GAP)
        self.least_spread = least_spread(self.x, self.depth, self.width, _GAP / 3)
        self.least_small_spread = least_spread(self.x, self.depth, self.small_width, 1)
        self.left = float((self.x - self.width / 2).min())
        self.right = float((self.x + self.width / 2).max())
        self.heaviest: Floats = np.maximum.reduceat(np.nan_to_num(self.mass), starts[:-1])
        """Per level: the greatest mass."""

    @classmethod
    def of_tree(cls, tree: QueryTree, pool: Pool, settings: Settings | None = None) -> "Diagram":
        """The diagram of a whole tree of this pool."""
        mirrored = hypotheses_in_force(pool, settings or Settings()) == "thresholds"
        order = np.lexsort((np.arange(len(tree)) * (-1 if mirrored else 1), tree.depth))
        point = tree.point[order]
        return cls(
            kind=np.where(point == NONE, NodeKind.LEAF, NodeKind.QUERY),
            row=np.append(pool.first_row, NONE)[point],
            count=tree.count[order],
            exact=np.ones(len(tree), np.bool_),
            mass=tree.mass[order],
            shrinkage=np.where(point == NONE, np.nan, tree.shrinkage[order]),
            collision=tree.collision[order],
            shown=Shown.COUNT if (tree.weights == tree.weights[0]).all() else Shown.MASS,
            positive_first=mirrored,
        )

    def __len__(self) -> int:
        return len(self.kind)

    @property
    def levels(self) -> int:
        return len(self.heaviest)

    @property
    def of_classes(self) -> bool:
        """Whether questions and classes take turns from level to level: the smooth class's tree."""
        return bool(self.notes)

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + self.branches[node])

    def badge_width(self, node: int) -> float:
        """The part of a node that shows its row."""
        row = int(self.row[node])
        return 0 if row == NONE else max(BADGE_SIZE, 7 + _BOLD_DIGIT * len(str(row)))

    def note(self, node: int) -> str:
        """The number on a node, with "≈" before an estimate."""
        if self.notes:
            return self.notes[node]
        count, mass, exact = int(self.count[node]), float(self.mass[node]), self.exact[node]
        if count == 0 or (count != NONE and self.shown is Shown.COUNT):
            return f"{count:,}" if exact else f"≈{_rounded(count)}"
        if math.isnan(mass):
            return "…"
        if self.shown is Shown.MASS:
            text = "<0.001%" if 0 < mass < 1e-5 else share(mass, 3 if exact else 2, least=1e-5)
            text = ">99.9%" if text == "100%" and mass < 1 - 1e-9 else text
        elif not node:
            return "start"
        else:
            siblings = self.mass[self.children(self.parent[node])].sum()
            text = chance(mass / siblings) if siblings > 0 else "…"
        return text if exact or not text[0].isdigit() else f"≈{text}"

    def ancestry(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def path(self, node: int) -> tuple[Step, ...]:
        """The answers that lead to a node."""
        below = self.ancestry(node)[1:]
        return tuple((int(self.row[self.parent[n]]), bool(self.label[n])) for n in below)

    def follow(self, steps: Iterable[Step]) -> int:
        """The last node that answers reach while each is to the query of its turn."""
        node = 0
        for row, positive in steps:
            if row != self.row[node]:
                break
            node = int(self.first_child[node]) + (positive != self.positive_first)
        return node


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """A little more than a node's text needs in common fonts. No font is at hand here."""
    return _CHARACTER * sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in "%@mwMW…≈<>" or unicodedata.east_asian_width(character) in "WF":
        return 1.6
    if character in " .,:;!'|fijlrtI-()":
        return 0.6
    return 1.2 if character.isupper() else 1


@lru_cache(maxsize=1024)
def shortened(text: str, width: float) -> str:
    """The text on one line, cut short with "…" if its ``text_width`` would pass ``width``."""
    line = " ".join(text.split())[: int(width)]
    if text_width(line) <= width:
        return line
    while line and text_width(line + "…") > width:
        line = line[:-1]
    return line.rstrip() + "…"


def chance(value: float) -> str:
    """An estimated chance, which never reads as certain or as impossible."""
    return "<1%" if value < 0.01 else ">99%" if value > 0.99 else f"{value:.0%}"


def share(value: float, digits: int = 3, least: float = 1e-4) -> str:
    """A share however small, as in "12.5%" and "3.1×10⁻⁷"."""
    if value >= least or value <= 0:
        return f"{float(f'{100 * value:.{digits}g}'):g}%"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}×10{str(int(exponent)).translate(_RAISED)}"


def _rounded(count: int) -> str:
    rounded = float(f"{count:.2g}")
    thousands = min(4, (len(f"{rounded:.0f}") - 1) // 3)
    return f"{rounded / 1000**thousands:g}{' kMBT'[thousands]}".strip()
