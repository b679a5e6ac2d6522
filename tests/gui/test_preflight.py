import ctypes
import os
import subprocess
import sys

import pytest

from algui.errors import InputError
from algui.gui.shell import preflight

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({}, "DISPLAY is not set"), ({"DISPLAY": "malformed"}, "Cannot connect")],
)
def test_a_missing_display_gets_a_message_and_no_abort(variables, cause):
    command = [sys.executable, "-m", "algui"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "algui label" in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize(("plugin", "display"), [("offscreen", False), ("xcb", True)])
def test_a_missing_library_is_named_with_the_fix(monkeypatch, plugin, display):
    load = ctypes.CDLL
    monkeypatch.setenv("DISPLAY", "malformed")
    monkeypatch.setattr(ctypes, "CDLL", lambda path: load("libgone.so" if plugin in path else path))
    with pytest.raises(InputError, match=r"(?s)libgone\.so.*apt install .*libxcb-cursor0"):
        preflight.check(display=display)


@pytest.mark.parametrize("name", ["QT_QPA_PLATFORM", "WAYLAND_DISPLAY"])
def test_only_a_window_on_x11_needs_an_x_display(monkeypatch, name):
    preflight.check(display=False)
    with pytest.raises(InputError):
        preflight.check(display=True)
    monkeypatch.setenv(name, "wayland")
    preflight.check(display=True)
