import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from PIL import ImageQt
from PySide6.QtCore import QBuffer, QPoint, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from algui import example_pool
from algui.gui.canvas import frames, pens
from algui.gui.canvas.figure import paint_state
from algui.gui.core.layers import HeatMap
from algui.gui.core.theme import DARK, LIGHT
from algui.gui.figures.subjects import canvas_figure
from algui.lab import targets
from algui.pools.labelings import Table
from algui.pools.pool import About, Pool
from algui.session import edits
from algui.session.questions import Asking
from algui.session.state import State
from algui.views.canvas.placement import lay_out
from algui.views.canvas.scene import Mark, marks_of
from algui.views.canvas.viewport import Viewport
from tests import brute
from tests.gui.canvas.driver import answered, nearest

POINTS = [[0, 0], [0, 4], [6, 0], [6, 4], [-1, 2], [3, 2], [7, 2], [2, 3]]
BOTH = ((0, True), (1, True), (2, False), (3, False))


def tint_at(d, x, y):
    """The class whose shade lies at a position; None where it is clear."""
    theme = d.store.view.theme.value
    shades = {theme.tint(theme.of_class(side), 0.11): side for side in (False, True)}
    return shades.get(nearest(d.color(d.at(x, y)), theme.surface, *shades))


def svg_of(state):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        paint_state(painter, QRectF(0, 0, 600, 400), state, LIGHT, state.outcome.query)
    return bytes(buffer.data()).decode()


def test_marks_tell_asked_inferred_open_skipped_and_predicted():
    state = edits.skip(answered(POINTS, *BOTH), 7)
    words = [Mark(mark).word for mark in marks_of(state)]
    assert words == [*["asked"] * 4, "inferred", "open", "inferred", "skipped"]
    assert [Mark(mark).positive for mark in marks_of(state)[[0, 2, 4, 6]]] == [1, 0, 1, 0]
    assert Mark(marks_of(edits.configure(state, budget=4))[5]).word == "predicted"
    assert marks_of(edits.configure(state, error_rate=0.1))[4] == Mark.PREDICTED_POSITIVE


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_certain_regions_are_shaded_and_the_disputed_one_is_clear(drive, theme):
    d = drive(answered(POINTS, *BOTH))
    d.store.view.theme.set(theme)
    d.store.view.layers.lines.set(False)
    assert [tint_at(d, x, 1.3) for x in (-0.5, 3.5, 6.5)] == [True, None, False]
    d.store.view.layers.shading.set(False)
    assert tint_at(d, -0.5, 1.3) is None


def test_thresholds_shade_outwards_but_lines_only_between(drive):
    for hypotheses, beyond in (("thresholds", True), ("linear", None)):
        pool = Pool([0, 1, 2, 3, 4], about=About(hypotheses=hypotheses))
        d = drive(answered(pool, (2, True), (3, True)))
        assert [tint_at(d, x, 0.6) for x in (1.3, 2.3, 3.8)] == [None, True, beyond]


def test_every_faint_line_fits_the_answers(drive):
    d = drive(answered(POINTS, *BOTH))
    certainty = d.picture.scene.certainty
    unit = certainty.frame.unit(np.array(POINTS, float))
    found = set(map(tuple, (certainty.lines[:, :2] @ unit.T + certainty.lines[:, 2:] > 0).tolist()))
    assert found == brute.fitting(brute.labelings(POINTS), BOTH)


def test_the_ring_marks_the_question_and_faint_rings_its_equals(drive):
    d = drive(answered(POINTS, *BOTH[:2]))
    state, row = d.store.state, d.store.view.question.value.row
    assert (
        nearest(d.color(d.point(row) + QPoint(14, 0)), LIGHT.accent, LIGHT.surface) == LIGHT.accent
    )
    assert d.picture.scene.ties.tolist() == state.space.split.best().tolist()
    assert f"point {row}" in d.canvas.stage.accessibleDescription()


def test_the_ring_holds_no_guess(drive):
    d = drive(edits.configure(answered(POINTS, *BOTH), error_rate=0.1))
    point = d.store.view.question.value.row
    assert Mark(d.picture.scene.marks[point]).word == "predicted"
    assert d.color(d.point(point)) == LIGHT.neutral


