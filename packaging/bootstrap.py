"""Set algui up on a machine that has only Python, then open it or test it.

    python packaging/bootstrap.py             open the window
    python packaging/bootstrap.py test ...    run the tests; further arguments go to pytest
    python packaging/bootstrap.py COMMAND ... run any algui command

The packages of the lock file go into .venv, and uv, which installs them, into .tools. On Debian
and Ubuntu, apt installs the system libraries that Qt needs. This file uses only the standard
library, since nothing else is there yet.
"""

import ctypes
import importlib.util
import os
import platform
import re
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV_VERSION = "0.13.15"

QT_LIBRARIES: dict[str, str] = runpy.run_path(str(ROOT / "algui/gui/shell/libraries.py"))[
    "LIBRARIES"
]
FONT_PACKAGE = "fonts-dejavu-core"
TEST_PROGRAMS = {
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "rsvg-convert": "librsvg2-bin",
    "pdftoppm": "poppler-utils",
    "dot": "graphviz",
    "chromium": "chromium",
}
"""What drives a real window and checks figures and pages, and the Debian package of each."""
TEST_LIBRARIES = {"libatomic.so.1": "libatomic1"}
"""What Playwright needs in order to drive Chromium."""
OLDEST_MACOS, OLDEST_LOCKED_MACOS, OLDEST_GLIBC = (13,), (14,), (2, 34)
"""What the wheels of Qt and ONNX Runtime need. The locked ones also need Apple silicon on a Mac."""


def main(arguments: list[str]) -> int:
    """Set up whatever is missing, then run the tests or algui."""
    environment = ROOT / ".venv"
    testing = arguments[:1] == ["test"]
    locked = lock_fits()
    prepare_system(TEST_PROGRAMS if testing else {}, TEST_LIBRARIES if testing else {})
    python = program(environment, "python")
    if locked:
        uv("sync", "--frozen", "--inexact", *([] if testing else ["--no-dev"]), into=environment)
    else:
        uv("venv", "--quiet", "--allow-existing", environment, into=environment)
        wanted = "--only-binary=:all:", "--editable=.", *(["--group=dev"] if testing else [])
        uv("pip", "install", "--quiet", "--python", python, *wanted, into=environment)
    if testing:
        os.chdir(ROOT)
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # Each core already has a worker.
        # Many tests start Python, and each would compile its libraries anew.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        return hand_over(python, "-m", "pytest", "--numprocesses=auto", *arguments[1:])
    return hand_over(program(environment, "algui"), *arguments)


def lock_fits() -> bool:
    """Whether the locked packages have wheels for this system. Exit if no versions have."""
    library, version = platform.libc_ver()
    if library == "glibc" and numbers(version) < OLDEST_GLIBC:
        sys.exit(
            f"This Linux has glibc {version}, and the locked Qt needs 2.34 or newer, as in Debian "
            "12 and Ubuntu 22.04. `pip install .` may find an older Qt that fits."
        )
    if not (macos := platform.mac_ver()[0]):
        return True
    if numbers(macos) < OLDEST_MACOS:
        sys.exit(
            f"This Python reports macOS {macos}, and algui needs macOS 13 or newer, since Qt and "
            "ONNX Runtime have no packages for older ones."
        )
    if numbers(macos) >= OLDEST_LOCKED_MACOS and platform.machine() == "arm64":
        return True
    say("The locked packages need macOS 14 on Apple silicon. Taking the newest that fit this Mac.")
    return False


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def prepare_system(programs: dict[str, str], libraries: dict[str, str]) -> None:
    """Install the missing system packages, with the user's consent unless they are root."""
    packages = missing_packages(programs, QT_LIBRARIES | libraries)
    if not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        say(f"algui may need what Debian calls {names}. Install your system's equivalents.")
        return
    say(f"algui needs these system packages, which apt will install: {names}")
    sudo = []
    if os.geteuid() != 0:
        if not shutil.which("sudo") or not agreed("Install them now, with sudo? [y/N] "):
            say(f"Going on without them. To install them, run as root: apt install {names}")
            return
        sudo = ["sudo"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # One unreachable source fails the update, yet the install may well succeed.
    subprocess.run([*apt, "update"], stdout=sys.stderr, check=False)
    run(*apt, "install", "--yes", "--no-install-recommends", *packages)


def missing_packages(programs: dict[str, str], libraries: dict[str, str]) -> list[str]:
    """The Debian packages that this system lacks; none except on Linux."""
    if sys.platform != "linux":
        return []
    packages = [package for library, package in libraries.items() if not loads(library)]
    packages += [package for name, package in programs.items() if not shutil.which(name)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        packages.append(FONT_PACKAGE)
    if importlib.util.find_spec("ensurepip") is None:
        # Debian splits this off from Python, and without it a new environment has no pip.
        packages.append(f"python3.{sys.version_info.minor}-venv")
    return packages


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def agreed(question: str) -> bool:
    try:
        return sys.stdin.isatty() and input(question).strip().lower() in ("y", "yes")
    except EOFError:
        return False


def uv(*arguments: str | Path, into: Path) -> None:
    """Run uv on the project, with ``into`` as its environment. The first call installs uv."""
    tools = ROOT / ".tools"
    python, ready = program(tools, "python"), tools / f"uv-{UV_VERSION}"
    if not (ready.exists() and python.exists()):
        say("Setting up. The first run downloads about 250 MB.")
        run(sys.executable, "-m", "venv", "--clear", tools)
        run(python, "-m", "pip", "install", "--quiet", f"uv=={UV_VERSION}")
        ready.touch()
    variables = {"UV_SYSTEM_CERTS": "1", **os.environ, "UV_PROJECT_ENVIRONMENT": str(into)}
    variables["VIRTUAL_ENV"] = str(into)  # Or uv warns of any other that is active.
    # Started through Python, uv prefers that same Python for a new environment.
    run(python, "-m", "uv", "--directory", ROOT, *arguments, variables=variables)


def program(environment: Path, name: str) -> Path:
    """Where a virtual environment keeps a program."""
    if sys.platform == "win32":
        return environment / "Scripts" / f"{name}.exe"
    return environment / "bin" / name


def run(*command: str | Path, variables: dict[str, str] | None = None) -> None:
    """Run one step of the set-up. It must succeed, and it leaves standard output to algui."""
    done = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if done.returncode:
        sys.exit(f"This step failed; the cause is above:\n{' '.join(map(str, command))}")


def hand_over(executable: Path, *arguments: str) -> int:
    """Become the program, where the system allows that, so that Ctrl-C reaches only it."""
    if os.name == "posix":
        os.execv(executable, [str(executable), *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # The program gets Ctrl-C too, and decides.
    return subprocess.call([executable, *arguments])


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
