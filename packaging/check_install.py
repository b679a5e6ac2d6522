"""Install algui outside the checkout, and do the main job with what was installed.

python packaging/check_install.py wheel sdist git    any of the three ways to install
python packaging/check_install.py /usr/bin/algui     a bundle, built or installed
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootstrap import ROOT, program, say, uv
from check_window import press_keys

SOURCES = ("wheel", "sdist", "git")
GRID = [(x, y, "high" if 2 * x + 3 * y > 24 else "low") for x in range(10) for y in range(10)]

TEXTS = {
    "food": ["The soup was cold", "A fine dinner with good wine", "My pasta needs more salt"],
    "travel": ["My flight was late", "The train left without me", "Our plane lands at noon"],
}


def install(source: str, folder: Path, *groups: str) -> Path:
    """Make an environment in ``folder`` with algui from one of ``SOURCES``, and return it."""
    environment, built = folder / "environment", folder / "built"
    extra = [f"--group={group}" for group in groups]
    uv("sync", "--quiet", "--frozen", "--no-dev", "--no-install-project", *extra, into=environment)
    if source == "git":
        requirement = f"git+{ROOT.as_uri()}"
    else:
        # The wheel is built from the sdist, so nothing stale in the checkout can get into it.
        uv("build", "--quiet", "--clear", "--out-dir", built, into=environment)
        requirement = str(next(built.glob("*.whl" if source == "wheel" else "*.tar.gz")))
    uv("pip", "install", "--quiet", "--python", environment, requirement, into=environment)
    return environment


def installed_package(environment: Path) -> Path:
    (package,) = environment.glob("[Ll]ib/**/site-packages/algui")
    return package


def check_files(source: Path, installed: Path) -> None:
    """Every file of a folder of the checkout must have been installed."""
    for file in source.rglob("*.*"):
        if "__pycache__" not in file.parts and file.name != "__init__.py":
            expect((installed / file.relative_to(source)).exists(), f"{file} is installed")


@dataclass(frozen=True)
class Program:
    """An installed algui, and the folder that it runs in."""

    command: Sequence[str | Path]
    folder: Path

    def __call__(self, words: str, *more: str, typed: str = "", with_messages: bool = False) -> str:
        """Run a command, which must succeed, and return its output."""
        # Neither the checkout nor cached vectors may hide a fault.
        variables = os.environ | {"PYTHONPATH": "", "ALGUI_CACHE_DIR": "cache"}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each command compiles every library.
        done = subprocess.run(
            [*self.command, *words.split(), *more],
            cwd=self.folder,
            env=variables,
            input=typed,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        expect(done.returncode == 0, f"algui {words}\n{done.stderr}")
        return done.stdout + done.stderr * with_messages

    def json(self, words: str, *more: str, typed: str = "") -> Any:
        return json.loads(self(words, *more, "--json", typed=typed))


def check_table(algui: Program) -> None:
    """Label a table, resume it, and read its export back."""
    lines = ["x,y,kind", *(",".join(map(str, row)) for row in GRID)]
    (algui.folder / "pool.csv").write_text("\n".join(lines), encoding="utf-8")
    say(algui("--version").strip())
    run = algui.json(
        "label pool.csv --oracle kind --positive high --session run.algui --out a.xlsx"
    )
    expect(run["status"] == "identified" and run["wrong"] == 0, f"the labels are right: {run}")
    saved = algui.json("export run.algui --out b.csv")
    expect(saved["queries"] == run["queries"], "the saved work holds the answers")
    expect(algui.json("count a.xlsx")["labelings"] == 6214, "the export reads back")


def check_texts(algui: Program) -> None:
    """Label texts with the usual model, and predict a new one that shares no word with them."""
    lines = [f"{text},{topic}" for topic, texts in TEXTS.items() for text in texts]
    (algui.folder / "texts.csv").write_text("\n".join(["text,topic", *lines]), encoding="utf-8")
    (algui.folder / "new.csv").write_text("text\nDelicious pizza\nAirport delays\n")
    run = algui.json("label texts.csv --oracle topic --accuracy 0.95 --session texts.algui")
    expect(run["certified_accuracy"] >= 0.95, f"texts are labeled: {run}")
    algui("predict texts.algui new.csv --out new.jsonl")
    written = (algui.folder / "new.jsonl").read_text(encoding="utf-8").splitlines()
    labels = [json.loads(line)["algui_label"] for line in written]
    expect(labels == list(TEXTS), f"the text model knows what words mean: {labels}")


def check_pictures(algui: Program) -> None:
    """Make a folder of a few digits, label it with the usual model, and sort it by class."""
    algui("label example:digits --oracle digit --budget 8 --answered-only --out digits/")
    run = algui.json("label digits --oracle folder --accuracy 0.95 --out sorted/")
    given, copied = (
        sorted(path.parts[-2:] for path in (algui.folder / name).glob("*/*.png"))
        for name in ("digits", "sorted")
    )
    expect(len(given) == 8 and copied == given, f"pictures are labeled and sorted: {run}")


def check_drawn_pool(algui: Program) -> None:
    """Label points that no file holds, and export the page to play with them."""
    run = algui.json("label example:circle,m=8", typed="p\n" * 8)
    expect(run["status"] == "identified", f"a drawn pool is labeled: {run}")
    algui("figure example:circle,m=8 --out page.html")
    page = (algui.folder / "page.html").read_text(encoding="utf-8")
    expect("<script" in page and "<style" in page, "the page has its script and its style")


def check_window(algui: Program) -> None:
    """Label the table of ``check_table`` again with real keys, and open the manual."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        say("The window was not driven with real keys: that needs Xvfb and xdotool.")
        return
    saved, export = algui.json("export run.algui"), "export window.algui"
    algui("label pool.csv --session window.algui")
    keys = "".join("p" if GRID[row][2] == "high" else "n" for row in saved["queries"])
    command = *algui.command, "window.algui"
    press_keys(command, algui.folder, keys, lambda: algui.json(export)["asked"])
    expect(algui.json(export) == saved, "the window labels the pool with real keys")


