"""Write the licences of everything in the bundle: python packaging/notices.py BUNDLE FILE

It runs in the bundle's build environment, and reads what is installed there.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

PREFACE = """\
This bundle of algui contains the software below, each part under its own licence.

Qt and Qt for Python are used under the GNU Lesser General Public License, version 3. They are
unmodified shared libraries in the bundle's folder _internal/PySide6, and you may replace them.
Their source is at https://download.qt.io, and the notices of the code that Qt itself contains
are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The bundle holds no model. Those for texts and pictures are downloaded on first use, under the
licences that their pages state.
"""
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
UNDECLARED = {"tokenizers": "Apache-2.0: https://www.apache.org/licenses/LICENSE-2.0"}
"""The licences of packages whose wheels do not state theirs."""
COMMON_LICENCES = Path("/usr/share/common-licenses")

Notice = tuple[str, str]
"""A title and its text."""


def python_notices() -> Iterator[Notice]:
    """Python, the program that starts it, and every package that algui needs at run time."""
    for licence in Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix):
        if (licence / "LICENSE.txt").exists():
            yield f"Python {sys.version.split()[0]}", read(licence / "LICENSE.txt")
    yield from package_notices({"pyinstaller", *needs("algui")})


def package_notices(names: set[str]) -> Iterator[Notice]:
    """What each installed package declares, and the licence files that it ships."""
    for name in sorted(names):
        package = metadata.distribution(name)
        declared = package.metadata.get_all("License-Expression") or []
        declared += package.metadata.get_all("License") or []
        classifiers = package.metadata.get_all("Classifier") or []
        declared += [line for line in classifiers if line.startswith("License ::")]
        named = (file for file in package.files or () if LICENCE_FILE.search(str(file)))
        files = [file for file in named if file.suffix not in (".py", ".pyc", ".pyi")]
        texts = [read(Path(file.locate())) for file in files]
        text = "\n\n".join([*declared, *texts]) or UNDECLARED.get(name, "")
        yield f"{package.name} {package.version}", text


def needs(name: str) -> set[str]:
    """The installed packages that ``name`` depends on, directly or not."""
    waiting, seen = [(name, "")], set()
    while waiting:
        if (wanted := waiting.pop()) in seen:
            continue
        seen.add(wanted)
        for other in map(Requirement, metadata.requires(wanted[0]) or ()):
            if other.marker is None or other.marker.evaluate({"extra": wanted[1]}):
                waiting += [(other.name, extra) for extra in ("", *other.extras)]
    return {metadata.distribution(found).name for found, _ in seen} - {name}


def system_notices(bundle: Path) -> Iterator[Notice]:
    """The libraries that were copied from a Debian system, and the licences that they refer to."""
    if not shutil.which("dpkg-query"):
        return
    copied = [file for file in bundle.glob("_internal/lib*.so*") if not file.is_symlink()]
    search = ["dpkg-query", "--search", *(f"*/lib/*/{file.name}" for file in copied)]
    owners = subprocess.run(search, capture_output=True, text=True, check=False).stdout
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        if (licence := Path("/usr/share/doc", package, "copyright")).exists():
            yield package, read(licence)
    for name in "LGPL-3", "GPL-3", "LGPL-2.1", "Apache-2.0":
        yield name, read(COMMON_LICENCES / name)


def data_notices(bundle: Path) -> Iterator[Notice]:
    """The credits that stand beside the bundled data."""
    for credit in sorted(bundle.glob("_internal/algui/resources/data/*.md")):
        yield "Example data", read(credit)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()


def main(bundle: Path, out: Path) -> None:
    notices = (*python_notices(), *data_notices(bundle), *system_notices(bundle))
    parts = (f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text}\n" for title, text in notices)
    out.write_text("\n".join([PREFACE, *parts]), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
