"""Files of version 2, as algui first wrote them. They are never remade, and their data is made up.

Nothing here may depend on how the smooth class learns.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from algui import InputError, open_session, write_labels
from algui.files.items import image_path
from algui.files.more_rows import add_rows_from, predict_rows_of
from algui.files.work.session_file import SessionFile, load_state
from algui.pools.encoding import coordinates_like
from tests.files.states import everything

ROOT, SAMPLES = Path(__file__).parents[2], Path(__file__).parent / "samples"
TRUTH = (np.arange(300) % 3).tolist()


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLES, tmp_path / "samples"))


def test_classes_notes_merged_answers_and_added_rows_open_whole(folder):
    state = load_state(folder / "certified-v2.algui")
    assert (state.classes, state.keys) == (("né", "猫", "=other"), (("猫", "c"),))
    assert (state.hypotheses, state.settings.accuracy, state.settings.seed) == ("smooth", 0.9, 3)
    assert [answer.label for answer in state.answers] == [a.row % 3 for a in state.answers]
    assert len(state.answers) == 90
    first = [(answer.row, answer.by) for answer in state.answers[:7]]
    assert first == [*((row, "Zoë") for row in range(6)), (10, "Bo")]
    assert {a.row: a.note for a in state.answers if a.note} == {1: "Odd <b>one</b>;\n=1+1"}
    assert [(a.row, a.label, a.by, a.note) for a in state.disagreements] == [
        (2, 1, "Bo", "Unsure.")
    ]
    items = state.pool.items
    assert items.header == ("id", "size", "depth", "site", "picked")
    assert [row[0] for row in items.rows] == [f"r{n:03}" for n in range(300)]
    assert state.pool.about.source == folder / "data" / "table.csv"


def test_the_stored_encoding_gives_the_stored_coordinates_again(folder):
    pool = load_state(folder / "certified-v2.algui").pool
    assert [part.kind for part in pool.encoding.parts] == ["number", "category", "date"]
    assert (pool.items.rows[7][2], len(pool.unusable_rows)) == ("", 0)
    np.testing.assert_allclose(coordinates_like(pool, pool.items), pool.coordinates, atol=1e-5)


def test_a_certificate_keeps_its_predictions_whatever_the_learner_says(folder, monkeypatch):
    learner = load_state(folder / "certified-v2.algui").first_learner
    always_the_first = property(lambda self: np.zeros(len(self.pool.points), np.int16))
    monkeypatch.setattr(type(learner), "guess", always_the_first)
    with open_session(folder / "certified-v2.algui") as session:
        assert not session._state.learner.guess.any()
        assert (session.status, session.predictions.tolist()) == ("stopped", TRUTH)
        certificate = session.certificate
        write_labels(session, folder / "out.jsonl")
    assert (certificate.accuracy >= 0.9, certificate.rows) == (True, 300)
    # The order of the draw is worked out from the seed, so it is part of the format.
    assert (certificate.checked[:4], len(certificate.checked)) == ((275, 111, 55, 239), 80)
    written = map(json.loads, (folder / "out.jsonl").read_bytes().splitlines())
    assert [session.classes.index(row["algui_label"]) for row in written] == TRUTH
    name = "certified-v2.algui"
    assert (folder / name).read_bytes() == (SAMPLES / name).read_bytes()


@pytest.mark.parametrize("name", ["certified", "texts", "pictures"])
def test_saving_it_again_loses_nothing(folder, name):
    state = load_state(folder / f"{name}-v2.algui")
    SessionFile.create(folder / "again.algui", state).close()
    assert everything(load_state(folder / "again.algui")) == everything(state)


def test_texts_and_pictures_are_labeled_on_a_computer_without_their_models(folder):
    script = """
import sys, algui
for name in "texts", "pictures":
    with algui.open_session(f"{name}-v2.algui") as session:
        session.add_class("new")
        session.answer(session.next_query(), "new")
        algui.write_labels(session, f"{name}.csv")
assert not {"onnxruntime", "tokenizers", "safetensors"} & set(sys.modules)
"""
    cache = folder / "no models"
    variables = {"HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "1", "PYTHONPATH": str(ROOT)}
    subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=os.environ | variables, check=True
    )
    texts, pictures = (load_state(folder / f"{name}-v2.algui") for name in ("texts", "pictures"))
    assert (len(texts.answers), len(pictures.answers), cache.exists()) == (3, 3, False)
    assert [name for name, _ in texts.hints] == ["food", "travel"]
    assert image_path(pictures.pool, 3) == folder / "data" / "photos" / "3.png"
    assert "The soup was cold,food,asked" in (folder / "texts.csv").read_text()


def test_rows_are_not_encoded_by_another_model_of_the_same_name(folder, write):
    state, new = load_state(folder / "texts-v2.algui"), write("text\nA bowl of rice\n")
    (part,) = state.pool.encoding.parts
    encoding = replace(state.pool.encoding, parts=(replace(part, fingerprint="0" * 32),))
    state = replace(state, pool=state.pool.replace(encoding=encoding))
    with pytest.raises(InputError, match="cannot be mixed"):
        add_rows_from(state, new)
    with pytest.raises(InputError, match="cannot be mixed"):
        predict_rows_of(state, new, folder / "out.csv")
    assert not (folder / "out.csv").exists()
