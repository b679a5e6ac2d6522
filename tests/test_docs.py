"""The manual's examples run, and its links and pictures lead somewhere.

Each page runs from top to bottom in an empty folder:

- ``python`` blocks share one namespace, and those with ``>>>`` are doctests;
- in ``sh`` blocks, each line that starts with ``algui`` must succeed, and opens no window;
- a block with ``title="NAME"`` is written to that file;
- a block after ``<!-- not run: reason -->`` is left out.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from algui.cli.program import COMMANDS, algui

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def run_page(page):
    namespace, skip = {"__name__": "__main__"}, False
    for token in tokens(page):
        if token.type == "fence" and not skip:
            run_block(token, page, namespace)
        skip = token.type == "html_block" and token.content.startswith("<!-- not run: ")


def run_block(block, page, namespace):
    language, line = block.info.partition(" ")[0], block.map[0] + 1
    if title := re.search(r'title="(.+?)"', block.info):
        Path(title[1]).write_text(block.content, encoding="utf-8")
    elif language in ("python", "pycon") and ">>>" in block.content:
        test = doctest.DocTestParser().get_doctest(block.content, {}, page.name, str(page), line)
        test.globs, failures = namespace, []
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        runner = doctest.DocTestRunner(verbose=False, optionflags=flags)
        runner.run(test, out=failures.append, clear_globs=False)
        assert not failures, "".join(failures)
    elif language == "python":
        exec(compile("\n" * line + block.content, str(page), "exec"), namespace)
    elif language == "sh":
        for command in block.content.replace("\\\n", " ").splitlines():
            if command.split()[:1] == ["algui"]:
                run_command(shlex.split(command, comments=True), command)


def run_command(words, command):
    if {"|", "<", ">"} & set(words):
        line = f"{shlex.quote(sys.executable)} -m {command}"
        subprocess.run(line, shell=True, check=True, stdin=subprocess.DEVNULL)
    else:
        result = CliRunner().invoke(algui, words[1:], prog_name="algui")
        assert result.exit_code == 0, f"{command}\n{result.output}"


def links(page):
    for block in tokens(page):
        for token in block.children or [block]:
            if token.type in ("link_open", "image"):
                yield token.attrs.get("href") or token.attrs["src"]
            elif token.type.startswith("html"):
                yield from re.findall(r'(?:href|src|srcset)="(.+?)"', token.content)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    parts = tokens(page)
    titles = (parts[i + 1].content for i, part in enumerate(parts) if part.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def local_links(page):
    """The file and the anchor of each link that stays in the project."""
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            path = (page.parent / unquote(link.path)).resolve() if link.path else page
            yield path, unquote(link.fragment)


def broken_links(page):
    return [
        f"{path.name}#{anchor}"
        for path, anchor in local_links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]


@pytest.fixture
def empty_folder(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("algui.cli.views.show_window", lambda *work: None)


@each_page
def test_the_examples_run(page, empty_folder):
    run_page(page)


@each_page
def test_links_and_pictures_lead_somewhere(page):
    assert broken_links(page) == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) - {path for path, _ in local_links(PAGES[0])} == set()
    shown = {path for page in PAGES for path, _ in local_links(page)}
    assert set((ROOT / "docs" / "images").glob("*")) - shown == set()


def test_every_command_and_option_is_documented():
    text = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    commands = [algui.get_command(click.Context(algui), name) for name in COMMANDS]
    options = {
        name
        for command in commands
        for part in command.params
        for name in part.opts + part.secondary_opts
    }
    documented = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)) - {"--help", "--version"}
    assert {option for option in options if option.startswith("--")} == documented
    assert [name for name in COMMANDS if f"algui {name}" not in text] == []


@pytest.mark.parametrize(
    "block",
    [
        "```python\nassert 1 == 2\n```",
        "```python\n>>> 1 + 1\n3\n```",
        "```sh\nalgui count \\\n  missing.csv\n```",
    ],
)
def test_a_wrong_example_is_noticed_unless_it_is_left_out(empty_folder, block):
    page = Path("page.md")
    page.write_text(f"<!-- not run: it is wrong -->\n{block}")
    run_page(page)
    page.write_text(block)
    with pytest.raises(AssertionError):
        run_page(page)


def test_a_wrong_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# A `b`\n\n[good](#a-b) [bad](page.md#c) ![bad](gone.png) <img src="x.gif">')
    assert broken_links(page) == ["page.md#c", "gone.png#", "x.gif#"]
