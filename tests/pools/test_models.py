"""The real models on a few items, and downloads from a stand-in for the Hub."""

import json
import os
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants
from PIL import Image
from sklearn.datasets import load_sample_image

from algui import InputError, Pool
from algui.pools.encoders.hub import PICTURE_MODEL, TEXT_MODEL, Download
from algui.pools.encoders.models import OnnxModel, _loaded
from algui.pools.encoders.onnx_graph import OnnxGraph, _field
from algui.pools.encoders.words import looks_english
from algui.pools.encoding import coordinates_like, downloads, name_vectors
from algui.pools.kinds import ColumnKind
from algui.workers import CancelledError

REFERENCE = json.loads(Path(__file__).with_name("reference_vectors.json").read_text())
"""The first coordinates of unit vectors from sentence-transformers and from transformers."""


def test_texts_agree_with_the_reference():
    pool = Pool.from_texts(REFERENCE["texts"])
    assert np.allclose(pool.coordinates[:, :8], list(REFERENCE["texts"].values()), atol=1e-3)
    assert (len(pool.columns), pool.notes, pool.items.text_column) == (384, (), 0)


def test_pictures_agree_with_the_reference(tmp_path):
    for name in REFERENCE["pictures"]:
        Image.fromarray(load_sample_image(name)).save(tmp_path / f"{name}.png", compress_level=0)
    pool = Pool.from_images(tmp_path / f"{name}.png" for name in REFERENCE["pictures"])
    assert np.allclose(pool.coordinates[:, :8], list(REFERENCE["pictures"].values()), atol=2e-3)


def test_the_end_of_a_long_text_counts():
    start = "Thank you for reading this message, which I send with kind regards. " * 20
    ends = "My card was charged twice for one payment. ", "The volcano erupted and lava flowed. "
    pool = Pool.from_texts([start + end * 20 for end in ends])
    likeness = pool.coordinates @ name_vectors(pool, ["double_charge", "volcanicEruption"]).T
    assert likeness[0, 0] > likeness[1, 0] + 0.1
    assert likeness[1, 1] > likeness[0, 1] + 0.1


def test_a_huge_text_is_sampled_from_start_to_end():
    [part] = Pool.from_texts(["a text"]).encoding.parts
    network = _loaded(OnnxModel(part.encoder, part.fingerprint, for_pictures=False))
    chunks = network._chunks("cat " + "a " * 500_000 + "dog")
    assert [len(chunk) for chunk in chunks] == [256] * 16
    assert [chunks[0][1], chunks[-1][-2]] == network._tokens("cat dog")


def test_a_name_lies_where_the_same_text_does():
    pool = Pool.from_table({"n": [1, 2], "a": ["lost my card", "it is broken"], "b": ["x y z"] * 2})
    [vector] = name_vectors(pool, ["lost_my_card"])
    assert np.isnan(vector[0])
    assert np.allclose(vector[1:385], pool.coordinates[0, 1:385], atol=1e-5)


def test_other_languages_get_a_note():
    assert "--encoder words" in Pool.from_texts(["Das Essen ist nicht gut"]).notes[0]
    assert not looks_english(["Это очень хорошо"])
    assert looks_english(["de Niro is in the film", "Smith, Mr. John"])


@pytest.fixture
def colour_model(tmp_path):
    """An ONNX model whose vector is a picture's mean colour."""
    graph, folder = OnnxGraph(), tmp_path / "model"
    folder.mkdir()
    (folder / "model.onnx").write_bytes(graph.model("x", graph.add("Identity", "x")))
    (folder / "preprocessor_config.json").write_text('{"size": {"height": 8, "width": 8}}')
    Image.new("RGB", (20, 5), (30, 0, 40)).save(tmp_path / "a.png")
    return folder


def test_a_model_in_a_folder_may_move_but_not_change(tmp_path, colour_model):
    pool = Pool.from_images([tmp_path / "a.png"], encoder=colour_model)
    assert np.allclose(pool.coordinates, [[0.6, 0, 0.8]])
    moved = colour_model.rename(tmp_path / "moved")
    with pytest.raises(InputError, match="a folder that holds"):
        coordinates_like(pool, pool.items)
    assert np.array_equal(coordinates_like(pool, pool.items, encoder=moved), pool.coordinates)
    again = Pool.from_images([tmp_path / "a.png"], encoder=moved)
    assert np.array_equal(coordinates_like(pool, again), pool.coordinates)
    (moved / "preprocessor_config.json").write_text('{"size": 4}')
    with pytest.raises(InputError, match="cannot be mixed"):
        coordinates_like(pool, pool.items, encoder=moved)
    (moved / "model.onnx").write_text("rubbish")
    with pytest.raises(InputError, match="could not be run"):
        Pool.from_images([tmp_path / "a.png"], encoder=moved)


