"""The pieces of HTML that notebooks and pages share. Every text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape

from algui.views.drawing.sheet import clean


def element(tag: str, text: str, style: str = "") -> str:
    attribute = f' style="{style}"' if style else ""
    return f"<{tag}{attribute}>{escape(clean(text))}</{tag}>"


def table(rows: Iterable[Sequence[str]], header: Sequence[str] = (), style: str = "") -> str:
    """``style`` is that of every cell."""

    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(element(tag, cell, style) for cell in cells)}</tr>"

    head = row("th", header) if header else ""
    return f"<table>{head}{''.join(row('td', cells) for cells in rows)}</table>"