def test_beat_greedy_hides_the_ring_the_ties_and_the_hidden_line(drive):
    d = drive(POINTS)
    d.store.view.target.set(targets.line_target(d.store.state.pool, (4, 0), (4, 1)))
    assert d.picture.scene.hidden.side(np.array(POINTS)).tolist() == [x < 4 for x, _ in POINTS]
    d.store.view.suggesting.set(False)
    assert (d.picture.scene.hidden, len(d.picture.scene.ties)) == (None, 0)
    assert d.color(d.point(0) + QPoint(14, -3)) == LIGHT.surface


def test_spot_checks_look_the_same_whatever_was_inferred(drive):
    pool = Pool([[0, 0], [1, 0], [2, 0]])
    images = []
    for side in (False, True):
        d = drive(answered(pool, (0, side), (2, side)))
        d.store.view.check.set(Asking.SPOT_CHECK)
        d.store.view.hovered.set(1)
        images.append(d.image())
    assert images[0] == images[1]


def test_a_preview_shows_what_an_answer_would_settle(drive):
    d = drive(answered(POINTS, *BOTH[:3]))
    before, after = d.image(), d.store.view.outlook.value[0]
    d.store.view.preview.set(after)
    newly = (after.outcome.labels >= 0) & (d.store.state.outcome.labels < 0)
    assert d.picture.scene.settled.tolist() == np.flatnonzero(newly).tolist()
    assert d.image() != before
    assert f"that settles {newly.sum() - 1} more point" in d.canvas.stage.cues.banner
    d.store.view.preview.set(None)
    assert d.image() == before


def test_a_conflict_shows_the_two_hulls_that_meet(drive):
    d = drive(answered([[0, 0], [6, 0], [3, 4], [3, 2]], *enumerate([True, True, True, False])))
    assert (tint_at(d, 2.3, 0.7), tint_at(d, 0.3, 2.3)) == (True, None)


@pytest.mark.parametrize("gap", [1e-16, 1])
@pytest.mark.parametrize("counts", [(1, 1), (1, 2), (2, 2), (3, 3)])
def test_shading_survives_thin_hulls_and_gaps(drive, counts, gap):
    above, below = ([[x, y] for x in range(n)] for n, y in zip(counts, (gap, 0), strict=True))
    answers = [(row, row < len(above)) for row in range(sum(counts))]
    d = drive(answered([*above, *below, [-3, -3], [5, 3]], *answers))
    d.store.view.layers.lines.set(False)
    for probe in ([0.6, 2.3], [0.6, -2.3], [-1.4, 2.7], [2.3, -2.7]):
        left = brute.fitting(brute.labelings([*above, *below, probe]), answers)
        labels = {labeling[-1] for labeling in left}
        assert tint_at(d, *probe) == (labels.pop() if len(labels) == 1 else None)


def test_the_end_draws_the_widest_margin_line(drive):
    d = drive(answered(POINTS, *BOTH, (5, True), (7, True)))
    assert d.picture.scene.result.margin == pytest.approx(1.5)
    assert nearest(d.color(d.at(4.5, 1.3)), LIGHT.text, LIGHT.surface) == LIGHT.text


def test_a_highlighted_labeling_and_a_heat_map_lie_under_the_points(drive):
    d = drive(POINTS)
    d.store.view.highlight.set(np.array([y > 1 for _, y in POINTS]))
    assert (tint_at(d, 4.5, 3.3), tint_at(d, 4.5, 0.3)) == (True, False)
    assert [Mark(mark).positive for mark in d.picture.scene.marks] == [y > 1 for _, y in POINTS]
    d.store.view.layers.heat.set(HeatMap(np.array([[0, 1], [np.nan, 1]]), (1, 0, 7, 4), "gap"))
    low, high, clear = (d.color(d.at(*at)) for at in ((3.3, 1.3), (5.3, 1.3), (3.3, 3.3)))
    assert len({low, high, clear}) == 3
    assert clear == LIGHT.surface


def test_a_large_pool_is_an_image_whose_points_can_still_be_picked(drive):
    points = np.r_[np.random.default_rng(0).random((30_000, 2)), [[0, -0.1], [0, 1.1]]]
    state = answered(np.r_[points, [[1, -0.1], [1, 1.1]]], *((30_000 + n, True) for n in range(4)))
    d = drive(state)
    assert "<image" in svg_of(state)
    colors = [d.image().pixelColor(d.at(x, 0.5)) for x in np.linspace(0.3, 0.7, 9)]
    assert np.median([color.red() - color.blue() for color in colors]) > 40
    d.click(d.point(30_001))
    assert d.store.view.selected.value == 30_001


