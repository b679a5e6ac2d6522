"""Puts a page's data, styles and script into one file."""

import base64
import hashlib
import json
from dataclasses import fields, replace
from html import escape
from pathlib import Path
from string import Template

from algui.assets import RESOURCES
from algui.files.atomic import replacing
from algui.views.colors import DARK_COLORS, LIGHT_COLORS, Colors
from algui.views.drawing.sheet import clean
from algui.views.page.board import Json

_FOLDER = RESOURCES / "page"
_SCRIPTS = ("dom.js", "game.js", "board.js", "tree.js", "labelings.js")
_COLOR_NAMES = [field.name for field in fields(Colors) if field.name != "dark"]

PAGE_COLORS = replace(LIGHT_COLORS, **{name: f"var(--{name})" for name in _COLOR_NAMES})  # type: ignore[arg-type]
"""For drawings that follow the page's theme."""


def document(kind: str, title: str, data: Json) -> str:
    """The page of a "pool" or a "lesson". Its policy lets it load nothing, and run only its own."""
    script = "\n".join(['"use strict";', *map(_read, (*_SCRIPTS, f"{kind}.js"))])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(_read("frame.html")).substitute(
        title=escape(clean(title)),
        digest=digest,
        light=_variables(LIGHT_COLORS),
        dark=_variables(DARK_COLORS),
        style=_read("page.css"),
        body=_read(f"{kind}.html"),
        # Without "<", no text can end the element that holds it.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=script,
    )


def write_page(page: str, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(page.encode())


def _variables(colors: Colors) -> str:
    return " ".join(f"--{name}: {getattr(colors, name)};" for name in _COLOR_NAMES)


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
