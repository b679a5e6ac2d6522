"""The canvas under the smooth class: the map, the curved regions, and what they must not tell."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy.spatial import KDTree

from algui import Pool
from algui.gui.canvas import marks
from algui.gui.canvas.canvas import Canvas
from algui.gui.core.theme import LIGHT
from algui.gui.figures.subjects import canvas_figure
from algui.session import edits
from algui.session.answer import Answer
from algui.session.settings import Settings
from algui.session.state import State
from algui.views.canvas import embedding, map_layout
from algui.views.canvas.class_regions import class_regions
from algui.views.canvas.map_scene import VEIL, map_scene
from algui.views.canvas.placement import PlotKind
from algui.views.canvas.viewport import Viewport
from algui.workers import CancelledError, Reporter
from tests.gui.canvas.driver import Driver, hover, nearest
from tests.gui.tickets import TEAMS, tickets, true_class


def taught(state, rows=range(6)):
    return edits.record(state, [Answer(row, true_class(row)) for row in rows])


def smooth(pool, **settings):
    return State(pool, Settings(classes=TEAMS, hypotheses="smooth", **settings))


def clusters(rows, count=8):
    labels = np.arange(rows) % count
    noise = np.random.default_rng(0).normal(size=(rows, count))
    return Pool(12 * np.eye(count)[labels] + noise), labels


def kept_together(positions, labels):
    """The share of points whose nearest neighbour in the picture is of their cluster."""
    return np.mean(labels[KDTree(positions).query(positions, 2)[1][:, 1]] == labels)


def test_like_rows_lie_together_also_beyond_the_sample(monkeypatch):
    monkeypatch.setattr(embedding, "SAMPLE", 160)
    pool, labels = clusters(2_500)
    before = kept_together(map_layout.map_layout(pool).points, labels)
    positions = map_layout.arrange_map(pool, Reporter(print)).points
    assert before < 0.95 < 0.99 < kept_together(positions, labels)
    assert len(np.unique(positions, axis=0)) == len(pool)
    assert not map_layout.awaits_arranging(pool)


def test_a_cancelled_map_is_not_kept(monkeypatch):
    monkeypatch.setattr(embedding, "SAMPLE", 100)
    pool, report = clusters(300)[0], Reporter(print)
    report.cancelled = True
    with pytest.raises(CancelledError):
        map_layout.arrange_map(pool, report, lambda work: lambda report: np.eye(100, 2))
    assert map_layout.awaits_arranging(pool)


def test_the_map_arrives_from_another_process_while_answers_go_on(make_store, show, qtbot):
    store = make_store(smooth(clusters(120, 3)[0]))
    d = Driver(show(Canvas(store)))
    first = d.picture.layout
    assert first.caption
    assert store.answer(1)
    assert d.picture.scene.answered.sum() == 1
    qtbot.waitUntil(lambda: d.picture.layout is not first, timeout=120_000)
    assert (d.picture.layout.kind, d.picture.layout.caption) == (PlotKind.MAP, "")
    assert all(d.picture.area.contains(d.point(point)) for point in range(120))


def test_classes_have_a_colour_and_a_name(drive):
    d = drive(taught(tickets()))
    d.store.view.layers.legend.set(False)  # A name may lie on an answer.
    colors = [LIGHT.of_class(label) for label in range(3)]
    for row in range(6):
        assert nearest(d.color(d.point(row)), *colors, LIGHT.surface) == colors[true_class(row)]
    for label, position in d.picture.scene.names:
        assert true_class(KDTree(d.picture.layout.points).query(position)[1]) == label
    assert len(d.picture.scene.names) == 3


def test_a_crowd_is_drawn_in_its_classes_colours(drive, monkeypatch):
    monkeypatch.setattr(marks, "MAX_GLYPHS", 50)
    d = drive(taught(tickets()))
    image = d.image()
    tints = [LIGHT.tint(LIGHT.of_class(label), 0.55) for label in range(3)]
    pixels = d.picture.view.pixels(d.picture.layout.points).astype(int)
    seen = [tints.index(nearest(image.pixelColor(*pixel), *tints)) for pixel in pixels.tolist()]
    assert np.mean(seen == true_class(np.arange(90))) > 0.8


def test_hovering_shows_the_item_and_a_click_picks_its_row(drive):
    d = drive(taught(tickets()))
    plain = d.image()
    hover(d.surface, d.point(4))
    assert d.canvas.stage.cues.item == "ticket text 4"
    assert d.picture.describe(4) == "row 4 · answered bug"
    assert d.image() != plain
    d.click(d.point(4))
    assert d.store.view.question.value.row == d.picture.scene.lit == 4


def test_while_checks_may_come_the_map_shows_the_query_or_the_predictions(drive):
    d = drive(taught(tickets(accuracy=0.95), range(12)))
    query, scene = d.store.state.outcome.query, d.picture.scene
    assert scene.lit == d.canvas.stage.cues.asked == query
    assert (scene.names, scene.regions) == ((), ())
    places = d.picture.layout.frame.unit(d.picture.layout.points)
    near = np.hypot(*(places[:12] - places[query]).T) < VEIL
    assert 0 < near.sum() < 12
    assert scene.labels[:12].tolist() == np.where(near, -1, true_class(np.arange(12))).tolist()
    assert (scene.labels[12:] == -1).all()
    assert d.canvas.stage.accessibleDescription() == f"Asking about row {query}"
    lowest = d.picture.view.pixels(d.picture.layout.points)[:, 1].max()
    assert lowest + d.picture.radius < d.canvas.guesses.geometry().top()

    QTest.mouseClick(d.canvas.guesses, Qt.MouseButton.LeftButton)
    scene = d.picture.scene
    assert np.flatnonzero(scene.labels == -1).tolist() == [query]
    assert d.picture.pick(d.picture.view.pixels(d.picture.layout.points[query])) != query
    with_cue = d.image()
    d.canvas.stage.cue(asked=None)
    assert d.image() == with_cue


def test_a_map_made_for_another_question_wears_no_ring(drive):
    d = drive(taught(tickets(accuracy=0.95)))
    d.canvas.stage.cue(asked=None)
    bare = d.image()
    d.canvas.stage.cue(asked=(d.picture.scene.lit + 1) % 90)
    assert d.image() == bare


def test_regions_agree_with_the_predictions_but_at_their_edges():
    def predict(at):
        return np.where(np.hypot(*at.T) < 0.5, 2, at[:, 1] > np.sin(3 * at[:, 0]) / 2)

    regions = class_regions(predict, Viewport((100, 100), (0, 0), (1, 1)))
    at = np.random.default_rng(0).uniform(-1.1, 1.1, (3_000, 2))
    for region in regions:
        around = sum(shapely.contains_xy(shapely.Polygon(ring), at) for ring in region.rings)
        assert np.mean((around % 2 == 1) == (predict(at) == region.label)) > 0.99
    assert [region.label for region in regions] == [0, 1, 2]


def test_two_columns_with_gaps_are_the_plane_in_their_own_units(drive):
    table = {"mm": [10, 11, 50, 52, None, 90, 91], "g": [300, 310, 900, 880, 500, 320, 305]}
    state = smooth(Pool.from_table(table, missing="fill"))
    d = drive(edits.record(state, [Answer(0, 0), Answer(2, 1), Answer(5, 2)]))
    assert (d.picture.layout.kind, d.picture.layout.names) == (PlotKind.PLANE, ("mm", "g"))
    assert d.picture.layout.points[3] == pytest.approx([52, 880])
    tints = [LIGHT.tint(LIGHT.of_class(label), 0.11) for label in range(3)]
    for label, at in enumerate([(17, 370), (47, 820), (84, 370)]):
        assert nearest(d.color(d.at(*at) + QPoint(1, 1)), *tints, LIGHT.surface) == tints[label]


@pytest.mark.parametrize(
    "points",
    [[], [[1, 2]], [[1, 2, 3]], [1, 2, 5], [[0, 0], [1, None], [2, 2]], [[1e300, 0], [-1e300, 1]]],
)
def test_awkward_pools_can_be_drawn(drive, points):
    d = drive(smooth(Pool(points)))
    d.store.answer(1)
    assert d.picture.scene.answered.sum() == min(1, len(points))
    assert not d.image().isNull()


def test_going_smooth_changes_the_picture_and_undo_changes_it_back(drive):
    d = drive(tickets(classes=("no", "yes"), hypotheses="linear"))
    d.store.apply(edits.go_smooth)
    assert d.picture.layout.kind is PlotKind.MAP
    d.store.undo()
    assert d.picture.layout.kind is PlotKind.SOLID
    assert not d.image().isNull()


def test_a_figure_of_the_map_is_in_vectors_and_names_stay_text(qapp):
    state = taught(tickets(classes=("<b>&a", "bug", "delivery")))
    svg = canvas_figure(state, LIGHT).svg().decode()
    assert "<image" not in svg
    assert "&lt;b&gt;&amp;a" in svg
    guarded = replace(state, settings=replace(state.settings, accuracy=0.95))
    assert map_scene(guarded, map_layout.map_layout(state.pool), None).withheld


def test_the_map_of_other_work_is_gone_before_the_new_one_is_ready(make_store, show):
    store = make_store(taught(tickets()))
    canvas, shown = show(Canvas(store)), []
    store.loaded.connect(lambda: shown.append(canvas.stage.picture))
    store.load(tickets())
    assert shown[0] is None or shown[0].scene.state.pool is store.state.pool
    assert Driver(canvas).picture.scene.state.pool is store.state.pool
