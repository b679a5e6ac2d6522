import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algui.gui.panels.labelings import LabelingsPanel
from algui.lab import targets
from algui.pools.labelings import Table
from algui.pools.pool import Pool
from algui.session import pool_edits
from tests import brute
from tests.gui.canvas.driver import hover


def tile(gallery, column):
    return gallery.visualRect(gallery.tiles.index(0, column)).center()


def test_every_labeling_is_listed_with_the_survivors_first(store, show):
    panel = show(LabelingsPanel(store))
    store.answer(True)
    store.answer(False)
    listing, everything = panel.gallery.tiles.listing, brute.labelings(store.state.pool.points)
    listed = [tuple(listing[place].tolist()) for place in range(len(listing))]
    left = brute.fitting(everything, store.state.space.answers)
    assert sorted(listed) == sorted(everything)
    assert set(listed[: len(left)]) == left
    assert panel.note.text().startswith(f"{len(left)} of {len(everything)} fit")


def test_a_click_pins_a_labeling_and_a_hover_shows_one_for_the_moment(store, show):
    panel = show(LabelingsPanel(store))
    gallery = panel.gallery
    listing = gallery.tiles.listing
    QTest.mouseClick(gallery.viewport(), Qt.MouseButton.LeftButton, pos=tile(gallery, 1))
    hover(gallery.viewport(), tile(gallery, 3))
    assert (store.view.highlight.value.tolist(), gallery.lit) == (listing[3].tolist(), 3)
    QApplication.sendEvent(gallery, QEvent(QEvent.Type.Leave))
    assert store.view.highlight.value.tolist() == listing[1].tolist()
    QTest.keyClick(gallery, Qt.Key.Key_Right)
    assert gallery.lit == 2
    store.answer(True)
    assert store.view.highlight.value is None


def test_a_labeling_from_elsewhere_is_scrolled_to(store, show):
    panel = show(LabelingsPanel(store), 400, 150)
    gallery = panel.gallery
    store.view.highlight.set(gallery.tiles.listing[80])
    index = gallery.tiles.index(*divmod(80, gallery.tiles.across))
    assert gallery.viewport().rect().contains(gallery.visualRect(index).center())


def test_too_many_labelings_are_said_to_be_so_until_few_are_left(make_store, show):
    store = make_store(np.random.default_rng(0).random((900, 2)))
    panel = show(LabelingsPanel(store))
    assert "too many labelings to list: 809,102" in panel.note.text()
    target = targets.random_target(store.state)
    store.apply(lambda state: list(targets.play(state, target))[10])
    assert len(panel.gallery.tiles.listing) == store.state.space.size


@pytest.mark.parametrize(
    ("pool", "count"),
    [
        (Pool([]), 1),
        (Pool([[1, 1]]), 2),
        (Pool([1, 2, 3]), 6),
        (Pool(np.eye(3)), 8),
        (Pool.of_table(Table.merged([[0, 1], [1, 1]], [1, 3], ["<i>a", "b"])), 2),
    ],
)
def test_thumbnails_of_every_kind_of_pool_differ(make_store, show, pool, count):
    store = make_store(pool)
    if len(pool.columns) == 3:
        store.apply(lambda state: pool_edits.describe(state, prior="uniform"))
    panel = show(LabelingsPanel(store), 800, 200)
    gallery = panel.gallery
    indices = [gallery.tiles.index(0, column) for column in range(count)]
    images = [gallery.viewport().grab(gallery.visualRect(index)).toImage() for index in indices]
    assert (
        len({bytes(image.constBits()) for image in images}) == len(gallery.tiles.listing) == count
    )
    hover(gallery.viewport(), tile(gallery, 0))
    assert panel.note.text().endswith("still fits")
    assert panel.note.text().startswith("<i>a · ") == (pool.table is not None)
