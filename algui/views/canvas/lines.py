"""The line, or the plane, that stands for a labeling in a picture."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from algui.arrays import UNKNOWN, Bools
from algui.geometry import regions
from algui.geometry.separator import Separator, widest_margin
from algui.lab.targets import Target, labeling_target, line_target
from algui.pools.pool import Pool
from algui.views.canvas.placement import Placement, lay_out
from algui.views.canvas.viewport import Pair

MAX_SOLID_POINTS = 5_000
MAX_SKETCHED_POINTS = 20_000

_hidden_lines: WeakKeyDictionary[Target, Separator | None] = WeakKeyDictionary()


def drawn_target(pool: Pool, start: Pair, end: Pair) -> Target:
    """The target of a drawn line. It shows as that line, where others show their widest margin."""
    target = line_target(pool, start, end)
    across, up = np.divide(end, 2) - np.divide(start, 2)
    normal = np.array([-up, across]) / math.hypot(across, up)
    _hidden_lines[target] = Separator(normal, -float(normal @ start), margin=0)
    return target


def carried_target(target: Target, old: Pool, new: Pool) -> Target | None:
    """The very line that shows for a target, laid over an edited pool; None if none shows."""
    line = hidden_line(old, lay_out(old), target)
    if line is None or len(old.columns) != len(new.columns):
        return None
    points = np.pad(new.points, ((0, 0), (0, len(line.normal) - len(new.columns))))
    carried = labeling_target(new, line.side(points))
    _hidden_lines[carried] = line
    return carried


def hidden_line(pool: Pool, layout: Placement, target: Target) -> Separator | None:
    """The line of a target, worked out once."""
    if len(target.labels) != len(pool):
        return None
    if target not in _hidden_lines:
        labels = target.labels[pool.first_row]
        _hidden_lines[target] = widest_line(pool, layout, labels == 1, labels != UNKNOWN)
    return _hidden_lines[target]


def sketched_line(layout: Placement, labeling: Bools) -> Separator | None:
    """A line for a labeling of a flat pool, quick enough for a hover or a page of thumbnails."""
    if labeling.all() or not labeling.any():
        return None
    frame = layout.frame
    unit = frame.unit(layout.points)
    line = regions.middle_line(unit[labeling], unit[~labeling])
    length = math.hypot(*line[:2] / frame.half)
    normal = line[:2] / frame.half / length
    return Separator(normal, float(line[2] / length - normal @ frame.centre), margin=0)


def line_of(pool: Pool, layout: Placement, labeling: Bools) -> Separator | None:
    """The line of a highlighted labeling: that of its thumbnail, if it has one."""
    if layout.editable and len(labeling) <= MAX_SKETCHED_POINTS:
        return sketched_line(layout, labeling)
    return widest_line(pool, layout, labeling)


def widest_line(
    pool: Pool, layout: Placement, labels: Bools, known: Bools | None = None
) -> Separator | None:
    """The widest-margin separator, where the picture can show one."""
    if not (layout.editable or (layout.cube and len(labels) <= MAX_SOLID_POINTS)):
        return None
    points = pool.points if layout.cube else layout.points
    if known is not None and not known.all():
        points, labels = points[known], labels[known]
    return widest_margin(points, labels)