def test_a_heavy_picture_follows_a_pan_at_once_and_then_catches_up(drive, qtbot, monkeypatch):
    d = drive(answered(POINTS, *BOTH))
    d.canvas.stage.pan(np.array([-90.0, 0]))
    moved = d.image()
    d.canvas.stage.fit()
    d.image()
    monkeypatch.setattr(frames, "HEAVY_POINTS", 0)
    d.canvas.stage.pan(np.array([-90.0, 0]))
    meanwhile, beside_sign = d.image(), d.point(3) + QPoint(0, 5)
    assert meanwhile != moved
    assert meanwhile.pixelColor(beside_sign).name() == LIGHT.negative
    qtbot.waitUntil(lambda: d.image() == moved)
    d.store.view.check.set(Asking.SPOT_CHECK)
    assert d.color(beside_sign) != LIGHT.negative


def test_figures_are_vectors_and_names_stay_text():
    points = np.random.default_rng(0).random((300, 2)) * (1e-3, 1e6)
    about = About(classes=("<b>no", "yes"))
    svg = svg_of(State(Pool(points, columns=["x<y", "a&b"], about=about)))
    assert all(text in svg for text in ("x&lt;y", "a&amp;b", "&lt;b&gt;no", "0.0004", "500,000"))
    assert "<image" not in svg
    assert "non-scaling-stroke" not in svg


@settings(max_examples=25)
@given(brute.awkward_pools())
def test_any_pool_can_be_drawn_at_every_step_of_a_run(qapp, rows):
    state, image = State(Pool(rows)), QImage(300, 240, QImage.Format.Format_RGB32)
    for step in (state, *targets.play(state, targets.random_target(state))):
        image.fill(0)
        with QPainter(image) as painter:
            paint_state(painter, QRectF(image.rect()), step, LIGHT, step.outcome.query)
        assert image.pixelColor(0, 0).name() == LIGHT.surface


@pytest.mark.parametrize(("scale", "shift"), [(1e300, 0), (1e-300, 0), (1e-3, 1e9), (2e307, 0)])
def test_huge_and_tiny_coordinates_look_like_any_others(drive, scale, shift):
    plain, d = drive(POINTS), drive(answered(np.array(POINTS) * scale + shift, *BOTH))
    for point in range(len(POINTS)):
        assert (d.point(point) - plain.point(point)).manhattanLength() < 90
        d.click(d.point(point))
        assert d.store.view.selected.value == point
    for factor in (1e12, 1e-30):
        d.canvas.stage.zoom(factor)
        assert not d.image().isNull()


def test_tick_labels_are_distinct_short_decimals():
    view = Viewport((400, 400), (0.3, 1e9), (0.25, 0.002))
    assert [text for _, text in view.ticks(0)] == ["0.1", "0.2", "0.3", "0.4", "0.5"]
    assert "1000000000.001" in [text for _, text in view.ticks(1)]


def test_many_columns_are_a_projection_that_says_so():
    state = State(Pool(np.random.default_rng(0).normal(size=(30, 6))))
    assert "A projection of 6 columns" in svg_of(state)


def test_three_columns_turn_and_show_their_height(drive):
    d = drive([[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 0, 0.5]])
    before = d.point(3)
    assert d.point(1).y() < d.point(0).y() - 100
    d.drag(QPoint(60, 200), QPoint(160, 200))
    turned = d.point(3)
    assert turned != before
    d.click(turned)
    d.store.answer(True)
    assert (d.store.state.answers[0].row, d.point(3)) == (3, turned)


def test_the_sphere_of_the_paper_is_drawn_as_one_with_its_pole_counted():
    pool = example_pool("sphere,m=6")
    assert lay_out(pool).cube.ball
    assert not lay_out(Pool(pool.points * (1, 1, 2))).cube.ball
    assert "6 (×6)" in svg_of(State(pool))


def test_a_table_is_a_matrix_with_the_survivors_on_top(drive):
    d = drive(Pool.of_table(Table.merged([[0, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 0]])))
    d.click(d.at(1.5, -2.5))
    d.store.answer(True)
    assert d.store.state.answers[0].row == 1
    cells = [d.image().pixelColor(d.at(0.2, -row - 0.2)) for row in range(3)]
    assert [cell.red() > cell.blue() for cell in cells] == [False, True, False]
    assert cells[2].lightness() > cells[0].lightness()


