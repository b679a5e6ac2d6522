import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from algui import Pool
from algui.pools.encoders import cache
from algui.pools.encoders.batches import Runner, encode_items
from algui.pools.encoders.pictures import open_picture
from algui.workers import CancelledError, local_executor

NUMBERS = [str(n) for n in range(100)]


class Counting:
    cache_key, dtype, batch_size = "counting", np.float32, 5

    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        return [np.full(256, int(text), np.float32) for text in texts]


def test_equal_items_are_encoded_once():
    encoder, shares = Counting(), []
    with ThreadPoolExecutor(3) as executor:
        vectors = encode_items(encoder, [*NUMBERS, None, "7"], Runner(executor, shares.append))
    np.testing.assert_array_equal(vectors[:, 0], [*range(100), np.nan, 7])
    assert sorted(encoder.seen) == sorted(NUMBERS)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_words_sends_each_distinct_text_to_the_executor_once():
    class Watched(ThreadPoolExecutor):
        def submit(self, work, batch):
            sent.extend(batch)
            return super().submit(pickle.loads(pickle.dumps(work)), batch)

    sent, texts = [], ["red cat", "old dog", None, "red cat"]
    with Watched(2) as executor:
        pool = Pool.from_texts(texts, encoder="words", executor=executor)
    assert sent == ["red cat", "old dog"]
    assert pool.point_of_row.tolist() == [0, 1, 2, 0]


def test_an_interrupted_run_resumes():
    def cancel_halfway(done):
        if done > 0.5:
            raise CancelledError

    first, second = Counting(), Counting()
    with pytest.raises(CancelledError):
        encode_items(first, NUMBERS, Runner(progress=cancel_halfway, threads=1))
    assert encode_items(second, NUMBERS, Runner())[:, 0].tolist() == list(range(100))
    assert len(first.seen) < 70
    assert 0 < len(second.seen) <= 50


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 60_000)
    encode_items(Counting(), NUMBERS, Runner())
    assert cache.cache_file().stat().st_size < 80_000


def test_a_damaged_cache_is_replaced():
    cache.cache_file().parent.mkdir()
    cache.cache_file().write_bytes(b"rubbish" * 1000)
    encoders = Counting(), Counting(), Counting()
    assert all(encode_items(e, ["3"], Runner())[0, 0] == 3 for e in encoders)
    assert encoders[-1].seen == []


def test_a_changed_picture_is_encoded_again_in_other_processes(noise):
    paths = [noise("a.png", 0), noise("b.png", 1), noise("c.png", 2)]
    assert len(Pool.from_images(paths, encoder="pixels").points) == 3
    noise("c.png", 3), noise("b.png", 3)
    with local_executor(1) as executor:
        pool = Pool.from_images(paths, encoder="pixels", executor=executor)
    assert pool.point_of_row.tolist() == [0, 1, 1]


def test_broken_pictures_are_reported_and_kept(tmp_path, noise):
    good, cut, text = noise("good.png", 0), noise("cut.png", 1), tmp_path / "text.jpg"
    cut.write_bytes(cut.read_bytes()[:100])
    text.write_text("no picture")
    paths = [good, cut, text, tmp_path / "absent.png", noise("other.png", 2)]
    with pytest.warns(UserWarning, match=r"3 of 5 rows.*\(row 1\).*\(row 2\).*\(row 3\)"):
        pool = Pool.from_images(paths, encoder="pixels")
    assert pool.unusable_rows.tolist() == [1, 2, 3]
    assert "cut.png" in pool.notes[0]
    beside = Pool.from_table({"image": paths, "price": range(5)}, encoder="pixels")
    assert not len(beside.unusable_rows)


def test_a_function_gets_the_paths_of_pictures(noise):
    paths = [noise("a.png", 0), noise("bb.png", 1)]
    pool = Pool.from_images(map(str, paths), encoder=lambda some: [len(p.stem) for p in some])
    assert pool.coordinates.tolist() == [[1], [2]]


def saved(folder: Path, picture, name, **options):
    picture.save(folder / name, **options)
    return np.asarray(open_picture(folder / name, 28))


def test_pictures_are_opened_as_a_viewer_shows_them(tmp_path):
    ramp = np.array([[0, 85, 255], [170, 0, 0]], np.uint8)
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = saved(tmp_path, Image.fromarray(np.rot90(ramp)), "turned.png", exif=exif)
    deep = saved(tmp_path, Image.fromarray(ramp.astype(np.uint16) * 16), "deep.png")
    ink = saved(tmp_path, Image.fromarray(np.dstack([0 * ramp, 255 - ramp])), "ink.png")
    chalk = saved(tmp_path, Image.fromarray(np.dstack([0 * ramp + 255, ramp])), "chalk.png")
    for opened in (turned, deep, ink, chalk):
        assert np.array_equal(opened, np.dstack([ramp] * 3))
    damaged = saved(tmp_path, Image.fromarray(ramp), "damaged.png", exif=b"Exif\0\0rubbish!")
    assert np.array_equal(damaged[..., 0], ramp)
    assert saved(tmp_path, Image.new("RGB", (6, 4)), "turned.jpg", exif=exif).shape == (6, 4, 3)
    assert saved(tmp_path, Image.new("CMYK", (800, 480)), "large.jpg").shape == (60, 100, 3)
