"""Run algui's Windows code under Wine: the main commands, then tests that need no Qt.

python packaging/check_wine.py FOLDER [PYTEST ARGUMENTS]

It needs wine, micromamba and Xvfb on the path. FOLDER receives a Windows Python from
conda-forge and the Windows wheels of the locked packages (about 2 GB), and is used again by later
runs. The settings that Wine needs stay in this file, and out of the product.
"""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import check_install as checks
from bootstrap import ROOT, run, say, uv
from check_install import Program, expect
from check_window import own_display

TESTS = ["tests/files", "tests/cli", "tests/session", "tests/pools", "tests/released"]
LEFT_OUT = (
    # These load the locked Qt.
    "test_figures_of_a_run",
    "test_neither_the_import_nor_the_first_window",
    "test_nothing_that_was_released_is_lost",
    "test_the_window_is_given_the_plugin",
    "test_the_window_opens_on_nothing",
    # This overwrites a loaded model's file, which Windows forbids.
    "test_weights_beside_the_model",
)
OLDER_QT = "pyside6-essentials==6.8.3"
"""Wine 8 cannot load the locked one."""
WITH_OLDER_QT = """
import sys
sys.path.insert(0, sys.argv.pop(1))
from PySide6.QtGui import QFontMetrics, QGuiApplication
QGuiApplication.setDesktopSettingsAware(False)
import algui.cli
try:
    algui.cli.main()
finally:
    print("has letters:", QFontMetrics(QGuiApplication.font()).inFontUcs4(ord("A")))
"""
WAKE_WITH_A_BYTE = """
from concurrent.futures.process import _ThreadWakeup
_ThreadWakeup.wakeup = lambda self: self._closed or self._writer.send_bytes(b"x")
"""
"""Under Wine 8, a process pool hangs while it reads the empty message that should wake it."""


def prepare(folder: Path) -> list[str | Path]:
    """Install whatever is missing, and return the command that starts Windows' Python."""
    python, ready = folder / "python", folder / "uv.lock"
    packages = python / "Lib" / "site-packages"
    models = Path(os.environ.get("HF_HUB_CACHE") or Path.home() / ".cache/huggingface/hub")
    os.environ |= {
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        # Wine's own C library lacks functions that numpy calls. Mono and Gecko are not needed.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "HF_HUB_CACHE": windows_path(models),
        "HF_HUB_DISABLE_SYMLINKS": "1",  # Wine claims to make them, and makes none.
        "PYTHONPYCACHEPREFIX": windows_path(folder / "bytecode"),
    }
    for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        os.environ.pop(name, None)  # Windows' sockets refuse very long ones.
    if not (python / "python.exe").exists():
        create = "create", "--yes", "--quiet", "--platform=win-64", "--channel=conda-forge"
        run("micromamba", *create, "--prefix", python, "python=3.11")
        (python / "bcryptprimitives.dll").write_bytes(random_bytes_library())
    if not ready.exists() or ready.read_bytes() != (ROOT / "uv.lock").read_bytes():
        listed, here = folder / "requirements.txt", ROOT / ".venv"
        uv("export", "--quiet", "--frozen", "--no-hashes", "--output-file", listed, into=here)
        windows = "--python-platform=windows", "--python-version=3.11", "--link-mode=copy"
        uv("pip", "install", "--quiet", *windows, "--target", packages, "-r", listed, into=here)
        uv("pip", "install", "--quiet", *windows, "--target", folder / "qt", OLDER_QT, into=here)
        shutil.copyfile(ROOT / "uv.lock", ready)
    (packages / "sitecustomize.py").write_text(WAKE_WITH_A_BYTE)
    for finder in packages.glob("__editable__*algui*finder.py"):  # It holds this system's paths.
        finder.write_text(finder.read_text().replace(f"'{ROOT}", f"'Z:{ROOT}"))
    return ["wine", python / "python.exe"]


