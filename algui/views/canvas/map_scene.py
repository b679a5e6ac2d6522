"""What there is to draw of a run under the smooth class. It is worked out off the GUI thread."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Labels
from algui.learners.base import Learner
from algui.session.questions import hides_guess
from algui.session.state import State
from algui.views.canvas.class_regions import Region, class_regions
from algui.views.canvas.map_layout import coordinates_at
from algui.views.canvas.placement import Placement
from algui.views.canvas.scene import Mark, Scene

VEIL = 0.5
"""While checks may come, answers this near the lit row show no class. The map's width is 2."""

_NAMING_SAMPLE, _NAMING_REACH = 120, 0.15

_known_regions: WeakKeyDictionary[Learner, tuple[Region, ...]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, kw_only=True)
class MapScene(Scene):
    """The scene under the smooth class. Its ``marks`` tell only which points are skipped."""

    labels: Labels
    """The class to draw each point in; ``UNKNOWN`` where there is none, or it is withheld."""
    answered: Bools
    lit: int | None = None
    """The row that may wear the ring. The scene does not give its guess away."""
    left_out: int | None = None
    """A point that is not drawn."""
    withheld: bool = False
    """Whether there are guesses that do not show, because the question may be a random check."""
    names: tuple[tuple[int, Floats], ...] = ()
    """Classes, the largest first, each with the position at which to write its name."""
    regions: tuple[Region, ...] = ()


def has_guesses(state: State) -> bool:
    """Whether the learner has anything to go by."""
    return bool(state.classes and (state.answers or state.hints))


def blind_map(state: State, lit: int | None) -> MapScene:
    """A map that gives no label away."""
    count = len(state.pool.points)
    labels, answered = np.full(count, UNKNOWN, np.int16), np.zeros(count, bool)
    marks = np.zeros(count, np.uint8)
    return MapScene(state, marks, blind=True, labels=labels, answered=answered, lit=lit)


def map_scene(
    state: State, layout: Placement, lit: int | None, *, guesses: bool = False
) -> MapScene:
    """The map of a state, with a row lit.

    While checks may come, the colours around the query would tell its class. So the map shows
    either the query or, if ``guesses`` asks for them, the guesses; never both.
    """
    pool, scene, guarded = state.pool, blind_map(state, lit), hides_guess(state)
    labels, answered, left_out = scene.labels, scene.answered, None
    withheld = guarded and not guesses
    if has_guesses(state) and not withheld:
        labels[:] = state.outcome.predictions[pool.first_row]
    points = pool.point_of_row[list(state.said)]
    labels[points[points >= 0]] = np.array(list(state.said.values()), np.int16)[points >= 0]
    answered[points[points >= 0]] = True
    skipped = pool.point_of_row[list(state.skips)]
    scene.marks[skipped[~answered[skipped]]] = Mark.SKIPPED
    if guarded and (query := state.outcome.query) is not None:
        point = int(pool.point_of_row[query])
        labels[point] = UNKNOWN
        if guesses:
            lit, left_out = None if lit is None or pool.point_of_row[lit] == point else lit, point
        elif lit == query:
            given = np.flatnonzero(answered)
            steps = layout.frame.unit(layout.points[given]) - layout.frame.unit(
                layout.points[point]
            )
            labels[given[np.hypot(*steps.T) < VEIL]] = UNKNOWN
    if lit is not None and not answered[point := pool.point_of_row[lit]]:
        labels[point] = UNKNOWN  # A guess under the ring would sway the answer.
    shows_guesses = has_guesses(state) and not withheld and len(labels) > 0
    return replace(
        scene,
        blind=False,
        lit=lit,
        left_out=left_out,
        withheld=withheld,
        names=_name_places(labels, layout) if shows_guesses else (),
        regions=_regions(state, layout) if shows_guesses and layout.editable else (),
    )


def _regions(state: State, layout: Placement) -> tuple[Region, ...]:
    pool, learner = state.pool, state.learner
    if learner not in _known_regions:
        _known_regions[learner] = class_regions(
            lambda at: learner.predict(coordinates_at(pool, at)), layout.frame
        )
    return _known_regions[learner]


def _name_places(labels: Labels, layout: Placement) -> tuple[tuple[int, Floats], ...]:
    """For each class, a place where its points are densest."""
    sample = np.arange(0, len(labels), 1 + len(labels) // 20_000)
    sampled, places = labels[sample], []
    classes, counts = np.unique(sampled[sampled != UNKNOWN], return_counts=True)
    for label in classes[np.argsort(-counts, kind="stable")].tolist():
        own = sample[sampled == label]
        positions = layout.points[own[:: 1 + len(own) // _NAMING_SAMPLE]]
        unit = layout.frame.unit(positions)
        crowd = np.exp(-(((unit[:, None] - unit) / _NAMING_REACH) ** 2).sum(axis=2) / 2).sum(axis=1)
        places.append((label, positions[crowd.argmax()]))
    return tuple(places)
