"""The parts of the scripts in ``packaging/`` that can be checked without building anything."""

import importlib
import platform
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


def pretend(monkeypatch, macos="", machine="x86_64", glibc=""):
    monkeypatch.setattr(platform, "mac_ver", lambda: (macos, (), machine))
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if glibc else "", glibc))


@pytest.mark.parametrize(
    ("system", "step"),
    [
        ({"macos": "14.0", "machine": "arm64"}, "sync"),
        ({"macos": "13.6.1", "machine": "arm64"}, "pip"),
        ({"macos": "15.1"}, "pip"),
        ({"glibc": "2.34"}, "sync"),
        ({}, "sync"),
    ],
)
def test_set_up_leaves_the_lock_where_it_has_no_wheels(script, monkeypatch, system, step):
    bootstrap, steps = script("bootstrap"), []
    pretend(monkeypatch, **system)
    monkeypatch.setattr(bootstrap, "uv", lambda *words, into: steps.append(words[0]))
    for name in ("prepare_system", "hand_over"):
        monkeypatch.setattr(bootstrap, name, lambda *_: 0)
    bootstrap.main([])
    assert steps[-1] == step


@pytest.mark.parametrize(
    ("system", "cause"), [({"macos": "12.7"}, "macOS 13"), ({"glibc": "2.31"}, "2.34")]
)
def test_set_up_says_why_a_system_is_too_old(script, monkeypatch, system, cause):
    pretend(monkeypatch, **system)
    with pytest.raises(SystemExit, match=cause):
        script("bootstrap").lock_fits()


@pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="only Debian builds a .deb")
def test_the_deb_has_valid_control_fields(script, monkeypatch, tmp_path):
    bundle, folder = script("bundle"), tmp_path / "algui"
    folder.mkdir()
    (folder / bundle.NOTICES).write_text("Notices.")
    monkeypatch.setattr(bundle, "DIST", tmp_path)
    for name in ("DEBFULLNAME", "DEBEMAIL"):
        monkeypatch.delenv(name, raising=False)
    deb = bundle.build_deb(folder, tmp_path / "tree")
    control = subprocess.check_output(["dpkg-deb", "--field", deb], text=True)
    assert re.search(r"^Maintainer: The algui project <\S+@\S+\.invalid>$", control, re.M)
    assert re.search(r"^Description: .{20,79}\n \S", control, re.M)
    monkeypatch.setenv("DEBEMAIL", "A Team <team@example.org>")
    assert bundle.maintainer() == "A Team <team@example.org>"


def test_the_notices_cover_indirect_needs_and_what_those_contain(script, monkeypatch):
    notices = script("notices")
    needed = {name.casefold() for name in notices.needs("algui")}
    assert {"onnxruntime", "tokenizers", "scikit-learn", "joblib", "shiboken6"} <= needed
    assert not {"pytest", "pyarrow", "algui"} & needed
    texts = dict(notices.package_notices(needed))
    assert [title for title, text in texts.items() if not text] == []
    [onnx] = (text for title, text in texts.items() if title.startswith("onnxruntime"))
    assert "THIRD PARTY SOFTWARE NOTICES" in onnx
