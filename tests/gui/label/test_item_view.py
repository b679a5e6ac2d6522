import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt

from algui import InputError
from algui.files.tables.options import Roles
from algui.files.tables.reading import read_input
from algui.gui.kit import item_view, pictures
from algui.gui.kit.item_view import ItemView
from algui.gui.kit.pictures import load_picture
from algui.pools.encoders.pictures import PICTURE_SUFFIXES
from algui.pools.items import Items
from algui.pools.pool import Pool


@pytest.fixture
def pool_of(tmp_path):
    def make(*images):
        rows = "".join(f"{name},{row},<i>{row}</i>,secret,red\n" for row, name in enumerate(images))
        (tmp_path / "table.csv").write_text("image,x,text,truth,hue\n" + rows, "utf-8")
        return read_input(tmp_path / "table.csv", Roles(label_column="truth", answered=False)).pool

    return make


def test_a_picture_is_turned_as_its_camera_says(pool_of, tmp_path):
    image, exif = Image.new("RGB", (40, 20), "white"), Image.Exif()
    image.paste("black", (0, 0, 20, 20))
    exif[0x0112] = 6  # Turn it clockwise, so that its left becomes its top.
    image.save(tmp_path / "猫 é.jpg", exif=exif)
    picture = load_picture(pool_of("猫 é.jpg"), 0, 100)
    assert (picture.width(), picture.height()) == (20, 40)
    assert picture.pixelColor(10, 5).red() < 50 < 200 < picture.pixelColor(10, 35).red()


@pytest.mark.parametrize("suffix", sorted(PICTURE_SUFFIXES))
def test_every_kind_of_picture_that_is_encoded_can_be_shown(pool_of, tmp_path, suffix):
    Image.new("RGB", (40, 20), "white").save(tmp_path / f"a{suffix}")
    assert load_picture(pool_of(f"a{suffix}"), 0, 100).width() == 40


def test_deep_grey_and_clear_pictures_stay_legible(pool_of, tmp_path):
    Image.fromarray(np.array([[1000, 2000, 3000]], np.uint16)).save(tmp_path / "deep.png")
    Image.fromarray(np.array([[[0, 0], [0, 255]]], np.uint8)).save(tmp_path / "clear.png")
    deep, clear = (load_picture(pool_of("deep.png", "clear.png"), row, 9) for row in (0, 1))
    assert [deep.pixelColor(x, 0).red() for x in range(3)] == [0, 128, 255]
    assert [clear.pixelColor(x, 0).red() for x in range(2)] == [255, 0]


def test_a_picture_that_cannot_be_shown_has_its_true_reason(pool_of, tmp_path):
    Image.new("1", (10_000, 9_000)).save(tmp_path / "huge.png")
    Image.effect_noise((50, 50), 9).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:200])
    (tmp_path / "text.png").write_text("not a picture")
    reasons = {
        "huge.png": "too large to show: 10,000 × 9,000",
        "cut.png": "is damaged: .*truncated",
        "text.png": "is not a PNG",
        "absent.png": "missing",
        ".": "is a directory",
        "": "names no image",
    }
    for row, reason in enumerate(reasons.values()):
        with pytest.raises(InputError, match=reason):
            load_picture(pool_of(*reasons), row, 100)


def test_a_huge_photograph_is_decoded_small(pool_of, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 10_000)
    Image.new("L", (800, 400)).save(tmp_path / "photo.jpg")
    assert load_picture(pool_of("photo.jpg"), 0, 40).width() == 40


def test_the_view_shows_text_as_text_and_never_the_known_label(pool_of, show, qtbot):
    view = show(ItemView())
    view.show_row(pool_of("absent.png"), 0)
    qtbot.waitUntil(lambda: not view.loading)
    assert view.words.toPlainText().split() == ["<i>0</i>", "hue", "red"]
    assert "missing" in view.picture.reason
    assert view.words.y() > view.picture.y()
    view.resize(620, 200)
    qtbot.waitUntil(lambda: view.words.x() > view.picture.x())


def test_a_slow_picture_never_shows_beside_another_row(pool_of, show, qtbot, tmp_path, monkeypatch):
    for width in (1, 2):
        Image.new("L", (width, 1)).save(tmp_path / f"{width}.png")
    view, pool, go = show(ItemView()), pool_of("1.png", "2.png"), threading.Event()
    view.show_row(pool, 1)
    qtbot.waitUntil(lambda: not view.loading)
    monkeypatch.setattr(item_view, "load_picture", lambda *it: go.wait(9) and load_picture(*it))
    for row in (0, 1):
        view.show_row(pool, row)
        assert (view.loading, view.picture.image) == (True, None)
    go.set()
    qtbot.waitUntil(lambda: not view.loading)
    assert view.picture.image.width() == 2


def test_a_picture_zooms_about_the_pointer_and_gets_sharper(pool_of, show, qtbot, tmp_path):
    image = Image.new("RGB", (2000, 2000), "white")
    image.paste("black", (0, 0, 1000, 1000))
    image.save(tmp_path / "large.png")
    view, pool = show(ItemView()), pool_of("large.png", "large.png")
    view.show_row(pool, 0)
    qtbot.waitUntil(lambda: not view.loading)
    picture, middle = view.picture, view.picture.rect().center()
    beyond = middle + QPoint(20, 20)
    assert picture.grab().toImage().pixelColor(beyond).red() == 255
    qtbot.mouseDClick(picture, Qt.MouseButton.LeftButton, pos=middle - QPoint(80, 80))
    assert picture.grab().toImage().pixelColor(beyond).red() == 0
    qtbot.waitUntil(lambda: picture.image.width() == 2000)
    view.show_row(pool, 1)
    qtbot.waitUntil(lambda: not view.loading)
    assert picture.zoom == 1


def test_the_title_comes_first_and_fields_stay_in_sight(show):
    rows = [("2004", "short", "The title"), ("2005", "long " * 900, "The title")]
    items = Items(header=("year", "abstract", "Title"), rows=rows, text_column=1)
    view, pool = show(ItemView()), Pool([[0], [1]], items=items)
    view.show_row(pool, 0)
    assert view.words.toPlainText().split() == ["The", "title", "short", "year", "2004"]
    view.show_row(pool, 1)
    assert view.words.toPlainText().split()[:5] == ["The", "title", "year", "2005", "long"]