def test_weights_beside_the_model_are_part_of_its_identity(tmp_path, colour_model):
    def entry(key, value):
        return _field(13, _field(1, key) + _field(2, value))

    graph = OnnxGraph()
    tensor = _field(1, 3) + _field(1, 1) + _field(1, 1) + _field(2, 1) + _field(8, "tint")
    graph._fields.append(_field(5, tensor + entry("location", "tint.bin") + _field(14, 1)))
    (colour_model / "model.onnx").write_bytes(graph.model("x", graph.add("Mul", "x", "tint")))
    np.float32([1, 1, 1]).tofile(colour_model / "tint.bin")
    pool = Pool.from_images([tmp_path / "a.png"], encoder=colour_model)
    np.float32([1, 1, 0]).tofile(colour_model / "tint.bin")
    os.utime(colour_model / "tint.bin", (0, 0))
    retrained = Pool.from_images([tmp_path / "a.png"], encoder=colour_model)
    assert np.allclose([*pool.coordinates, *retrained.coordinates], [[0.6, 0, 0.8], [1, 0, 0]])
    with pytest.raises(InputError, match="cannot be mixed"):
        coordinates_like(pool, retrained)


@pytest.fixture
def hub(tmp_path, colour_model, monkeypatch):
    """A local server that offers the colour model, and an empty cache. Yields its requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            if "/refused/" in self.path:
                self.send_error(403)
                return b""
            file = colour_model / self.path.split("/", 5)[-1]
            data = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if data else 404)
            self.send_header(*(("ETag", file.stem) if data else ("X-Error-Code", "EntryNotFound")))
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("Content-Length", len(data))
            self.end_headers()
            return data

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        yield requests
        server.shutdown()


def test_a_download_can_be_cancelled_and_happens_once(tmp_path, hub, capsys):
    def cancel(done):
        if done:
            raise CancelledError

    [download] = downloads([ColumnKind.PICTURE], "test/colour")
    with pytest.raises(CancelledError):
        download.fetch(cancel)
    assert not download.cached
    pool = Pool.from_images([tmp_path / "a.png"], encoder="test/colour")
    assert download.cached
    assert "Downloading test/colour" in capsys.readouterr().err
    hub.clear()
    assert np.allclose(coordinates_like(pool, pool.items), [[0.6, 0, 0.8]])
    assert not hub


def test_a_download_reports_its_progress_in_small_steps(hub, colour_model):
    (colour_model / "model.onnx").write_bytes(bytes(2_000_000))
    shares, usual_step = [], constants.DOWNLOAD_CHUNK_SIZE
    Download("test/colour", "pixels").fetch(shares.append)
    assert shares[-1] == 1
    assert 0 <= np.diff(shares).min() <= np.diff(shares).max() < 0.2
    assert usual_step == constants.DOWNLOAD_CHUNK_SIZE


def test_code_and_pickles_are_neither_downloaded_nor_taken_for_a_model(hub, colour_model):
    (colour_model / "model.onnx").rename(colour_model / "pytorch_model.bin")
    (colour_model / "modeling.py").write_text("raise SystemExit")
    with pytest.raises(InputError, match="published in the ONNX format"):
        Pool.from_images(["a.png"], encoder="test/colour")
    assert {Path(request).suffix for request in hub} == {".json", ".onnx", ".onnx_data", ".data"}
    with pytest.raises(InputError, match=r"a folder that holds model\.onnx"):
        Pool.from_images(["a.png"], encoder=colour_model)


def test_a_refusal_is_not_blamed_on_the_network(hub):
    with pytest.raises(InputError, match=r"status 403.*--encoder words"):
        Pool.from_texts(["a text"], encoder="test/refused")


def test_a_hub_that_cannot_be_reached_is_not_waited_for(hub, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{filename}")
        with pytest.raises(InputError, match=r"91 MB.*check the network.*--encoder words"):
            Pool.from_texts(["a text"])
    assert not waits


def test_with_no_network_the_message_offers_another_encoder(tmp_path, monkeypatch):
    pool = Pool.from_texts(["a text"])
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert len(Pool.from_texts(["a cached model works offline"])) == 1
    [part] = pool.encoding.parts
    other_model = replace(pool.encoding, parts=(replace(part, fingerprint="other"),))
    assert name_vectors(pool.replace(encoding=other_model), ["name"]) is None
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    assert name_vectors(pool, ["name"]) is None
    with pytest.raises(InputError, match=r"91 MB.*--encoder words"):
        Pool.from_texts(["a text"])
    with pytest.raises(InputError, match=r"88 MB.*--encoder pixels"):
        Pool.from_images(["a.png"])


def test_what_a_choice_of_columns_downloads():
    both = [Download(TEXT_MODEL, "words"), Download(PICTURE_MODEL, "pixels")]
    assert downloads(ColumnKind) == both
    assert downloads(ColumnKind, "words") == both[1:]
    assert downloads(ColumnKind, "words, pixels") == downloads([ColumnKind.NUMBER]) == []


def test_neither_the_import_nor_the_first_window_loads_an_encoders_libraries(tmp_path):
    code = """
import sys
import algui
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from algui.cli import main

def run_briefly():
    QTimer.singleShot(500, QApplication.closeAllWindows)
    print("shown", any(window.isVisible() for window in QApplication.topLevelWidgets()))
    run()
    print(*sys.modules)
    return 0

run, QApplication.exec = QApplication.exec, staticmethod(run_briefly)
sys.argv = ["algui"]
main()
"""
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE")}
    output = subprocess.check_output(
        [sys.executable, "-c", code], text=True, env=os.environ | homes
    )
    assert output.startswith("shown True")
    new = {"huggingface_hub", "onnxruntime", "pandas", "pyarrow", "safetensors", "sklearn"}
    assert not {*new, "tokenizers"} & set(output.split())