def test_a_matrix_names_its_queries_and_hypotheses_as_text():
    table = Table.merged([[0, 1], [1, 1]], [1, 3], ["<i>a", "b"])
    svg = svg_of(State(Pool.of_table(table, ["x<y", "fever"])))
    assert all(text in svg for text in ("&lt;i&gt;a", "x&lt;y", "fever", "75%"))


def test_a_matrix_with_more_cells_than_pixels_keeps_its_pattern(drive):
    d = drive(Pool.of_table(Table.uniform(np.triu(np.ones((2048, 3000), bool)))))
    above, below = (d.image().pixelColor(d.at(x, -1000)) for x in (2500, 300))
    assert above.red() > above.blue()
    assert below.red() < below.blue()


def test_a_slow_scene_never_mixes_up_two_pools(drive, qtbot):
    d = drive(POINTS)
    d.store.view.hovered.set(7)
    d.store.patience = 0
    d.store.load(replace(d.store.state, pool=Pool([[0, 0]])))
    qtbot.waitUntil(lambda: not d.image().isNull() and len(d.picture.scene.marks) == 1)
    assert "point 0" in d.canvas.stage.accessibleDescription()


_CLICK_WHAT_IS_DRAWN = """
import numpy as np
from PySide6.QtWidgets import QApplication
app = QApplication([])
from PySide6.QtCore import QPoint
from algui.gui.canvas.canvas import Canvas
from algui.gui.core.store import Store
from tests.gui.canvas.driver import Driver, answered
d = Driver(Canvas(Store(answered([[0, 0], [9, 9], [8, 2], [8.3, 2]], (2, True)), None)))
d.store.view.suggesting.set(False)
d.canvas.resize(620, 420)
d.canvas.show()
app.processEvents()
image = d.image()
pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
y, x = np.nonzero(pixels == 0xFFC25400)
ratio = image.devicePixelRatio()
x, y = x[y > 60 * ratio].mean() / ratio, y[y > 60 * ratio].mean() / ratio
d.click(QPoint(round(x), round(y)))
print(ratio, d.store.view.selected.value)
"""


@pytest.mark.parametrize("scale", [1.0, 1.5, 2.0])
def test_a_click_picks_the_drawn_point_at_every_screen_scale(scale, pytestconfig):
    result = subprocess.run(
        [sys.executable, "-c", _CLICK_WHAT_IS_DRAWN],
        env=os.environ | {"QT_SCALE_FACTOR": str(scale), "QT_QPA_PLATFORM": "offscreen"},
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
    )
    assert result.stdout.split() == [str(scale), "2"], result.stderr


def test_marked_rows_wear_a_halo(drive):
    d = drive(POINTS)
    beside = [d.point(point) + QPoint(0, -14) for point in (2, 3)]
    halo = LIGHT.tint(LIGHT.marker, 0.55)
    for marked, wanted in (((2, 99), [halo, LIGHT.surface]), ((), [LIGHT.surface] * 2)):
        d.store.view.layers.marked.set(marked)
        assert [nearest(d.color(at), halo, LIGHT.surface) for at in beside] == wanted


def finished_run():
    state = State(example_pool("square,m=30,seed=3"))
    return targets.finish(state, targets.line_target(state.pool, (-1, -0.45), (1, 0.55)))


def test_no_line_strikes_through_a_number(drive, monkeypatch):
    d, written = drive(finished_run()), []
    d.image()
    monkeypatch.setattr(pens, "write", lambda painter, rect, *text: written.append(rect))
    grey = np.array(ImageQt.fromqimage(d.image()).convert("L"))
    assert len(written) > 20
    for rect in written:
        left, top, right, bottom = map(int, rect.adjusted(1, 1, -1, -1).getCoords())
        assert grey[top:bottom, left:right].min() > 128


def test_a_figures_regions_differ_in_grey(qapp):
    image = canvas_figure(finished_run(), LIGHT).image(1)
    grey = np.array(ImageQt.fromqimage(image).convert("L"), float)
    positive, negative = grey[60:100, 60:100], grey[590:630, 850:890]
    assert np.mean(np.abs(positive - np.median(positive)) > 4) > 0.2
    assert np.mean(np.abs(negative - np.median(negative)) > 4) < 0.1
