"""Build a bundle that needs no Python into dist/, and on Linux a .deb of it.

python packaging/bundle.py
"""

import os
import platform
import shutil
import subprocess
import tempfile
import tomllib
from email.utils import parseaddr
from pathlib import Path

from bootstrap import FONT_PACKAGE, QT_LIBRARIES, ROOT, prepare_system, program, run, say
from check_install import install, installed_package

HERE = ROOT / "packaging"
DIST = ROOT / "dist"
NOTICES = "THIRD-PARTY-NOTICES.txt"
DESCRIPTION = """label data with as few questions as possible
 algui sorts texts, pictures and rows of tables into classes by asking about
 the most informative ones. It has a window and a command line, and shows how
 greedy active learning works."""


def build_bundle(folder: Path) -> Path:
    """Freeze the installed wheel, so that the bundle holds what the wheel holds."""
    environment = install("wheel", folder, "bundle")
    python = program(environment, "python")
    for plugin in environment.rglob("libqgtk3.so"):
        plugin.unlink()  # It would bring all of the building machine's GTK along.
    package = installed_package(environment)
    # Beside the package, the script would make PyInstaller read the checkout instead.
    script = shutil.copy(ROOT / "algui" / "__main__.py", folder / "start.py")
    run(
        *(python, "-I", "-m", "PyInstaller", script, "--name=algui", "--noconfirm"),
        *("--distpath", DIST, "--workpath", folder / "work", "--specpath", folder),
        # Commands, panels and notebook views are imported by name, as is all of huggingface_hub,
        # which also asks for the versions of the packages around it.
        *("--collect-submodules=algui", "--collect-submodules=huggingface_hub"),
        "--recursive-copy-metadata=algui",
        *(f"--add-data={data}:algui/{data.name}" for data in data_folders(package)),
        # Neither is used, and readline is under the GPL.
        *("--exclude-module=tkinter", "--exclude-module=readline", "--log-level=WARN"),
    )
    bundle = DIST / "algui"
    run(python, "-I", HERE / "notices.py", bundle, bundle / NOTICES)
    return bundle


def data_folders(package: Path) -> list[Path]:
    """The folders of the installed package that hold files to be read, not modules."""
    return [folder for name in ("resources", "manual") if (folder := package / name).is_dir()]


def build_deb(bundle: Path, tree: Path) -> Path:
    """Wrap the bundle with a desktop entry, an icon, the file type and its dependencies."""
    shutil.copytree(bundle, tree / "usr/lib/algui", symlinks=True)
    for source, target in {
        HERE / "algui.desktop": "applications/algui.desktop",
        HERE / "algui.mime.xml": "mime/packages/algui.xml",
        ROOT / "resources/icons/algui.svg": "icons/hicolor/scalable/apps/algui.svg",
        bundle / NOTICES: f"doc/algui/{NOTICES}",
    }.items():
        shutil.copyfile(source, placed(tree / "usr/share" / target))
    placed(tree / "usr/bin/algui").symlink_to("../lib/algui/algui")

    fields = control_fields(tree)
    control = "".join(f"{name}: {value}\n" for name, value in fields.items())
    placed(tree / "DEBIAN/control").write_text(control, encoding="utf-8")
    deb = DIST / "{Package}_{Version}_{Architecture}.deb".format(**fields)
    run("dpkg-deb", "--build", "--root-owner-group", "-Zxz", "-z2", tree, deb)
    return deb


def control_fields(tree: Path) -> dict[str, str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    # The bundle copies libraries from this system, and they need a C library as new as its own.
    libc = f"libc6 (>= {platform.libc_ver()[1]})"
    size = sum(file.lstat().st_size for file in tree.rglob("*"))
    return {
        "Package": "algui",
        "Version": project["version"],
        "Architecture": subprocess.getoutput("dpkg --print-architecture"),
        "Maintainer": maintainer(),
        "Installed-Size": str(size // 1024),
        "Depends": ", ".join([libc, *QT_LIBRARIES.values(), FONT_PACKAGE]),
        "Recommends": "fonts-inter, hicolor-icon-theme, shared-mime-info",
        "Section": "science",
        "Priority": "optional",
        "Description": DESCRIPTION,
    }


def maintainer() -> str:
    """Debian requires an address. Unless the builder gives one, it is one that cannot exist."""
    name = os.environ.get("DEBFULLNAME") or "The algui project"
    given_name, address = parseaddr(os.environ.get("DEBEMAIL") or "no-reply@algui.invalid")
    return f"{given_name or name} <{address}>"


def placed(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def main() -> None:
    os.umask(0o022)  # Whoever builds it, everyone must be able to read what is installed.
    prepare_system({"objdump": "binutils"}, {})  # PyInstaller finds libraries with it.
    with tempfile.TemporaryDirectory(prefix="algui-") as name:
        bundle = build_bundle(Path(name))
        say(f"Built {bundle}")
        if shutil.which("dpkg-deb"):
            say(f"Built {build_deb(bundle, Path(name, 'deb'))}")


if __name__ == "__main__":
    main()
