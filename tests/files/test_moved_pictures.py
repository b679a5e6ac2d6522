import numpy as np
import pytest

from algui import InputError, Pool
from algui.files.items import image_path
from algui.files.moved_pictures import pictures_are_missing, with_pictures_in
from algui.pools.items import Items
from algui.pools.pool import About


@pytest.fixture
def pool_of(tmp_path):
    def pool_of(*cells):
        folder = tmp_path / "old"
        items = Items(header=("image",), rows=[(c,) for c in cells], image_column=0, folder=folder)
        return Pool(np.arange(len(cells)), items=items, about=About(source=folder))

    return pool_of


def contents(pool):
    paths = (image_path(pool, row) for row in range(len(pool)))
    return [path.read_text() if path and path.exists() else None for path in paths]


@pytest.mark.parametrize("chosen", ["new", "new/cats", "new/dogs"])
def test_a_moved_folder_changes_no_cell_even_if_a_subfolder_is_chosen(
    pool_of, write, tmp_path, chosen
):
    cells = ["cats/1.png", "dogs\\1.png", "", "cats/gone.png"]
    write("cat", "new/cats/1.png"), write("dog", "new/dogs/1.png")
    assert pictures_are_missing(pool_of(*cells))
    pool, missing = with_pictures_in(pool_of(*cells), tmp_path / chosen)
    assert (contents(pool), missing) == (["cat", "dog", None, None], 1)
    assert ([cell for (cell,) in pool.items.rows], pool.about.source) == (cells, tmp_path / "new")


@pytest.mark.parametrize("start", ["shots/", "/home/ann/shots/", "C:\\Users\\Ann\\shots\\"])
def test_a_renamed_folder_is_found_and_the_other_pictures_stay(pool_of, write, tmp_path, start):
    write("kept", "old/1.png"), write("one", "renamed/1.png"), write("two", "renamed/a/猫.png")
    before = pool_of("1.png", f"{start}1.png", f"{start}a/猫.png")
    pool, missing = with_pictures_in(before, tmp_path / "renamed")
    assert (contents(pool), missing) == (["kept", "one", "two"], 0)
    assert not pictures_are_missing(pool)


def test_a_folder_without_them_is_refused_although_others_are_in_place(pool_of, write, tmp_path):
    pool = pool_of(str(write("here", "added/1.png")), "2.png", "x" * 5000, "nul\0.png")
    with pytest.raises(InputError, match=r"does not hold.*2\.png"):
        with_pictures_in(pool, tmp_path / "added")


def test_a_copy_is_taken_when_nothing_is_missing(pool_of, write, tmp_path):
    write("first", "old/1.png"), write("copy", "copy/1.png")
    assert contents(with_pictures_in(pool_of("1.png"), tmp_path / "copy")[0]) == ["copy"]
