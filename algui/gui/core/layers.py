"""What other panels may ask the canvas to show, beyond the state."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from algui.arrays import Floats
from algui.geometry.regions import Box
from algui.gui.core.values import Value


@dataclass(frozen=True, eq=False)
class HeatMap:
    """Values to colour the plane by, under the points."""

    values: Floats
    """As (rows, columns), with row 0 at the bottom. NaN stays clear."""
    box: Box
    """The outer edges, in the pool's coordinates."""
    label: str


class Layers(QObject):
    """The canvas's optional layers, and what it currently shows."""

    line_drawn = Signal()
    """The person has drawn a line, which is now the view's ``target``."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.heat = Value[HeatMap | None](None, self)
        self.drawing = Value(False, self)
        """While True, the next drag draws the hidden line."""
        self.marked = Value[tuple[int, ...]]((), self)
        """The rows that a lesson points at."""
        self.guesses = Value(False, self)
        """While checks may come: whether the map shows the guesses, in place of the query."""
        self.shading = Value(True, self)
        self.lines = Value(True, self)
        self.legend = Value(True, self)
        self.visible_box = Value[Box | None](None, self)
        """The part of the plane that the canvas shows."""
