"""Label a pool with real keys in the window of an installed algui, on a display of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_PATIENCE_SECONDS = 60
_READING_SECONDS = 0.5
"""The window takes no answer to a question that it has only just shown."""


def press_keys(
    command: Sequence[str | Path], folder: Path, keys: str, saved: Callable[[], int]
) -> None:
    """Open the window, and press each key once ``saved`` has counted those before it.

    Then open the manual.
    """
    with own_display() as display:
        variables = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "PYTHONPATH": ""}
        for kind in "CONFIG", "DATA", "STATE":
            variables[f"XDG_{kind}_HOME"] = str(folder / "home")

        def xdotool(*words: str) -> None:
            subprocess.run(
                ["xdotool", *words], env=variables, check=True, timeout=_PATIENCE_SECONDS
            )

        def focus_when_shown(*description: str) -> None:
            # A search fails until the window is there, and if another one closes while it looks.
            search = ["xdotool", "search", "--onlyvisible", *description, "windowfocus"]
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while subprocess.run(search, env=variables, check=False).returncode:
                if time.monotonic() > deadline:
                    sys.exit(f"Failed: a window opens with {' '.join(description)}")
                time.sleep(0.2)

        with _running(command, cwd=folder, env=variables):
            focus_when_shown("--class", "algui")
            time.sleep(4 * _READING_SECONDS)
            for count, key in enumerate(keys, 1):
                time.sleep(_READING_SECONDS)
                xdotool("key", key)
                deadline = time.monotonic() + _PATIENCE_SECONDS
                while saved() < count:
                    if time.monotonic() > deadline:
                        sys.exit(f"Failed: the window saves answer {count}")
            xdotool("key", "F1")
            focus_when_shown("--name", "^Manual")
        for log in (folder / "home").rglob("errors.log"):
            sys.exit(f"Failed: the window meets no error\n{log.read_text(encoding='utf-8')}")


@contextmanager
def own_display() -> Iterator[str]:
    """Start an X server that shows nothing, and yield its name."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1440x900x24"]
    with _running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        yield f":{int(server.stdout.readline())}"


@contextmanager
def _running(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