def random_bytes_library() -> bytes:
    """A DLL that forwards ProcessPrng to its older name in advapi32.

    Wine 8 lacks that function, and every package that is built with Rust imports it.
    """
    start, names = 0x1000, b"bcryptprimitives.dll\0ProcessPrng\0advapi32.SystemFunction036\0"
    library, function, target = (start + 50 + names.index(n) for n in (b"bcr", b"Pro", b"adv"))
    exports = struct.pack("<12x7I", library, 1, 1, 1, start + 40, start + 44, start + 48)
    exports += struct.pack("<IIH", target, function, 0) + names
    header = b"MZ" + bytes(58) + struct.pack("<I", 64) + b"PE\0\0"
    header += struct.pack("<HH12xHH", 0x8664, 1, 240, 0x2022)
    header += struct.pack("<H22xQIIH6xH6xII", 0x20B, 0x180000000, 0x1000, 512, 6, 6, 0x2000, 512)
    header += struct.pack("<4xHH36xIII120x", 3, 0x160, 16, start, len(exports))
    header += struct.pack("<8s4I12xI", b".edata", len(exports), start, 512, 512, 0x40000040)
    return header.ljust(512, b"\0") + exports.ljust(512, b"\0")


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def check_windows_habits(algui: Program) -> None:
    """What goes wrong only on Windows: patterns in arguments, pipes, quotes and long paths."""
    folder = algui.folder
    (folder / "line.csv").write_text("x\n1\n2\n3\n4\n")
    (folder / "labels1.csv").write_text("Not algui's.")
    said = algui("label line.csv --classes né,猫 --out labels[1].csv --session", "my work.algui",
                 typed="猫\nq\n", with_messages=True)  # fmt: skip
    expect((folder / "labels1.csv").read_text() == "Not algui's.", "arguments are not expanded")
    labels = (folder / "labels[1].csv").read_text(encoding="utf-8")
    expect("猫,asked" in labels and "猫" in said, f"pipes carry UTF-8\n{said}")
    expect('"my work.algui"' in said, f"the command to resume can be pasted\n{said}")
    extended = "\\\\?\\" + windows_path(folder / "my work.algui")
    expect(algui.json("export", extended)["asked"] == 1, "work opens by an extended path")


def check_fonts(python: list[str | Path], folder: Path) -> None:
    """A figure must have letters, not boxes. It is left in the folder, to be looked at."""
    algui = Program([*python, "-c", WITH_OLDER_QT, windows_path(folder / "qt")], folder)
    said = algui("figure example:circle,m=8 --answers 3 --view window --out window.png")
    expect("has letters: True" in said, f"figures find a font\n{said}")


def main(arguments: list[str]) -> int:
    if not arguments or not all(map(shutil.which, ("wine", "micromamba", "Xvfb"))):
        sys.exit(__doc__)
    folder = Path(arguments[0]).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    python = prepare(folder)
    with own_display() as os.environ["DISPLAY"], TemporaryDirectory(prefix="algui-") as name:
        algui = Program([*python, "-m", "algui"], Path(name))
        checks.run_checks(algui, (checks.check_table, checks.check_analysis, check_windows_habits))
        check_fonts(python, folder)
        checks.run_checks(algui, (checks.check_texts, checks.check_pictures))
    del os.environ["DISPLAY"]
    say("The commands passed under Wine.")
    # Python under Wine needs real pipes for its streams.
    pytest = [*python, "-m", "pytest", "-p", "no:pytest-qt", "-p", "no:cacheprovider"]
    pytest += ["-W", "ignore::pytest.PytestConfigWarning"]  # Of the absent plugin's settings.
    pytest += ["-k", f"not ({' or '.join(LEFT_OUT)})"]
    done = subprocess.run(
        [*pytest, *(arguments[1:] or TESTS)], cwd=ROOT, input=b"", capture_output=True, check=False
    )
    sys.stdout.buffer.write(done.stdout + done.stderr)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
