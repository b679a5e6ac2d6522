"""A sheet of SVG shapes. Text that is put on it stays text."""

import re
from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from algui.views.tree.diagram import text_width

FONTS = "Helvetica, Arial, Liberation Sans, Nimbus Sans, sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BASELINE = 0.35
"""How far below the middle of a digit its baseline is, in ems."""


class Drawing:
    """Lengths run from the top left. A keyword such as ``stroke_width`` is an SVG attribute."""

    def __init__(self, title: str, width: float, height: float, background: str = "") -> None:
        self.title, self.width, self.height = title, width, height
        self._background = background
        self._shapes: list[ElementTree.Element] = []

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        self._shapes.append(_element(tag, **attributes))
        return self._shapes[-1]

    def line(
        self, points: Iterable[Sequence[float]], color: str, width: float = 1, **style: str | float
    ) -> None:
        self.add("path", d=outline(points), fill="none", stroke=color, stroke_width=width, **style)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        color: str,
        anchor: str = "middle",
        *,
        bold: bool = False,
        **style: str,
    ) -> None:
        """One line, whose digits have their middle at ``y``."""
        y += _BASELINE * size
        element = self.add(
            "text", x=x, y=y, font_size=size, fill=color, text_anchor=anchor, **style
        )
        element.text = clean(text)
        if bold:
            element.set("font-weight", "bold")

    def svg(self, unit: str = "") -> str:
        """The ``svg`` element, for a file or for HTML. ``unit`` is that of its lengths."""
        width, height = _number(self.width), _number(self.height)
        root = _element(
            "svg",
            xmlns="http://www.w3.org/2000/svg",
            width=width + unit,
            height=height + unit,
            viewBox=f"0 0 {width} {height}",
            font_family=FONTS,
            role="img",
        )
        ElementTree.SubElement(root, "title").text = clean(self.title)
        if self._background:
            root.append(_element("rect", width=width, height=height, fill=self._background))
        root.extend(self._shapes)
        return ElementTree.tostring(root, "unicode", short_empty_elements=False)


def ems(text: str) -> float:
    """The width of a text in units of its type size, with a little to spare."""
    return text_width(text) / 13


def outline(points: Iterable[Sequence[float]]) -> str:
    """A path's data, for straight steps through the points."""
    return "M" + "L".join(f"{_number(x)} {_number(y)}" for x, y in points)


def clean(text: str) -> str:
    """The text without the characters that XML and UTF-8 cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


def _element(tag: str, **attributes: str | float) -> ElementTree.Element:
    values = {k: v if isinstance(v, str) else _number(v) for k, v in attributes.items()}
    return ElementTree.Element(tag, {name.replace("_", "-"): v for name, v in values.items()})


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").removesuffix(".")
