"""Checks that Qt can start, since on Linux a failed start aborts the process."""

import ctypes
import os
import sys
from importlib.resources import files

from algui.errors import InputError
from algui.gui.shell.libraries import LIBRARIES

_WITHOUT_WINDOW = "Without a display, algui label asks in the terminal and algui figure draws."


def check(*, display: bool) -> None:
    """Raise an ``InputError`` with the fix if a library is missing, or a display that is needed."""
    if sys.platform != "linux":
        return
    _load("offscreen")
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not display or platform not in ("", "xcb"):
        return
    if not platform and os.environ.get("WAYLAND_DISPLAY"):
        return  # Qt chooses between Wayland and X11 itself.
    name = os.environ.get("DISPLAY")
    if not name:
        raise InputError(
            "There is no display for the window: DISPLAY is not set. Start algui from a desktop, "
            f"or log in with ssh -X. {_WITHOUT_WINDOW}"
        )
    _load("xcb")
    if not _connects():
        raise InputError(
            f"Cannot connect to the display {name!r}. Start algui from a terminal of your desktop, "
            f"or correct DISPLAY. {_WITHOUT_WINDOW}"
        )


def _load(plugin: str) -> None:
    """Load one of Qt's platform plugins, and with it every library that the plugin needs."""
    path = files("PySide6") / "Qt" / "plugins" / "platforms" / f"libq{plugin}.so"
    if not path.is_file():
        return  # A distribution's own PySide6 keeps it elsewhere, and brings its libraries along.
    try:
        ctypes.CDLL(str(path))
    except OSError as error:
        raise InputError(
            f"Qt cannot start, since a system library is missing: {error}\n"
            "On Debian or Ubuntu, this installs all that it needs:\n"
            f"  sudo apt install {' '.join(LIBRARIES.values())}"
        ) from None


def _connects() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection is left open, since an X server resets when its last client leaves.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)
