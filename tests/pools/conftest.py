import numpy as np
import pytest
from PIL import Image


@pytest.fixture(autouse=True)
def vector_cache(tmp_path, monkeypatch):
    """Each test starts with no cached vectors."""
    monkeypatch.setenv("ALGUI_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def noise(tmp_path):
    """Saves a picture of random colours, which its seed decides."""

    def save(name, seed):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.random.default_rng(seed).integers(256, size=(9, 9, 3), dtype="u1")).save(
            path
        )
        return path

    return save