def check_analysis(algui: Program) -> None:
    """Learn from many features, solve an example, and hunt in worker processes."""
    oracle = "--oracle digit --positive 8 --budget 40"
    digits = algui.json(f"label example:digits64 {oracle} --line line.json")
    expect(digits["wrong"] < digits["rows"] / 20, f"many features are learned: {digits}")
    tree = algui.json("tree example:circle,m=8 --strategy optimal")
    expect(abs(tree["expected_queries"] - 348 / 58) < 1e-9, f"the optimum is found: {tree}")
    found = algui.json("hunt --points 6 --steps 40")
    expect(found["value"] >= 1, f"the hunt finds a pool: {found}")


def check_figures(algui: Program) -> None:
    """Draw the window, which reads its icons and lessons, and export figures."""
    for view, name in ("window", "window.png"), ("canvas", "canvas.svg"), ("tree", "tree.pdf"):
        algui(f"figure example:circle,m=8 --view {view} --out {name}")
        expect((algui.folder / name).stat().st_size > 2000, f"{name} is drawn")


CHECKS = (
    *(check_table, check_texts, check_pictures, check_drawn_pool),
    *(check_analysis, check_figures, check_window),
)


def run_checks(algui: Program, checks: Iterable[Callable[[Program], None]]) -> None:
    for check in checks:
        began = time.monotonic()
        check(algui)
        say(f"{check.__name__}: {time.monotonic() - began:.0f} s")


def expect(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"Failed: {claim}")


def main(sources: list[str]) -> None:
    if not sources:
        sys.exit(__doc__)
    for source in sources:
        began = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="algui-") as name:
            folder, executable = Path(name), Path(source).absolute()
            if source in SOURCES:
                environment = install(source, folder)
                package = installed_package(environment)
                check_files(ROOT / "algui", package)
                executable = program(environment, "algui")
            else:
                package = executable.resolve().parent / "_internal" / "algui"
            check_files(ROOT / "resources", package / "resources")
            check_files(ROOT / "docs", package / "manual")
            say(f"{source} is installed, with the manual: {time.monotonic() - began:.0f} s")
            run_checks(Program([executable], folder), CHECKS)
        say(f"{source}: passed in {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
